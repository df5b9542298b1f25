//! Fractures.

use item_core::StateModule;

use crate::modifier::RolledModifier;

/// A modifier that no craft can change any more.
#[derive(Clone, Debug, PartialEq, StateModule)]
pub struct FracturedState {
    /// The locked modifier.
    pub fractured_mod: RolledModifier,
}

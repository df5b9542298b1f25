//! Veils.

use item_core::StateModule;

use crate::modifier::RolledModifier;

/// Modifiers that the player has yet to choose from.
#[derive(Clone, Debug, Default, PartialEq, StateModule)]
#[item(unreal)]
pub struct VeiledState {
    /// The choices.
    #[item(visible_if = unveiled)]
    pub veiled_mods: Vec<RolledModifier>,
    /// Whether the player has seen them.
    pub unveiled: bool,
}

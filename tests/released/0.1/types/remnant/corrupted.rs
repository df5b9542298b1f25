//! Corruption.

use item_core::StateModule;
use item_core::unreal::GameplayTag;

use crate::modifier::RolledModifier;

/// What a corrupting craft did to an item.
#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(unreal)]
pub struct CorruptedState {
    /// Whether the corruption took hold.
    pub corrupted: bool,
    /// The kind of corruption.
    pub corruption_type: GameplayTag,
    /// The modifier that it left.
    pub corrupted_mod: RolledModifier,
}

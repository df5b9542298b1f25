//! Remnants.

use item_core::unreal::{GameplayTag, SoftObjectPath};
use item_core::{Fragment, ItemData, StateModule};

use crate::modifier::RolledModifier;

/// Marks a definition whose items start as Sealed Remnants.
#[derive(Clone, Debug, PartialEq, Fragment)]
pub struct RemnantFragment;

/// How far a Remnant has come.
#[derive(Clone, Debug, PartialEq, StateModule)]
pub struct RemnantItemState {
    /// Whether it has awakened.
    pub state: RemnantState,
    /// The modifiers that it gains on awakening.
    pub echo_mods: Vec<EchoMod>,
    /// What it wants from its bearer.
    pub active_desire: Desire,
    /// The age that it comes from.
    pub era: GameplayTag,
    /// The pool that its echo mods were drawn from.
    pub pool_ref: SoftObjectPath,
}

/// The stages of a Remnant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ItemData)]
pub enum RemnantState {
    /// Its echo mods are hidden, and do nothing.
    Sealed,
    /// Its Desire was met.
    Awakened,
}

/// A modifier that sleeps in a Remnant.
#[derive(Clone, Debug, PartialEq, ItemData)]
#[item(unreal)]
pub struct EchoMod {
    /// The modifier.
    #[item(visible_if = is_revealed)]
    pub rolled_modifier: RolledModifier,
    /// Whether the player can see it.
    pub is_revealed: bool,
    /// Whether it has its effect.
    pub is_active: bool,
}

/// A task that awakens a Remnant.
#[derive(Clone, Debug, PartialEq, ItemData)]
pub struct Desire {
    /// The deeds that count.
    pub task_tag: GameplayTag,
    /// How many are done.
    #[item(min = 0)]
    pub progress: i32,
    /// How many it takes.
    #[item(min = 0)]
    pub target: i32,
}

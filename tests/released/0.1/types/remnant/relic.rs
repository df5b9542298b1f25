//! Relics, whose layout is at its third version.

use item_core::{ItemData, StateModule};

use crate::modifier::RolledModifier;

/// A keepsake that grows stronger as it is used.
#[derive(Clone, Debug, PartialEq, StateModule)]
#[allow(clippy::duplicated_attributes, reason = "clippy takes `to = 2` and `to = 3` for the same")]
#[item(version = 3)]
#[item(migrate(
    to = 2,
    rename("desire", "deeds"),
    add("echoMods[].bIsActive", true),
    replace("state", "Dormant", "Sealed"),
    remove("debugNote")
))]
#[item(migrate(to = 3, rename("deeds", "progress.value"), add("progress.target", 100)))]
pub struct RelicState {
    /// Whether it answers its bearer.
    pub state: RelicStage,
    /// The deeds done with it.
    pub progress: Progress,
    /// The modifiers that it has gained.
    pub echo_mods: Vec<RelicMod>,
}

/// The stages of a relic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ItemData)]
pub enum RelicStage {
    /// It does nothing yet.
    Sealed,
    /// Its modifiers apply.
    Awakened,
}

/// A modifier of a relic.
#[derive(Clone, Debug, PartialEq, ItemData)]
#[item(unreal)]
pub struct RelicMod {
    /// The modifier.
    pub rolled_modifier: RolledModifier,
    /// Whether it has its effect.
    pub is_active: bool,
}

/// A count on its way to a goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ItemData)]
pub struct Progress {
    /// How far it is.
    pub value: u32,
    /// How far it has to go.
    pub target: u32,
}

//! What an item asks of its owner, and gives.

use std::collections::BTreeMap;

use item_core::unreal::SoftObjectPath;
use item_core::{DefinitionId, Fragment, ItemData, Tag, TagSet};

use crate::{EquipmentState, Grant};

/// Lets an item go in equipment slots.
#[derive(Clone, Debug, PartialEq, Fragment)]
#[item(name = "Equipment")]
#[non_exhaustive]
pub struct EquipmentFragment {
    /// The slots that it fits. `Slot.Ring` fits `Slot.Ring.Left`.
    #[item(min_len = 1)]
    pub slots: Vec<Tag>,
    /// Other slots that it takes up, as a two-handed sword does the off hand.
    #[item(default)]
    pub blocks: TagSet,
    /// What it adds to its owner's attributes while it is worn.
    #[item(default)]
    pub modifiers: BTreeMap<Tag, f64>,
    /// How it looks and acts while it is worn.
    #[item(default)]
    pub worn: Stance,
    /// How it looks and acts while it is holstered.
    #[item(default)]
    pub holstered: Stance,
}

impl EquipmentFragment {
    /// How it looks and acts in that state.
    pub fn stance(&self, state: EquipmentState) -> &Stance {
        match state {
            EquipmentState::Worn => &self.worn,
            EquipmentState::Holstered => &self.holstered,
        }
    }
}

/// How a piece of equipment looks and acts in one state.
#[derive(Clone, Debug, Default, PartialEq, ItemData)]
#[item(default)]
#[non_exhaustive]
pub struct Stance {
    /// Its model.
    pub mesh: SoftObjectPath,
    /// Where on the body the model goes.
    pub socket: String,
    /// What its owner has in this state.
    pub grants: GrantSet,
}

/// What an item gives its owner, unless it is broken. A stack gives it once.
#[derive(Clone, Debug, Default, PartialEq, Fragment)]
#[item(name = "Grants", default)]
#[non_exhaustive]
pub struct GrantsFragment {
    /// While it is in any of the owner's containers.
    pub held: GrantSet,
    /// While it is worn.
    pub worn: GrantSet,
}

/// Abilities, effects and changes to attributes.
#[derive(Clone, Debug, Default, PartialEq, ItemData)]
#[item(default)]
#[non_exhaustive]
pub struct GrantSet {
    /// What the owner can do.
    pub abilities: TagSet,
    /// What acts on the owner.
    pub effects: TagSet,
    /// What is added to the owner's attributes.
    pub attributes: BTreeMap<Tag, f64>,
}

impl GrantSet {
    pub(crate) fn grants(&self) -> impl Iterator<Item = Grant> {
        let abilities = self.abilities.iter().cloned().map(Grant::Ability);
        abilities
            .chain(self.effects.iter().cloned().map(Grant::Effect))
            .chain(Grant::attributes(&self.attributes))
    }
}

/// What an owner needs. It is checked as the item comes in, and not again while it stays.
#[derive(Clone, Debug, Default, PartialEq, Fragment)]
#[item(name = "Prerequisites", default)]
#[non_exhaustive]
pub struct PrerequisitesFragment {
    /// What they are needed for.
    pub to: Purpose,
    /// Items that the owner must have.
    pub required: Vec<DefinitionId>,
    /// Items that the owner must not have.
    pub forbidden: Vec<DefinitionId>,
    /// The least value of each of the owner's attributes.
    pub attributes: BTreeMap<Tag, f64>,
}

/// What prerequisites are needed for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ItemData)]
#[non_exhaustive]
pub enum Purpose {
    /// To put the item in an equipment slot.
    #[default]
    Equip,
    /// To have the item at all.
    Hold,
}

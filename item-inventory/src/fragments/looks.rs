//! How an item appears.

use item_core::unreal::{SoftObjectPath, Vector};
use item_core::{Fragment, Tag};

/// How an item is named and shown.
#[derive(Clone, Debug, PartialEq, Fragment)]
#[item(name = "Display")]
#[non_exhaustive]
pub struct DisplayFragment {
    /// What players call it.
    #[item(translate)]
    pub name: String,
    /// The text of its tooltip.
    #[item(default, translate)]
    pub description: String,
    /// Its picture.
    #[item(default)]
    pub icon: SoftObjectPath,
    /// What sort of thing it is, such as `Weapon.Sword`, for sorting and containers' rules.
    pub category: Option<Tag>,
}

/// How rare an item is.
#[derive(Clone, Debug, PartialEq, Fragment)]
#[item(name = "Rarity")]
#[non_exhaustive]
pub struct RarityFragment {
    /// Its tier, such as `Rarity.Epic`, for queries and containers' rules.
    pub tier: Tag,
    /// A higher rank sorts first.
    #[item(default)]
    pub rank: i32,
    /// Its colour, as red, green and blue.
    #[item(default = [255, 255, 255])]
    pub accent: [u8; 3],
}

/// What an item is like on the ground.
#[derive(Clone, Debug, PartialEq, Fragment)]
#[item(name = "WorldModel")]
#[non_exhaustive]
pub struct WorldModelFragment {
    /// Its model.
    #[item(default)]
    pub mesh: SoftObjectPath,
    /// The size of its model.
    #[item(default = Vector::new(1.0, 1.0, 1.0))]
    pub scale: Vector,
    /// If false, it cannot be put on the ground, even in a bag.
    #[item(default = true)]
    pub droppable: bool,
    /// From how far away it is picked up without being asked for.
    #[item(min = 0)]
    pub pickup_radius: Option<f64>,
}

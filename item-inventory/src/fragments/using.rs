//! What happens to an item in its life.

use std::collections::BTreeMap;

use item_core::{Decimal, Fragment, ItemData, Tag};

/// Lets an item be used.
#[derive(Clone, Debug, PartialEq, Fragment)]
#[item(name = "Usable")]
#[non_exhaustive]
pub struct UsableFragment {
    /// What a use does, such as `Action.Heal`.
    pub action: Tag,
    /// What a use costs.
    #[item(default = Consumption::Amount(1))]
    pub consumes: Consumption,
    /// The seconds until its owner can use any item of this definition again.
    #[item(default, min = 0)]
    pub cooldown: Decimal,
}

/// What one use of an item costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ItemData)]
#[non_exhaustive]
pub enum Consumption {
    /// It can be used for ever.
    Nothing,
    /// So many of the stack.
    Amount(#[item(min = 1)] u32),
    /// One charge, of so many in a new item. The item stays when they are gone.
    Charges(#[item(min = 1)] u32),
}

/// Lets an item wear out.
#[derive(Clone, Debug, PartialEq, Fragment)]
#[item(name = "Durability")]
#[non_exhaustive]
pub struct DurabilityFragment {
    /// The durability of a new item.
    #[item(min = 1)]
    pub max: u32,
    /// What happens when none is left.
    #[item(default)]
    pub at_zero: AtZero,
}

/// What happens to an item that has worn out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ItemData)]
#[non_exhaustive]
pub enum AtZero {
    /// It stays, but grants nothing and cannot be used until it is repaired.
    #[default]
    Break,
    /// It is destroyed.
    Destroy,
}

/// Numbers that are rolled once, when an item is created.
#[derive(Clone, Debug, PartialEq, Fragment)]
#[item(name = "StatRolls")]
#[non_exhaustive]
pub struct StatRollsFragment {
    /// The range of each, by the tag that the item keeps it under.
    pub stats: BTreeMap<Tag, StatRange>,
}

/// The values that a stat can roll, each as likely as another.
#[derive(Clone, Debug, PartialEq, Eq, ItemData)]
#[non_exhaustive]
pub struct StatRange {
    /// The lowest.
    pub min: Decimal,
    /// None is higher.
    pub max: Decimal,
    /// The distance from one to the next.
    #[item(default = Decimal::ONE, min = 0.000001)]
    pub step: Decimal,
}

/// Gives each item an object of the game's own, which is told what happens to it.
#[derive(Clone, Debug, PartialEq, Fragment)]
#[item(name = "Promotion")]
#[non_exhaustive]
pub struct PromotionFragment {
    /// The name that the game has registered the behaviour under.
    pub behaviour: Tag,
}

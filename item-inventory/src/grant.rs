use std::collections::BTreeMap;

use item_core::Tag;

/// Something that an item gives its owner. What it means is up to the game.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Grant {
    /// Something that the owner can do.
    Ability(Tag),
    /// Something that acts on the owner.
    Effect(Tag),
    /// An amount that is added to one of the owner's attributes.
    Attribute(Tag, f64),
}

impl Grant {
    pub(crate) fn attributes(amounts: &BTreeMap<Tag, f64>) -> impl Iterator<Item = Grant> {
        amounts.iter().map(|(attribute, amount)| Grant::Attribute(attribute.clone(), *amount))
    }
}

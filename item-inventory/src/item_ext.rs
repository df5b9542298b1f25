//! What the shipped fragments say about one item.

use std::hash::BuildHasher;
use std::sync::LazyLock;

use item_core::__internal::Bulk;
use item_core::{Decimal, Definition, Item, Tag};
use rustc_hash::FxBuildHasher;

use crate::fragments::{
    Consumption, DisplayFragment, DurabilityFragment, NestedContainerFragment, RarityFragment,
    StackFragment, UsableFragment, WeightFragment,
};

/// The keys of the numbers that hold the remaining durability and charges. An item without the number
/// has its definition's maximum.
pub(crate) static DURABILITY: LazyLock<Tag> =
    LazyLock::new(|| Tag::new("Item.Durability").expect("a valid tag"));
pub(crate) static CHARGES: LazyLock<Tag> =
    LazyLock::new(|| Tag::new("Item.Charges").expect("a valid tag"));

mod sealed {
    pub trait Sealed {}

    impl Sealed for item_core::Item {}
}

/// Reads the shipped [`fragments`](crate::fragments) of an [`Item`], together with its state.
pub trait ItemExt: sealed::Sealed {
    /// The name in its Display, or else its definition's id.
    fn display_name(&self) -> &str;

    /// The largest stack: 1 if it does not stack.
    fn max_stack(&self) -> u32;

    /// The weight of one, without what is in it.
    fn unit_weight(&self) -> Decimal;

    /// Whether one of its own tags, its category or its rarity tier is `tag` or lies under it.
    fn matches(&self, tag: &Tag) -> bool;

    /// What is left of its Durability. Once it is worn, this is its number `Item.Durability`.
    fn durability(&self) -> Option<f64>;

    /// Whether no durability is left.
    fn is_broken(&self) -> bool;

    /// How many charges are left. Once it is used, this is its number `Item.Charges`.
    fn charges_left(&self) -> Option<u32>;
}

impl ItemExt for Item {
    fn display_name(&self) -> &str {
        display_name(self.definition())
    }

    #[inline]
    fn max_stack(&self) -> u32 {
        max_stack(self.definition())
    }

    #[inline]
    fn unit_weight(&self) -> Decimal {
        bulk(self.definition()).unit_weight
    }

    fn matches(&self, tag: &Tag) -> bool {
        let category = self
            .definition()
            .get::<DisplayFragment>()
            .and_then(|display| display.category.as_ref());
        let tier = self.definition().get::<RarityFragment>().map(|rarity| &rarity.tier);
        self.tags().matches(tag) || category.into_iter().chain(tier).any(|other| other.matches(tag))
    }

    fn durability(&self) -> Option<f64> {
        Some(left(self, &DURABILITY, self.definition().get::<DurabilityFragment>()?.max))
    }

    fn is_broken(&self) -> bool {
        self.durability() == Some(0.0)
    }

    fn charges_left(&self) -> Option<u32> {
        match self.definition().get::<UsableFragment>()?.consumes {
            Consumption::Charges(max) => Some(left(self, &CHARGES, max) as u32),
            _ => None,
        }
    }
}

fn left(item: &Item, key: &Tag, max: u32) -> f64 {
    item.number(key).map_or(max.into(), |left| left.clamp(0.0, max.into()))
}

pub(crate) fn display_name(definition: &Definition) -> &str {
    definition.get::<DisplayFragment>().map_or(definition.id().as_str(), |display| &display.name)
}

#[inline]
pub(crate) fn max_stack(definition: &Definition) -> u32 {
    bulk(definition).max_stack
}

#[inline]
pub(crate) fn bulk(definition: &Definition) -> &Bulk {
    Bulk::of(definition, |definition| {
        let is_bag = definition.has::<NestedContainerFragment>();
        let stack = definition.get::<StackFragment>().filter(|_| !is_bag);
        let weight = definition.get::<WeightFragment>().map(|own| own.weight.max(Decimal::ZERO));
        Bulk {
            max_stack: stack.map_or(1, |stack| stack.max.max(1)),
            unit_weight: weight.unwrap_or(Decimal::ZERO),
            is_bag,
            hash: FxBuildHasher.hash_one(definition.id()) as u8,
        }
    })
}

//! How an item is stored and carried.

use std::collections::BTreeMap;

use item_core::{Decimal, Fragment, Tag};

use crate::spec::Kind;
use crate::{ContainerLayout, ContainerRules, ContainerSpec};

/// Lets equal items share a slot. An item with a NestedContainer never stacks.
#[derive(Clone, Debug, PartialEq, Fragment)]
#[item(name = "Stack")]
#[non_exhaustive]
pub struct StackFragment {
    /// The largest stack.
    #[item(min = 1)]
    pub max: u32,
}

/// The cells that an item covers in a grid. Without this it covers one.
#[derive(Clone, Debug, PartialEq, Fragment)]
#[item(name = "Size")]
#[non_exhaustive]
pub struct SizeFragment {
    /// A string for each row, with `#` for a cell and `.` for a gap.
    #[item(min_len = 1, max_len = 256)]
    pub shape: Vec<String>,
    /// Whether it may be turned.
    #[item(default)]
    pub rotatable: bool,
}

/// What an item weighs.
#[derive(Clone, Debug, PartialEq, Fragment)]
#[item(name = "Weight")]
#[non_exhaustive]
pub struct WeightFragment {
    /// The weight of one.
    #[item(min = 0)]
    pub weight: Decimal,
}

/// What an item is worth.
#[derive(Clone, Debug, PartialEq, Fragment)]
#[item(name = "Value")]
#[non_exhaustive]
pub struct ValueFragment {
    /// The price of one, by currency.
    pub prices: BTreeMap<Tag, Decimal>,
}

/// Where an item goes when it is given to an owner.
#[derive(Clone, Debug, PartialEq, Fragment)]
#[item(name = "ContainerPlacement")]
#[non_exhaustive]
pub struct ContainerPlacementFragment {
    /// The tags of the containers to try first, in order.
    pub preferred: Vec<Tag>,
}

/// Makes an item a bag, with a container that moves, weighs and ends with it.
#[derive(Clone, Debug, PartialEq, Fragment)]
#[item(name = "NestedContainer")]
#[non_exhaustive]
pub struct NestedContainerFragment {
    /// How items lie in it.
    pub layout: ContainerLayout,
    /// What it lets in.
    #[item(default)]
    pub rules: ContainerRules,
    /// Its name, for ContainerPlacement.
    pub tag: Option<Tag>,
}

impl NestedContainerFragment {
    pub(crate) fn spec(&self) -> ContainerSpec {
        let mut spec = ContainerSpec::new(self.layout.clone());
        (spec.rules, spec.tag, spec.kind) = (self.rules.clone(), self.tag.clone(), Kind::Bag);
        spec
    }
}

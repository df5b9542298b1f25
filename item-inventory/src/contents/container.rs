use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::hash::BuildHasher;

use item_core::{Decimal, Handle, Item, Tag};
use rustc_hash::FxBuildHasher;

use super::store::Key;
use super::taken::Taken;
use crate::layout::Cells;
use crate::spec::Kind;
use crate::{ContainerId, ContainerLayout, ContainerRules, ContainerSpec, ItemExt};

/// One container of an inventory. [`Contents::items_in`](super::Contents::items_in) has its items.
pub struct Container {
    id: ContainerId,
    pub(crate) spec: ContainerSpec,
    /// In no order.
    pub(crate) members: Vec<Member>,
    pub(crate) bags: BTreeSet<ContainerId>,
    pub(crate) taken: Taken,
    /// The cells of the members that do not have theirs with them.
    pub(super) spans: BTreeMap<Handle, Cells>,
    /// In millionths, with what is in bags. No sum of counts and weights overflows it.
    pub(crate) weight: i128,
    pub(crate) count: u64,
}

#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub key: Key,
    /// Lets a search for a stack to fill pass over the others without a look at them.
    pub opening: Opening,
}

/// Equal for stacks of one definition that have room, and 0 for a full one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Opening(u32);

impl Opening {
    #[inline]
    pub(crate) fn for_more(item: &Item) -> Opening {
        Opening(FxBuildHasher.hash_one(item.definition().id()) as u32 | 1)
    }

    #[inline]
    pub(super) fn of(item: &Item) -> Opening {
        if item.count() < item.max_stack() { Opening::for_more(item) } else { Opening(0) }
    }
}

impl Container {
    pub(super) fn new(id: ContainerId, spec: ContainerSpec) -> Container {
        let (members, bags, taken, spans) = Default::default();
        Container { id, spec, members, bags, taken, spans, weight: 0, count: 0 }
    }

    /// Its identity.
    pub fn id(&self) -> ContainerId {
        self.id
    }

    /// How items lie in it.
    pub fn layout(&self) -> &ContainerLayout {
        &self.spec.layout
    }

    /// What it lets in.
    pub fn rules(&self) -> &ContainerRules {
        &self.spec.rules
    }

    /// Its name.
    pub fn tag(&self) -> Option<&Tag> {
        self.spec.tag.as_ref()
    }

    /// The item that brings it, if it is a bag's.
    pub fn bag(&self) -> Option<Handle> {
        (self.spec.kind == Kind::Bag).then_some(self.id.handle())
    }

    /// Whether it is the ground.
    pub fn is_ground(&self) -> bool {
        self.spec.kind == Kind::Ground
    }

    /// Whether it is the take-only list of what a load could not put back.
    pub fn is_recovery(&self) -> bool {
        self.spec.kind == Kind::Recovery
    }

    /// The number of stacks directly in it.
    pub fn len(&self) -> usize {
        self.members.len()
    }

    /// Whether nothing is in it.
    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    /// What all in it weighs, with what is in bags. More than [`Decimal::MAX`] reads as that.
    pub fn weight(&self) -> Decimal {
        self.weight.try_into().ok().and_then(Decimal::from_millionths).unwrap_or(Decimal::MAX)
    }
}

impl fmt::Debug for Container {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Container")
            .field("id", &self.id)
            .field("spec", &self.spec)
            .field("len", &self.len())
            .finish_non_exhaustive()
    }
}

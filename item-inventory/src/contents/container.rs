use std::collections::BTreeMap;
use std::fmt;

use item_core::{Decimal, Handle, Tag};

use super::bags::{Bags, Vacancy};
use super::bookmarks::Bookmarks;
use super::open_stacks::{OpenStacks, Opening};
use super::store::{Key, Store};
use super::taken::Taken;
use super::{Cells, Placed};
use crate::spec::Kind;
use crate::{ContainerId, ContainerLayout, ContainerRules, ContainerSpec};

/// Up to this many members, a scan is faster than an index.
const MOST_SCANNED: usize = 64;

/// One container of an inventory. [`Contents::items_in`](super::Contents::items_in) has its items.
pub struct Container {
    id: ContainerId,
    pub(crate) spec: ContainerSpec,
    /// In no order.
    pub(crate) members: Vec<Key>,
    /// The [`Opening`] of each member, so that a search for a stack to fill reads few items.
    pub(super) openings: Vec<u8>,
    pub(crate) bags: Bags,
    pub(crate) taken: Taken,
    /// `None` unless this is a large grid.
    pub(crate) bookmarks: Option<Box<Bookmarks>>,
    /// `None` until the container has had many members.
    pub(super) open_stacks: Option<Box<OpenStacks>>,
    /// The cells of each member whose `Placed::cell` is `IN_SPANS`.
    pub(super) spans: BTreeMap<Handle, Cells>,
    /// In millionths, including the contents of bags. No sum of counts and weights overflows it.
    pub(crate) weight: i128,
    pub(crate) count: u64,
}

impl Container {
    pub(super) fn new(id: ContainerId, spec: ContainerSpec) -> Container {
        let (members, openings, bags, taken, open_stacks, spans, weight, count) =
            Default::default();
        let bookmarks = Bookmarks::for_layout(&spec.layout);
        Container {
            id,
            spec,
            members,
            openings,
            bags,
            taken,
            bookmarks,
            open_stacks,
            spans,
            weight,
            count,
        }
    }

    /// A custom layout always counts as vacant, since only the game knows whether it is full.
    pub(super) fn vacancy(&self) -> Vacancy {
        let cells = match *self.layout() {
            ContainerLayout::List { slots } => slots.unwrap_or(u32::MAX),
            ContainerLayout::Grid { width, height } => u32::from(width) * u32::from(height),
            ContainerLayout::Slots(_) => 0,
            ContainerLayout::Custom(_) => return Some(0),
        };
        match self.taken.free_in(0..cells).next() {
            Some(_) => Some(0),
            None => self.bags.vacancy().map(|below| below.saturating_add(1)),
        }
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

    /// The bag whose inside this container is, if any.
    pub fn bag(&self) -> Option<Handle> {
        (self.spec.kind == Kind::Bag).then_some(self.id.handle())
    }

    /// Whether it is the ground.
    pub fn is_ground(&self) -> bool {
        self.spec.kind == Kind::Ground
    }

    /// Whether it is the take-only list of what had no place after a load or a roll.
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

    /// The weight of its items, including the contents of bags. It saturates at [`Decimal::MAX`].
    pub fn weight(&self) -> Decimal {
        self.weight.try_into().ok().and_then(Decimal::from_millionths).unwrap_or(Decimal::MAX)
    }
}

impl Container {
    /// Records whether `item`, which is a member, has room.
    #[inline]
    pub(super) fn set_opening(&mut self, item: &Placed, now: Opening) {
        let before = Opening(std::mem::replace(&mut self.openings[item.member as usize], now.0));
        if let Some(index) = &mut self.open_stacks {
            index.update(item, before, now);
        }
    }

    /// Adds an item as the last member.
    #[inline]
    pub(super) fn push_member(&mut self, key: Key, items: &Store) {
        self.members.push(key);
        self.openings.push(Opening::FULL.0);
        self.set_opening(&items[key], Opening::of(&items[key]));
        if self.members.len() > MOST_SCANNED && self.open_stacks.is_none() {
            let index = self.open_stacks.insert(Box::default());
            for (key, opening) in self.members.iter().zip(&self.openings) {
                index.update(&items[*key], Opening::FULL, Opening(*opening));
            }
        }
    }

    /// Removes a member. The last member takes its index.
    pub(super) fn remove_member(&mut self, item: &Placed) {
        self.set_opening(item, Opening::FULL);
        self.members.swap_remove(item.member as usize);
        self.openings.swap_remove(item.member as usize);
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

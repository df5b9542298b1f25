//! The bags directly in a container, and which of them have a free slot somewhere inside.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound::{Excluded, Unbounded};

use crate::ContainerId;

/// How deep a container's nearest free slot is, in bags: 0 if the container itself has one, and `None`
/// if the container and all its bags are full.
pub(crate) type Vacancy = Option<u8>;

/// Most containers have no bag, so that case is one null pointer.
#[derive(Default)]
pub(crate) struct Bags(Option<Box<Index>>);

#[derive(Default)]
struct Index {
    all: BTreeMap<ContainerId, Vacancy>,
    /// No set is empty.
    by_vacancy: BTreeMap<u8, BTreeSet<ContainerId>>,
}

impl Bags {
    /// The bags, by id.
    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = &ContainerId> {
        self.0.iter().flat_map(|index| index.all.keys())
    }

    /// The first bag whose id is above `after`.
    pub(crate) fn next(&self, after: Option<ContainerId>) -> Option<ContainerId> {
        let mut later = self.0.as_ref()?.all.range((after.map_or(Unbounded, Excluded), Unbounded));
        later.next().map(|(bag, _)| *bag)
    }

    /// As `next`, among the bags whose vacancy is below `levels`.
    pub(crate) fn next_vacant(
        &self,
        after: Option<ContainerId>,
        levels: u8,
    ) -> Option<ContainerId> {
        let later = (after.map_or(Unbounded, Excluded), Unbounded);
        let sets = self.0.as_ref()?.by_vacancy.range(..levels);
        sets.filter_map(|(_, bags)| bags.range(later).next()).min().copied()
    }

    /// The least vacancy of any of the bags.
    pub(super) fn vacancy(&self) -> Vacancy {
        self.0.as_ref()?.by_vacancy.keys().next().copied()
    }

    /// Adds a bag or updates it, and tells whether that changed anything.
    pub(super) fn set(&mut self, bag: ContainerId, vacancy: Vacancy) -> bool {
        let index = self.0.get_or_insert_default();
        let before = index.all.insert(bag, vacancy);
        if before == Some(vacancy) {
            return false;
        }
        index.unlist(bag, before.flatten());
        if let Some(vacancy) = vacancy {
            index.by_vacancy.entry(vacancy).or_default().insert(bag);
        }
        true
    }

    pub(super) fn remove(&mut self, bag: ContainerId) {
        if let Some(index) = &mut self.0 {
            let vacancy = index.all.remove(&bag).flatten();
            index.unlist(bag, vacancy);
        }
        self.0.take_if(|index| index.all.is_empty());
    }
}

impl Index {
    fn unlist(&mut self, bag: ContainerId, vacancy: Vacancy) {
        let Some(vacancy) = vacancy else { return };
        let bags = self.by_vacancy.entry(vacancy).or_default();
        bags.remove(&bag);
        if bags.is_empty() {
            self.by_vacancy.remove(&vacancy);
        }
    }
}

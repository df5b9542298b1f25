//! The primitive changes that all others are made of. They update the indexes and totals, check
//! nothing, and run none of the game's code, so that undoing one cannot fail.

use std::mem;
use std::num::NonZeroU32;
use std::time::Duration;

use item_core::{DefinitionId, Handle};

use super::bookmarks::Bookmarks;
use super::open_stacks::Opening;
use super::placed::{IN_SPANS, LIFTED};
use super::{BadModules, Cells, Container, Contents, Key, Placed};
use crate::place::Position;
use crate::spec::Kind;
use crate::{ContainerId, ContainerSpec, ItemExt, OwnerId};

const LISTED: &str = "a container that has an item exists";

impl Contents {
    pub(crate) fn open(&mut self, id: ContainerId, spec: ContainerSpec) {
        if spec.kind != Kind::Bag {
            self.roots.insert((spec.owner, id));
        }
        self.containers.insert(id, Container::new(id, spec));
    }

    /// Removes a container, which must be empty.
    pub(crate) fn close(&mut self, id: ContainerId) -> ContainerSpec {
        let spec = self.containers.remove(&id).expect("a container is closed once").spec;
        self.roots.remove(&(spec.owner, id));
        spec
    }

    /// Replaces a container's spec, and returns the old one. Both must be a bag's, or neither.
    pub(crate) fn respecify(&mut self, id: ContainerId, spec: ContainerSpec) -> ContainerSpec {
        let container = self.containers.get_mut(&id).expect("only an open container is changed");
        if self.roots.remove(&(container.spec.owner, id)) {
            self.roots.insert((spec.owner, id));
        }
        container.bookmarks = Bookmarks::for_layout(&spec.layout);
        let before = mem::replace(&mut container.spec, spec);
        self.spread_vacancy(id);
        before
    }

    /// Adds a lifted item to a container.
    pub(crate) fn attach(&mut self, key: Key, at: Position, cells: Cells) {
        let (item, container) =
            (&mut self.items[key], self.containers.get_mut(&at.container).expect(LISTED));
        (item.container, item.slot, item.state) = (at.container, at.slot, at.state);
        item.member = container.members.len() as u32;
        container.count += u64::from(item.count());
        cells.iter().for_each(|cell| container.taken.take(*cell));
        item.cell = match cells {
            Cells::One(cell) => cell.try_into().unwrap_or(IN_SPANS),
            Cells::Many(_) => IN_SPANS,
        };
        if item.cell == IN_SPANS && !cells.is_empty() {
            container.spans.insert(item.handle(), cells);
        }
        let changed_bag = item.inner_container().or(container.bag().map(ContainerId::of));
        container.push_member(key, &self.items);
        if let Some(bag) = changed_bag {
            self.spread_vacancy(bag);
        }
        self.add_weight(at.container, self.gross_weight(&self.items[key]));
    }

    /// Lifts an item, and returns the cells that it covered.
    pub(crate) fn detach(&mut self, key: Key) -> Cells {
        self.add_weight(self.items[key].container, -self.gross_weight(&self.items[key]));
        let item = &mut self.items[key];
        let container = self.containers.get_mut(&item.container).expect(LISTED);
        container.remove_member(item);
        let member = mem::replace(&mut item.member, LIFTED);
        container.count -= u64::from(item.count());
        if let Some(inner) = item.inner_container() {
            container.bags.remove(inner);
        }
        let cells = match item.cell {
            IN_SPANS => container.spans.remove(&item.handle()).unwrap_or_else(Cells::none),
            cell => Cells::One(cell.into()),
        };
        for &cell in cells.iter() {
            container.taken.release(cell);
            if let Some(bookmarks) = &mut container.bookmarks {
                bookmarks.rewind(cell);
            }
        }
        if let Some(last) = container.members.get(member as usize) {
            self.items[*last].member = member;
        }
        if let Some(bag) = container.bag() {
            self.spread_vacancy(ContainerId::of(bag));
        }
        cells
    }

    /// Updates the containers around a bag after the bag's vacancy has changed.
    fn spread_vacancy(&mut self, mut bag: ContainerId) {
        while let Some(outer) = self.around(bag.handle()).map(Container::id) {
            let vacancy = self.containers[&bag].vacancy();
            if !self.containers.get_mut(&outer).expect(LISTED).bags.set(bag, vacancy) {
                break;
            }
            bag = outer;
        }
    }

    #[inline]
    pub(crate) fn recount(&mut self, key: Key, count: NonZeroU32) {
        let item = &mut self.items[key];
        let before = item.count();
        item.item.set_count(count);
        if !item.is_lifted() {
            let (id, container) =
                (item.container, self.containers.get_mut(&item.container).expect(LISTED));
            container.count = container.count - u64::from(before) + u64::from(count.get());
            if before.max(count.get()) >= item.max_stack() {
                container.set_opening(item, Opening::of(item));
            }
            let more = i128::from(item.unit_weight().millionths())
                * (i128::from(count.get()) - i128::from(before));
            self.add_weight(id, more);
        }
    }

    /// The cells that an item which is not lifted covers.
    pub(crate) fn covered(&self, item: &Placed) -> Cells {
        let spans = &self.containers[&item.container].spans;
        match item.cell {
            IN_SPANS => spans.get(&item.handle()).cloned().unwrap_or_else(Cells::none),
            cell => Cells::One(cell.into()),
        }
    }

    #[inline]
    fn gross_weight(&self, item: &Placed) -> i128 {
        let inner = item.inner_container().map_or(0, |inner| self.containers[&inner].weight);
        i128::from(item.unit_weight().millionths()) * i128::from(item.count()) + inner
    }

    #[inline]
    fn add_weight(&mut self, container: ContainerId, more: i128) {
        let mut next = (more != 0).then_some(container);
        while let Some(id) = next {
            let container = self.containers.get_mut(&id).expect(LISTED);
            container.weight += more;
            next = container
                .bag()
                .and_then(|bag| self.items.get(bag))
                .filter(|bag| !bag.is_lifted())
                .map(Placed::container);
        }
    }

    /// Sets or clears an item's unloadable module list, and returns the previous one.
    pub(crate) fn set_aside(
        &mut self,
        item: Handle,
        modules: Option<Box<BadModules>>,
    ) -> Option<Box<BadModules>> {
        match modules {
            Some(modules) => self.bad_modules.insert(item, modules),
            None => self.bad_modules.remove(&item),
        }
    }

    /// Sets or clears the end of a cooldown, and returns the previous end.
    pub(crate) fn set_cooldown(
        &mut self,
        owner: Option<OwnerId>,
        definition: DefinitionId,
        end: Option<Duration>,
    ) -> Option<Duration> {
        let ends = self.cooldowns.entry(owner).or_default();
        match end {
            Some(end) => ends.insert(definition, end),
            None => ends.remove(&definition),
        }
    }

    pub(crate) fn pass_time(&mut self, elapsed: Duration) {
        self.now = self.now.saturating_add(elapsed);
        self.cooldowns.retain(|_, ends| {
            ends.retain(|_, end| *end > self.now);
            !ends.is_empty()
        });
    }
}

//! Ends a transaction: compares each touched item with its earlier state, and emits the differences as
//! events.

use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;

use item_core::{Handle, Item};

use super::{Ledger, Savepoint, Undo};
use crate::place::Position;
use crate::spec::Kind;
use crate::{Container, ContainerId, ContainerSpec, DepartureCause, Event, ItemExt, Placed};

/// After a larger transaction than this, the memory of its log is given back.
const KEPT_CAPACITY: usize = 1024;

/// Buffers that are reused, so that a commit allocates nothing.
#[derive(Default)]
pub(super) struct Scratch {
    /// Each change to an item, with its index in the log.
    touches: Vec<(Handle, usize)>,
    /// The items whose grants may have changed.
    affected: Vec<Handle>,
    /// The items that were merged into others.
    merged: Vec<Handle>,
}

/// An item's state before the transaction, according to the log. A field that is `None` has not
/// changed.
#[derive(Default)]
pub(super) struct Before<'a> {
    pub is_new: bool,
    pub position: Option<&'a Position>,
    pub count: Option<u32>,
    pub item: Option<&'a Item>,
    /// The item was removed and added again, as by a snapshot or a new catalog.
    is_rebuilt: bool,
    /// The item as it was when it was last removed.
    last: Option<&'a Arc<Placed>>,
}

impl Before<'_> {
    /// Whether a bag has changed in a way that can change the grants of its contents.
    fn matters_to_contents(&self, bag: &Placed) -> bool {
        self.position.is_some_and(|from| (from.container, from.state) != (bag.container, bag.state))
            || self.item.is_some_and(|old| old.is_broken() != bag.is_broken())
            || self.has_other_definition(bag)
    }

    fn has_other_definition(&self, now: &Placed) -> bool {
        self.item.is_some_and(|old| old.definition().id() != now.definition().id())
    }
}

impl Savepoint<'_> {
    /// Makes the logged changes final, and fills `events`. If a source of grants panics, the changes
    /// are undone.
    #[inline]
    pub(crate) fn commit(self, events: &mut Vec<Event>) {
        events.clear();
        match self.ledger.log[..] {
            // A short cut for the commonest transaction. Only a source of grants can depend on a count.
            [Undo::Counted(item, from)] if self.ledger.contents.policies.sources.is_empty() => {
                let now = self.ledger.contents.item(item).map(|now| now.count());
                events.extend(now.map(|to| Event::CountChanged { item, from: from.get(), to }));
                self.ledger.log.clear();
            }
            _ => self.ledger.commit(events),
        }
    }
}

impl Ledger {
    fn commit(&mut self, events: &mut Vec<Event>) {
        let Scratch { mut touches, mut affected, mut merged } = mem::take(&mut self.scratch);
        let mut containers: BTreeMap<ContainerId, Option<&ContainerSpec>> = BTreeMap::new();
        let mut has_new_catalog = false;
        for (index, undo) in self.log.iter().enumerate() {
            match undo {
                Undo::Added(handle) | Undo::Lifted(handle, ..) | Undo::Counted(handle, _) => {
                    touches.push((*handle, index))
                }
                Undo::Removed(item) => touches.push((item.handle(), index)),
                Undo::Edited(item) => touches.push((item.handle(), index)),
                Undo::Opened(id) => _ = containers.entry(*id).or_insert(None),
                Undo::Closed(id, spec) | Undo::Respecified(id, spec) => {
                    _ = containers.entry(*id).or_insert(Some(spec))
                }
                Undo::Emitted(event) => {
                    if let Event::Merged { item, .. } = **event {
                        merged.push(item);
                    }
                    events.push(Event::clone(event))
                }
                Undo::CatalogSet(_) => {
                    has_new_catalog = true;
                    events.push(Event::CatalogChanged)
                }
                Undo::Placed(..)
                | Undo::SetAside(..)
                | Undo::Poured(..)
                | Undo::Noted(_)
                | Undo::CooldownSet(_)
                | Undo::HandleSpent(_)
                | Undo::LastHandleSet(_)
                | Undo::ActingForBegan
                | Undo::ActingForEnded(_) => {}
            }
        }

        let inside = |id: ContainerId| self.contents.unordered(id.into()).map(|item| item.handle());
        let mut removed = Vec::new();
        for (&container, &before) in &containers {
            match (before, self.contents.container(container).map(|now| &now.spec)) {
                (None, Some(now)) if now.kind != Kind::Bag => {
                    events.push(Event::ContainerAdded { container })
                }
                (Some(before), None) if before.kind != Kind::Bag => {
                    removed.push(Event::ContainerRemoved { container })
                }
                (Some(before), Some(now)) if before != now => {
                    events.push(Event::ContainerChanged { container });
                    affected.extend(inside(container));
                }
                _ => {}
            }
        }

        let sources = &self.contents.policies.sources;
        merged.sort_unstable();
        touches.sort_unstable();
        for touches in touches.chunk_by(|a, b| a.0 == b.0) {
            let (handle, before) = (touches[0].0, self.before(touches));
            let now = self.contents.item(handle);
            match now {
                Some(now) => {
                    compare(handle, &before, now, events);
                    if !before.is_new && !has_new_catalog && before.has_other_definition(now) {
                        events.push(Event::Transformed { item: handle });
                    }
                }
                None => events.extend(removal(handle, &before, &merged)),
            }
            if self.may_grant(handle, now) {
                affected.push(handle);
            }
            // A source of grants can read an item's host, and what is in it.
            if !sources.is_empty() {
                let places =
                    [before.position.map(|from| from.container), now.map(Placed::container)];
                let places =
                    places.into_iter().flatten().filter_map(|id| self.contents.container(id));
                let around = places.flat_map(|container| self.contents.outwards(container));
                affected.extend(around.filter_map(Container::bag));
            }
            let may_affect_sources = !sources.is_empty() && before.item.is_some();
            if now.is_some_and(|now| {
                now.is_bag && (may_affect_sources || before.matters_to_contents(now))
            }) {
                affected.extend(inside(ContainerId::of(handle)));
            }
        }
        events.append(&mut removed);
        if !affected.is_empty() {
            self.update_grants(&mut affected, events);
        }

        self.log.clear();
        self.origins.clear();
        touches.clear();
        affected.clear();
        merged.clear();
        if self.log.capacity().max(affected.capacity()) > KEPT_CAPACITY {
            (self.log, self.origins) = Default::default();
        } else {
            self.scratch = Scratch { touches, affected, merged };
        }
    }

    /// `touches` are the log entries of one item, oldest first.
    #[inline]
    pub(super) fn before(&self, touches: &[(Handle, usize)]) -> Before<'_> {
        let mut before = Before::default();
        for (_, index) in touches.iter().rev() {
            let undo = &self.log[*index];
            before.is_new = matches!(undo, Undo::Added(_));
            match undo {
                Undo::Lifted(_, from) => before.position = Some(&self.origins[*from].0),
                Undo::Counted(_, count) => before.count = Some(count.get()),
                Undo::Edited(item) => {
                    (before.item, before.count) = (Some(&**item), Some(item.count()))
                }
                Undo::Removed(item) => {
                    before.last.get_or_insert(item);
                    (before.item, before.count, before.is_rebuilt) =
                        (Some(&item.item), Some(item.count()), true)
                }
                _ => {}
            }
        }
        before
    }
}

/// `None` for an item that the same transaction made. `merged` is sorted.
fn removal(item: Handle, before: &Before<'_>, merged: &[Handle]) -> Option<Event> {
    let container = before.position.filter(|_| !before.is_new)?.container;
    let cause = match merged.binary_search(&item) {
        Ok(_) => DepartureCause::Merged,
        Err(_) => DepartureCause::Destroyed,
    };
    Some(Event::Removed { item, container, last: before.last?.clone(), cause })
}

#[inline]
fn compare(item: Handle, before: &Before<'_>, now: &Placed, events: &mut Vec<Event>) {
    if before.is_new {
        events.push(Event::Added { item, container: now.container });
        return events
            .extend(now.state.map(|state| Event::EquipmentChanged { item, state: Some(state) }));
    }
    if let Some(from) = before.position {
        if (from.container, &from.slot) != (now.container, &now.slot) {
            events.push(Event::Moved { item, from: from.container, to: now.container });
        }
        if from.state != now.state {
            events.push(Event::EquipmentChanged { item, state: now.state });
        }
    }
    if let Some(from) = before.count.filter(|count| *count != now.count()) {
        events.push(Event::CountChanged { item, from, to: now.count() });
    }
    let Some(old) = before.item else { return };
    if !old.numbers().eq(now.numbers()) {
        events.push(Event::NumbersChanged { item });
    }
    if old.tags() != now.tags() {
        events.push(Event::TagsChanged { item });
    }
    if old.modules() != now.modules()
        || !before.is_rebuilt && old.dirty_marks() != now.dirty_marks()
    {
        events.push(Event::ModulesChanged { item });
    }
    if now.is_broken() && !old.is_broken() {
        events.push(Event::Broke { item });
    }
}

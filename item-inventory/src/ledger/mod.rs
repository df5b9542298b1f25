//! Changes that can be undone. Each is logged with the state before it, and a commit reads the log to
//! make the events.

mod changes;
mod commit;
mod dry_run;
mod grants;
mod handles;
mod notes;
mod parties;
mod reach;
mod recovery;
mod restore;

use std::mem;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use item_core::{Catalog, Definition, DefinitionId, Handle, Item};

pub use self::changes::Change;
use self::commit::Scratch;
pub(crate) use self::notes::{Note, Parcel};
pub(crate) use self::parties::Parties;
pub use self::restore::{Doubled, Loaded, Misfit, Recovered};
pub(crate) use self::restore::{Lifted, definition_in};
use crate::contents::{BadModules, Cells, Key};
use crate::handles::{FromClock, RESERVED_FOR_DRY_RUNS};
use crate::item_ext::bulk;
use crate::place::Position;
use crate::{
    Container, ContainerId, ContainerSpec, Contents, Counter, Dice, Event, HandleSource, OwnerId,
    Placed,
};

pub(crate) struct Ledger {
    pub contents: Contents,
    log: Vec<Undo>,
    /// Where each `Undo::Lifted` of the log found its item.
    origins: Vec<(Position, Cells)>,
    pub source: Box<dyn HandleSource>,
    /// Handles that were drawn from the source and not spent, as a stack.
    pub unspent: Vec<Handle>,
    /// The highest handle that has been spent or loaded.
    pub last_handle: Option<Handle>,
    pub seed: u64,
    /// How many dice have been rolled, also by transactions that were refused.
    pub rolls: u64,
    /// Whether the transaction that is open has rolled.
    pub has_rolled: bool,
    /// Whether a keeper would store what a transaction sends.
    pub can_send: bool,
    is_dry_run: bool,
    dry_run_handles: Counter,
    /// A buffer for `Contents::open_stacks`, reused so that an operation allocates nothing.
    pub stacks: Vec<Key>,
    scratch: Scratch,
}

/// A change, with the state before it. Large values are boxed, since a load logs two entries for each
/// item.
enum Undo {
    Added(Handle),
    /// The `Removed` event shares the item.
    Removed(Arc<Placed>),
    /// With an index into `origins`.
    Lifted(Handle, usize),
    Placed(Handle, ContainerId),
    Counted(Handle, NonZeroU32),
    Edited(Box<Item>),
    SetAside(Handle, Option<Box<BadModules>>),
    Opened(ContainerId),
    Closed(ContainerId, Box<ContainerSpec>),
    Respecified(ContainerId, Box<ContainerSpec>),
    CooldownSet(Box<(Option<OwnerId>, DefinitionId, Option<Duration>)>),
    CatalogSet(Box<Catalog>),
    HandleSpent(Handle),
    LastHandleSet(Option<Handle>),
    /// An event that comparing before with after would not show.
    Emitted(Box<Event>),
    /// So many items of the first stack went into the second.
    Poured(Handle, Handle, u32),
    Noted(Box<Note>),
    /// The changes between these two entries were made inside `acting_for` that scope.
    ActingForBegan,
    ActingForEnded(crate::Scope),
}

/// Undoes every later change when it is dropped, also by a panic, unless `keep` was called.
pub(crate) struct Savepoint<'a> {
    pub ledger: &'a mut Ledger,
    length: usize,
    /// Whether the handles of undone changes can be spent again.
    reuses_handles: bool,
}

impl Savepoint<'_> {
    #[inline]
    pub(crate) fn keep(mut self) {
        self.length = usize::MAX;
    }
}

impl Drop for Savepoint<'_> {
    #[inline]
    fn drop(&mut self) {
        while self.ledger.log.len() > self.length {
            self.ledger.undo_last(self.reuses_handles);
        }
    }
}

impl Ledger {
    pub(crate) fn new(catalog: Catalog, seed: u64) -> Ledger {
        let (log, origins, unspent, last_handle, rolls, stacks, scratch) = Default::default();
        let source = Box::new(FromClock);
        Ledger {
            contents: Contents::new(catalog),
            log,
            origins,
            source,
            unspent,
            last_handle,
            seed,
            rolls,
            has_rolled: false,
            can_send: false,
            is_dry_run: false,
            dry_run_handles: Counter::starting_at(RESERVED_FOR_DRY_RUNS),
            stacks,
            scratch,
        }
    }

    #[inline]
    pub(crate) fn savepoint(&mut self) -> Savepoint<'_> {
        Savepoint { length: self.log.len(), reuses_handles: false, ledger: self }
    }

    /// A savepoint inside one operation, whose new handles the game has not been given yet.
    #[inline]
    pub(crate) fn trial(&mut self) -> Savepoint<'_> {
        Savepoint { length: self.log.len(), reuses_handles: true, ledger: self }
    }

    /// The next dice. They are the same until `spend_dice`.
    pub(crate) fn dice(&self) -> Dice {
        let make = if self.is_dry_run { Dice::for_dry_run } else { Dice::new };
        make(self.seed, self.rolls)
    }

    /// This is not logged: if a refusal undid it, a roll that the player has seen would come again.
    pub(crate) fn spend_dice(&mut self) {
        self.rolls = self.rolls.wrapping_add(1);
    }

    /// Makes room for so many new items.
    pub(crate) fn reserve(&mut self, items: usize) {
        self.contents.items.reserve(items);
        self.log.reserve(2 * items);
    }

    /// Adds an item, lifted, and its inner container if it is a bag.
    pub(crate) fn add(&mut self, item: Item, position: Position) -> Key {
        let bag = self.contents.bag_spec(item.definition()).filter(|_| item.count() == 1);
        self.add_with(item, position, bag)
    }

    pub(crate) fn add_with(
        &mut self,
        item: Item,
        position: Position,
        bag: Option<ContainerSpec>,
    ) -> Key {
        let (handle, is_bag) = (item.handle(), bag.is_some());
        if let Some(spec) = bag {
            self.open(ContainerId::of(handle), spec);
        }
        self.log.push(Undo::Added(handle));
        self.contents.items.insert(Placed::lifted(item, position, is_bag))
    }

    /// A new catalog can make a bag of an item that is stacked. This gives such a lifted item its inner
    /// container once its count is 1, and returns the item's key, which may be new.
    pub(crate) fn with_its_container(&mut self, key: Key, at: &Position) -> Key {
        let item = &self.contents.items[key];
        if item.is_bag || item.count() > 1 || !bulk(item.definition()).is_bag {
            return key;
        }
        let item = item.item.clone();
        self.remove(key);
        self.emit(Event::ContainerChanged { container: ContainerId::of(item.handle()) });
        self.add(item, at.clone())
    }

    /// Removes an item with all that is in it.
    pub(crate) fn remove(&mut self, key: Key) {
        self.lift(key);
        if let Some(inner) = self.contents.items[key].inner_container() {
            self.close(inner);
        }
        let handle = self.contents.items[key].handle();
        if self.contents.bad_modules.contains_key(&handle) {
            self.set_aside(handle, None);
        }
        self.log.push(Undo::Removed(Arc::new(self.contents.items.remove(key))));
    }

    pub(crate) fn lift(&mut self, key: Key) {
        let item = &self.contents.items[key];
        if !item.is_lifted() {
            let (handle, position) = (item.handle(), item.position());
            self.log.push(Undo::Lifted(handle, self.origins.len()));
            self.origins.push((position, self.contents.detach(key)));
        }
    }

    #[inline]
    pub(crate) fn place(&mut self, key: Key, at: Position, cells: Cells) {
        self.log.push(Undo::Placed(self.contents.items[key].handle(), at.container));
        self.contents.attach(key, at, cells);
    }

    #[inline]
    pub(crate) fn set_count(&mut self, key: Key, count: u32) {
        let item = &self.contents.items[key];
        let [before, count] =
            [item.count(), count].map(|count| NonZeroU32::new(count).expect("no stack is empty"));
        if count != before {
            self.log.push(Undo::Counted(item.handle(), before));
            self.contents.recount(key, count);
        }
    }

    /// Replaces a lifted item with another state of it.
    pub(crate) fn replace(&mut self, key: Key, item: Item) {
        let before = mem::replace(&mut self.contents.items[key].item, item);
        self.log.push(Undo::Edited(Box::new(before)));
    }

    /// Stores an item's unloadable module list beside the item, or with `None`, forgets the list.
    pub(crate) fn set_aside(&mut self, item: Handle, modules: Option<Box<BadModules>>) {
        self.log.push(Undo::SetAside(item, self.contents.set_aside(item, modules)));
    }

    pub(crate) fn open(&mut self, id: ContainerId, spec: ContainerSpec) {
        self.log.push(Undo::Opened(id));
        self.contents.open(id, spec);
    }

    /// Removes a container with all that is in it.
    pub(crate) fn close(&mut self, id: ContainerId) {
        self.empty(id);
        self.log.push(Undo::Closed(id, Box::new(self.contents.close(id))));
    }

    /// Removes an owner's containers and cooldowns.
    pub(crate) fn close_all(&mut self, owner: Option<OwnerId>) {
        let containers: Vec<_> = self.contents.containers_of(owner).map(Container::id).collect();
        containers.into_iter().for_each(|container| self.close(container));
        self.clear_cooldowns(owner);
    }

    /// Removes all that is in a container, if it is there.
    pub(crate) fn empty(&mut self, id: ContainerId) {
        while let Some(member) = self.contents.container(id).and_then(|found| found.members.last())
        {
            self.remove(*member);
        }
    }

    pub(crate) fn respecify(&mut self, id: ContainerId, spec: ContainerSpec) {
        self.log.push(Undo::Respecified(id, Box::new(self.contents.respecify(id, spec))));
    }

    pub(crate) fn set_cooldown(
        &mut self,
        owner: Option<OwnerId>,
        definition: DefinitionId,
        left: Duration,
    ) {
        let end = (!left.is_zero()).then(|| self.contents.now.saturating_add(left));
        let before = self.contents.set_cooldown(owner, definition.clone(), end);
        self.log.push(Undo::CooldownSet(Box::new((owner, definition, before))));
    }

    /// Restores a cooldown whose `id` may have become an alias. Of two cooldowns for one definition,
    /// the longer stays.
    pub(crate) fn restore_cooldown(
        &mut self,
        owner: Option<OwnerId>,
        id: &DefinitionId,
        left: Duration,
    ) {
        if left > self.contents.cooldown(owner, id) {
            let id = self.contents.catalog.get(id).map_or(id, Definition::id);
            self.set_cooldown(owner, id.clone(), left);
        }
    }

    pub(crate) fn clear_cooldowns(&mut self, owner: Option<OwnerId>) {
        let running: Vec<DefinitionId> =
            self.contents.cooldowns_of(owner).map(|(definition, _)| definition.clone()).collect();
        running
            .into_iter()
            .for_each(|definition| self.set_cooldown(owner, definition, Duration::ZERO));
    }

    pub(crate) fn set_catalog(&mut self, catalog: Catalog) {
        let before = mem::replace(&mut self.contents.catalog, catalog);
        self.log.push(Undo::CatalogSet(Box::new(before)));
        let contents = &self.contents;
        let renamed = contents.cooldowns.keys().flat_map(|&owner| {
            let running = contents.cooldowns_of(owner);
            let renamed =
                running.filter(|(id, _)| contents.resolve_alias(id.as_str()) != id.as_str());
            renamed.map(move |(id, left)| (owner, id.clone(), left))
        });
        for (owner, alias, left) in renamed.collect::<Vec<_>>() {
            self.restore_cooldown(owner, &alias, left);
            self.set_cooldown(owner, alias, Duration::ZERO);
        }
    }

    pub(crate) fn emit(&mut self, event: Event) {
        self.log.push(Undo::Emitted(Box::new(event)));
    }

    #[inline]
    pub(crate) fn note_poured(&mut self, from: Handle, into: Handle, count: u32) {
        self.log.push(Undo::Poured(from, into, count));
    }

    fn undo_last(&mut self, reuses_handles: bool) {
        let contents = &mut self.contents;
        let key = |contents: &Contents, handle| {
            contents.items.key(handle).expect("later changes are undone first")
        };
        match self.log.pop() {
            Some(Undo::Added(handle)) => _ = contents.items.remove(key(contents, handle)),
            Some(Undo::Removed(item)) => _ = contents.items.insert(Arc::unwrap_or_clone(item)),
            Some(Undo::Lifted(handle, _)) => {
                let (at, cells) = self.origins.pop().expect("each lift has an origin");
                contents.attach(key(contents, handle), at, cells)
            }
            Some(Undo::Placed(handle, _)) => _ = contents.detach(key(contents, handle)),
            Some(Undo::Counted(handle, count)) => contents.recount(key(contents, handle), count),
            Some(Undo::Edited(item)) => {
                let key = key(contents, item.handle());
                contents.items[key].item = *item;
            }
            Some(Undo::SetAside(item, modules)) => _ = contents.set_aside(item, modules),
            Some(Undo::Opened(id)) => _ = contents.close(id),
            Some(Undo::Closed(id, spec)) => contents.open(id, *spec),
            Some(Undo::Respecified(id, spec)) => _ = contents.respecify(id, *spec),
            Some(Undo::CooldownSet(cooldown)) => {
                let (owner, definition, end) = *cooldown;
                _ = contents.set_cooldown(owner, definition, end)
            }
            Some(Undo::CatalogSet(catalog)) => contents.catalog = *catalog,
            Some(Undo::HandleSpent(handle)) if reuses_handles => self.unspent.push(handle),
            Some(Undo::LastHandleSet(last)) => self.last_handle = last,
            Some(
                Undo::HandleSpent(_)
                | Undo::Emitted(_)
                | Undo::Poured(..)
                | Undo::Noted(_)
                | Undo::ActingForBegan
                | Undo::ActingForEnded(_),
            )
            | None => {}
        }
    }
}

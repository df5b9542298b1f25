use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use item_core::{Catalog, Handle, Tag};
use rustc_hash::FxHashSet;

use crate::event::{DepartureCause, explain_departures};
use crate::exchange::Exchanges;
use crate::keeper::Tracker;
use crate::ledger::{Ledger, Parties, Savepoint};
use crate::listeners::{Listeners, listenable};
use crate::save::Lineage;
use crate::{
    ContainerId, ContainerSpec, Event, Extensions, HandleSource, OwnerId, Refusal, Transaction,
};

/// All the containers and items of one world, and the authority on them.
///
/// It is read through the methods of [`Contents`](crate::Contents), and changed in a
/// [`Transaction`]. The [crate's page](crate) has an example.
pub struct Inventory {
    pub(crate) ledger: Ledger,
    pub(crate) listeners: Listeners,
    pub(crate) exchanges: Exchanges,
    pub(crate) lineage: Lineage,
    /// Items in the unowned recovery list that are in no owner's save. A discard must not remove them.
    pub(crate) spared: FxHashSet<Handle>,
    /// `None` unless a [`Keeper`](crate::Keeper) has this inventory.
    pub(crate) tracker: Option<Box<Tracker>>,
    parties: Parties,
}

listenable!(Inventory);

impl Inventory {
    /// An inventory with no containers, and a random seed.
    pub fn new(catalog: Catalog) -> Inventory {
        Inventory {
            ledger: Ledger::new(catalog, RandomState::new().hash_one(())),
            listeners: Listeners::default(),
            exchanges: Exchanges::default(),
            lineage: Lineage::default(),
            spared: FxHashSet::default(),
            tracker: None,
            parties: Parties::default(),
        }
    }

    /// Sets the game's layouts, rules and so on. Do it before anything is added.
    #[must_use]
    pub fn with_extensions(mut self, extensions: Extensions) -> Inventory {
        self.ledger.contents.extensions = extensions;
        self
    }

    /// Sets the seed of all rolls. It is not saved.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Inventory {
        self.ledger.seed = seed;
        self
    }

    /// Sets where new handles come from.
    #[must_use]
    pub fn with_handles(mut self, source: impl HandleSource + 'static) -> Inventory {
        self.set_handles(Box::new(source));
        self
    }

    pub(crate) fn set_handles(&mut self, mut source: Box<dyn HandleSource>) {
        if let Some(used) = self.ledger.last_handle {
            source.skip_past(used);
        }
        (self.ledger.source, self.ledger.unspent) = (source, Vec::new());
    }

    /// Runs `body`, and commits what it did if it returns `Ok`. If it refuses or panics, nothing has
    /// changed and nobody is told.
    ///
    /// Listeners run after the commit. If one panics, the change stands, and the panic goes on once
    /// the others have been told.
    #[inline]
    pub fn transact<T>(
        &mut self,
        body: impl FnOnce(&mut Transaction<'_>) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        self.try_transact(body)
    }

    /// As [`transact`](Inventory::transact), with an error type of the game's own.
    #[inline]
    pub fn try_transact<T, E: From<Refusal>>(
        &mut self,
        body: impl FnOnce(&mut Transaction<'_>) -> Result<T, E>,
    ) -> Result<T, E> {
        let value = self.commit(body)?;
        self.tell();
        Ok(value)
    }

    /// Runs and commits a transaction. After an `Ok`, the caller must call `notify`.
    #[inline]
    pub(crate) fn commit<T, E: From<Refusal>>(
        &mut self,
        body: impl FnOnce(&mut Transaction<'_>) -> Result<T, E>,
    ) -> Result<T, E> {
        let savepoint = self.ledger.savepoint();
        let value = body(&mut Transaction::new(savepoint.ledger))?;
        let (parties, tracker) = (&mut self.parties, self.tracker.as_deref_mut());
        commit(savepoint, parties, tracker, &self.exchanges, &mut self.listeners.events)?;
        Ok(value)
    }

    /// As `commit`, for a change that links no owners, such as a load.
    pub(crate) fn commit_unlinked<T, E>(
        &mut self,
        body: impl FnOnce(&mut Ledger) -> Result<T, E>,
    ) -> Result<T, E> {
        let savepoint = self.ledger.savepoint();
        let value = body(savepoint.ledger)?;
        savepoint.commit(&mut self.listeners.events);
        if let Some(tracker) = &mut self.tracker {
            tracker.follow(&self.listeners.events);
        }
        Ok(value)
    }

    /// Takes out what `body` says, as items that may be loaded again. `tell` must follow.
    pub(crate) fn commit_unload(&mut self, body: impl FnOnce(&mut Ledger)) {
        let savepoint = self.ledger.savepoint();
        body(savepoint.ledger);
        savepoint.commit(&mut self.listeners.events);
        explain_departures(&mut self.listeners.events, |_| DepartureCause::Unloaded);
    }

    #[inline]
    pub(crate) fn tell(&mut self) {
        self.listeners.tell(&self.ledger.contents, false);
    }

    /// Gives the answer that [`transact`](Inventory::transact) would, and leaves no trace. It has dice
    /// and handles of its own: it foretells no roll, and a handle that it gives names no real item.
    pub fn dry_run<T>(
        &mut self,
        body: impl FnOnce(&mut Transaction<'_>) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        self.ledger.dry_run(|ledger| {
            let value = body(&mut Transaction::new(ledger))?;
            if let Some(tracker) = &self.tracker {
                self.parties.read(ledger, true);
                tracker.admit(&self.parties.changed, &ledger.contents)?;
            }
            Ok(value)
        })
    }

    /// [`Transaction::add_container`], in a transaction of its own.
    pub fn add_container(&mut self, spec: ContainerSpec) -> Result<ContainerId, Refusal> {
        self.transact(|tx| tx.add_container(spec))
    }

    /// Sets the value that Prerequisites are checked against. Grants do not change it, and it is not
    /// saved: attributes are the game's.
    pub fn set_attribute(&mut self, owner: OwnerId, attribute: Tag, value: f64) {
        self.ledger.contents.attributes.entry(owner).or_default().insert(attribute, value);
    }

    /// Lets time pass, for cooldowns and [behaviours](crate::Behaviour).
    pub fn tick(&mut self, elapsed: Duration) {
        self.ledger.contents.pass_time(elapsed);
        for handle in self.listeners.instances.handles() {
            // An earlier behaviour may have destroyed this item.
            let Some((instance, item)) =
                self.listeners.instances.get_mut(handle).zip(self.ledger.contents.item(handle))
            else {
                continue;
            };
            instance.ticked(item, elapsed);
            let savepoint = self.ledger.savepoint();
            let (parties, tracker) = (&mut self.parties, self.tracker.as_deref_mut());
            let outcome = instance.act(&mut Transaction::new(savepoint.ledger), handle);
            let (exchanges, events) = (&self.exchanges, &mut self.listeners.events);
            if outcome.and_then(|()| commit(savepoint, parties, tracker, exchanges, events)).is_ok()
            {
                self.tell();
            }
        }
    }
}

/// Commits a transaction and links its parties, or refuses it if a keeper could not store it.
#[inline]
fn commit(
    savepoint: Savepoint<'_>,
    parties: &mut Parties,
    tracker: Option<&mut Tracker>,
    exchanges: &Exchanges,
    events: &mut Vec<Event>,
) -> Result<(), Refusal> {
    parties.read(savepoint.ledger, tracker.is_some());
    if let Some(tracker) = tracker {
        tracker.admit(&parties.changed, &savepoint.ledger.contents)?;
        tracker.note(&parties.changed, savepoint.ledger);
    }
    savepoint.commit(events);
    parties.record(exchanges);
    Ok(())
}

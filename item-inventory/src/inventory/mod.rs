//! The authority on a world's items: its transactions, and its saves and loads.

mod check;
mod groups;
mod load;
mod receiving;
mod recording;
mod take;
mod tracker;

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use item_core::{Catalog, Handle};
use rustc_hash::FxHashSet;

pub(crate) use self::recording::Recorder;
pub(crate) use self::tracker::Tracker;
use crate::event::set_departure_causes;
use crate::exchange::{Exchanges, Party};
use crate::instances::Instances;
use crate::ledger::{Ledger, Parties};
use crate::listeners::{Listeners, listenable};
use crate::save::Lineage;
use crate::save::history::Record;
use crate::{
    ContainerId, ContainerSpec, DepartureCause, ExchangeGroup, Extensions, HandleSource, OwnerId,
    Refusal, Transaction,
};

/// All the containers and items of one world, and the authority on them.
///
/// It is read through the methods of [`Contents`](crate::Contents), and changed in a
/// [`Transaction`]. The [crate's page](crate) has an example.
pub struct Inventory {
    pub(crate) ledger: Ledger,
    extensions: Extensions,
    pub(crate) listeners: Listeners,
    pub(crate) exchanges: Exchanges,
    lineage: Lineage,
    /// Items in the unowned recovery list that are in no owner's save. A discard must not remove them.
    /// An item that has been taken out is not listed, since an owner's stored items can have joined it.
    kept_on_discard: FxHashSet<Handle>,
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
            extensions: Extensions::default(),
            listeners: Listeners::default(),
            exchanges: Exchanges::default(),
            lineage: Lineage::default(),
            kept_on_discard: FxHashSet::default(),
            tracker: None,
            parties: Parties::default(),
        }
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
        let value = self.commit(|tx, _| body(tx))?;
        self.notify();
        Ok(value)
    }

    /// As [`transact`](Inventory::transact), and also gives the record of all that it did to items, moves included.
    pub fn transact_with_record<T>(
        &mut self,
        body: impl FnOnce(&mut Transaction<'_>) -> Result<T, Refusal>,
    ) -> Result<(T, Record), Refusal> {
        let both = self.commit_and(
            |tx, _| body(tx),
            |value, ledger| Ok((value, recording::whole_record(ledger)?)),
        )?;
        self.notify();
        Ok(both)
    }

    /// Runs a transaction, commits it and links its parties. It is refused if a keeper could not store
    /// it. After an `Ok`, the caller must call `notify`.
    ///
    /// `body` also gets the instance objects, so that a behaviour can act.
    #[inline]
    pub(crate) fn commit<T, E: From<Refusal>>(
        &mut self,
        body: impl FnOnce(&mut Transaction<'_>, &mut Instances) -> Result<T, E>,
    ) -> Result<T, E> {
        self.commit_and(body, |value, _| Ok(value))
    }

    /// As `commit`. `finish` reads the log once it is complete.
    #[inline]
    fn commit_and<T, U, E: From<Refusal>>(
        &mut self,
        body: impl FnOnce(&mut Transaction<'_>, &mut Instances) -> Result<T, E>,
        finish: impl FnOnce(T, &Ledger) -> Result<U, E>,
    ) -> Result<U, E> {
        let savepoint = self.ledger.savepoint();
        let tx = &mut Transaction::new(savepoint.ledger, &self.extensions);
        let value = body(tx, &mut self.listeners.instances)?;
        tx.prepare_commit()?;
        let value = finish(value, savepoint.ledger)?;
        self.parties.read(savepoint.ledger, self.tracker.is_some());
        if let Some(tracker) = &mut self.tracker {
            tracker.admit(&self.parties.changed, savepoint.ledger)?;
            tracker.note(&self.parties.changed, savepoint.ledger)?;
        }
        let taken_out = savepoint.ledger.taken_out_of_recovery(&self.kept_on_discard);
        savepoint.commit(&mut self.listeners.events);
        self.keep_drafts();
        self.parties.record(&self.exchanges);
        taken_out.iter().for_each(|item| _ = self.kept_on_discard.remove(item));
        Ok(value)
    }

    /// As `commit`, for a change that links no owners, such as a load.
    fn commit_unlinked<T, E>(
        &mut self,
        body: impl FnOnce(&mut Ledger, Option<&mut Recorder>) -> Result<T, E>,
    ) -> Result<T, E> {
        let (savepoint, mut recorder) = (
            self.ledger.savepoint(),
            self.tracker.as_mut().and_then(|tracker| tracker.recorder.as_mut()),
        );
        recorder.iter_mut().for_each(|recorder| recorder.drop_drafts());
        let value = body(savepoint.ledger, recorder)?;
        savepoint.commit(&mut self.listeners.events);
        self.keep_drafts();
        Ok(value)
    }

    /// `None` unless a keeper has this inventory, and a storage that has an archive.
    #[inline]
    pub(crate) fn recorder(&mut self) -> Option<&mut Recorder> {
        self.tracker.as_mut()?.recorder.as_mut()
    }

    #[inline]
    fn keep_drafts(&mut self) {
        let Some(sent) = self.recorder().map(Recorder::keep_drafts).filter(|sent| !sent.is_empty())
        else {
            return;
        };
        let sent = FxHashSet::from_iter(sent);
        set_departure_causes(&mut self.listeners.events, |item| {
            if sent.contains(&item) { DepartureCause::Sent } else { DepartureCause::Destroyed }
        });
    }

    #[inline]
    pub(crate) fn notify(&mut self) {
        self.listeners.notify(&self.ledger.contents, &self.extensions, false);
    }

    /// Gives the answer that [`transact`](Inventory::transact) would, and leaves no trace. It has dice
    /// and handles of its own: it foretells no roll, and a handle that it gives names no real item.
    pub fn dry_run<T>(
        &mut self,
        body: impl FnOnce(&mut Transaction<'_>) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        self.ledger.dry_run(|ledger| {
            let tx = &mut Transaction::new(ledger, &self.extensions);
            let value = body(tx)?;
            tx.prepare_commit()?;
            if let Some(tracker) = &self.tracker {
                self.parties.read(ledger, true);
                tracker.admit(&self.parties.changed, ledger)?;
            }
            Ok(value)
        })
    }

    /// [`Transaction::add_container`], in a transaction of its own.
    pub fn add_container(&mut self, spec: ContainerSpec) -> Result<ContainerId, Refusal> {
        self.transact(|tx| tx.add_container(spec))
    }

    /// The owner, with all who have exchanged items with it since they were last stored.
    pub fn group_of(&self, owner: OwnerId) -> ExchangeGroup {
        self.exchanges.group_of(Party::Owner(owner))
    }

    /// Lets time pass, for cooldowns and [behaviours](crate::Behaviour).
    pub fn tick(&mut self, elapsed: Duration) {
        self.ledger.contents.pass_time(elapsed);
        for handle in self.listeners.instances.handles() {
            let outcome = self.commit(|tx, instances| {
                instances
                    .tick(handle, tx, elapsed)
                    .map_or(Ok(()), |instance| instance.act(tx, handle))
            });
            if outcome.is_ok() {
                self.notify();
            }
        }
    }
}

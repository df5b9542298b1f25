//! Stores the owners of a running game.

mod archive;
mod error;
mod joining;
mod notice;
mod rounds;
mod storage;
mod worker;
mod writing;

use std::collections::VecDeque;
use std::ops::{Deref, DerefMut};
use std::time::{Duration, Instant};
use std::{fmt, mem};

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::archive::Archive;
pub use self::error::StorageError;
use self::joining::Postponed;
pub use self::notice::Notice;
use self::rounds::Rounds;
pub use self::storage::Storage;
use self::worker::{Job, Reply, Worker};
use self::writing::Due;
use crate::inventory::{Recorder, Tracker};
use crate::panics::DeferredPanic;
use crate::{Inventory, OwnerId};

const DEFAULT_INTERVAL: Duration = Duration::from_secs(5);

/// How often a dropped keeper retries a failing storage, and the pause between tries.
const LAST_TRIES: (u32, Duration) = (10, Duration::from_millis(500));

/// An [`Inventory`] whose owners are stored: it loads those who join, autosaves what has changed,
/// and takes out those who leave. It has all of the inventory's methods.
///
/// Its I/O is on a thread of its own. Only [`new`](Keeper::new), [`flush`](Keeper::flush) and dropping
/// it wait for that. It refuses a transaction that it could not store: one that changes an owner
/// who has not joined, or that makes an unowned container which is neither the ground nor
/// [transient](crate::ContainerSpec::transient).
///
/// ```
/// use item_core::Catalog;
/// use item_inventory::{ContainerSpec, Inventory, Keeper, Notice, OwnerId, SaveFolder};
///
/// # let path = tempfile::tempdir()?;
/// let catalog = Catalog::from_files([("items.toml", "[sword]")])?;
/// let mut world = Keeper::new(Inventory::new(catalog), SaveFolder::open(&path)?)?;
/// let player = OwnerId::new(7);
/// world.join(player);
///
/// while !world.is_playing(player) { // the game's loop
///     for notice in world.poll() {
///         if let Notice::Joined { owner, is_new: true, .. } = notice {
///             world.add_container(ContainerSpec::list(20).owner(owner))?;
///         }
///     }
/// }
/// world.transact(|tx| tx.create("sword", 1, player))?;
///
/// drop(world); // It stores what has changed.
/// assert!(path.path().join("7.json").exists());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Keeper {
    inventory: Inventory,
    worker: Worker,
    takes_changes: bool,
    members: FxHashMap<OwnerId, Member>,
    due: Due,
    /// The writes that the worker has not answered, each with the notices that are due if it is stored.
    writes: VecDeque<Vec<Notice>>,
    postponed: Vec<Postponed>,
    notices: Vec<Notice>,
    interval: Duration,
    last_autosave: Instant,
    is_refilling: bool,
    rounds: Rounds,
}

/// The state of an owner who has joined, or is joining.
#[derive(Default)]
struct Member {
    is_loaded: bool,
    /// The game has called `leave`.
    is_leaving: bool,
    /// The game has called `join` after `leave`, so the owner is loaded again once it has left.
    returns: bool,
    is_being_written: bool,
    /// The owner is being loaded again after a conflict.
    follows_conflict: bool,
    /// The inventory's time when the owner's stored cooldowns were loaded or saved. `None` if it has
    /// none.
    cooldowns_as_of: Option<Duration>,
    /// How often the owner's load has met an item that was here already.
    clashes: u8,
    /// The keys of the deliveries that have arrived and are not stored yet, each with its sender.
    arrived: FxHashMap<String, Option<OwnerId>>,
    /// The keys of those that could not arrive.
    waiting: FxHashSet<String>,
}

impl Keeper {
    /// Takes an inventory that has no container yet, and gives it the storage's handles. It waits for
    /// the storage to start. Autosaves come every five seconds.
    pub fn new<S: Storage>(mut inventory: Inventory, storage: S) -> Result<Keeper, StorageError> {
        if inventory.containers().next().is_some() {
            return Err(StorageError::new(
                "a keeper takes an empty inventory; add containers once it has its handles",
            ));
        }
        let (worker, handles, has_archive) = Worker::start(storage)?;
        inventory.set_handles(handles);
        inventory.tracker = Some(Box::new(Tracker {
            recorder: has_archive.then(Recorder::new),
            ..Tracker::default()
        }));
        inventory.ledger.can_send = has_archive;
        Ok(Keeper {
            inventory,
            worker,
            takes_changes: S::TAKES_CHANGES,
            members: FxHashMap::default(),
            due: Due::default(),
            writes: VecDeque::new(),
            postponed: Vec::new(),
            notices: Vec::new(),
            interval: DEFAULT_INTERVAL,
            last_autosave: Instant::now(),
            is_refilling: false,
            rounds: Rounds::new(),
        })
    }

    /// Sets the time between autosaves, which is about the most that a crash takes back.
    #[must_use]
    pub fn with_interval(mut self, interval: Duration) -> Keeper {
        self.interval = interval;
        self
    }

    /// Does what is due, and tells what has happened. Call it once a frame. It never waits.
    pub fn poll(&mut self) -> Vec<Notice> {
        if self.last_autosave.elapsed() >= self.interval {
            self.autosave();
        }
        self.work(false);
        // A game acts on `Joined`, so keep only an owner's last one, and only if the owner is still
        // playing.
        let (mut notices, mut joined) = (mem::take(&mut self.notices), FxHashSet::default());
        notices.reverse();
        notices.retain(|notice| match notice {
            Notice::Joined { owner, .. } => self.is_playing(*owner) && joined.insert(*owner),
            _ => true,
        });
        notices.reverse();
        notices
    }

    /// Begins an autosave now, as after a purchase. It stores only those who have changed, and looks for deliveries.
    pub fn autosave(&mut self) {
        self.last_autosave = Instant::now();
        if !mem::replace(&mut self.is_refilling, true) {
            self.worker.send(Job::Refill);
        }
        self.write_changed();
        self.begin_round();
    }

    fn write_changed(&mut self) {
        let changed = tracker(&mut self.inventory).changed.keys();
        changed.for_each(|owner| self.due.push(*owner));
        self.send_writes();
    }

    /// Waits until every join and leave has finished, and every change is stored. The resulting notices
    /// wait for [`poll`](Keeper::poll).
    ///
    /// It is an error if someone could not join or be stored, or met a conflict. It can be called again,
    /// so a server that shuts down can wait out an outage.
    pub fn flush(&mut self) -> Result<(), StorageError> {
        let first = self.notices.len();
        self.work(true);
        // Writes that have failed up to here get another try, so their failures are not errors.
        let retried = self.notices.len();
        self.autosave();
        self.work(true);
        let errors = self.notices.iter().enumerate().skip(first).filter(|(index, notice)| {
            !matches!(notice, Notice::Failed { owners, .. } if *index < retried || owners.is_empty())
        });
        errors.filter_map(|(_, notice)| notice.error()).next().cloned().map_or(Ok(()), Err)
    }

    /// Whether the owner has joined and is not leaving, so that its things can change.
    pub fn is_playing(&self, owner: OwnerId) -> bool {
        self.members.get(&owner).is_some_and(|member| member.is_loaded && !member.is_leaving)
    }

    /// Whether the owner is here, and all that has happened to it is stored.
    pub fn is_stored(&self, owner: OwnerId) -> bool {
        let is_changed = |tracker: &Tracker| tracker.changed.contains_key(&owner);
        self.members.get(&owner).is_some_and(|member| member.is_loaded && !member.is_being_written)
            && !self.inventory.tracker.as_deref().is_some_and(is_changed)
    }

    /// Handles the worker's replies, and sends the writes that are ready. With `waits`, it goes on
    /// until no job is pending.
    fn work(&mut self, waits: bool) {
        self.send_writes();
        while let Some(reply) = self.worker.reply(waits) {
            match reply {
                Reply::Read(owner, read) => self.arrive(owner, read),
                Reply::Written(saves, outcome) => self.end_write(saves, outcome),
                Reply::Due(due) => self.deliver(due),
                Reply::Pruned(outcome) => self.end_prune(outcome),
                Reply::Answered => {}
                Reply::Refilled(outcome) => {
                    self.is_refilling = false;
                    if let Err(error) = outcome {
                        self.report(Notice::Failed { owners: Vec::new(), error });
                    }
                }
            }
            if waits {
                self.send_writes();
            }
        }
        self.send_writes();
    }

    fn report(&mut self, notice: Notice) {
        match &notice {
            Notice::NotJoined { owner, error } => {
                log::error!("owner {owner} is not loaded: {error}")
            }
            Notice::Failed { error, .. } => log::error!("the storage has failed: {error}"),
            Notice::Reverted { owner, error: Some(error) } => {
                log::warn!("owner {owner} goes back to what is stored: {error}");
            }
            Notice::Joined { owner, loaded, .. } => {
                loaded.doubled().iter().for_each(|doubled| log::error!("owner {owner}: {doubled}"))
            }
            Notice::Waiting { owner, key, refusal } => {
                log::info!("delivery {key} waits for owner {owner}: {refusal}")
            }
            _ => {}
        }
        self.notices.push(notice);
    }
}

fn tracker(inventory: &mut Inventory) -> &mut Tracker {
    inventory.tracker.as_mut().expect("a keeper's inventory is not replaced")
}

/// Stores what has changed, as [`flush`](Keeper::flush) does. While the storage fails, it tries again
/// for five seconds or more, and logs each error.
impl Drop for Keeper {
    fn drop(&mut self) {
        if self.inventory.tracker.is_none() {
            return;
        }
        for owner in self.members.keys().copied().collect::<Vec<_>>() {
            self.note_cooldowns(owner);
        }
        let mut panics = DeferredPanic::default();
        let (mut tries, pause) = LAST_TRIES;
        while self.worker.is_alive() {
            // A listener's panic interrupts the flush, so flush again to finish it.
            if panics.run(|| self.flush()).is_none() {
                continue;
            }
            if tries == 0 || tracker(&mut self.inventory).changed.is_empty() {
                break;
            }
            tries -= 1;
            std::thread::sleep(pause);
        }
        if !std::thread::panicking() {
            panics.resume();
        }
    }
}

impl Deref for Keeper {
    type Target = Inventory;

    #[inline]
    fn deref(&self) -> &Inventory {
        &self.inventory
    }
}

impl DerefMut for Keeper {
    #[inline]
    fn deref_mut(&mut self) -> &mut Inventory {
        &mut self.inventory
    }
}

impl fmt::Debug for Keeper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Keeper")
            .field("inventory", &self.inventory)
            .field("owners", &self.members.len())
            .finish_non_exhaustive()
    }
}

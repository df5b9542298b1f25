//! The store, for a keeper.

use std::ops::Range;
use std::time::{Duration, Instant, SystemTime};

use item_core::Handle;
use item_inventory::__internal::Delivery;
use item_inventory::history::{Archive, Audit, Holder, Record};
use item_inventory::{GroupSave, HandleSource, OwnerId, Save, Storage, StorageError};
use rustc_hash::FxHashMap;
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use tokio::runtime::Runtime;

use crate::{Character, Handles, Store, StoreError, outbox};

/// How many handles one lease has. After each autosave, the inventory has between one and two leases
/// left.
const LEASE: u32 = 1_000_000;

/// A call that takes longer is abandoned, since its connection may be dead. The keeper tries again
/// later.
const CALL_TIMEOUT: Duration = Duration::from_secs(60);

/// A write gets a second more for so many bytes of records and deliveries, which pile up during an outage.
const BYTES_PER_SECOND: u64 = 1 << 20;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const CLOSE_TIMEOUT: Duration = Duration::from_millis(500);

/// After a failure to connect, calls fail at once for this long. Otherwise each of a thousand saves
/// would wait for its own timeout.
const RECONNECT_PAUSE: Duration = Duration::from_millis(500);

/// PostgreSQL as the [`Storage`] of a [`Keeper`](item_inventory::Keeper). It makes the tables, leases
/// the handles and writes only the rows that have changed.
///
/// It has a connection and a runtime of its own, on the keeper's thread, so the game needs no `async`.
/// The [crate's page](crate) has an example.
#[derive(Debug)]
pub struct Database {
    options: PgConnectOptions,
    /// `None` until `start`.
    session: Option<Session>,
    characters: FxHashMap<OwnerId, Character>,
}

#[derive(Debug)]
struct Session {
    store: Store,
    handles: Handles,
    unreachable_at: Option<Instant>,
    runtime: Runtime,
}

impl Database {
    /// The database at a URL such as `postgresql://user@host/game`. The keeper connects to it.
    pub fn new(url: &str) -> Result<Database, StoreError> {
        Ok(url.parse::<PgConnectOptions>()?.into())
    }
}

impl From<PgConnectOptions> for Database {
    fn from(options: PgConnectOptions) -> Database {
        Database { options, session: None, characters: FxHashMap::default() }
    }
}

impl Storage for Database {
    const TAKES_CHANGES: bool = true;

    fn start(&mut self) -> Result<Box<dyn HandleSource>, StorageError> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(StorageError::new)?;
        let (store, handles) = runtime
            .block_on(async {
                let pool = PgPoolOptions::new().max_connections(1).acquire_timeout(CONNECT_TIMEOUT);
                // One write that waits for a lock would hold up every other save and load.
                let pool = pool.connect_with(self.options.clone()).await?;
                let store = Store { pool, has_lock_timeout: true };
                store.migrate().await?;
                Ok((store.clone(), store.lease(LEASE).await?))
            })
            .map_err(storage_error)?;
        let source = Box::new(handles.clone());
        self.session = Some(Session { store, handles, unreachable_at: None, runtime });
        Ok(source)
    }

    fn read(&mut self, owner: OwnerId) -> Result<Option<Save>, StorageError> {
        let character = run(&mut self.session, async |session| session.store.load(owner).await)?;
        for stuck in character.stuck() {
            log::warn!("character {owner}: {stuck}");
        }
        let save = (character.revision() > 0).then(|| character.to_save());
        self.characters.insert(owner, character);
        Ok(save)
    }

    fn write(&mut self, saves: &GroupSave) -> Result<(), StorageError> {
        let owners = saves.group().owners().iter();
        let mut group: Vec<Character> =
            owners.filter_map(|id| self.characters.remove(id)).collect();
        let write = async |session: &Session| session.store.save_group(&mut group, saves).await;
        let extra = Duration::from_secs(outbox::size(&saves.outbox) as u64 / BYTES_PER_SECOND);
        let outcome = run_within(CALL_TIMEOUT + extra, &mut self.session, write);
        self.characters.extend(group.into_iter().map(|character| (character.id(), character)));
        outcome
    }

    fn refill(&mut self) -> Result<(), StorageError> {
        let is_low = |session: &Session| session.handles.remaining() < LEASE.into();
        if !self.session.as_ref().is_some_and(is_low) {
            return Ok(());
        }
        run(&mut self.session, async |session| session.handles.refill().await)
    }

    fn forget(&mut self, owner: OwnerId) {
        self.characters.remove(&owner);
    }

    fn archive(&mut self) -> Option<&mut dyn Archive> {
        Some(self)
    }
}

impl Archive for Database {
    fn story(&mut self, item: Handle) -> Result<Vec<Record>, StorageError> {
        run(&mut self.session, async |session| session.store.story(item).await)
    }

    fn history(
        &mut self,
        owner: OwnerId,
        time: Range<SystemTime>,
    ) -> Result<Vec<Record>, StorageError> {
        run(&mut self.session, async |session| session.store.history(owner, time).await)
    }

    fn holders(&mut self, item: Handle) -> Result<Vec<Holder>, StorageError> {
        run(&mut self.session, async |session| session.store.holders(item).await)
    }

    fn audit(&mut self) -> Result<Audit, StorageError> {
        run(&mut self.session, async |session| session.store.audit().await)
    }

    fn accept(&mut self, owner: OwnerId) -> Result<(), StorageError> {
        run(&mut self.session, async |session| session.store.accept(owner).await)
    }

    fn restore(
        &mut self,
        item: Handle,
        actor: Option<OwnerId>,
        note: &str,
    ) -> Result<OwnerId, StorageError> {
        run(&mut self.session, async |session| session.store.restore(item, actor, note).await)
    }

    fn due(&mut self, owners: &[OwnerId]) -> Result<Vec<Delivery>, StorageError> {
        run(&mut self.session, async |session| session.store.due(owners).await)
    }

    fn prune(&mut self, before: SystemTime) -> Result<bool, StorageError> {
        run(&mut self.session, async |session| session.store.prune(before).await)
    }
}

fn run<T>(
    session: &mut Option<Session>,
    call: impl AsyncFnOnce(&Session) -> Result<T, StoreError>,
) -> Result<T, StorageError> {
    run_within(CALL_TIMEOUT, session, call)
}

fn run_within<T>(
    limit: Duration,
    session: &mut Option<Session>,
    call: impl AsyncFnOnce(&Session) -> Result<T, StoreError>,
) -> Result<T, StorageError> {
    let session = session.as_mut().ok_or_else(|| StorageError::new("`start` comes first"))?;
    let unreachable = || StoreError::Database(sqlx::Error::PoolTimedOut);
    if session.unreachable_at.is_some_and(|moment| moment.elapsed() < RECONNECT_PAUSE) {
        return Err(storage_error(unreachable()));
    }
    let in_time = async { tokio::time::timeout(limit, call(session)).await };
    let outcome = session.runtime.block_on(in_time).unwrap_or_else(|_| Err(unreachable()));
    if matches!(outcome, Err(StoreError::Database(sqlx::Error::PoolTimedOut))) {
        session.unreachable_at = Some(Instant::now());
    }
    outcome.map_err(storage_error)
}

fn storage_error(error: StoreError) -> StorageError {
    match error {
        StoreError::Conflict { .. } | StoreError::OwnedElsewhere { .. } => {
            StorageError::conflict(error)
        }
        other => StorageError::new(other),
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // Close the connection properly, or PostgreSQL logs an error.
        let close = async { tokio::time::timeout(CLOSE_TIMEOUT, self.store.pool.close()).await };
        _ = self.runtime.block_on(close);
    }
}

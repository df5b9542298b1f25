//! Handles that no other server has.

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use item_core::Handle;
use item_inventory::HandleSource;
use sqlx::PgPool;

use crate::statement::Statement;
use crate::{Store, StoreError};

/// With an asynchronous commit, a crash could forget a lease that is in use.
const LEASE: &str = "
    UPDATE persistence_handles SET next_handle = persistence_first_free_handle(next_handle) + $1
    WHERE CASE current_setting('synchronous_commit')
        WHEN 'off' THEN set_config('synchronous_commit', 'on', true) = 'on' ELSE true END
    RETURNING next_handle";

/// A [`HandleSource`] that draws on blocks leased from the database. A clone shares them, so one
/// can go to the inventory while another is refilled.
///
/// It never waits for the database. When it is empty, the inventory refuses what needs a handle.
///
/// ```no_run
/// # use item_inventory::Inventory;
/// # async fn start(store: item_postgres::Store, catalog: item_core::Catalog)
/// # -> Result<(), item_postgres::StoreError> {
/// let handles = store.lease(10_000).await?;
/// let world = Inventory::new(catalog).with_handles(handles.clone());
/// // From time to time, as with each autosave:
/// handles.refill().await?;
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Debug)]
pub struct Handles {
    pool: PgPool,
    block: u32,
    leased: Arc<Mutex<Vec<Range<u64>>>>,
}

impl Store {
    /// Leases a block of so many handles, and at least one. Those that go unused are never issued.
    pub async fn lease(&self, block: u32) -> Result<Handles, StoreError> {
        let handles =
            Handles { pool: self.pool.clone(), block: block.max(1), leased: Arc::default() };
        handles.refill().await?;
        Ok(handles)
    }
}

impl Handles {
    /// How many are left.
    pub fn remaining(&self) -> u64 {
        self.leased().iter().map(|block| block.end - block.start).sum()
    }

    /// Leases another block if less than a whole one is left. Otherwise it does nothing.
    pub async fn refill(&self) -> Result<(), StoreError> {
        if self.remaining() >= self.block.into() {
            return Ok(());
        }
        let lease = Statement::new(LEASE, &[&self.block]);
        let (end,): (i64,) = lease.row(&self.pool).await?.ok_or(sqlx::Error::RowNotFound)?;
        let end = end.unsigned_abs();
        let mut leased = self.leased();
        leased.retain(|block| !block.is_empty());
        leased.push(end - u64::from(self.block)..end);
        Ok(())
    }

    fn leased(&self) -> MutexGuard<'_, Vec<Range<u64>>> {
        self.leased.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// It ignores `skip_past`: a loaded handle is from another lease, or from outside the leased range.
impl HandleSource for Handles {
    fn next_handle(&mut self) -> Option<Handle> {
        self.leased().iter_mut().find_map(Iterator::next).and_then(Handle::new)
    }
}

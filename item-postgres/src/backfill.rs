//! Rewrites every stored module list through the Rust loader, which can run migrations that SQL cannot.

use std::fmt;

use item_core::__internal::save_and_report;
use item_core::{Handle, Registry, StateModules};
use item_inventory::__internal::SavedItem;
use serde::Serialize;
use sqlx::PgConnection;

use crate::changes::is_same_jsonb;
use crate::statement::{Statement, finish};
use crate::stuck::is_about_the_value;
use crate::{Store, StoreError, Stuck, outbox};

/// An item that is on its way has no column for its modules, so it comes whole. Two copies of an item are in one batch.
const READ_NEXT_ROWS: &str = "
    SELECT * FROM (
        SELECT handle, false, state_modules::text FROM persistence_items
        UNION ALL SELECT handle, true, item::text FROM persistence_sent_items
    ) AS stored
    WHERE handle > coalesce((SELECT last_handle FROM persistence_backfills WHERE name = $1), -1)
    ORDER BY handle FETCH FIRST $2 ROWS WITH TIES";

const KEEP_PLACE: &str = "
    INSERT INTO persistence_backfills (name, last_handle) VALUES ($1, $2)
    ON CONFLICT (name) DO UPDATE SET last_handle = excluded.last_handle";

const FORGET_PLACE: &str = "DELETE FROM persistence_backfills WHERE name = $1";

/// Rewrites the rows that have not changed since they were read. It skips a locked row, since waiting
/// for one lock while holding others could deadlock with a save.
const REWRITE_FREE_ROWS: &str = "
    SET LOCAL persistence.keeps_revision = on;
    WITH free AS (
        SELECT item.handle, given.after
        FROM jsonb_to_recordset($1) AS given (handle bigint, before text, after text)
        JOIN persistence_items AS item
            ON item.handle = given.handle AND item.state_modules = given.before::jsonb
        FOR NO KEY UPDATE OF item SKIP LOCKED
    )
    UPDATE persistence_items AS item SET state_modules = free.after::jsonb
    FROM free WHERE item.handle = free.handle
    RETURNING item.handle";

const LOCK_ROW: &str =
    "SELECT state_modules::text FROM persistence_items WHERE handle = $1 FOR NO KEY UPDATE";

const REWRITE_ROW: &str = "
    SET LOCAL persistence.keeps_revision = on;
    UPDATE persistence_items SET state_modules = $2 WHERE handle = $1";

const REWRITE_SENT_ITEM: &str = "
    UPDATE persistence_sent_items SET item = $3::json WHERE handle = $1 AND item::text = $2 RETURNING handle";

/// A row of the argument of [`REWRITE_FREE_ROWS`].
#[derive(Serialize)]
struct Rewrite {
    handle: i64,
    before: String,
    after: String,
}

/// Module lists, each after its item's handle.
type Lists = Vec<(i64, String)>;

/// Returns the migrated list, and reports each entry that it could not migrate.
type Migrate<'a> = &'a (dyn Fn(&str, &mut dyn FnMut(String)) -> Result<String, String> + Sync);

/// What one call of [`Store::backfill`] or `roll_back` did.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Batch {
    read: usize,
    rewritten: usize,
    stuck: Vec<Stuck>,
}

impl Batch {
    /// How many items it read.
    pub fn read(&self) -> usize {
        self.read
    }

    /// How many of them it changed.
    pub fn rewritten(&self) -> usize {
        self.rewritten
    }

    /// What it could not bring to the version wanted.
    pub fn stuck(&self) -> &[Stuck] {
        &self.stuck
    }
}

impl Store {
    /// Brings the modules of the next `rows` items, and at least one, to the versions in `registry`.
    /// That includes items on their way to an owner. It gives `None` once it is through, and a later call starts over.
    ///
    /// Its place is kept in the database under `name`, so any process can go on where one stopped.
    /// It raises no revision, and loses no save that is made meanwhile.
    ///
    /// ```no_run
    /// # async fn run(store: item_postgres::Store) -> Result<(), Box<dyn std::error::Error>> {
    /// let registry = item_core::Registry::global()?;
    /// while let Some(batch) = store.backfill("release 1.4", registry, 1000).await? {
    ///     batch.stuck().iter().for_each(|stuck| eprintln!("{stuck}"));
    /// }
    /// # Ok(())
    /// # }
    /// ```
    pub async fn backfill(
        &self,
        name: &str,
        registry: &Registry,
        rows: u32,
    ) -> Result<Option<Batch>, StoreError> {
        let migrate = |list: &str, report: &mut dyn FnMut(String)| {
            let modules =
                StateModules::from_json_with(registry, list).map_err(|error| error.to_string())?;
            modules.held().for_each(|held| report(format!("{held:#}")));
            save_and_report(&modules, report).map_err(|error| error.to_string())
        };
        self.next_batch(name, rows, &migrate).await
    }

    /// As [`backfill`](Store::backfill), but brings the modules down to what an older contract reads.
    /// Unlike the generated `items_rollback()`, it takes every spelling, and can run `down` functions.
    ///
    /// ```no_run
    /// # async fn run(store: item_postgres::Store) -> Result<(), Box<dyn std::error::Error>> {
    /// use item_schema::{Contract, Rollback};
    ///
    /// let rollback = Rollback::new(&Contract::read("schemas")?, &Contract::read("released")?)?
    ///     .with_functions(item_core::Registry::global()?)?;
    /// while let Some(batch) = store.roll_back("back to 1.3", &rollback, 1000).await? {
    ///     batch.stuck().iter().for_each(|stuck| eprintln!("{stuck}"));
    /// }
    /// # Ok(())
    /// # }
    /// ```
    #[cfg(feature = "rollback")]
    pub async fn roll_back(
        &self,
        name: &str,
        rollback: &item_schema::Rollback,
        rows: u32,
    ) -> Result<Option<Batch>, StoreError> {
        let migrate = |list: &str, report: &mut dyn FnMut(String)| {
            let older = rollback.migrate(list).map_err(|error| error.to_string())?;
            older.unmigrated().iter().for_each(|entry| report(entry.to_string()));
            Ok(older.json().to_owned())
        };
        self.next_batch(name, rows, &migrate).await
    }

    async fn next_batch(
        &self,
        name: &str,
        rows: u32,
        migrate: Migrate<'_>,
    ) -> Result<Option<Batch>, StoreError> {
        let read = Statement::new(READ_NEXT_ROWS, &[&name, &rows.max(1)]);
        let stored: Vec<(i64, bool, String)> = read.rows(&self.pool).await?;
        let Some(&(last, ..)) = stored.last() else {
            Statement::new(FORGET_PLACE, &[&name]).run(&self.pool).await?;
            return Ok(None);
        };

        let (mut lists, mut sent) = (Lists::new(), Vec::new());
        for (key, is_sent, text) in stored {
            if is_sent { &mut sent } else { &mut lists }.push((key, text));
        }
        let mut batch = self.rewrite(lists, migrate).await?;
        for (key, before) in sent {
            batch.read += 1;
            let Some(after) = batch.migrated_item(key, &before, migrate) else { continue };
            let rewrite = Statement::new(REWRITE_SENT_ITEM, &[&key, &before, &after]);
            batch.rewritten += rewrite.rows::<(i64,)>(&self.pool).await?.len();
        }
        Statement::new(KEEP_PLACE, &[&name, &last]).run(&self.pool).await?;
        Ok(Some(batch))
    }

    async fn rewrite(&self, lists: Lists, migrate: Migrate<'_>) -> Result<Batch, StoreError> {
        let mut batch = Batch { read: lists.len(), ..Batch::default() };
        let rewrite = |(handle, before): (i64, String)| {
            Some(Rewrite { handle, after: batch.migrated(handle, &before, migrate)?, before })
        };
        let rewrites: Vec<Rewrite> = lists.into_iter().filter_map(rewrite).collect();
        if rewrites.is_empty() {
            return Ok(batch);
        }

        let json = serde_json::to_string(&rewrites).expect("numbers and strings are JSON");
        let all = Statement::new(REWRITE_FREE_ROWS, &[&json]);
        let mut done: Vec<(i64,)> = match all.rows(&self.pool).await {
            Err(error) if is_about_the_value(&error) => Vec::new(),
            outcome => outcome?,
        };
        done.sort_unstable();
        batch.rewritten = done.len();
        for Rewrite { handle: key, .. } in rewrites {
            if done.binary_search(&(key,)).is_ok() {
                continue;
            }
            batch.stuck.retain(|stuck| stuck.item != handle(key));
            let mut tx = self.begin().await?;
            let outcome = rewrite_one(&mut tx, key, migrate, &mut batch).await;
            match finish(tx, outcome).await {
                Err(StoreError::Database(error)) if is_about_the_value(&error) => {
                    batch.note(key, error);
                }
                outcome => batch.rewritten += usize::from(outcome?),
            }
        }
        Ok(batch)
    }
}

/// Locks a row that was busy or has changed, and migrates it again. Returns whether the row was
/// rewritten.
async fn rewrite_one(
    tx: &mut PgConnection,
    key: i64,
    migrate: Migrate<'_>,
    batch: &mut Batch,
) -> Result<bool, StoreError> {
    let lock = Statement::new(LOCK_ROW, &[&key]);
    let before: Option<(String,)> = lock.row(&mut *tx).await?;
    let Some(after) = before.and_then(|(list,)| batch.migrated(key, &list, migrate)) else {
        return Ok(false);
    };
    Statement::new(REWRITE_ROW, &[&key, &after]).run(tx).await?;
    Ok(true)
}

impl Batch {
    /// The migrated list, or `None` if it is unchanged or cannot be migrated.
    fn migrated(&mut self, key: i64, list: &str, migrate: Migrate<'_>) -> Option<String> {
        let saved = migrate(list, &mut |reason| self.note(key, reason));
        let saved = saved.map_err(|error| self.note(key, error)).ok()?;
        (!is_same_jsonb(list, &saved)).then_some(saved)
    }

    /// As `migrated`, for a whole item as a save has it.
    fn migrated_item(&mut self, key: i64, item: &str, migrate: Migrate<'_>) -> Option<String> {
        let item: SavedItem =
            serde_json::from_str(item).map_err(|error| self.note(key, error)).ok()?;
        let list = self.migrated(key, item.state_modules.json(), migrate)?;
        let state_modules =
            serde_json::from_str(&list).map_err(|error| self.note(key, error)).ok()?;
        Some(outbox::json(&SavedItem { state_modules, ..item }))
    }

    fn note(&mut self, key: i64, reason: impl fmt::Display) {
        self.stuck.push(Stuck { item: handle(key), reason: reason.to_string() });
    }
}

fn handle(key: i64) -> Handle {
    Handle::new(key.cast_unsigned()).expect("the walk begins at 0")
}

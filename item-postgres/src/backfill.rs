//! Every stored list goes through the loader, which can run what SQL cannot.

use std::fmt;

use item_core::{Handle, Registry, StateModules};

use crate::changes::is_same_jsonb;
use crate::{Store, StoreError};

/// Rewrites the rows that are as they were read. It passes over a locked one, since to wait for it
/// while holding others could deadlock with a save.
const REWRITE_FREE_ROWS: &str = "
    WITH free AS (
        SELECT item.handle, given.new
        FROM unnest($1::bigint[], $2::text[], $3::text[]) AS given (handle, old, new)
        JOIN persistence_items AS item
            ON item.handle = given.handle AND item.state_modules = given.old::jsonb
        FOR NO KEY UPDATE OF item SKIP LOCKED
    )
    UPDATE persistence_items AS item SET state_modules = free.new::jsonb
    FROM free WHERE item.handle = free.handle
    RETURNING item.handle";

/// What one call of [`Store::backfill`] did.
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

    /// What it could not make current.
    pub fn stuck(&self) -> &[Stuck] {
        &self.stuck
    }
}

/// An entry, or a whole list, that a backfill left as it was.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stuck {
    /// The item that has it.
    pub item: Handle,
    /// Why, as when a `with` function refused it.
    pub reason: String,
}

impl fmt::Display for Stuck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "item {}: {}", self.item, self.reason)
    }
}

impl Store {
    /// Brings the modules of the next `rows` items, and at least one, to the versions in `registry`.
    /// It gives `None` once it is through the table, and a later call starts over.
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
        let lists: Vec<(i64, String)> = sqlx::query_as(
            "SELECT handle, state_modules::text FROM persistence_items
             WHERE handle > coalesce((SELECT last_handle FROM persistence_backfills WHERE name = $1), -1)
             ORDER BY handle LIMIT $2",
        )
        .bind(name)
        .bind(i64::from(rows.max(1)))
        .fetch_all(&self.pool)
        .await?;
        let Some(&(last, _)) = lists.last() else {
            let forget = sqlx::query("DELETE FROM persistence_backfills WHERE name = $1");
            forget.bind(name).execute(&self.pool).await?;
            return Ok(None);
        };

        let batch = self.rewrite(lists, registry).await?;
        sqlx::query(
            "INSERT INTO persistence_backfills (name, last_handle) VALUES ($1, $2)
             ON CONFLICT (name) DO UPDATE SET last_handle = excluded.last_handle",
        )
        .bind(name)
        .bind(last)
        .execute(&self.pool)
        .await?;
        Ok(Some(batch))
    }

    async fn rewrite(
        &self,
        lists: Vec<(i64, String)>,
        registry: &Registry,
    ) -> Result<Batch, StoreError> {
        let mut batch = Batch { read: lists.len(), ..Batch::default() };
        let (mut keys, mut olds, mut news) = (Vec::new(), Vec::new(), Vec::new());
        for (key, old) in lists {
            if let Some(new) = batch.migrated(key, &old, registry) {
                keys.push(key);
                olds.push(old);
                news.push(new);
            }
        }
        if keys.is_empty() {
            return Ok(batch);
        }

        let all = sqlx::query_scalar(REWRITE_FREE_ROWS).bind(&keys).bind(olds).bind(news);
        let mut done: Vec<i64> = match all.fetch_all(&self.pool).await {
            Err(error) if is_about_the_value(&error) => Vec::new(),
            outcome => outcome?,
        };
        done.sort_unstable();
        batch.rewritten = done.len();
        keys.retain(|key| done.binary_search(key).is_err());
        for key in keys {
            batch.stuck.retain(|stuck| stuck.item != handle(key));
            self.rewrite_one(key, registry, &mut batch).await?;
        }
        Ok(batch)
    }

    /// Waits for a row that was busy or has changed, and reads it afresh.
    async fn rewrite_one(
        &self,
        key: i64,
        registry: &Registry,
        batch: &mut Batch,
    ) -> Result<(), StoreError> {
        let mut tx = self.begin().await?;
        let old: Option<String> = sqlx::query_scalar(
            "SELECT state_modules::text FROM persistence_items WHERE handle = $1 FOR NO KEY UPDATE",
        )
        .bind(key)
        .fetch_optional(&mut *tx)
        .await?;
        let Some(new) = old.and_then(|old| batch.migrated(key, &old, registry)) else {
            return Ok(tx.rollback().await?);
        };
        let update =
            sqlx::query("UPDATE persistence_items SET state_modules = $2::jsonb WHERE handle = $1");
        match update.bind(key).bind(new).execute(&mut *tx).await {
            Ok(_) => {
                batch.rewritten += 1;
                Ok(tx.commit().await?)
            }
            Err(error) if is_about_the_value(&error) => {
                batch.note(key, error);
                Ok(tx.rollback().await?)
            }
            Err(error) => Err(error.into()),
        }
    }
}

impl Batch {
    /// The list as this build would save it, if that is another.
    fn migrated(&mut self, key: i64, list: &str, registry: &Registry) -> Option<String> {
        let modules = StateModules::from_json_with(registry, list);
        let modules = modules.map_err(|error| self.note(key, error)).ok()?;
        modules.held().for_each(|held| self.note(key, held));
        let saved = modules.to_json().map_err(|error| self.note(key, error)).ok()?;
        (!is_same_jsonb(list, &saved)).then_some(saved)
    }

    fn note(&mut self, key: i64, reason: impl fmt::Display) {
        self.stuck.push(Stuck { item: handle(key), reason: reason.to_string() });
    }
}

fn handle(key: i64) -> Handle {
    Handle::new(key.cast_unsigned()).expect("the walk begins at 0")
}

/// A data exception, a failed check or a limit: one list is at fault, and the others can go on.
fn is_about_the_value(error: &sqlx::Error) -> bool {
    let code = error.as_database_error().and_then(|error| error.code());
    code.is_some_and(|code| ["22", "23514", "54"].iter().any(|class| code.starts_with(class)))
}

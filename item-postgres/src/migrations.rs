//! Makes the tables. sqlx's migrator is left to the game: it refuses a history that has another's
//! entries in it.

use sqlx::{Executor, PgConnection};

use crate::store::finish;
use crate::{Store, StoreError};

/// One that has been released is never edited.
const MIGRATIONS: [&str; 2] =
    [include_str!("../migrations/1_tables.sql"), include_str!("../migrations/2_write.sql")];

/// The lock makes servers that start together take turns. Its key is "item_pg" in ASCII.
const PREPARE: &str = "
    SELECT pg_advisory_xact_lock(x'6974656d5f7067'::bigint);
    CREATE TABLE IF NOT EXISTS persistence_migrations (
        version integer PRIMARY KEY,
        applied_at timestamptz NOT NULL DEFAULT now()
    )";

impl Store {
    /// Creates the tables, or brings them up to date, in the first schema of the `search_path`.
    ///
    /// Every server may call it at every start. It is all or nothing.
    pub async fn migrate(&self) -> Result<(), StoreError> {
        let mut tx = self.begin().await?;
        let outcome = apply_missing(&mut tx).await;
        finish(tx, outcome).await
    }
}

async fn apply_missing(tx: &mut PgConnection) -> Result<(), StoreError> {
    tx.execute(PREPARE).await?;
    let applied: i32 =
        sqlx::query_scalar("SELECT coalesce(max(version), 0) FROM persistence_migrations")
            .fetch_one(&mut *tx)
            .await?;
    let (version, supported) = (applied.unsigned_abs(), MIGRATIONS.len() as u32);
    if version > supported {
        return Err(StoreError::NewerTables { version, supported });
    }
    for (version, migration) in (1..).zip(MIGRATIONS).skip(version as usize) {
        tx.execute(migration).await?;
        sqlx::query("INSERT INTO persistence_migrations (version) VALUES ($1)")
            .bind::<i32>(version)
            .execute(&mut *tx)
            .await?;
    }
    Ok(())
}

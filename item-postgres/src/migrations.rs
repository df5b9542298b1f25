//! Makes the tables. It does not use sqlx's migrator, which would refuse a history that also has the
//! game's own migrations.

use sqlx::{Executor, PgConnection};

use crate::statement::{Statement, finish};
use crate::{Store, StoreError};

/// A migration that has been released is never edited.
const MIGRATIONS: [&str; 4] = [
    include_str!("../migrations/1_tables.sql"),
    include_str!("../migrations/2_write.sql"),
    include_str!("../migrations/3_guards.sql"),
    include_str!("../migrations/4_history.sql"),
];

/// Makes servers that start together take turns. Its key is "item_pg" in ASCII.
const LOCK: &str = "SELECT pg_advisory_xact_lock(x'6974656d5f7067'::bigint)";

/// `CREATE TABLE IF NOT EXISTS` would need the right to create, even with nothing to do.
const FIND_HISTORY: &str = "
    SELECT FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'persistence_migrations'";

const CREATE_HISTORY: &str = "
    CREATE TABLE persistence_migrations (
        version integer PRIMARY KEY,
        applied_at timestamptz NOT NULL DEFAULT now()
    )";

impl Store {
    /// Creates the tables, or brings them up to date, in the first schema of the `search_path`.
    ///
    /// Every server may call it at every start. It is all or nothing. With nothing to do, it
    /// needs no right but to read `persistence_migrations`.
    pub async fn migrate(&self) -> Result<(), StoreError> {
        let mut tx = self.begin().await?;
        let outcome = apply_missing(&mut tx).await;
        finish(tx, outcome).await
    }
}

async fn apply_missing(tx: &mut PgConnection) -> Result<(), StoreError> {
    Statement::new(LOCK, &[]).run(&mut *tx).await?;
    if Statement::new(FIND_HISTORY, &[]).row::<()>(&mut *tx).await?.is_none() {
        Statement::new(CREATE_HISTORY, &[]).run(&mut *tx).await?;
    }
    let newest = "SELECT version FROM persistence_migrations ORDER BY 1 DESC LIMIT 1";
    let (applied,): (i32,) = Statement::new(newest, &[]).row(&mut *tx).await?.unwrap_or_default();
    let (version, supported) = (applied.unsigned_abs(), MIGRATIONS.len() as u32);
    if version > supported {
        return Err(StoreError::NewerTables { version, supported });
    }
    for (version, migration) in (1..).zip(MIGRATIONS).skip(version as usize) {
        tx.execute(sqlx::raw_sql(migration)).await?;
        let record = "INSERT INTO persistence_migrations (version) VALUES ($1)";
        Statement::new(record, &[&version]).run(&mut *tx).await?;
    }
    Ok(())
}

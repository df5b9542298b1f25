//! A schema for one test, and ways to look at it and hold it up.

use std::hash::{BuildHasher, RandomState};
use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use item_core::Handle;
use item_postgres::Store;
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{AssertSqlSafe, PgPool, PgTransaction};

/// A role, and the schema of its name, which the default `search_path` finds even behind a pooler.
/// Dropping this ends the role's connections and drops both.
///
/// The role's default isolation is serializable, so every test also shows that the store sets its own.
pub struct Database {
    role: String,
    password: String,
    /// For the test's own statements.
    pub pool: PgPool,
    pub store: Store,
}

fn direct_url() -> String {
    std::env::var("DATABASE_URL").expect("DATABASE_URL must name a PostgreSQL database")
}

/// The stores go through the pooler that `POOLER_URL` names, if it is set.
fn store_url() -> String {
    std::env::var("POOLER_URL").unwrap_or_else(|_| direct_url())
}

fn as_user(url: &str, role: &str, password: &str) -> String {
    format!("{url}{}user={role}&password={password}", if url.contains('?') { '&' } else { '?' })
}

fn pool(options: PgConnectOptions) -> PgPool {
    PgPoolOptions::new().max_connections(3).connect_lazy_with(options)
}

fn psql(url: &str, arguments: &[&str]) -> Result<String, String> {
    let output = Command::new("psql")
        .args(["-XAtq", "-v", "ON_ERROR_STOP=1"])
        .args(arguments)
        .arg(url)
        .output()
        .map_err(|error| format!("psql: {error}"))?;
    let text = |bytes| String::from_utf8_lossy(bytes).trim().to_owned();
    if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
}

impl Database {
    pub async fn new() -> Database {
        let database = Database::without_tables().await;
        database.store.migrate().await.unwrap();
        database
    }

    pub async fn without_tables() -> Database {
        static MADE: AtomicU32 = AtomicU32::new(0);
        let number = MADE.fetch_add(1, Ordering::Relaxed);
        let role = format!("item_store_{}_{number}", std::process::id());
        let password = RandomState::new().hash_one(()).to_string();
        let create = format!(
            "CREATE ROLE {role} LOGIN PASSWORD '{password}';
             CREATE SCHEMA AUTHORIZATION {role};
             ALTER ROLE {role} SET default_transaction_isolation = serializable"
        );
        psql(&direct_url(), &["-c", &create]).unwrap();

        let [own, stores] = [direct_url(), store_url()]
            .map(|url| as_user(&url, &role, &password).parse::<PgConnectOptions>().unwrap());
        let own = own.options([("default_transaction_isolation", "read committed")]);
        let store = Store::new(pool(stores));
        Database { role, password, pool: pool(own.application_name("test")), store }
    }

    /// A store with connections of its own.
    pub fn another_server(&self) -> Store {
        Store::new(pool(as_user(&store_url(), &self.role, &self.password).parse().unwrap()))
    }

    /// What a keeper of this database is given.
    pub fn storage(&self) -> item_postgres::Database {
        item_postgres::Database::new(&as_user(&store_url(), &self.role, &self.password)).unwrap()
    }

    /// Gives the stores a setting. Their sessions are ended, since a pooler would keep them.
    pub async fn set(&self, setting: &str) {
        self.run(&format!("ALTER ROLE CURRENT_USER SET {setting}")).await;
        self.run(&self.activity("pg_terminate_backend(pid, 20000)", "true")).await;
    }

    pub async fn run(&self, sql: &str) {
        sqlx::raw_sql(AssertSqlSafe(sql)).execute(&self.pool).await.unwrap();
    }

    pub async fn numbers(&self, sql: &str) -> Vec<i64> {
        sqlx::query_scalar(AssertSqlSafe(sql)).fetch_all(&self.pool).await.unwrap()
    }

    pub async fn texts(&self, sql: &str) -> Vec<String> {
        sqlx::query_scalar(AssertSqlSafe(sql)).fetch_all(&self.pool).await.unwrap()
    }

    pub async fn revisions(&self) -> Vec<i64> {
        self.numbers("SELECT revision FROM persistence_characters ORDER BY character_id").await
    }

    /// Every row of every character, with the transaction that wrote it.
    pub async fn rows(&self) -> Vec<String> {
        self.texts(
            "SELECT concat('character ', character_id, ' ', xmin, one) FROM persistence_characters AS one
             UNION SELECT concat('container ', handle, ' ', xmin, one) FROM persistence_containers AS one
             UNION SELECT concat('item ', handle, ' ', xmin, one) FROM persistence_items AS one
             ORDER BY 1",
        )
        .await
    }

    /// The kinds and keys of the rows that are not as in `before`.
    pub async fn written_since(&self, before: &[String]) -> Vec<String> {
        let rows = self.rows().await.into_iter().filter(|row| !before.contains(row));
        rows.map(|row| row.split(' ').take(2).collect::<Vec<_>>().join(" ")).collect()
    }

    pub async fn modules(&self, item: Handle) -> serde_json::Value {
        let sql =
            format!("SELECT state_modules::text FROM persistence_items WHERE handle = {item}");
        serde_json::from_str(&self.texts(&sql).await[0]).unwrap()
    }

    /// Stores a list as another build would have.
    pub async fn set_modules(&self, item: Handle, list: &str) {
        let sql = format!(
            "SET LOCAL persistence.keeps_revision = on;
             UPDATE persistence_items SET state_modules = '{list}' WHERE handle = {item}"
        );
        self.run(&sql).await;
    }

    /// Until the result is committed, whatever writes a character waits in its own commit.
    pub async fn hold_commits(&self) -> PgTransaction<'static> {
        self.run(
            "CREATE TABLE IF NOT EXISTS gate ();
             DROP FUNCTION IF EXISTS pass_gate CASCADE;
             CREATE FUNCTION pass_gate() RETURNS trigger LANGUAGE plpgsql
             AS 'BEGIN PERFORM FROM gate; RETURN NULL; END';
             CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT OR UPDATE ON persistence_characters
             INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION pass_gate()",
        )
        .await;
        let mut gate = self.pool.begin().await.unwrap();
        sqlx::query("LOCK gate").execute(&mut *gate).await.unwrap();
        gate
    }

    /// Lets `call` get as far as a commit, and gives up on it. The commit then goes through. A call
    /// that writes no character gives its outcome.
    pub async fn lose_the_reply<T>(&self, call: impl Future<Output = T>) -> Option<T> {
        let gate = self.hold_commits().await;
        let outcome = tokio::select! {
            outcome = call => Some(outcome),
            () = self.until_waiting(1) => None,
        };
        gate.commit().await.unwrap();
        // This is granted once the writer is through.
        self.run("BEGIN; LOCK persistence_characters; COMMIT").await;
        outcome
    }

    /// Returns when so many of the stores' connections wait for a lock.
    pub async fn until_waiting(&self, count: i64) {
        let (start, sql) = (Instant::now(), self.activity("count(*)", "wait_event_type = 'Lock'"));
        while self.numbers(&sql).await != [count] {
            assert!(start.elapsed() < Duration::from_secs(20), "{count} never came to wait");
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    }

    /// Ends one of the stores' connections that is at work, if there is one.
    pub async fn kill_one(&self) {
        let busy = self.activity("pid", "state <> 'idle' ORDER BY random() LIMIT 1");
        self.run(&format!("SELECT pg_terminate_backend(pid) FROM ({busy}) AS busy")).await;
    }

    /// A query about the stores' connections.
    pub fn activity(&self, column: &str, condition: &str) -> String {
        format!(
            "SELECT {column} FROM pg_stat_activity
             WHERE usename = current_user AND application_name <> 'test' AND {condition}"
        )
    }

    /// Connects as the stores do. It blocks, so nothing else of the test runs meanwhile.
    pub fn psql(&self, arguments: &[&str]) -> Result<String, String> {
        psql(&as_user(&store_url(), &self.role, &self.password), arguments)
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        // A test that failed may still hold locks.
        let role = &self.role;
        let sql = format!(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = '{role}';
             DROP OWNED BY {role} CASCADE;
             DROP ROLE {role}"
        );
        _ = psql(&direct_url(), &["-c", &sql]);
    }
}

//! The one way in which the store talks to PostgreSQL.
//!
//! A statement goes as a single message of the simple query protocol, with its values written in.
//! sqlx would prepare it in one round trip and run it in the next. A pooler in transaction mode can
//! give those to different sessions, and the second would then run whatever another client had
//! prepared under that name. Wrapping both in a transaction would hold locks across the network.

use std::fmt::{Display, Write};

use sqlx::postgres::PgRow;
use sqlx::{AssertSqlSafe, FromRow, PgExecutor, PgTransaction};

use crate::StoreError;

/// At read committed, a read after a lock sees what the lock's last holder wrote. At a stricter level,
/// a statement that had waited would fail.
///
/// The statements of one message form one transaction. Inside an open transaction, this line changes
/// nothing.
const ISOLATION: &str = "SET TRANSACTION ISOLATION LEVEL READ COMMITTED;\n";

/// SQL with its values.
#[must_use]
pub(crate) struct Statement(String);

impl Statement {
    /// Each of `$1` to `$9` in `sql` becomes a string constant, whose type PostgreSQL infers.
    pub(crate) fn new(sql: &'static str, values: &[&(dyn Display + Sync)]) -> Statement {
        Statement(ISOLATION.to_owned()).then(sql, values)
    }

    /// Adds more, as `new` takes it.
    pub(crate) fn then(self, sql: &'static str, values: &[&(dyn Display + Sync)]) -> Statement {
        let mut parts = sql.split('$');
        let mut text = self.0 + parts.next().unwrap_or_default();
        for part in parts {
            let (digit, rest) = part.split_at(1);
            let number: usize = digit.parse().expect("a digit follows each `$`");
            text.push_str("E'");
            write!(Escaped(&mut text), "{}", values[number - 1]).expect("a value can be printed");
            text.push('\'');
            text.push_str(rest);
        }
        Statement(text)
    }

    pub(crate) async fn run(self, database: impl PgExecutor<'_>) -> sqlx::Result<()> {
        database.execute(self.into_query()).await.map(drop)
    }

    /// Reads to the end of the reply, since a commit that fails does so after the rows.
    pub(crate) async fn rows<T>(self, database: impl PgExecutor<'_>) -> sqlx::Result<Vec<T>>
    where
        T: for<'r> FromRow<'r, PgRow>,
    {
        database.fetch_all(self.into_query()).await?.iter().map(T::from_row).collect()
    }

    /// For a statement that gives at most one row.
    pub(crate) async fn row<T>(self, database: impl PgExecutor<'_>) -> sqlx::Result<Option<T>>
    where
        T: for<'r> FromRow<'r, PgRow>,
    {
        Ok(self.rows(database).await?.pop())
    }

    fn into_query(self) -> sqlx::RawSql {
        sqlx::raw_sql(AssertSqlSafe(self.0))
    }
}

/// Commits after an `Ok`, and otherwise rolls back. A transaction that is only dropped keeps its locks
/// until the runtime next runs, which can be long in a game that blocks on each call.
pub(crate) async fn finish<T>(
    tx: PgTransaction<'_>,
    outcome: Result<T, StoreError>,
) -> Result<T, StoreError> {
    match outcome {
        Ok(_) => tx.commit().await?,
        // If this fails, the connection is gone, and the transaction with it.
        Err(_) => _ = tx.rollback().await,
    }
    outcome
}

/// Writes the inside of an `E'..'` constant, which means the same under every setting. sqlx fixes
/// the encoding as UTF-8, where no other character has a quote or a backslash among its bytes.
struct Escaped<'a>(&'a mut String);

impl Write for Escaped<'_> {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        let mut written = 0;
        for (at, byte) in text.bytes().enumerate() {
            let escape = match byte {
                b'\'' => "''",
                b'\\' => r"\\",
                // A NUL would end the message. PostgreSQL refuses this escape, as it would a NUL in a
                // parameter.
                b'\0' => r"\000",
                _ => continue,
            };
            self.0.extend([&text[written..at], escape]);
            written = at + 1;
        }
        self.0.push_str(&text[written..]);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::{ISOLATION, Statement};

    #[test]
    fn a_value_stays_text() {
        let Statement(text) = Statement::new("SELECT $2, $1", &[&-1, &"é'; $1 \\'\0"]);
        assert_eq!(text.strip_prefix(ISOLATION), Some(r"SELECT E'é''; $1 \\''\000', E'-1'"));
    }
}

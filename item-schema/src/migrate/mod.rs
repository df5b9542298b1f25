//! Brings payloads to canonical spelling and another version, with the loader's own steps.

mod rewrite;
mod rollback;
mod stream;

use item_core::LoadError;

pub(crate) use self::rewrite::Rewriter;
pub use self::rollback::Rollback;
pub use self::stream::{Kept, Row, migrate_input};
use crate::Contract;

/// A list after [`Contract::migrate`] or [`Rollback::migrate`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Migrated {
    json: String,
    unmigrated: Vec<Unmigrated>,
}

/// An entry that is not at the version wanted, and why.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("entry {entry}{}: {reason}", name.as_ref().map(|name| format!(" ({})", name.escape_debug())).unwrap_or_default())]
pub struct Unmigrated {
    entry: usize,
    name: Option<String>,
    reason: String,
    /// The version that it came at.
    version: Option<u32>,
    /// A word for the reason.
    kind: &'static str,
    /// How many lines into its list the entry starts.
    lines_down: usize,
}

impl Migrated {
    /// The list, with every value that it had.
    pub fn json(&self) -> &str {
        &self.json
    }

    /// The entries that could not be brought to the version wanted.
    pub fn unmigrated(&self) -> &[Unmigrated] {
        &self.unmigrated
    }
}

impl Unmigrated {
    /// The entry's index in the list as it came, counted from 0.
    pub fn entry(&self) -> usize {
        self.entry
    }

    /// The entry's `StructName`, if it has one.
    pub fn module(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Why it is not at the version wanted.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}

impl Contract {
    /// Brings a list to canonical spelling at the newest version, as `items migrate` does. An entry
    /// that cannot be read stays as it came, and one that needs a `with` function stops before it.
    /// A module with `write` then goes down to that version, unless that would change its value.
    ///
    /// ```
    /// # std::env::set_current_dir("..")?;
    /// let contract = item_schema::Contract::read("schemas")?;
    /// let migrated = contract.migrate(r#"[{"structName": "remnantfragment", "data": {}}, 7]"#)?;
    /// assert_eq!(migrated.json(), r#"[{"StructName":"RemnantFragment","Data":{"schemaVersion":1}},7]"#);
    /// assert_eq!(migrated.unmigrated()[0].entry(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the input is not JSON, not a list, or past a limit.
    pub fn migrate(&self, payload: impl AsRef<[u8]>) -> Result<Migrated, LoadError> {
        Rewriter { contract: self, rollback: None }.rewrite(payload.as_ref())
    }
}

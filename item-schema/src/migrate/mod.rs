//! Brings payloads to canonical spelling and another version, with the loader's own steps.

mod rewrite;
mod rollback;

use item_core::LoadError;

pub(crate) use self::rewrite::{Rewriter, rule_of, why_it_stops};
pub use self::rollback::Rollback;
use crate::Contract;
use crate::finding::{Finding, Kind};

/// A list after [`Contract::migrate`] or [`Rollback::migrate`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Migrated {
    pub(crate) json: String,
    pub(crate) unmigrated: Vec<Finding>,
}

impl Migrated {
    /// The list, with every value that it had.
    pub fn json(&self) -> &str {
        &self.json
    }

    /// The entries that could not be brought to the version wanted, each with the reason.
    pub fn unmigrated(&self) -> &[Finding] {
        &self.unmigrated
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
    /// assert_eq!(migrated.unmigrated()[0].entry(), Some(1));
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

/// The finding about a payload that [`Contract::migrate`] could not take as a list.
impl From<&LoadError> for Finding {
    fn from(error: &LoadError) -> Finding {
        Finding::new(Kind::Unmigrated, "no-list", error.to_string())
    }
}

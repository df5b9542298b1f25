//! Brings payloads to canonical spelling and the newest version, with the loader's own steps.

mod stream;

use std::collections::HashSet;

use item_core::__internal::{
    Envelope, MAX_BYTES, MAX_DEPTH, Notes, decode, excerpt, mend, nests_deeper_than, split,
};
use item_core::LoadError;

pub use self::stream::{Row, migrate_input};
use crate::Contract;
use crate::input::offset_in;

/// A list after [`Contract::migrate`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Migrated {
    json: String,
    unmigrated: Vec<Unmigrated>,
}

/// An entry that is not at the newest version, and why.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("entry {entry}{}: {reason}", name.as_ref().map(|name| format!(" ({})", name.escape_debug())).unwrap_or_default())]
pub struct Unmigrated {
    entry: usize,
    name: Option<String>,
    reason: String,
    /// How many lines into its list the entry starts.
    lines_down: usize,
}

impl Migrated {
    /// The list, with every entry that it had.
    pub fn json(&self) -> &str {
        &self.json
    }

    /// The entries that could not be brought to the newest version.
    pub fn unmigrated(&self) -> &[Unmigrated] {
        &self.unmigrated
    }
}

impl Unmigrated {
    /// The entry's index in its list, counted from 0.
    pub fn entry(&self) -> usize {
        self.entry
    }

    /// The entry's `StructName`, if it has one.
    pub fn module(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Why it is not at the newest version.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}

impl Contract {
    /// Brings a list to canonical spelling at the newest version, as `items migrate` does. An entry
    /// that cannot be read stays as it came, and one that needs a `with` function stops before it.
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
        let text = decode(payload.as_ref())?;
        let (mut entries, mut unmigrated, mut names) = (Vec::new(), Vec::new(), HashSet::new());
        let (mut counted, mut lines_down) = (0, 0);
        for (index, raw) in split(&text)?.into_iter().enumerate() {
            let start = offset_in(&text, raw.get());
            lines_down += text[std::mem::replace(&mut counted, start)..start].matches('\n').count();

            let entry = Envelope::open(raw);
            let name = entry.name.clone();
            let outcome =
                match name.as_ref().is_none_or(|name| names.insert(name.to_ascii_lowercase())) {
                    true => self.migrate_entry(entry),
                    false => Err("an earlier entry has that name".to_owned()),
                };
            let (json, reason) =
                outcome.unwrap_or_else(|reason| (raw.get().to_owned(), Some(reason)));
            entries.push(json);
            unmigrated.extend(reason.map(|reason| Unmigrated {
                entry: index,
                name,
                reason,
                lines_down,
            }));
        }
        let json = format!("[{}]", entries.join(","));
        if json.len() > MAX_BYTES {
            Err(LoadError::TooLarge)
        } else {
            Ok(Migrated { json, unmigrated })
        }
    }

    /// The entry's new text, and why it stopped short, if it did.
    fn migrate_entry(&self, entry: Envelope) -> Result<(String, Option<String>), String> {
        let Envelope { name, version, data, others, mut notes } = entry;
        let fault = |notes: &Notes| notes.first_fatal().map(|note| note.to_mismatch().to_string());
        let history = name.map(|name| self.stored(&name)).transpose()?;
        let (Some(history), Some(version), Some(mut data), None) =
            (history, version, data, fault(&notes))
        else {
            return Err(fault(&notes).unwrap_or_default());
        };
        let (latest, _) = history.latest();
        let Some(version) = u8::try_from(version).ok().filter(|version| *version <= latest) else {
            return Err(format!("it is at version {version}, and the contract at {latest}"));
        };

        let migrations = history.runnable_from(version);
        let reached = migrations.last().map_or(version, |migration| migration.to);
        let stop = (reached < latest).then(|| {
            match (reached + 1..=latest).find_map(|to| history.migration_to(to)?.hook()) {
                Some(hook) => format!(
                    "it stops at version {reached}, since only the game can run {}",
                    excerpt(&hook.into())
                ),
                None => format!(
                    "it stops at version {reached}, since the contract has no migration from there"
                ),
            }
        });
        let Some(layout) = history.versions.get(&reached) else {
            return Err(stop.unwrap_or_default());
        };

        for migration in migrations {
            migration.apply(&mut data).map_err(|stuck| stuck.to_mismatch().to_string())?;
        }
        mend(layout, &mut data, &mut notes);
        let json = Envelope::seal(&history.name, reached, data, others);
        match (fault(&notes), json.to_string()) {
            (Some(fault), _) => Err(fault),
            (None, text) if nests_deeper_than(&text, MAX_DEPTH - 1) => {
                Err(LoadError::TooDeep.to_string())
            }
            (None, text) => Ok((text, stop)),
        }
    }
}

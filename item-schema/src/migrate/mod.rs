//! Brings payloads to canonical spelling and the newest version, with the loader's own steps.

mod stream;

use item_core::LoadError;
use item_model::{
    Destination, Envelope, MAX_BYTES, Outcome, Problem, Unread, Upgrade, Upgraded, decode, excerpt,
    upgrade_list,
};

pub use self::stream::{Row, migrate_input};
use crate::Contract;
use crate::contract::History;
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
        let (mut entries, mut unmigrated) = (Vec::new(), Vec::new());
        let (mut counted, mut lines_down) = (0, 0);
        for (entry, Outcome { raw, name, value }) in
            upgrade_list(&text, &Rewriter(self))?.into_iter().enumerate()
        {
            let start = offset_in(&text, raw.get());
            lines_down += text[std::mem::replace(&mut counted, start)..start].matches('\n').count();

            let (json, reason) = value.unwrap_or_else(|unread| {
                (
                    raw.get().to_owned(),
                    Some(self.reason(name.as_deref().unwrap_or_default(), unread)),
                )
            });
            entries.push(json);
            unmigrated.extend(reason.map(|reason| Unmigrated { entry, name, reason, lines_down }));
        }
        let json = format!("[{}]", entries.join(","));
        if json.len() > MAX_BYTES {
            Err(LoadError::TooLarge)
        } else {
            Ok(Migrated { json, unmigrated })
        }
    }

    fn reason(&self, name: &str, unread: Unread) -> String {
        match (unread, self.stored(name)) {
            (Unread::Invalid(problem), _) => problem.to_string(),
            (Unread::Duplicate, _) => "an earlier entry has that name".to_owned(),
            (Unread::Newer { version, newest }, _) => {
                format!("it is at version {version}, and the contract at {newest}")
            }
            (Unread::NoUpgrade(version), Ok(history)) => why_it_stops(history, version),
            (Unread::NoUpgrade(_) | Unread::Unknown, found) => found.err().unwrap_or_default(),
        }
    }
}

fn why_it_stops(history: &History, version: u8) -> String {
    let later = history.migrations.iter().filter(|migration| migration.to > version);
    let cause = match later.filter_map(|migration| migration.hook()).next() {
        Some(hook) => format!("only the game can run {}", excerpt(&hook.into())),
        None => "the contract has no migration from there".to_owned(),
    };
    format!("it stops at version {version}, since {cause}")
}

/// Writes each entry out again.
struct Rewriter<'a>(&'a Contract);

impl<'a> Destination for Rewriter<'a> {
    type Type = &'a History;
    /// The entry's new text, and why it stopped short, if it did.
    type Value = (String, Option<String>);

    fn find(&self, name: &str) -> Option<(Self::Type, u8)> {
        self.0.stored(name).ok().map(|history| (history, history.latest().0))
    }

    fn upgrade(&self, history: Self::Type, version: u8) -> Option<Upgrade<'_>> {
        let migrations = history.runnable_from(version);
        let reached = migrations.last().map_or(version, |migration| migration.to);
        Some(Upgrade { migrations, layout: history.versions.get(&reached)? })
    }

    fn finish(&self, history: Self::Type, entry: Upgraded) -> Result<Self::Value, Problem> {
        let stop = (entry.to < history.latest().0).then(|| why_it_stops(history, entry.to));
        Ok((Envelope::seal(&history.name, entry.to, entry.data, entry.others).to_string(), stop))
    }
}

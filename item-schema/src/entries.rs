//! A list as entries to edit and write back, for the typed classes of the Python package.

#![allow(missing_docs)]

use std::sync::Arc;

use item_core::LoadError;
use item_model::{
    Envelope, Fate, Json, Layout, Listed, Members, Outcome, Problems, Role, Upgraded, decode,
    downgrade_list, split, upgrade_list,
};

use crate::client::{Difference, Edits, Refusal};
use crate::contract::History;
use crate::finding::{Finding, Kind};
use crate::migrate::Rewriter;
use crate::{Contract, Migrated, Validator, view};

#[expect(clippy::large_enum_variant, reason = "a list has few entries, for a moment")]
pub enum Entry {
    Read(Module),
    Unread(Unread),
}

/// A valid entry in canonical spelling, at the newest version of its module.
pub struct Module {
    pub name: String,
    version: u8,
    pub data: Json,
    others: Members,
    pub has_unknown_keys: bool,
}

/// An entry that is written back as it came.
pub struct Unread {
    pub name: Option<String>,
    pub text: String,
    pub is_valid: bool,
    /// Why it was not read.
    pub finding: Option<Finding>,
    /// The newest names of its module and of those that could be split off it.
    pub stands_for: Vec<String>,
}

/// The name and the newest layout of each module.
pub fn newest_layouts(contract: &Contract) -> impl Iterator<Item = (&str, (u8, &Arc<Layout>))> {
    let all = contract.live(Role::Module).chain(contract.live(Role::Fragment));
    all.map(|history| (history.name.as_str(), history.latest()))
}

type Read<'a> = Outcome<'a, (&'a History, Upgraded)>;

/// Reads each entry that is valid in the validator's mode. It runs no rule.
pub fn read(validator: &Validator, payload: &[u8]) -> Result<Vec<Entry>, LoadError> {
    let (text, contract) = (decode(payload)?, &*validator.contract);
    let reader = Rewriter { contract, rollback: None };
    let outcomes = upgrade_list(&text, &reader)?;
    // For a lenient validator, such an entry is valid exactly when it loads.
    let is_plain = |outcome: &Read<'_>| {
        outcome.value.as_ref().is_ok_and(|(history, entry)| {
            let is_current = history.role == Role::Module && entry.from == history.latest().0;
            is_current
                && history.foreign_schemas().is_empty()
                && (validator.open || !entry.has_unknown_keys)
        })
    };
    if validator.lenient && outcomes.iter().all(is_plain) {
        return Ok(outcomes.into_iter().map(|outcome| entry(&reader, outcome)).collect());
    }

    let (verdict, mut outcomes, mut entries) =
        (validator.explain(&text), outcomes.into_iter().peekable(), Vec::new());
    if !verdict.is_of_a_list() {
        return Err(LoadError::NULL);
    }
    for (index, (raw, verdict)) in split(&text)?.into_iter().zip(verdict.entries()).enumerate() {
        let given =
            Vec::from_iter(std::iter::from_fn(|| outcomes.next_if(|one| one.index == index)));
        let obstacle = given.iter().find_map(|outcome| match &outcome.value {
            Ok((history, _)) if history.role != Role::Module => {
                contract.module(&history.name).err().map(|cause| ("unknown-module", cause))
            }
            Ok((history, entry)) if entry.to < history.latest().0 => {
                Some(("stops", crate::migrate::why_it_stops(history, entry.to)))
            }
            _ => None,
        });
        let name = verdict.name().map(str::to_owned);
        let finding = match (verdict.findings().first(), obstacle) {
            (Some(finding), _) => finding.clone(),
            (_, Some((rule, cause))) => unmigrated(rule, cause, index, name.clone()),
            _ => {
                entries.extend(given.into_iter().map(|outcome| entry(&reader, outcome)));
                continue;
            }
        };
        let stands_for = validator.could_give(raw.get()).into_iter().map(str::to_owned).collect();
        let (text, is_valid) = (raw.get().to_owned(), verdict.is_valid());
        entries.push(Entry::Unread(Unread {
            name,
            text,
            is_valid,
            finding: Some(finding),
            stands_for,
        }));
    }
    Ok(entries)
}

/// The entry for an outcome that is valid.
fn entry(
    reader: &Rewriter<'_>,
    Outcome { index, raw, name, value, stands_for }: Read<'_>,
) -> Entry {
    let rule = crate::migrate::rule_of(&value, &Fate::Unchanged);
    match value {
        Ok((history, Upgraded { to, data, others, has_unknown_keys, .. })) => Entry::Read(Module {
            name: history.name.clone(),
            version: to,
            data,
            others,
            has_unknown_keys,
        }),
        Err(unread) => {
            let cause = reader.why_unread(name.as_deref().unwrap_or_default(), &raw, unread);
            let finding = Some(unmigrated(rule, cause.unwrap_or_default(), index, name.clone()));
            Entry::Unread(Unread {
                name,
                text: raw.into_owned(),
                is_valid: true,
                finding,
                stands_for,
            })
        }
    }
}

fn unmigrated(rule: &'static str, cause: String, index: usize, module: Option<String>) -> Finding {
    Finding { entry: Some(index), module, ..Finding::new(Kind::Unmigrated, rule, cause) }
}

impl Entry {
    /// An entry to write as it is. Text that is not one whole value would corrupt its neighbours.
    pub fn unread(text: String) -> Result<Entry, LoadError> {
        let name = Envelope::open(serde_json::from_str(&text)?).name;
        Ok(Entry::Unread(Unread {
            name,
            text,
            is_valid: false,
            finding: None,
            stands_for: Vec::new(),
        }))
    }
}

impl Module {
    pub fn into_text(self) -> String {
        Envelope::seal(&self.name, self.version, self.data, self.others).to_string()
    }

    /// The inverse of [`into_text`](Module::into_text). The text may be from before a new version.
    pub fn parse(contract: &Contract, text: &str) -> Result<Module, String> {
        let (list, reader) = (format!("[{text}]"), Rewriter { contract, rollback: None });
        let first =
            upgrade_list(&list, &reader).ok().and_then(|outcomes| outcomes.into_iter().next());
        match first
            .filter(|one| one.value.as_ref().is_ok_and(|(own, at)| at.to == own.latest().0))
            .map(|one| entry(&reader, one))
        {
            Some(Entry::Read(module)) => Ok(module),
            _ => Err("this contract cannot read the entry that it came from".to_owned()),
        }
    }

    /// Validates the data of a module. `origin` has the entry that it was read from, and the data that it had then.
    /// What the two do not share stays wherever it has not been edited.
    pub fn edited(
        contract: &Contract,
        name: &str,
        origin: Option<(Module, Json)>,
        mut data: Json,
    ) -> Result<Module, String> {
        let history = contract.module(name)?;
        let ((version, layout), mut others) = (history.latest(), Vec::new());
        let complete =
            |data: &mut Json| view::complete(layout, data).map_err(|problem| problem.to_string());
        if let Some((mut origin, mut before)) = origin {
            complete(&mut origin.data)?;
            // Two times of a set can be one to Python, so only the result is held to the schema.
            for value in [&mut before, &mut data] {
                layout.normalize(&layout.root, value, &mut Problems::keeping_order());
            }
            let edits = Edits { layout, difference: Difference::Hidden };
            let edited = edits.apply(&layout.root, [&before, &data, &origin.data].map(Some));
            let refusal = |Refusal { path, .. }| {
                format!(
                    "{path}: an element has unknown keys, and the edits do not tell which element it is now; write the list and read it again after each removal or addition"
                )
            };
            (data, others) = (edited.map_err(refusal)?.unwrap_or_default(), origin.others);
        }
        complete(&mut data)?;
        layout.normalize(&layout.root, &mut data, &mut Problems::default());
        history.foreign_schemas().check(version, &data).map_err(|problem| problem.to_string())?;
        Ok(Module { name: history.name.clone(), version, data, others, has_unknown_keys: false })
    }
}

/// Writes each module at the version that the contract writes, if it loses nothing there.
pub fn write(contract: &Contract, entries: Vec<Entry>) -> Result<Migrated, LoadError> {
    let listed = entries.iter().map(|entry| match entry {
        Entry::Read(Module { name, data, others, .. }) => {
            Listed { name: Some(name), value: Some((data, others)) }
        }
        Entry::Unread(Unread { name, .. }) => Listed { name: name.as_deref(), value: None },
    });
    let listed = Vec::from_iter(listed);
    let ways = listed.iter().enumerate().filter(|(_, entry)| entry.value.is_some());
    let ways = ways
        .filter_map(|(index, entry)| Some((index, contract.written(contract.find(entry.name?)?)?)));
    let fates = downgrade_list(&listed, ways.collect());
    let (reader, mut texts, mut stays) =
        (Rewriter { contract, rollback: None }, Vec::new(), Vec::new());
    for (index, (entry, fate)) in entries.into_iter().zip(fates).enumerate() {
        match (entry, fate) {
            (Entry::Unread(unread), _) => texts.push(unread.text),
            (_, Fate::Joined) => {}
            (_, Fate::Down(older)) => texts.push(older.to_string()),
            (Entry::Read(module), fate) => {
                let cause = match fate {
                    Fate::Stays(cause) => Some(cause),
                    _ => contract
                        .find(&module.name)
                        .and_then(|own| reader.why_unwanted(own, module.version)),
                };
                stays.extend(
                    cause.map(|cause| unmigrated("stays", cause, index, Some(module.name.clone()))),
                );
                texts.push(module.into_text());
            }
        }
    }
    let json = format!("[{}]", texts.join(","));
    split(&json)?;
    Ok(Migrated { json, unmigrated: stays })
}

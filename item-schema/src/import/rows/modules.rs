//! Settles which modules and versions are real, and adds them to a folder.

use std::path::Path;

use item_model::{Difference, Layout, Role, VERSION_KEY, read_schema};

use super::counts::{Count, Entry};
use super::lists::{Module, Rows};
use super::notes::{Notes, quoted};
use super::place::{Objects, Place};
use super::shapes;
use crate::compile::version_schema;
use crate::contract::compiled;
use crate::import::draft::{Draft, Imported};
use crate::{Error, Finding};

/// A rare name that has fewer entries than this is dirt.
const FEWEST_ENTRIES: u64 = 3;

impl Rows {
    /// The lists and entries that could not be counted, and the spellings of the wrappers.
    pub fn faults(&self) -> Vec<Finding> {
        let mut notes = Notes { rare: 0.0, subject: None, findings: Vec::new() };
        for (difference, counts) in
            [(Difference::Dirt, &self.faults), (Difference::Spelling, &self.spellings)]
        {
            counts.0.iter().for_each(|(what, count)| notes.seen(difference, "", what, count, None));
        }
        if let Some(count) = self.modules.others.sum(|_| true) {
            let what =
                format!("names too many or too long to count, such as {}", quoted(&count.example));
            notes.seen(Difference::Dirt, "", &what, &count, None);
        }
        notes.findings
    }

    /// Guesses a version file for each module and version, and a migration between versions, for the folder `dir`.
    /// A module that the folder has is left as it is.
    ///
    /// What has less than the share `rare` of its place, such as [`Rows::RARE`], is left out as dirt. The
    /// [adjustments](Imported::adjustments) report that, and each guess. Each migration has a placeholder, so
    /// nothing reads the folder until a person has confirmed it.
    ///
    /// # Errors
    ///
    /// If the folder cannot be read, or a module is past the limits of a version file.
    pub fn import(&self, dir: &Path, rare: f64) -> Result<Imported, Error> {
        let mut draft = Draft::open(dir)?;
        let mut notes = Notes { rare, subject: None, findings: self.faults() };
        let mut modules = Vec::from_iter(&self.modules.entries);
        modules.sort_by_key(|module| module.text());
        let total = modules.iter().map(|module| module.n()).sum();
        for module in &modules {
            let (name, count) = (module.text(), module.count());
            notes.subject = None;
            if draft.released().find(name).is_some() {
                notes.subject = Some((name.to_owned(), None));
                notes.add(Difference::Skipped, "", "the folder has this module already".to_owned());
                continue;
            }
            let cause = notes.doubt_about_name(module, &modules, total);
            let refusal = || draft.history(name, Role::Module).err().map(|error| error.to_string());
            if let Some(cause) = cause.or_else(refusal) {
                notes.dirt("", &cause, &count, total);
                continue;
            }
            notes.subject = Some((name.to_owned(), None));
            if notes.is_rare(count.n, total) {
                notes.seen(
                    Difference::Guessed,
                    "",
                    "a module, though it is rare",
                    &count,
                    Some(total),
                );
            }
            notes.other_cases("", module);
            // From the newest down, versions may have gaps between them.
            for (version, layout) in notes.layouts(module)?.into_iter().rev() {
                draft.add(name, Role::Module, version, layout)?;
            }
        }
        Ok(draft.finish(Vec::new())?.guessed(notes.findings))
    }
}

impl Notes {
    fn doubt_about_name(
        &self,
        module: &Entry<Module>,
        all: &[&Entry<Module>],
        total: u64,
    ) -> Option<String> {
        let (name, n) = (module.text(), module.n());
        let mut commoner = all.iter().filter(|other| self.is_rare(n, other.n()));
        match commoner
            .find(|other| strsim::osa_distance(name, other.text()) <= name.len().min(8) / 4)
        {
            Some(other) => {
                Some(format!("the name {}, which is nearly {}", quoted(name), quoted(other.text())))
            }
            None => (n < FEWEST_ENTRIES && self.is_rare(n, total))
                .then(|| format!("the rare name {}", quoted(name))),
        }
    }

    /// The layout of each version that is not dirt, oldest first.
    fn layouts(&mut self, module: &Entry<Module>) -> Result<Vec<(u8, Layout)>, Error> {
        let (name, total, versions) = (module.text(), module.n(), &module.tally.0);
        let most = versions.values().map(|(count, _)| count.n).max().unwrap_or(0);
        let is_common = |count: &Count| count.n == most || !self.is_rare(count.n, total);
        let common = Vec::from_iter(versions.iter().filter(|(_, (count, _))| is_common(count)));
        let mut newest = common.last().map_or(0, |(version, _)| **version);
        let mut real = Vec::new();
        for (&version, (count, data)) in versions {
            let twin = common.iter().find(|(_, (_, other))| has_keys_of(data, other, true));
            let doubt = match twin {
                _ if common.iter().any(|(own, _)| **own == version) => None,
                Some((twin, _)) => Some(format!("has the keys of version {twin}")),
                None => (version > newest.saturating_add(1))
                    .then(|| format!("is far past version {newest}")),
            };
            match doubt {
                Some(doubt) => self.dirt(
                    "",
                    &format!("the rare version {version}, which {doubt}"),
                    count,
                    total,
                ),
                None => {
                    newest = newest.max(version);
                    real.push((version, data));
                }
            }
        }
        let layout = |&(version, data): &(u8, &Objects)| {
            self.subject = Some((name.to_owned(), Some(version)));
            let peers = Vec::from_iter(real.iter().copied().filter(|(own, _)| *own != version));
            // Reading the file back applies the limits that every later command would.
            let schema =
                version_schema(name, version, &shapes::layout(self, name, data, &peers), false);
            let read = compiled(Path::new(name), read_schema(&schema, name, version));
            Ok((version, read?.0))
        };
        real.iter().map(layout).collect()
    }
}

/// Whether the objects have no key that `other` lacks, and each key that is usual there. Below the root, only keys that
/// most objects have count, since those of a map do not.
fn has_keys_of(objects: &Objects, other: &Objects, is_root: bool) -> bool {
    fn is_within(place: &Place, other: &Place) -> bool {
        let objects = place.objects.as_ref().zip(other.objects.as_ref());
        let elements = place.elements.as_ref().zip(other.elements.as_ref());
        objects.is_none_or(|(own, other)| has_keys_of(own, other, false))
            && elements.is_none_or(|(own, other)| is_within(own, other))
    }
    let is_key = |key: &str| !is_root || !key.eq_ignore_ascii_case(VERSION_KEY);
    let usual = other.keys.entries.iter().filter(|entry| 10 * entry.n() >= 9 * other.n);
    let usual = Vec::from_iter(usual.map(Entry::text).filter(|key| is_key(key)));
    let may_be_map = !is_root && usual.is_empty();
    let mut own = objects.keys.entries.iter().filter(|entry| is_key(entry.text()));
    usual.iter().all(|key| objects.keys.get(key).is_some())
        && own.all(|entry| match other.keys.get(entry.text()) {
            Some(same) => is_within(&entry.tally.values, &same.tally.values),
            None => may_be_map || 2 * entry.n() < objects.n,
        })
}

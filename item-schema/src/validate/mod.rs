//! Validates payloads.
//!
//! The `jsonschema` crate gives the verdict on each entry's data, with the few checks in `exact`
//! that a schema cannot make. Only for what they refuse does `explain` look for the words.

mod exact;
mod explain;
mod finding;
mod stream;
mod verdict;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;
use std::sync::{Arc, OnceLock};

use item_model::{
    DATA_KEY, Layout, MAX_BYTES, MAX_DEPTH, MAX_ENTRIES, NAME_KEY, VERSION_KEY, decode,
    nests_deeper_than,
};
use jsonschema::json::{Array, JsonText, JsonTextNode, Node, Object};

pub use self::finding::{Finding, excerpt, list_path};
pub use self::stream::{Tally, validate_input};
pub use self::verdict::{EntryVerdict, Verdict};
use crate::Contract;
use crate::compile::{Compiled, compile};

/// Validates lists of modules against a contract, as `items validate` does.
///
/// By default it is strict: whatever it accepts, the build that exported the contract loads with
/// nothing held. It can be shared between threads.
///
/// ```no_run
/// use item_schema::{Contract, Validator};
///
/// let saves = Validator::new(&Contract::read("schemas")?).open(true);
/// for entry in saves.validate(r#"[{"StructName": "VeiledState", "Data": {}}]"#).entries() {
///     println!("{:?}: {}", entry.name(), if entry.is_valid() { "fine" } else { "flagged" });
/// }
/// # Ok::<(), item_schema::Error>(())
/// ```
pub struct Validator {
    contract: Contract,
    modules: HashMap<String, BTreeMap<u8, Version>>,
    /// Whether the contract has a `was` or a `split`, without which no entries can clash.
    has_lineages: bool,
    open: bool,
    lenient: bool,
    latest: bool,
}

struct Version {
    layout: Arc<Layout>,
    /// Whether it is the newest, or the one that is written.
    is_current: bool,
    /// Strict and open. Each is compiled at first need, since a run seldom meets every module.
    compiled: [OnceLock<Compiled>; 2],
    exact: OnceLock<exact::Plan>,
}

impl Version {
    fn compiled(&self, version: u8, open: bool) -> &Compiled {
        self.compiled[usize::from(open)].get_or_init(|| {
            compile(&self.layout, version, open)
                .expect("foreign schemas were compiled when they were read")
        })
    }
}

impl Validator {
    /// A strict validator.
    pub fn new(contract: &Contract) -> Validator {
        let modules = contract.module_names().into_iter().map(|(name, module)| {
            let versions = module.versions_named(name).map(|(number, layout)| {
                let is_current = number == module.latest().0 || Some(number) == module.write;
                let (compiled, exact) = Default::default();
                (number, Version { layout: layout.clone(), is_current, compiled, exact })
            });
            (name.to_owned(), versions.collect())
        });
        let has_lineages = !contract.related_names().is_empty();
        let (modules, contract) = (modules.collect(), contract.clone());
        Validator { contract, modules, has_lineages, open: false, lenient: false, latest: false }
    }

    /// Lets unknown names, versions and keys pass, as the open bundle does. Use it for saves, so
    /// that a new module needs no change in the backend.
    #[must_use]
    pub fn open(self, open: bool) -> Validator {
        Validator { open, ..self }
    }

    /// Accepts every spelling that the loader accepts.
    #[must_use]
    pub fn lenient(self, lenient: bool) -> Validator {
        Validator { lenient, ..self }
    }

    /// Refuses versions older than the newest, but for the one that a module with `write` is saved at.
    #[must_use]
    pub fn latest(self, latest: bool) -> Validator {
        Validator { latest, ..self }
    }

    /// Validates one list, given as text or bytes.
    pub fn validate(&self, payload: impl AsRef<[u8]>) -> Verdict {
        let text = match decode(payload.as_ref()) {
            Ok(text) => text,
            Err(error) => return Verdict::of_list(Finding::of_load(&error, "")),
        };
        let mut entries = Vec::new();
        if self.passes(&text, |name| {
            entries.push(EntryVerdict::new(Some(name.to_owned()), Vec::new()))
        }) {
            return Verdict::of_entries(entries);
        }
        let mut verdict = self.explain(&text);
        finding::place(verdict.findings_mut(), &text, 1);
        verdict
    }

    /// Whether the list is valid and all its modules are known. `false` is no verdict yet.
    fn passes(&self, text: &str, mut each_name: impl FnMut(&str)) -> bool {
        if text.len() > MAX_BYTES || nests_deeper_than(text, MAX_DEPTH) {
            return false;
        }
        let Ok(document) = JsonText::parse(text.as_bytes()) else { return false };
        let Some(list) = document.root().as_array().filter(|list| list.len() <= MAX_ENTRIES) else {
            return false;
        };
        let mut seen: Vec<&str> = Vec::new();
        let mut entries = Vec::new();
        let are_valid = list.elements().all(|entry| match self.passing_entry(&entry) {
            Some((name, version)) if !seen.contains(&name) => {
                each_name(name);
                seen.push(name);
                entries.extend(self.has_lineages.then_some((name, version)));
                true
            }
            _ => false,
        });
        are_valid && (self.open || !self.can_clash(&entries))
    }

    /// Whether one of these entries can give a module that another one has.
    fn can_clash(&self, entries: &[(&str, u8)]) -> bool {
        let (find, mut given) = (|name: &str| self.contract.lineage(name), HashSet::new());
        let mut lineages =
            entries.iter().filter_map(|(name, version)| Some((find(name)?, *version)));
        entries.len() > 1
            && lineages.any(|(own, version)| {
                !own.parts_after(version, &find)
                    .into_iter()
                    .chain([own.name])
                    .all(|name| given.insert(name))
            })
    }

    /// The name and version of an entry that is valid as it stands.
    fn passing_entry(&self, entry: &JsonTextNode<'_>) -> Option<(&str, u8)> {
        let (mut name, mut data) = (None, None);
        for (key, value) in entry.as_object()?.members() {
            match key.as_ref() {
                NAME_KEY => name = value.as_string(),
                DATA_KEY => data = Some(value),
                _ if self.open => {}
                _ => return None,
            }
        }
        let ((name, versions), data) = (self.modules.get_key_value(&*name?)?, data?);
        let (_, number) =
            data.as_object()?.members().find(|(key, _)| key.as_ref() == VERSION_KEY)?;
        let number = exact::integer(&number)?.try_into().ok()?;
        let version = versions.get(&number)?;
        let is_stale = self.latest && !version.is_current;
        let is_valid = !is_stale
            && version.compiled(number, self.open).is_valid(data)
            && version
                .exact
                .get_or_init(|| exact::Plan::new(&version.layout))
                .passes(&version.layout, &data);
        is_valid.then_some((name, number))
    }
}

impl fmt::Debug for Validator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Validator { open, lenient, latest, .. } = self;
        let mut fields = f.debug_struct("Validator");
        fields
            .field("open", open)
            .field("lenient", lenient)
            .field("latest", latest)
            .finish_non_exhaustive()
    }
}

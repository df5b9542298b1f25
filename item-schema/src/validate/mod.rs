//! Validates payloads.
//!
//! The `jsonschema` crate validates each entry's data, and `exact` adds the few checks that a schema cannot
//! make. Only if they refuse a list does `explain` work out the findings.

mod definitions;
mod exact;
mod explain;
mod mistakes;
mod occasion;
mod rules;
mod sample;
mod verdict;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;
use std::sync::{Arc, OnceLock};

use item_model::{
    DATA_KEY, Json, Layout, MAX_BYTES, MAX_DEPTH, MAX_ENTRIES, NAME_KEY, StrayKeys, VERSION_KEY,
    decode, nests_deeper_than,
};
use jsonschema::json::{Array, JsonText, JsonTextNode, Node, Object};

use self::occasion::Given;
pub use self::occasion::Occasion;
use self::rules::Past;
pub use self::verdict::{EntryVerdict, Verdict};
use crate::compile::{Compiled, compile};
use crate::{Contract, Finding};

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
    pub(crate) contract: Arc<Contract>,
    modules: Arc<HashMap<String, BTreeMap<u8, Version>>>,
    /// Whether the contract has a `was` or a `split`, without which no entries can clash.
    has_lineages: bool,
    occasion: Option<Arc<Given>>,
    pub(crate) open: bool,
    pub(crate) lenient: bool,
    latest: bool,
}

struct Version {
    layout: Arc<Layout>,
    /// Whether it is the newest, or the one that is written.
    is_current: bool,
    is_newest: bool,
    stray_keys: StrayKeys,
    /// Strict and open. Each is compiled at first need, since a run seldom meets every module.
    compiled: [OnceLock<Compiled>; 2],
    exact: OnceLock<exact::Plan>,
}

/// An entry that is valid as it stands.
struct Passing<'a> {
    name: &'a str,
    version: u8,
    data: JsonTextNode<'a>,
    /// Whether it is at the newest version, and has no key but its name and its data.
    is_plain: bool,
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
                let is_newest = number == module.latest().0;
                let is_current = is_newest || Some(number) == module.write;
                let (compiled, exact) = Default::default();
                let (layout, stray_keys) = (layout.clone(), module.stray_keys(number).clone());
                (number, Version { layout, is_current, is_newest, stray_keys, compiled, exact })
            });
            (name.to_owned(), versions.collect())
        });
        let has_lineages = !contract.related_names().is_empty();
        let (modules, contract) = (Arc::new(modules.collect()), Arc::new(contract.clone()));
        Validator {
            contract,
            modules,
            has_lineages,
            occasion: None,
            open: false,
            lenient: false,
            latest: false,
        }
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

    /// Validates one list, given as text or bytes, and runs the rules.
    ///
    /// A rule that names `oldSelf` or `oldItem` fails, since it has nothing to compare with. For a
    /// contract with such rules, call [`validate_change`](Validator::validate_change) or
    /// [`validate_new`](Validator::validate_new).
    pub fn validate(&self, payload: impl AsRef<[u8]>) -> Verdict {
        self.verdict(payload.as_ref(), Past::Unknown)
    }

    /// As [`validate`](Validator::validate) for `after`. `before` is the list as it was stored, which
    /// the rules compare with, and gets no findings of its own.
    pub fn validate_change(&self, before: impl AsRef<[u8]>, after: impl AsRef<[u8]>) -> Verdict {
        self.verdict(after.as_ref(), Past::Was(before.as_ref()))
    }

    /// As [`validate`](Validator::validate) for an item that was never stored, to which the rules on
    /// the old item do not apply.
    pub fn validate_new(&self, payload: impl AsRef<[u8]>) -> Verdict {
        self.verdict(payload.as_ref(), Past::New)
    }

    fn verdict(&self, payload: &[u8], past: Past<'_>) -> Verdict {
        let text = match decode(payload) {
            Ok(text) => text,
            Err(error) => return Verdict::of_list(Finding::unreadable(&error, "")),
        };
        let is_small = text.len() <= MAX_BYTES && !nests_deeper_than(&text, MAX_DEPTH);
        if is_small
            && !matches!(past, Past::Was(_))
            && let Ok(document) = JsonText::parse(text.as_bytes())
            && let Some(entries) = self.passing_list(document.root())
            && let Some(violations) = self.violations_from_text(&entries, past)
        {
            let valid =
                |entry: &Passing<'_>| EntryVerdict::new(Some(entry.name.into()), Vec::new());
            return Verdict::of_entries(entries.iter().map(valid).collect())
                .with_violations(violations);
        }
        let mut verdict = self.explain(&text);
        mistakes::number_lines(verdict.findings_mut(), &text);
        let violations = self.violations(&text, &verdict, past);
        verdict.with_violations(violations)
    }

    /// The entries of a list that is valid and has only known modules. `None` means that `explain` has to
    /// decide.
    fn passing_list<'a>(&'a self, root: JsonTextNode<'a>) -> Option<Vec<Passing<'a>>> {
        let list = root.as_array().filter(|list| list.len() <= MAX_ENTRIES)?;
        let mut entries: Vec<Passing<'_>> = Vec::with_capacity(list.len());
        for entry in list.elements() {
            let is_first = |new: &Passing<'_>| entries.iter().all(|own| own.name != new.name);
            entries.push(self.passing_entry(&entry).filter(is_first)?);
        }
        (self.open || !self.has_lineages || !self.can_clash(&entries)).then_some(entries)
    }

    /// Whether migrating one of these entries can produce a module that another entry has.
    fn can_clash(&self, entries: &[Passing<'_>]) -> bool {
        let (find, mut given) = (|name: &str| self.contract.lineage(name), HashSet::new());
        let mut lineages =
            entries.iter().filter_map(|entry| Some((find(entry.name)?, entry.version)));
        entries.len() > 1
            && lineages.any(|(own, version)| {
                !own.parts_after(version, &find)
                    .into_iter()
                    .chain([own.name])
                    .all(|name| given.insert(name))
            })
    }

    fn passing_entry<'a>(&'a self, entry: &JsonTextNode<'a>) -> Option<Passing<'a>> {
        // An open schema takes a key in another case for an unknown one, but lenient mode has to check its value.
        let is_open = self.open && !self.lenient;
        let (mut name, mut data, mut has_other_keys) = (None, None, false);
        for (key, value) in entry.as_object()?.members() {
            match key.as_ref() {
                NAME_KEY => name = value.as_string(),
                DATA_KEY => data = Some(value),
                _ if is_open => has_other_keys = true,
                _ => return None,
            }
        }
        let ((name, versions), data) = (self.modules.get_key_value(&*name?)?, data?);
        let (_, number) =
            data.as_object()?.members().find(|(key, _)| key.as_ref() == VERSION_KEY)?;
        let number = exact::integer(&number)?.try_into().ok()?;
        let version = versions.get(&number)?;
        let is_stale = self.latest && !version.is_current;
        let passes = |open| version.compiled(number, open).is_valid(data);
        let is_unmixed = || {
            let tree = exact::text_of(&data).and_then(|text| Json::parse(text).ok());
            tree.is_some_and(|tree| version.stray_keys.find(&tree).is_none())
        };
        let is_valid = !is_stale
            && match version.stray_keys.paths() {
                [] => passes(is_open),
                _ => passes(false) || is_open && passes(true) && is_unmixed(),
            }
            && version
                .exact
                .get_or_init(|| exact::Plan::new(&version.layout))
                .passes(&version.layout, &data);
        let is_plain = version.is_newest && !has_other_keys;
        is_valid.then_some(Passing { name, version: number, data, is_plain })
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

//! The contract folder, as shapes.

mod builds;
mod bundle;
mod definitions_schema;
mod embedded;
mod folder;
mod git;
mod history;
mod hooks;
mod lineages;
mod rules;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use item_model::{Json, Lineage, Role, nearest};

pub use self::builds::ClientKind;
pub(crate) use self::builds::{Build, Known, error_in_client_name};
pub(crate) use self::bundle::STRICT_BUNDLE;
pub(crate) use self::folder::{RESTRICTED_FILE, WRITE_FILE, compiled};
pub(crate) use self::history::History;
use self::rules::RulesFile;
use crate::error::RETIRED_FILE;
use crate::rules::Rules;
use crate::{Error, Finding};

/// A schema folder: every version of every module and fragment, and the rules.
///
/// ```
/// # std::env::set_current_dir("..")?;
/// use item_schema::{Contract, Validator};
///
/// let contract = Contract::read("schemas")?;
/// for name in contract.modules() {
///     assert!(Validator::new(&contract).validate_new(contract.sample(name)?).is_valid());
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Contract {
    /// The folder that it was read from.
    pub(crate) dir: PathBuf,
    /// Keyed by newest name in lower case. No two names differ only in case.
    pub(crate) types: BTreeMap<String, History>,
    pub(crate) retired: BTreeSet<String>,
    /// The client builds that it supports, sorted by name.
    pub(crate) builds: Vec<Build>,
    /// Where a hand-written version file admits other values than its shape does.
    adjustments: Vec<Finding>,
    pub(crate) rules: Arc<Rules>,
    rules_file: Option<Arc<RulesFile>>,
}

impl Contract {
    /// Reads a schema folder, and proves its migrations, so that nothing runs or is generated from
    /// one that would lose values.
    ///
    /// # Errors
    ///
    /// If the folder cannot be read, a rule does not fit the modules, or a file says something that
    /// this library would not enforce. No constraint is dropped in silence. [`Error::Unproved`] has what
    /// a migration lacks.
    pub fn read(dir: impl AsRef<Path>) -> Result<Contract, Error> {
        let contract = Contract::read_unproved(dir.as_ref())?;
        contract.prove()?;
        Ok(contract)
    }

    /// For the check, which tells what the migrations lack.
    pub(crate) fn read_unproved(dir: &Path) -> Result<Contract, Error> {
        Contract::read_without_rules(dir)?.with_checked_rules()
    }

    /// Another folder, or else this one at a git revision. Its rules are left out, so that a mistake in
    /// them cannot stop the change that corrects it.
    pub(crate) fn read_release(&self, folder_or_revision: &str) -> Result<Contract, Error> {
        match Path::new(folder_or_revision) {
            folder if folder.is_dir() => Contract::read_without_rules(folder),
            _ => Contract::read_revision_without_rules(&self.dir, folder_or_revision),
        }
    }

    fn read_without_rules(dir: &Path) -> Result<Contract, Error> {
        let files = folder::read_files(dir)?;
        if files.keys().all(|path| folder::is_rules(path)) {
            return Err(Error::file(
                dir,
                "not a schema folder: it has no `modules` or `fragments`",
            ));
        }
        folder::parse(dir, &files)
    }

    /// As `read` without the rules, but a folder that is empty or not there yet is an empty contract.
    pub(crate) fn read_or_empty(dir: &Path) -> Result<Contract, Error> {
        if dir.exists() {
            folder::parse(dir, &folder::read_files(dir)?)
        } else {
            Ok(Contract { dir: dir.to_owned(), ..Contract::default() })
        }
    }

    /// The names of the modules that are not retired, sorted.
    pub fn modules(&self) -> impl Iterator<Item = &str> {
        self.live(Role::Module).map(|history| history.name.as_str())
    }

    /// The names of the fragments that are not retired, sorted.
    pub fn fragments(&self) -> impl Iterator<Item = &str> {
        self.live(Role::Fragment).map(|history| history.name.as_str())
    }

    /// The names of the modules that have a secret, sorted. No [client](Contract::client) is sent them.
    pub fn restricted(&self) -> impl Iterator<Item = &str> {
        self.live(Role::Module).filter(|own| own.is_restricted).map(|own| own.name.as_str())
    }

    /// What `restricted.json` has.
    pub(crate) fn restricted_file(&self) -> Json {
        let modules = || self.live(Role::Module);
        let public = modules().filter(|own| own.is_public_part_among(modules()));
        let public = public.map(|own| format!("!{}", own.name));
        Json::array(self.restricted().map(str::to_owned).chain(public))
    }

    /// Where a version file that was written by hand admits other values than the contract does.
    pub fn adjustments(&self) -> &[Finding] {
        &self.adjustments
    }

    pub(crate) fn live(&self, role: Role) -> impl Iterator<Item = &History> {
        self.types
            .values()
            .filter(move |history| history.role == role && !self.is_retired(&history.name))
    }

    /// Each name under which a module that is not retired has a schema, sorted.
    pub(crate) fn module_names(&self) -> Vec<(&str, &History)> {
        let names = self.live(Role::Module).flat_map(|history| {
            let is_used = |name: &&str| history.versions_named(name).next().is_some();
            history.names().filter(is_used).map(|name| (name, history)).collect::<Vec<_>>()
        });
        let mut names: Vec<_> = names.collect();
        names.sort_by_cached_key(|(name, _)| name.to_ascii_lowercase());
        names
    }

    /// The type that has or had that name, in any case.
    pub(crate) fn find(&self, name: &str) -> Option<&History> {
        let renamed = || self.types.values().find(|history| history.spelling_of(name).is_some());
        self.types.get(&name.to_ascii_lowercase()).or_else(renamed)
    }

    /// The history of a live module or fragment, as `item-model` takes it.
    pub(crate) fn lineage(&self, name: &str) -> Option<Lineage<'_>> {
        self.find(name).filter(|history| !self.is_retired(&history.name)).map(History::lineage)
    }

    /// Refuses a new name that cannot be a folder on Windows. A name that the contract already has is allowed.
    pub(crate) fn verify_portable(&self, name: &str) -> Result<(), Error> {
        if is_device(name) && self.find(name).is_none() {
            let cause = "Windows reserves this name for a device, and could not check out its folder; choose another";
            return Err(Error::of_type(name, cause.to_owned()));
        }
        Ok(())
    }

    /// The history to add a version to. A new name gets an empty one.
    pub(crate) fn history_for(&mut self, name: &str, role: Role) -> Result<&mut History, Error> {
        self.verify_portable(name)?;
        let refuse = |cause: String| Err(Error::of_type(name, cause));
        if self.is_retired(name) {
            return refuse(format!(
                "this name is in {RETIRED_FILE}, and old saves may still hold it; choose another"
            ));
        }
        if let Some(other) = self.find(name).filter(|own| !own.name.eq_ignore_ascii_case(name)) {
            return refuse(format!(
                "this is a former name of {}, and old saves may still hold it; choose another",
                other.name
            ));
        }
        let new = || History::new(name, role);
        let history = self.types.entry(name.to_ascii_lowercase()).or_insert_with(new);
        if history.name != name || history.role != role {
            return refuse(format!(
                "the contract has this as the {} {}",
                history.role, history.name
            ));
        }
        Ok(history)
    }

    /// The generated files at the top of the folder `dir`, such as the bundles.
    pub(crate) fn derived_files(&self, dir: &Path) -> BTreeMap<PathBuf, Json> {
        let definitions =
            self.fragments().next().map(|_| ("definitions.schema.json", self.definitions_schema()));
        let retired = self.retired.is_empty().then_some((RETIRED_FILE, Json::Array(Vec::new())));
        self.bundles()
            .into_iter()
            .chain(definitions)
            .chain(retired)
            .map(|(file, json)| (dir.join(file), json))
            .collect()
    }

    /// Each name under which an item may have an entry of a retired module, former names included.
    pub(crate) fn retired_module_names(&self) -> BTreeSet<&str> {
        let mut names = BTreeSet::new();
        for name in &self.retired {
            match self.find(name) {
                Some(history) if history.role == Role::Module => names.extend(history.names()),
                Some(_) => {}
                None => _ = names.insert(name.as_str()),
            }
        }
        names
    }

    pub(crate) fn is_retired(&self, name: &str) -> bool {
        self.retired.iter().any(|retired| retired.eq_ignore_ascii_case(name))
    }

    /// The module or fragment of that name in any case, or why there is none.
    pub(crate) fn stored(&self, name: &str) -> Result<&History, String> {
        let found = self.find(name).filter(|history| !self.is_retired(&history.name));
        found.map_or_else(|| self.module(name), Ok)
    }

    /// The fragment of that name in any case, or why there is none.
    pub(crate) fn fragment(&self, name: &str) -> Result<&History, String> {
        match self.find(name).filter(|history| !self.is_retired(&history.name)) {
            Some(history) if history.role == Role::Fragment => Ok(history),
            Some(_) => Err("that is a module, which no definition has".to_owned()),
            None => Err(match nearest(name, self.fragments()) {
                Some(nearest) => format!("no such fragment; did you mean {nearest}?"),
                None => "no such fragment; if the game has it, export the schemas again".to_owned(),
            }),
        }
    }

    /// The module of that name in any case, or why there is none.
    pub(crate) fn module(&self, name: &str) -> Result<&History, String> {
        let found = self.find(name);
        match found {
            _ if self.is_retired(found.map_or(name, |history| &history.name)) => {
                Err("that name is retired".to_owned())
            }
            Some(history) if history.role == Role::Module => Ok(history),
            Some(_) => Err("that is a fragment, which is not saved with an item".to_owned()),
            None => Err(match nearest(name, self.modules()) {
                Some(nearest) => format!("no such module; did you mean {nearest}?"),
                None => "no such module; if the game has it, export the schemas again".to_owned(),
            }),
        }
    }
}

/// Whether Windows takes a file of this name, with any extension, for a device.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    let is_digit =
        |rest: &str| rest.parse().is_ok_and(|c| matches!(c, '0'..='9' | '¹' | '²' | '³'));
    matches!(&*stem, "CON" | "PRN" | "AUX" | "NUL") || port.is_some_and(is_digit)
}

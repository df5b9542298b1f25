//! The contract folder, as shapes.

mod bundle;
mod definitions_schema;
mod folder;
mod git;
mod node;
pub(crate) mod reader;
pub(crate) mod settle;
mod soundness;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use item_model::{Json, LINK_HINT, Layout, Migration, Role, nearest, resolve_in_contract};

pub(crate) use self::bundle::STRICT_BUNDLE;
pub(crate) use self::definitions_schema::lacks_only_aliases;
pub(crate) use self::folder::{migration_path, version_path};
pub use self::reader::Adjustment;
pub(crate) use self::soundness::error_in_name;
use crate::Error;
use crate::error::RETIRED_FILE;

/// A schema folder: every version of every module and fragment.
///
/// ```
/// # std::env::set_current_dir("..")?;
/// use item_schema::{Contract, Validator};
///
/// let contract = Contract::read("schemas")?;
/// for name in contract.modules() {
///     assert!(Validator::new(&contract).validate(contract.sample(name)?).is_valid());
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Contract {
    /// By name in lower case, since names differ by more than case.
    pub(crate) types: BTreeMap<String, History>,
    pub(crate) retired: BTreeSet<String>,
    /// Where a file that was written by hand says something other than its shape.
    pub(crate) adjustments: Vec<(PathBuf, Adjustment)>,
}

/// The versions of one type. There is at least one, but the first need not be 1.
#[derive(Clone, Debug)]
pub(crate) struct History {
    pub name: String,
    pub role: Role,
    pub versions: BTreeMap<u8, Arc<Layout>>,
    /// In order, with their matching resolved. A folder written by hand may have gaps.
    pub migrations: Vec<Migration>,
}

impl History {
    pub(crate) fn new(name: &str, role: Role) -> History {
        History { name: name.to_owned(), role, versions: BTreeMap::new(), migrations: Vec::new() }
    }

    pub(crate) fn migration_to(&self, version: u8) -> Option<&Migration> {
        self.migrations.iter().find(|migration| migration.to == version)
    }

    /// The migrations that a tool without the game's code can run on an entry at `version`. They
    /// stop before a hook or a gap, at the last version that has a schema.
    pub(crate) fn runnable_from(&self, version: u8) -> &[Migration] {
        let later = &self.migrations
            [self.migrations.partition_point(|migration| migration.to <= version)..];
        let is_next = |(migration, from): &(&Migration, u8)| {
            migration.to - 1 == *from && migration.hook().is_none()
        };
        let unbroken = &later[..later.iter().zip(version..=u8::MAX).take_while(is_next).count()];
        let last = unbroken.iter().rposition(|migration| self.versions.contains_key(&migration.to));
        &unbroken[..last.map_or(0, |index| index + 1)]
    }

    /// To be called whenever a version or a migration has been added.
    pub(crate) fn resolve(&mut self) {
        self.migrations.sort_by_key(|migration| migration.to);
        resolve_in_contract(&mut self.migrations, &self.versions);
    }

    pub(crate) fn latest(&self) -> (u8, &Arc<Layout>) {
        let (version, layout) = self.versions.last_key_value().expect("a history has a version");
        (*version, layout)
    }
}

impl Contract {
    /// Reads a schema folder.
    ///
    /// # Errors
    ///
    /// If the folder cannot be read, or a file in it says something that this library would not
    /// enforce. No constraint is dropped in silence.
    pub fn read(dir: impl AsRef<Path>) -> Result<Contract, Error> {
        let dir = dir.as_ref();
        let files = folder::read_files(dir)?;
        if files.is_empty() {
            return Err(Error::file(
                dir,
                "not a schema folder: it has no `modules` or `fragments`",
            ));
        }
        folder::parse(dir, &files)
    }

    /// As `read`, but a folder that is empty or not there yet is an empty contract.
    pub(crate) fn read_or_empty(dir: &Path) -> Result<Contract, Error> {
        if dir.exists() {
            folder::parse(dir, &folder::read_files(dir)?)
        } else {
            Ok(Contract::default())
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

    pub(crate) fn live(&self, role: Role) -> impl Iterator<Item = &History> {
        self.types
            .values()
            .filter(move |history| history.role == role && !self.is_retired(&history.name))
    }

    pub(crate) fn find(&self, name: &str) -> Option<&History> {
        self.types.get(&name.to_ascii_lowercase())
    }

    /// The history to add a version to. It is new, and empty, if the name is.
    pub(crate) fn history_for(&mut self, name: &str, role: Role) -> Result<&mut History, Error> {
        let refuse = |cause: String| Err(Error::of_type(name, cause));
        if self.is_retired(name) {
            return refuse(format!(
                "this name is in {RETIRED_FILE}, and old saves may still hold it; choose another"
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

    /// The files at the top of the folder `dir` that follow from the rest.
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

    pub(crate) fn is_retired(&self, name: &str) -> bool {
        self.retired.iter().any(|retired| retired.eq_ignore_ascii_case(name))
    }

    /// The module or fragment of that name in any case, or why there is none.
    pub(crate) fn stored(&self, name: &str) -> Result<&History, String> {
        self.find(name).filter(|_| !self.is_retired(name)).map_or_else(|| self.module(name), Ok)
    }

    /// The module of that name in any case, or why there is none.
    pub(crate) fn module(&self, name: &str) -> Result<&History, String> {
        match self.find(name) {
            _ if self.is_retired(name) => Err("that name is retired".to_owned()),
            Some(history) if history.role == Role::Module => Ok(history),
            Some(_) => Err("that is a fragment, which is not saved with an item".to_owned()),
            None => Err(match nearest(name, self.modules()) {
                Some(nearest) => format!("no such module; did you mean {nearest}?"),
                None => format!(
                    "no such module; if the game has it, export again, and mind that {LINK_HINT}"
                ),
            }),
        }
    }
}

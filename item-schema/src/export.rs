//! Writes the contract from the registered types.

mod programs;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use item_core::__internal::{TypeInfo, restricted_modules};
use item_core::Registry;
use item_model::{Json, LINK_HINT, Role};

use crate::compile::version_schema;
use crate::contract::{History, RESTRICTED_FILE, WRITE_FILE};
use crate::error::RETIRED_FILE;
use crate::{Contract, Error, Finding, Report, files};

/// Writes the schemas of every registered type to `dir`.
///
/// # Errors
///
/// As for [`Exporter::export`].
pub fn export(dir: impl AsRef<Path>) -> Result<Exported, Error> {
    Exporter::new(Registry::global()?).export(dir)
}

/// What an export did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exported {
    written: Vec<PathBuf>,
    report: Report,
}

impl Exported {
    /// The files that changed.
    pub fn written(&self) -> &[PathBuf] {
        &self.written
    }

    /// What the breaking-change check passed with a warning.
    pub fn warnings(&self) -> &[Finding] {
        self.report.changes()
    }
}

/// Checks, in a test, that `dir` is what [`export`] would write. With `UPDATE_SCHEMAS=1` in the
/// environment it exports instead.
///
/// # Panics
///
/// If the schemas are out of date or cannot be exported, or if a program of this package has a module or
/// fragment that the test has not linked.
#[track_caller]
pub fn assert_current(dir: impl AsRef<Path>) {
    let registry = Registry::global().unwrap_or_else(|error| panic!("{error}"));
    let is_linked =
        |name: &str| registry.types().any(|own| own.origin.contains(&format!("::{name} at ")));
    let package = std::env::var_os("CARGO_MANIFEST_DIR");
    if let Some((file, name)) = package.and_then(|own| programs::unlinked(own.as_ref(), is_linked))
    {
        panic!(
            "{}: this test cannot see `{name}`, which is in a program; move the test into that program, \
            or the type into the library",
            file.display()
        );
    }
    Exporter::new(registry).assert_current(dir);
}

/// [`export`] and [`assert_current`], for a registry of your choice.
///
/// ```no_run
/// use item_core::{Registry, StateModule};
/// use item_schema::Exporter;
///
/// #[derive(Clone, Debug, PartialEq, StateModule)]
/// struct Soulbound;
///
/// let registry = Registry::builder().module::<Soulbound>().build()?;
/// for file in Exporter::new(&registry).export("plugin/schemas")?.written() {
///     println!("wrote {}", file.display());
/// }
/// # Ok::<(), item_schema::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Exporter<'a> {
    registry: &'a Registry,
    save_schema: Option<&'a str>,
}

impl<'a> Exporter<'a> {
    /// An exporter of the types in `registry`.
    pub fn new(registry: &'a Registry) -> Exporter<'a> {
        Exporter { registry, save_schema: None }
    }

    /// Also exports `save.schema.json`. Give it `item_inventory::Save::SCHEMA`.
    #[must_use]
    pub fn with_save_schema(self, schema: &'a str) -> Exporter<'a> {
        Exporter { save_schema: Some(schema), ..self }
    }

    /// Writes the schemas to `dir`. It never deletes a version.
    ///
    /// # Errors
    ///
    /// If the registry is empty, if `dir` has a name that is neither registered nor listed in
    /// `retired.json`, if the registry does not [retire](item_core::retire) the modules in that file, if a change is [breaking](Contract::check), or if a rule in `rules.toml` does
    /// not fit the types. Nothing is written then.
    pub fn export(&self, dir: impl AsRef<Path>) -> Result<Exported, Error> {
        let (stale, report) = self.stale_files(dir.as_ref())?;
        files::write_all(&stale)?;
        Ok(Exported { written: stale.into_keys().collect(), report })
    }

    /// Tells whether `dir` is what [`export`](Exporter::export) would write.
    ///
    /// # Errors
    ///
    /// [`Error::Stale`] if it is not, and whatever would stop an export.
    pub fn verify(&self, dir: impl AsRef<Path>) -> Result<(), Error> {
        let files = Vec::from_iter(self.stale_files(dir.as_ref())?.0.into_keys());
        if files.is_empty() { Ok(()) } else { Err(Error::Stale { files }) }
    }

    /// As [`assert_current`].
    ///
    /// # Panics
    ///
    /// If the schemas are out of date, or cannot be exported.
    #[track_caller]
    pub fn assert_current(&self, dir: impl AsRef<Path>) {
        let updates = std::env::var_os("UPDATE_SCHEMAS").is_some_and(|value| value == "1");
        // The test harness hides `eprintln!` when a test passes, and these are for the reader.
        let warn = |exported: Exported| drop(write!(std::io::stderr(), "{}", exported.report));
        if let Err(error) = if updates { self.export(dir).map(warn) } else { self.verify(dir) } {
            panic!("{error}");
        }
    }

    fn stale_files(&self, dir: &Path) -> Result<(BTreeMap<PathBuf, Json>, Report), Error> {
        let committed = Contract::read_or_empty(dir)?;
        let contract = self.updated(&committed)?;
        let mut report = contract.check(&committed);
        report.changes.extend(contract.try_hooks());
        report.changes.extend(contract.newly_retired(dir));
        if report.is_breaking() {
            return Err(Error::Breaking { report });
        }
        self.verify_retired(&contract)?;
        let contract = contract.with_checked_rules()?;

        // A file that was written by hand stays, as long as it means what this build does.
        let mut wanted = contract.derived_files(dir);
        for info in self.registry.types() {
            let (described, own) =
                (info.described(), &contract.types[&info.name.to_ascii_lowercase()]);
            let history = info.names().find_map(|name| committed.find(name));
            let layout = history.and_then(|history| history.versions.get(&info.version));
            let current = &own.versions[&info.version];
            if layout != Some(current) {
                let schema = version_schema(info.name, info.version, current, false);
                wanted.insert(dir.join(own.version_path(info.version)), schema);
            }
            for migration in &described.migrations {
                let steps = migration.to_json();
                if history
                    .and_then(|history| history.migration_to(migration.to))
                    .is_none_or(|old| old.to_json() != steps)
                {
                    wanted.insert(dir.join(own.migration_path(migration.to)), steps);
                }
            }
        }
        if writes(&contract) != writes(&committed) {
            wanted.insert(dir.join(WRITE_FILE), writes(&contract));
        }
        if contract.restricted_file() != committed.restricted_file() {
            wanted.insert(dir.join(RESTRICTED_FILE), contract.restricted_file());
        }
        if let Some(schema) = self.save_schema {
            let path = dir.join("save.schema.json");
            wanted.insert(path.clone(), files::parse(&path, schema.as_bytes())?);
        }
        wanted.retain(|path, json| !files::holds(path, json));
        Ok((wanted, report))
    }

    /// An inventory freezes an item with an entry that it cannot read, unless the game knows that the
    /// name is retired. So the game and the folder have to agree on those names.
    fn verify_retired(&self, contract: &Contract) -> Result<(), Error> {
        let due = contract.retired_module_names();
        let missing: Vec<&str> =
            due.iter().copied().filter(|name| !self.registry.is_retired(name)).collect();
        if let Some(first) = missing.first() {
            let quoted: Vec<String> = missing.iter().map(|name| format!("{name:?}")).collect();
            let cause = format!(
                "it is retired, but the game does not know that, and would freeze the items that have it. \
                Add this line to the game:\n  item_core::retire!({});\n\
                A registry of your own takes each name in `RegistryBuilder::retire`",
                quoted.join(", ")
            );
            return Err(Error::of_type(first, cause));
        }
        let is_listed = |name: &&str| {
            contract.is_retired(name) || due.iter().any(|own| own.eq_ignore_ascii_case(name))
        };
        match self.registry.retired().find(|name| !is_listed(name)) {
            Some(name) => Err(Error::of_type(
                name,
                format!("the game retires this name, but {RETIRED_FILE} does not list it"),
            )),
            None => Ok(()),
        }
    }

    /// The committed contract, with this build's versions in it.
    fn updated(&self, committed: &Contract) -> Result<Contract, Error> {
        if self.registry.names().next().is_none() {
            return Err(Error::EmptyRegistry);
        }
        let mut contract = committed.clone();
        let added = self.registry.types().try_for_each(|info| add(&mut contract, info));
        let is_registered = |name: &str| {
            self.registry
                .types()
                .flat_map(TypeInfo::names)
                .any(|own| own.eq_ignore_ascii_case(name))
        };
        let is_gone =
            |old: &&History| !is_registered(&old.name) && !committed.is_retired(&old.name);
        if let Some(old) = committed.types.values().find(is_gone) {
            let successor = added.ok().and_then(|()| contract.successor(old, committed, is_gone));
            let (rename, questions) = successor.map_or_else(Default::default, |(new, fix)| {
                let questions = fix.questions.iter().map(|question| format!("\n  {question}"));
                let rename = format!("If it has become {new}, put `{}` on that. ", fix.attribute);
                (rename, questions.collect::<String>())
            });
            let advice = format!(
                "{rename}If it is gone for good, list it in {RETIRED_FILE}. If not, {LINK_HINT}{questions}"
            );
            return Err(Error::Unregistered { name: old.name.clone(), advice });
        }
        added?;
        let restricted = restricted_modules(self.registry);
        for history in contract.types.values_mut() {
            history.is_restricted = restricted.contains(&&*history.name);
        }
        match contract.error_in_lineages() {
            Some((history, _, cause)) => Err(Error::of_type(&history.name, cause)),
            None => Ok(contract),
        }
    }
}

/// What `write.json` says.
fn writes(contract: &Contract) -> Json {
    let written = contract
        .live(Role::Module)
        .filter_map(|history| Some((&*history.name, Json::integer(history.write?))));
    Json::object(written)
}

fn add(contract: &mut Contract, info: &TypeInfo) -> Result<(), Error> {
    let TypeInfo { name, role, version, .. } = *info;
    let refuse = |cause: String| Err(Error::of_type(name, cause));
    if let Some(problem) = info.described().problems.first() {
        return refuse(problem.clone());
    }
    let older = contract
        .find(name)
        .is_none()
        .then(|| info.former_names.iter().find_map(|former| contract.find(former)));
    if let Some(older) = older.flatten().filter(|older| older.latest().0 >= version) {
        let (former, next) = (&older.name, u16::from(older.latest().0) + 1);
        return refuse(format!(
            "the contract has {former} up to version {}, so this name starts at version {next}",
            next - 1
        ));
    }
    contract.verify_portable(name)?;
    contract.rename(info.former_names, name);
    let history = contract.history_for(name, role)?;
    if let Some(newer) = history.versions.keys().rfind(|committed| **committed > version) {
        return refuse(format!("the contract has version {newer}, and this build only {version}"));
    }
    history.versions.insert(version, Arc::new(info.described().layout.settled()));
    history.migrations.clone_from(&info.described().migrations);
    history.write = info.write.map(|older| older.version);
    history.resolve();
    match history.write.filter(|write| !history.versions.contains_key(write)) {
        Some(write) => {
            refuse(format!("it writes version {write}, of which this folder has no schema"))
        }
        None => Ok(()),
    }
}

//! A schema folder with imported versions added, before any file is written.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use item_model::{
    Adjustment, Difference, Json, Layout, Migration, Role, Step, error_in_name, unconfirmed_step,
};

use crate::compile::version_schema;
use crate::contract::History;
use crate::finding::{Finding, Kind, Report};
use crate::{Contract, Error, files};

/// What an import found, and what it would write.
#[must_use = "nothing is written yet"]
#[derive(Debug)]
pub struct Imported {
    adjustments: Vec<Finding>,
    /// The new migration files.
    migrations: Vec<PathBuf>,
    uncovered: Report,
    is_behind: bool,
    are_migrations_guessed: bool,
    files: BTreeMap<PathBuf, Json>,
}

impl Imported {
    /// Where the contract admits other values than the source does, or leaves something out.
    pub fn adjustments(&self) -> &[Finding] {
        &self.adjustments
    }

    /// The new migration files, which have no steps yet, or only a `was`.
    pub fn empty_migrations(&self) -> &[PathBuf] {
        if self.are_migrations_guessed { &[] } else { &self.migrations }
    }

    /// The migration files that are guesses from rows. Each has a placeholder until a person confirms it.
    pub fn unconfirmed_migrations(&self) -> &[PathBuf] {
        if self.are_migrations_guessed { &self.migrations } else { &[] }
    }

    /// The breaking changes that the folder's migrations do not cover yet.
    pub fn uncovered(&self) -> &Report {
        &self.uncovered
    }

    /// Whether the folder has a newer version of a type than the one that was imported.
    pub fn is_behind(&self) -> bool {
        self.is_behind
    }

    /// The files that are missing or different.
    pub fn stale(&self) -> impl Iterator<Item = &Path> {
        self.files.keys().map(PathBuf::as_path)
    }

    /// Writes those files.
    ///
    /// # Errors
    ///
    /// If one cannot be written.
    pub fn write(&self) -> Result<(), Error> {
        files::write_all(&self.files)
    }

    /// For an import of new types that are guesses. Each migration gets the steps of its fix, after a placeholder.
    /// Even one that needs no step gets that, since no row shows that a value has changed its unit or its meaning.
    pub(super) fn guessed(mut self, notes: Vec<Finding>) -> Imported {
        const QUESTION: &str = "Confirm the steps below, and add one for any value whose unit or meaning has changed. Then delete this placeholder.";
        for path in &self.migrations {
            let fix = self.uncovered.changes().iter().find_map(|change| {
                let fix = change.fix.as_ref()?;
                path.ends_with(Path::new(change.module()?).join(&fix.file_name)).then_some(fix)
            });
            let file = fix.and_then(|fix| Json::parse(&fix.file).ok()).unwrap_or_default();
            let steps = file.get("steps").into_iter().flat_map(Json::elements).cloned();
            let steps = Json::array([unconfirmed_step(QUESTION)].into_iter().chain(steps));
            self.files.insert(path.clone(), Json::object([("steps", steps)]));
        }
        Imported { adjustments: notes, is_behind: false, are_migrations_guessed: true, ..self }
    }
}

pub(crate) struct Draft<'a> {
    dir: &'a Path,
    released: Contract,
    contract: Contract,
    files: BTreeMap<PathBuf, Json>,
    /// Each with the name of its type.
    empty_migrations: BTreeMap<PathBuf, String>,
    /// A notice for each version that is older than the folder's newest.
    older: Vec<Adjustment>,
}

impl<'a> Draft<'a> {
    pub(crate) fn open(dir: &'a Path) -> Result<Draft<'a>, Error> {
        let released = Contract::read_or_empty(dir)?;
        Ok(Draft {
            dir,
            contract: released.clone(),
            released,
            files: BTreeMap::new(),
            empty_migrations: BTreeMap::new(),
            older: Vec::new(),
        })
    }

    /// The folder as it is.
    pub(crate) fn released(&self) -> &Contract {
        &self.released
    }

    /// The folder with what has been added so far.
    pub(crate) fn contract(&self) -> &Contract {
        &self.contract
    }

    /// Makes `name` the name of the type `former` from `version` on, unless the folder says so already or has no
    /// such type. That version has to be added next.
    pub(crate) fn rename(
        &mut self,
        former: &str,
        name: &str,
        role: Role,
        version: u8,
    ) -> Result<(), Error> {
        let Some(old) = self.contract.find(former).filter(|old| old.spelling_of(name).is_none())
        else {
            return Ok(());
        };
        let (former, next) = (old.name.clone(), u16::from(old.latest().0) + 1);
        if self.contract.find(name).is_some() {
            let cause =
                format!("the folder has both this and {former}, so neither can become the other");
            return Err(Error::of_type(name, cause));
        } else if u16::from(version) != next {
            let cause =
                format!("a new name needs a new version, so after {former} it is version {next}");
            return Err(Error::of_type(name, cause));
        }
        self.history(&former, role)?;
        self.contract.verify_portable(name)?;
        let was = Step::new("was", [former.as_str().into()])
            .map_err(|cause| Error::of_type(name, cause))?;
        self.contract.rename(&[&former], name);
        self.add_migration(name, role, Migration { to: version, steps: vec![was] })
    }

    fn add_migration(&mut self, name: &str, role: Role, migration: Migration) -> Result<(), Error> {
        let (dir, to, json) = (self.dir, migration.to, migration.to_json());
        let history = self.history(name, role)?;
        let place = history.migrations.partition_point(|earlier| earlier.to < to);
        history.migrations.insert(place, migration);
        let path = dir.join(history.migration_path(to));
        self.empty_migrations.insert(path.clone(), name.to_owned());
        self.files.insert(path, json);
        Ok(())
    }

    /// Refuses a name that the type cannot have.
    pub(crate) fn history(&mut self, name: &str, role: Role) -> Result<&mut History, Error> {
        match error_in_name(name) {
            Some(cause) => Err(Error::of_type(name, cause)),
            None => self.contract.history_for(name, role),
        }
    }

    /// A new type can start at any version, since it may have been live before it had a contract, and its older
    /// versions can follow later. Each migration that the version needs and the folder lacks is added without steps.
    pub(crate) fn add(
        &mut self,
        name: &str,
        role: Role,
        version: u8,
        layout: Layout,
    ) -> Result<(), Error> {
        let dir = self.dir;
        let history = self.history(name, role)?;
        let newest = history.versions.keys().next_back().copied();
        if let Some(newest) = newest.filter(|newest| version > newest.saturating_add(1)) {
            let cause = format!("version {version} is past the next one, {}", newest + 1);
            return Err(Error::of_type(name, cause));
        } else if history.name_at(version) != name {
            let cause = format!("version {version} has the name {}", history.name_at(version));
            return Err(Error::of_type(name, cause));
        }
        let path = dir.join(history.version_path(version));
        let schema = version_schema(name, version, &layout, false);
        let has_earlier = history.versions.range(..version).next().is_some();
        let later = history.versions.keys().copied().find(|own| *own > version);
        let needed = (version..=later.unwrap_or(version)).skip(usize::from(!has_earlier));
        let missing = Vec::from_iter(needed.filter(|to| history.migration_to(*to).is_none()));
        history.versions.insert(version, Arc::new(layout));
        for to in missing {
            self.add_migration(name, role, Migration { to, steps: Vec::new() })?;
        }
        self.history(name, role)?.resolve();
        self.older.extend(newest.filter(|newest| *newest > version).map(|newest| Adjustment {
            pointer: name.to_owned(),
            difference: Difference::Skipped,
            change: format!("its newest version, {newest}, since this is version {version}"),
        }));
        self.files.insert(path, schema);
        Ok(())
    }

    /// Refuses a breaking change, unless a new migration is there to take its steps.
    pub(crate) fn finish(mut self, adjustments: Vec<Adjustment>) -> Result<Imported, Error> {
        if let Some((history, _, cause)) = self.contract.error_in_lineages() {
            return Err(Error::of_type(&history.name, cause));
        }
        let changes = self.contract.check_with(&self.released, true).changes.into_iter();
        let migrated: HashSet<&str> = self.empty_migrations.values().map(String::as_str).collect();
        let (uncovered, others) = changes.partition(|change| {
            let is_new = change.module().is_some_and(|name| migrated.contains(name));
            change.is_breaking() && (is_new || change.kind == Kind::Change { needs_steps: true })
        });
        let (uncovered, report) = (Report::of(uncovered), Report::of(others));
        if report.is_breaking() {
            return Err(Error::Breaking { report });
        }
        self.files.extend(self.contract.derived_files(self.dir));
        self.files.retain(|path, json| !files::holds(path, json));
        Ok(Imported {
            are_migrations_guessed: false,
            is_behind: !self.older.is_empty(),
            adjustments: adjustments
                .into_iter()
                .chain(self.older)
                .map(Finding::of_adjustment)
                .collect(),
            migrations: self.empty_migrations.into_keys().collect(),
            uncovered,
            files: self.files,
        })
    }
}

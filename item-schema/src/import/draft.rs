//! A schema folder with imported versions added, before any file is written.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use item_model::{Adjustment, Json, Layout, Migration, Role, error_in_name};

use crate::compile::version_schema;
use crate::contract::History;
use crate::finding::{Finding, Kind, Report};
use crate::{Contract, Error, files};

/// What an import found, and what it would write.
#[must_use = "nothing is written yet"]
#[derive(Debug)]
pub struct Imported {
    adjustments: Vec<Finding>,
    empty_migrations: Vec<PathBuf>,
    uncovered: Report,
    files: BTreeMap<PathBuf, Json>,
}

impl Imported {
    /// Where the contract admits other values than the source does, or leaves something out.
    pub fn adjustments(&self) -> &[Finding] {
        &self.adjustments
    }

    /// The new migration files, which have no steps yet.
    pub fn empty_migrations(&self) -> &[PathBuf] {
        &self.empty_migrations
    }

    /// The breaking changes that the folder's migrations do not cover yet.
    pub fn uncovered(&self) -> &Report {
        &self.uncovered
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
}

pub(crate) struct Draft<'a> {
    dir: &'a Path,
    released: Contract,
    contract: Contract,
    files: BTreeMap<PathBuf, Json>,
    /// By the name of the type.
    empty_migrations: BTreeMap<String, PathBuf>,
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
        })
    }

    /// The folder as it is.
    pub(crate) fn released(&self) -> &Contract {
        &self.released
    }

    /// Refuses a name that the type cannot have.
    pub(crate) fn history(&mut self, name: &str, role: Role) -> Result<&mut History, Error> {
        match error_in_name(name) {
            Some(cause) => Err(Error::of_type(name, cause)),
            None => self.contract.history_for(name, role),
        }
    }

    /// A new type can start at any version, since it may have been live before it had a contract.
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
        if !newest
            .map_or(1..=u8::MAX, |newest| newest..=newest.saturating_add(1))
            .contains(&version)
        {
            return Err(Error::of_type(
                name,
                format!("version {version} is neither the newest one nor the next"),
            ));
        }
        let schema = (
            dir.join(history.version_path(version)),
            version_schema(name, version, &layout, false),
        );
        let empty = (history.versions.range(..version).next().is_some()
            && history.migration_to(version).is_none())
        .then_some(Migration { to: version, steps: Vec::new() });
        history.versions.insert(version, Arc::new(layout));
        history.migrations.extend(empty.clone());
        history.resolve();
        let empty =
            empty.map(|migration| (dir.join(history.migration_path(version)), migration.to_json()));
        self.empty_migrations
            .extend(empty.as_ref().map(|(path, _)| (name.to_owned(), path.clone())));
        self.files.extend([schema].into_iter().chain(empty));
        Ok(())
    }

    /// Refuses a breaking change, unless a new migration is there to take its steps.
    pub(crate) fn finish(mut self, adjustments: Vec<Adjustment>) -> Result<Imported, Error> {
        let changes = self.contract.check_with(&self.released, true).changes.into_iter();
        let (uncovered, others) = changes.partition(|change| {
            let is_new =
                change.module().is_some_and(|name| self.empty_migrations.contains_key(name));
            change.is_breaking() && (is_new || change.kind == Kind::Change { needs_steps: true })
        });
        let (uncovered, report) = (Report::of(uncovered), Report::of(others));
        if report.is_breaking() {
            return Err(Error::Breaking { report });
        }
        self.files.extend(self.contract.derived_files(self.dir));
        self.files.retain(|path, json| !files::holds(path, json));
        Ok(Imported {
            adjustments: adjustments.into_iter().map(Finding::of_adjustment).collect(),
            empty_migrations: self.empty_migrations.into_values().collect(),
            uncovered,
            files: self.files,
        })
    }
}

//! The breaking-change check.
//!
//! The old shape becomes a `flow`, the plan's operations are `evaluate`d on it, and `fit` proves that the
//! result fits the new shape. What it cannot prove, it does not pass.

mod bundles;
mod clients;
mod compute;
mod conversions;
mod evaluate;
mod fit;
mod fix;
mod flow;
mod going_down;
mod hooks;
mod incompatibility;
mod leaves;
mod matching;
mod measure;
mod moves;
mod names;
mod proof;
mod remedy;
mod renames;
mod rule;
mod spellings;
mod splits;
mod transition;
mod units;
mod versions;

use std::path::Path;

use item_model::{Migration, Operation, Role};
use rayon::prelude::*;

use self::rule::Rule;
use self::transition::Transition;
use self::versions::Check;
use crate::contract::History;
use crate::error::RETIRED_FILE;
use crate::finding::{Finding, Report};
use crate::{Contract, Error, files};

/// Checks the schema folder `dir` against a release, as `items check` does. `release` is another folder, or a
/// git revision that has `dir`.
///
/// A migration that is not proved is a finding here, where [`Contract::read`] would fail.
///
/// # Errors
///
/// If either side cannot be read, or both are the same folder.
pub fn check(dir: impl AsRef<Path>, release: &str) -> Result<Report, Error> {
    let current = Contract::read_unproved(dir.as_ref())?;
    files::verify_differs(dir.as_ref(), release.as_ref())?;
    let mut report = current.check(&current.read_release(release)?);
    report.changes.extend(current.stale_bundles());
    Ok(report)
}

impl Contract {
    /// Finds what breaks on the way from `released` to this contract.
    ///
    /// If nothing does, every payload that was valid before loads with its values intact, except as
    /// declared steps say. A `with` function is outside that promise, and gets a warning.
    ///
    /// ```no_run
    /// use item_schema::Contract;
    ///
    /// let released = Contract::read_revision("schemas", "origin/main")?;
    /// let report = Contract::read("schemas")?.check(&released);
    /// assert!(!report.is_breaking(), "{report}");
    /// # Ok::<(), item_schema::Error>(())
    /// ```
    pub fn check(&self, released: &Contract) -> Report {
        self.check_with(released, false)
    }

    /// With `is_draft`, `released` is only the folder before an import. Any of its modules may then be unreleased,
    /// and so be the target of a split.
    pub(crate) fn check_with(&self, released: &Contract, is_draft: bool) -> Report {
        let mut changes = Vec::new();
        let is_new = |new: &&History| {
            new.names().all(|name| released.find(name).is_none()) && !self.is_retired(&new.name)
        };
        let unsplit = self.unsplit_modules();
        let new_modules =
            Vec::from_iter(unsplit.iter().copied().filter(|one| is_draft || is_new(one)));
        let check = Check { contract: self, released, new_modules: &new_modules };
        for name in released.retired.iter().filter(|name| !self.is_retired(name)) {
            let message =
                format!("this name has left {RETIRED_FILE}, and old saves may still hold it");
            changes.push(Rule::NameReused.finding(name, message));
        }
        let olds = released.types.par_iter().filter(|(_, old)| !released.is_retired(&old.name));
        let (of_olds, of_names) = rayon::join(
            || {
                olds.flat_map_iter(|(_, old)| check.released_type(old, &unsplit))
                    .collect::<Vec<_>>()
            },
            || names::moved_names(released, self),
        );
        changes.extend(of_olds);
        for new in self.types.values().filter(is_new) {
            changes.extend(matching::changes(new, None));
            // For a new type it is unknown which other modules appeared with each version, so suggest no
            // split.
            changes.extend(Check { new_modules: &[], ..check }.new_versions(new, None));
            if !released.types.is_empty() && new.role == Role::Module {
                let message = match unsplit.iter().all(|other| other.name != new.name) {
                    true => {
                        "this module is split off another, and can go down only on an item that has that one"
                    }
                    false => {
                        "this module is new, so after a rollback an older build holds its entries"
                    }
                };
                changes.push(Rule::TypeAdded.finding(&new.name, message));
            }
        }
        changes.extend(of_names);
        if !changes.iter().any(Finding::is_breaking) {
            changes.extend(clients::unreadable_saves(self));
            changes.extend(clients::hidden_entries(self, released));
        }
        self.report(changes, released)
    }

    /// Gives each change the newest version file of its type.
    fn report(&self, mut changes: Vec<Finding>, released: &Contract) -> Report {
        for change in &mut changes {
            let name = change.module().unwrap_or_default();
            let history = self.find(name).or_else(|| released.find(name));
            let file = history.map(|history| history.version_path(history.latest().0));
            change.file = Some(self.dir.join(file.unwrap_or(RETIRED_FILE.into())));
        }
        let is_release_empty = released.modules().chain(released.fragments()).next().is_none();
        Report { changes, is_release_empty }
    }

    /// The modules that no migration splits off.
    fn unsplit_modules(&self) -> Vec<&History> {
        let migrations = self.types.values().flat_map(|history| &history.migrations);
        let parts: Vec<&str> = migrations.flat_map(Migration::parts).collect();
        self.live(Role::Module).filter(|module| !parts.contains(&module.name_at(1))).collect()
    }

    /// Refuses a contract that has a migration which would lose values, or cannot apply to valid entries.
    pub(crate) fn prove(&self) -> Result<(), Error> {
        let check = Check { contract: self, released: self, new_modules: &self.unsplit_modules() };
        let live = self.types.values().filter(|history| !self.is_retired(&history.name));
        let unproved = live.flat_map(|history| check.unproved(history, u8::MAX));
        let changes: Vec<Finding> = unproved.chain(clients::unreadable_saves(self)).collect();
        if changes.is_empty() {
            Ok(())
        } else {
            Err(Error::Unproved { report: self.report(changes, self) })
        }
    }

    /// Runs each `with` function that this contract has on samples of the version before it.
    pub(crate) fn try_hooks(&self) -> Vec<Finding> {
        let check = Check { contract: self, released: self, new_modules: &[] };
        let transitions = self.types.values().flat_map(|history| check.transitions(history, 0));
        let tried = transitions.filter_map(|(_, transition)| {
            let transition = transition?;
            let mut operations = transition.migrations.iter().flat_map(Migration::operations);
            transition.try_hook(operations.find_map(|operation| match operation {
                Operation::Call { name, function: Some(_), .. } => Some(name),
                _ => None,
            })?)
        });
        tried.collect()
    }
}

impl Check<'_> {
    fn released_type(self, old: &History, unsplit: &[&History]) -> Vec<Finding> {
        match self.contract.find(&old.name) {
            _ if self.contract.is_retired(&old.name) => vec![retirement(old)],
            None => vec![self.type_removed(old)],
            Some(new) if (new.name_at(old.latest().0), new.role) != (&old.name, old.role) => {
                let message = format!(
                    "this was a {}, and its name is now that of the {} {}",
                    old.role, new.role, new.name
                );
                vec![self.version_gone(Rule::NameReused, old, old.latest().0, message)]
            }
            Some(new) if self.contract.is_retired(&new.name) => vec![retirement(new)],
            Some(new) => {
                let mut changes = self.released_versions(old, new);
                if !changes.iter().any(Finding::is_breaking) {
                    changes.extend(
                        Check { new_modules: unsplit, ..self }.unproved(new, old.latest().0),
                    );
                }
                [changes, matching::changes(new, Some(old)), self.new_versions(new, Some(old))]
                    .concat()
            }
        }
    }
}

fn retirement(history: &History) -> Finding {
    let effect = match history.role {
        Role::Module => {
            "strict validation refuses every list that still has it, and the game holds its entries"
        }
        Role::Fragment => "a definition that still has it does not load",
    };
    Rule::TypeRetired
        .finding(&history.name, format!("this {} is retired, so {effect}", history.role))
}

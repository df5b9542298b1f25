//! The breaking-change check.
//!
//! The old shape becomes a `flow`, the plan's operations are `evaluate`d on it, and `fit` proves that the
//! result fits the new shape. What it cannot prove, it does not pass.

mod bundles;
mod compute;
mod evaluate;
mod fit;
mod flow;
mod hooks;
mod incompatibility;
mod leaves;
mod matching;
mod moves;
mod names;
mod proof;
mod transition;

use item_model::{LINK_HINT, Migration, Operation, Role};

pub use self::bundles::warn_of_stale_bundles;
use self::transition::Transition;
use crate::Contract;
use crate::contract::History;
use crate::error::RETIRED_FILE;
use crate::report::{Change, Report, Rule};
use crate::sample::Sampler;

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
        let mut changes = Vec::new();
        for name in released.retired.iter().filter(|name| !self.is_retired(name)) {
            let message =
                format!("this name has left {RETIRED_FILE}, and old saves may still hold it");
            changes.push(Change::new(Rule::NameReused, name, message));
        }
        for old in released.types.values().filter(|old| !released.is_retired(&old.name)) {
            match self.find(&old.name) {
                _ if self.is_retired(&old.name) => changes.push(retirement(old)),
                None => {
                    let message = format!(
                        "this {} is gone; if that is meant, list it in {RETIRED_FILE}, and if not, {LINK_HINT}",
                        old.role
                    );
                    changes.push(version_gone(Rule::TypeRemoved, old, old.latest().0, message));
                }
                Some(new) if (&new.name, new.role) != (&old.name, old.role) => {
                    let message = format!(
                        "this was a {}, and its name is now that of the {} {}",
                        old.role, new.role, new.name
                    );
                    changes.push(version_gone(Rule::NameReused, old, old.latest().0, message));
                }
                Some(new) => {
                    changes.extend(released_versions(old, new));
                    changes.extend(matching::changes(new, Some(old)));
                    changes.extend(new_versions(new, old.latest().0));
                }
            }
        }
        for new in self
            .types
            .values()
            .filter(|new| released.find(&new.name).is_none() && !self.is_retired(&new.name))
        {
            changes.extend(matching::changes(new, None));
            changes.extend(
                new_versions(new, 0).into_iter().filter(|change| change.rule != Rule::VersionAdded),
            );
            if !released.types.is_empty() && new.role == Role::Module {
                let message =
                    "this module is new, so after a rollback an older build holds its entries";
                changes.push(Change::new(Rule::TypeAdded, &new.name, message));
            }
        }
        changes.extend(names::moved_names(released, self));
        Report { changes }
    }

    /// Runs each hook that this contract has the function of, on payloads of the version before.
    pub(crate) fn try_hooks(&self) -> Vec<Change> {
        let transitions = self.types.values().flat_map(|history| transitions(history, 0));
        let tried = transitions.filter_map(|(_, transition)| {
            let transition = transition?;
            let mut operations = transition.migrations.iter().flat_map(Migration::operations);
            transition.try_hook(operations.find_map(|operation| match operation {
                Operation::Call { name, function: Some(_) } => Some(name),
                _ => None,
            })?)
        });
        tried.collect()
    }
}

fn retirement(history: &History) -> Change {
    let effect = match history.role {
        Role::Module => {
            "strict validation refuses every list that still has it, and the game holds its entries"
        }
        Role::Fragment => "a definition that still has it does not load",
    };
    Change::new(
        Rule::TypeRetired,
        &history.name,
        format!("this {} is retired, so {effect}", history.role),
    )
}

/// A change after which no entry of that version is valid, so that any proves it.
fn version_gone(rule: Rule, old: &History, version: u8, message: String) -> Change {
    let layout = &old.versions[&version];
    let transition =
        Transition { name: &old.name, from: version, old: layout, migrations: &[], new: layout };
    let data = Sampler::plain(layout)
        .value(&layout.root)
        .filter(|data| leaves::admits(layout, &layout.root, data));
    Change {
        proof: data.map(|data| transition.payload(data)),
        ..Change::new(rule, &old.name, message)
    }
}

/// Rows hold these versions already.
fn released_versions(old: &History, new: &History) -> Vec<Change> {
    let mut changes = Vec::new();
    for (&version, before) in &old.versions {
        let Some(after) = new.versions.get(&version) else {
            let message = format!("version {version} is gone, and old entries can be at it");
            changes.push(version_gone(Rule::VersionDeleted, old, version, message));
            continue;
        };
        if before == after {
            continue;
        }
        let transition =
            Transition { name: &old.name, from: version, old: before, migrations: &[], new: after };
        if version == old.latest().0 && version == new.latest().0 {
            let breaking = transition.breaking_changes();
            changes.extend(if breaking.is_empty() {
                transition.rollback_warnings()
            } else {
                breaking
            });
            continue;
        }
        // The newest released version may have grown before the next was made. No other may change.
        let backwards = if version < old.latest().0 {
            transition.reversed().incompatibilities()
        } else {
            Vec::new()
        };
        let first = transition
            .incompatibilities()
            .first()
            .map(|incompatibility| transition.change(incompatibility));
        let first = first.or(backwards
            .first()
            .map(|m| Change { path: m.at.to_string(), ..Change::new(m.rule, &old.name, "") }));
        changes.extend(first.map(|change| Change {
            rule: Rule::VersionEdited,
            message: format!(
                "version {version} has been edited, though a later one exists; restore its file"
            ),
            ..change
        }));
    }
    for before in old.migrations.iter().filter(|migration| migration.to <= new.latest().0) {
        if new.migration_to(before.to).is_none_or(|after| !has_same_steps(before, after)) {
            let message = format!(
                "the migration to version {} has changed, and rows may have been through it; restore it, and put the change in a new version",
                before.to
            );
            changes.push(Change::new(Rule::MigrationEdited, &old.name, message));
        }
    }
    changes
}

fn has_same_steps(a: &Migration, b: &Migration) -> bool {
    a.steps.len() == b.steps.len() && a.steps.iter().zip(&b.steps).all(|(a, b)| a.is_same(b))
}

/// The way to each version above `after` from the one before that has a schema. `None` for a gap.
fn transitions(history: &History, after: u8) -> impl Iterator<Item = (u8, Option<Transition<'_>>)> {
    let pairs = history.versions.iter().zip(history.versions.iter().skip(1));
    pairs.filter(move |(_, (to, _))| **to > after).map(|((&from, old), (&to, new))| {
        let index =
            |version| history.migrations.partition_point(|migration| migration.to <= version);
        let migrations = &history.migrations[index(from)..index(to)];
        let is_whole = migrations.len() == usize::from(to - from);
        (to, is_whole.then_some(Transition { name: &history.name, from, old, migrations, new }))
    })
}

fn new_versions(history: &History, released: u8) -> Vec<Change> {
    let mut changes = Vec::new();
    for (to, transition) in transitions(history, released) {
        let change = |rule, message| Change::new(rule, &history.name, message);
        match transition.map(|way| (way, way.migrations.iter().find_map(Migration::hook))) {
            None => changes.push(change(
                Rule::MigrationMissing,
                format!("a migration is missing on the way to version {to}"),
            )),
            Some((_, Some(hook))) => {
                let message = format!(
                    "`{hook}` cannot be proved from files, and only the game can migrate to version {to}"
                );
                changes.push(change(Rule::HookUnproved, message));
            }
            Some((transition, None)) => changes.extend(transition.breaking_changes()),
        }
    }
    let (latest, _) = history.latest();
    if latest > released && !changes.iter().any(Change::is_breaking) {
        let message = format!(
            "version {latest} is new, so after a rollback an older build holds its entries"
        );
        changes.push(Change::new(Rule::VersionAdded, &history.name, message));
    }
    changes
}

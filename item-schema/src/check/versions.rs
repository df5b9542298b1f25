//! Compares the versions of one type with those that were released.

use item_model::{Migration, Role};

use super::flow::Inputs;
use super::rule::Rule;
use super::{Transition, going_down, leaves, splits};
use crate::Contract;
use crate::contract::History;
use crate::error::RETIRED_FILE;
use crate::finding::Finding;
use crate::sample::Sampler;

#[derive(Clone, Copy)]
pub(super) struct Check<'a> {
    pub contract: &'a Contract,
    pub released: &'a Contract,
    /// The modules that are new, and that no split makes.
    pub new_modules: &'a [&'a History],
}

impl<'a> Check<'a> {
    pub(super) fn type_removed(self, old: &History) -> Finding {
        let successor = self
            .contract
            .successor(old, self.released, |other| self.contract.find(&other.name).is_none());
        let renamed = successor
            .as_ref()
            .map(|(new, _)| format!("if it has become {new}, put the fix on that; "));
        let message = format!(
            "this {} is gone; {}if that is meant, list it in {RETIRED_FILE}",
            old.role,
            renamed.unwrap_or_default()
        );
        Finding {
            fix: successor.map(|(_, fix)| fix),
            ..self.version_gone(Rule::TypeRemoved, old, old.latest().0, message)
        }
    }

    /// A change that makes every entry of that version invalid, so that any sample is a proof.
    pub(super) fn version_gone(
        self,
        rule: Rule,
        old: &History,
        version: u8,
        message: String,
    ) -> Finding {
        let layout = &old.versions[&version];
        let transition = Transition::within(self.contract, old.name_at(version), version, layout);
        let data = Sampler::plain(layout)
            .value(&layout.root)
            .filter(|data| leaves::admits(layout, &layout.root, data));
        Finding {
            proof: data.map(|data| transition.payload(data)),
            ..rule.finding(&old.name, message)
        }
    }

    /// Compares the versions that were released, and that stored rows can therefore have.
    pub(super) fn released_versions(self, old: &History, new: &History) -> Vec<Finding> {
        let mut changes = Vec::new();
        for (&version, before) in &old.versions {
            let Some(after) = new.versions.get(&version) else {
                let message = format!("version {version} is gone, and old entries can be at it");
                changes.push(self.version_gone(Rule::VersionDeleted, old, version, message));
                continue;
            };
            if before == after {
                continue;
            }
            let transition = Transition {
                new_modules: self.new_modules,
                new: after,
                ..Transition::within(self.contract, old.name_at(version), version, before)
            };
            if version == old.latest().0 && version == new.latest().0 {
                let breaking = transition.breaking_changes();
                changes.extend(if breaking.is_empty() {
                    transition.rollback_warnings()
                } else {
                    breaking
                });
                continue;
            }
            // The newest released version may have been widened before the next one was added. Older ones may
            // not change at all.
            let backwards = if version < old.latest().0 {
                let mut found = transition.reversed().incompatibilities();
                // Stating a unit for the first time is allowed.
                found.retain(|one| one.rule != Rule::UnitDropped);
                found
            } else {
                Vec::new()
            };
            let first = transition
                .incompatibilities()
                .first()
                .map(|incompatibility| transition.change(incompatibility));
            let first = first.or(backwards
                .first()
                .map(|m| Finding { path: m.at.to_string(), ..m.rule.finding(&old.name, "") }));
            let message = format!(
                "version {version} has been edited, though a later one exists; restore its file"
            );
            changes.extend(first.map(|Finding { path, proof, .. }| Finding {
                path,
                proof,
                ..Rule::VersionEdited.finding(&old.name, message)
            }));
        }
        for before in old.migrations.iter().filter(|migration| migration.to <= new.latest().0) {
            if new.migration_to(before.to).is_none_or(|after| !has_same_steps(before, after)) {
                let message = format!(
                    "the migration to version {} has changed, and rows may have been through it; restore it, and put the change in a new version",
                    before.to
                );
                changes.push(Rule::MigrationEdited.finding(&old.name, message));
            }
        }
        changes
    }

    /// The transition to each version above `after`, from the previous version that has a schema. `None` where
    /// a migration is missing.
    pub(super) fn transitions(
        self,
        history: &'a History,
        after: u8,
    ) -> impl Iterator<Item = (u8, Option<Transition<'a>>)> {
        let pairs = history.versions.iter().zip(history.versions.iter().skip(1));
        pairs.filter(move |(_, (to, _))| **to > after).map(move |((&from, old), (&to, new))| {
            let index =
                |version| history.migrations.partition_point(|migration| migration.to <= version);
            let migrations = &history.migrations[index(from)..index(to)];
            let is_whole = migrations.len() == usize::from(to - from);
            let (Check { contract, new_modules, .. }, name) = (self, history.name_at(to));
            (
                to,
                is_whole.then_some(Transition {
                    contract,
                    new_modules,
                    name,
                    from,
                    old,
                    migrations,
                    new,
                    inputs: Inputs::All,
                }),
            )
        })
    }

    /// Findings for the migrations up to version `last`, which stored rows may have been through.
    ///
    /// These migrations can no longer be edited, so only the usual inputs count; any other entry that does not
    /// fit stays at its old version. A missing migration or a `with` function is skipped, since no tool
    /// migrates past one.
    pub(super) fn unproved(self, history: &'a History, last: u8) -> Vec<Finding> {
        let is_gone = |part: &str| {
            self.contract.is_retired(part)
                && self.contract.find(part).is_none_or(|part| !part.versions.contains_key(&1))
        };
        let ways = self.transitions(history, 0).filter_map(|(to, way)| way.filter(|_| to <= last));
        let provable = ways.filter(|way| {
            way.steps().all(|step| step.hook_name().is_none() && !step.part().is_some_and(is_gone))
        });
        provable
            .flat_map(|way| Transition { inputs: Inputs::Usual, ..way }.breaking_changes())
            .collect()
    }

    pub(super) fn new_versions(self, history: &'a History, old: Option<&History>) -> Vec<Finding> {
        let released = old.map_or(0, |old| old.latest().0);
        let mut changes = splits::bad_targets(self.contract, history, released, self.released);
        if !changes.is_empty() {
            return changes;
        }
        for (to, transition) in self.transitions(history, released) {
            let change = |rule: Rule, message| rule.finding(&history.name, message);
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
        if let Some(old) =
            old.filter(|_| latest > released && !changes.iter().any(Finding::is_breaking))
        {
            changes.push(match history.role {
            Role::Module => going_down::version_added(self.contract, old, history),
            Role::Fragment => {
                let message = format!("version {latest} is new, so after a rollback an older build holds its entries");
                Rule::VersionAdded.finding(&history.name, message)
            }
        });
        }
        changes
    }
}

fn has_same_steps(a: &Migration, b: &Migration) -> bool {
    a.steps.len() == b.steps.len() && a.steps.iter().zip(&b.steps).all(|(a, b)| a.is_same(b))
}

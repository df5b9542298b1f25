//! The way from one layout of a type to another: within a version, or by migrations to a later one.

use item_model::{
    Json, Layout, Migration, Operation, PathPattern, Problems, Shape, Step, Upgrade, is_part_key,
};

use super::flow::{Case, Inputs};
use super::incompatibility::Incompatibility;
use super::rule::Rule;
use super::{evaluate, fit};
use crate::Contract;
use crate::contract::History;
use crate::finding::{Finding, Kind};

/// Each proof is a whole payload, so only this many findings of one version get theirs.
const MOST_PROVED: usize = 20;

#[derive(Clone, Copy)]
pub(super) struct Transition<'a> {
    /// The contract that has the modules which the migrations split off.
    pub contract: &'a Contract,
    /// The modules that are new in the same change. A key that is gone may have moved to one.
    pub new_modules: &'a [&'a History],
    /// The name of `new`.
    pub name: &'a str,
    /// The version of `old`.
    pub from: u8,
    pub old: &'a Layout,
    pub migrations: &'a [Migration],
    pub new: &'a Layout,
    pub inputs: Inputs,
}

impl<'a> Transition<'a> {
    /// From a layout to itself. The other transitions are made from this one.
    pub(super) fn within(contract: &'a Contract, name: &'a str, from: u8, old: &'a Layout) -> Self {
        Transition {
            contract,
            new_modules: &[],
            name,
            from,
            old,
            migrations: &[],
            new: old,
            inputs: Inputs::All,
        }
    }

    pub(super) fn steps(&self) -> impl Iterator<Item = &'a Step> + Clone + use<'a> {
        self.migrations.iter().flat_map(|migration| &migration.steps)
    }

    pub(super) fn old_name(&self) -> &'a str {
        self.steps().find_map(Step::former_name).unwrap_or(self.name)
    }

    pub(super) fn incompatibilities(&self) -> Vec<Incompatibility> {
        let mut found = self.incompatibilities_after(self.steps());
        found.retain(|one| one.rule != Rule::UnitDropped || self.migrations.is_empty());
        found
    }

    pub(super) fn incompatibilities_after<'s>(
        &self,
        steps: impl Iterator<Item = &'s Step> + Clone,
    ) -> Vec<Incompatibility> {
        let whole = self.whole(steps.clone());
        let mut flow = Case::root(self.old);
        let failed = steps.filter_map(|step| evaluate::run(self.old, step, &mut flow));
        let counts =
            |one: &Incompatibility| self.inputs == Inputs::All || one.rule != Rule::SpellingLost;
        let failed: Vec<Incompatibility> = failed.filter(counts).collect();
        // After a failed step, comparing shapes would only report the consequences of that failure.
        if failed.is_empty() {
            fit::incompatibilities(self.old, &flow, &whole, self.inputs)
        } else {
            failed
        }
    }

    /// Migrates and normalizes old data, and gives what is wrong with the result.
    pub(super) fn run(&self, data: &mut Json) -> Problems {
        let mut problems = Problems::default();
        Upgrade { migrations: self.migrations, layout: &self.whole(self.steps()) }
            .run(data, &mut problems);
        problems
    }

    /// The transition from the new layout to the old one, which is what a rollback meets.
    pub(super) fn reversed(self) -> Self {
        Transition { old: self.new, new: self.old, inputs: Inputs::Usual, ..self }
    }

    pub(super) fn breaking_changes(&self) -> Vec<Finding> {
        let incompatibilities = self.incompatibilities();
        let fix = incompatibilities.first().and_then(|_| self.fix());
        let reported = incompatibilities.iter().take(fit::MOST_REPORTED).enumerate();
        let changes = reported.map(|(index, one)| Finding {
            fix: fix.clone(),
            kind: Kind::Change { needs_steps: !self.migrations.is_empty() },
            ..if index < MOST_PROVED { self.change(one) } else { self.change_without_proof(one) }
        });
        // A variant's number is one of its other spellings.
        changes.chain(self.renumbered().filter(|_| self.inputs == Inputs::All)).collect()
    }

    /// Findings for variants whose numbers have changed. No step matches a variant by number, so these have no
    /// fix.
    fn renumbered(&self) -> impl Iterator<Item = Finding> {
        self.old.types.iter().filter_map(|(name, old)| {
            let (Shape::Enum(old), Shape::Enum(new)) = (&old.shape, &self.new.types.get(name)?.shape) else {
                return None;
            };
            let message = old.iter().find_map(|old| {
                let number = old.number?;
                let other = new.iter().find(|new| new.number == Some(number) && new.name != old.name)?;
                new.iter().any(|new| new.name == old.name).then(|| {
                    format!("in {name}, {number} was {} and would load as {}; keep each variant's number", old.name, other.name)
                })
            })?;
            Some(Rule::VariantRenumbered.finding(self.name, message))
        })
    }

    pub(super) fn change(&self, incompatibility: &Incompatibility) -> Finding {
        Finding { proof: self.proof(incompatibility), ..self.change_without_proof(incompatibility) }
    }

    fn change_without_proof(&self, incompatibility: &Incompatibility) -> Finding {
        let Incompatibility { rule, at, message, .. } = incompatibility;
        let (path, message) = match before_split(at, self.steps()) {
            Some((part, path)) => (path.to_string(), format!("in version 1 of {part}, {message}")),
            None => (at.to_string(), message.clone()),
        };
        Finding { path, ..rule.finding(self.name, message) }
    }

    /// Warnings for values that the new build can save and the old build cannot read.
    pub(super) fn rollback_warnings(&self) -> Vec<Finding> {
        let warnings =
            self.reversed().incompatibilities().into_iter().filter_map(|incompatibility| {
                let (rule, what) = match incompatibility.rule {
                    Rule::VariantRemoved => (Rule::VariantAdded, "there is a new variant"),
                    Rule::RangeNarrowed => (Rule::RangeWidened, "the range is wider"),
                    Rule::LengthNarrowed => (Rule::LengthWidened, "more lengths are allowed"),
                    Rule::TypeChanged | Rule::SetRepeats | Rule::PatternChanged => {
                        (Rule::TypeWidened, "the type is wider")
                    }
                    Rule::KeyRequired if is_omitted(self.new, &incompatibility.at) => {
                        (Rule::TypeWidened, "the key can be left out")
                    }
                    // An older build keeps unknown keys, and the new build writes every known key, so the rest
                    // is harmless.
                    _ => return None,
                };
                let message = format!(
                    "{what}, so after a rollback an older build holds the entries that use this"
                );
                Some(Finding {
                    path: incompatibility.at.to_string(),
                    ..rule.finding(self.name, message)
                })
            });
        let mut warnings: Vec<Finding> = warnings.collect();
        warnings.dedup_by(|a, b| (&a.rule, &a.path) == (&b.rule, &b.path));
        warnings
    }
}

/// Whether the key at the end of `path` has `omit_none`, in a struct or in any variant of a union.
fn is_omitted(layout: &Layout, path: &PathPattern) -> bool {
    let Some((parent, key)) = path.split_last_key() else { return false };
    let parent =
        parent.iter().try_fold(&layout.root, |shape, segment| segment.child(layout, shape));
    let structs = parent.map(|shape| match layout.resolve_present(shape) {
        union @ Shape::Union(_) => union.parts(),
        shape => vec![shape],
    });
    structs
        .into_iter()
        .flatten()
        .flat_map(Shape::fields)
        .any(|field| field.key == key && field.omit_none)
}

/// For a path into a module that one of the steps has split off: that module, and the path before the step.
pub(super) fn before_split<'s>(
    path: &PathPattern,
    steps: impl IntoIterator<Item = &'s Step>,
) -> Option<(&'s str, PathPattern)> {
    path.0.first()?.key().filter(|key| is_part_key(key))?;
    steps.into_iter().find_map(|step| match step.operations() {
        [Operation::Move { from, to: Some(to) }] => {
            Some((step.part()?, PathPattern([&from.0, path.0.strip_prefix(&to.0[..])?].concat())))
        }
        _ => None,
    })
}

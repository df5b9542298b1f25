//! The way from one layout of a type to another: within a version, or by migrations to a later one.

use std::sync::Arc;

use item_model::{
    Json, Layout, Migration, PathPattern, Problems, Shape, Step, Upgrade, resolve_in_contract,
    unstated_matchings, with_statements,
};

use super::flow::Case;
use super::incompatibility::Incompatibility;
use super::{evaluate, fit, splits};
use crate::Contract;
use crate::contract::History;
use crate::report::{Change, Fix, Rule};

/// A step can uncover the need for another, as when a key is renamed and its default changes.
const ROUNDS_OF_REMEDIES: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Transition<'a> {
    /// Where the modules that it splits off are found.
    pub contract: &'a Contract,
    /// The modules that have appeared with it, to which a key that is gone may have moved.
    pub new_modules: &'a [&'a History],
    /// The name of `new`.
    pub name: &'a str,
    /// The version of `old`.
    pub from: u8,
    pub old: &'a Layout,
    pub migrations: &'a [Migration],
    pub new: &'a Layout,
}

impl<'a> Transition<'a> {
    /// From a layout to itself. The other transitions are made from this one.
    pub(super) fn within(contract: &'a Contract, name: &'a str, from: u8, old: &'a Layout) -> Self {
        Transition { contract, new_modules: &[], name, from, old, migrations: &[], new: old }
    }

    pub(super) fn steps(&self) -> impl Iterator<Item = &'a Step> + Clone + use<'a> {
        self.migrations.iter().flat_map(|migration| &migration.steps)
    }

    pub(super) fn old_name(&self) -> &'a str {
        self.steps().find_map(Step::former_name).unwrap_or(self.name)
    }

    pub(super) fn incompatibilities(&self) -> Vec<Incompatibility> {
        self.incompatibilities_after(self.steps())
    }

    fn incompatibilities_after<'s>(
        &self,
        steps: impl Iterator<Item = &'s Step> + Clone,
    ) -> Vec<Incompatibility> {
        let whole = self.whole(steps.clone());
        let mut flow = Case::root(self.old);
        let failed: Vec<Incompatibility> =
            steps.filter_map(|step| evaluate::run(self.old, step, &mut flow)).collect();
        // All that a failed step leaves undone would follow as further findings.
        if failed.is_empty() { fit::incompatibilities(self.old, &flow, &whole) } else { failed }
    }

    /// Migrates and normalizes old data, and gives what is wrong with the result.
    pub(super) fn run(&self, data: &mut Json) -> Problems {
        let mut problems = Problems::default();
        Upgrade { migrations: self.migrations, layout: &self.whole(self.steps()) }
            .run(data, &mut problems);
        problems
    }

    /// The same two layouts the other way round, as a rollback meets them.
    pub(super) fn reversed(self) -> Self {
        Transition { old: self.new, new: self.old, ..self }
    }

    pub(super) fn breaking_changes(&self) -> Vec<Change> {
        let incompatibilities = self.incompatibilities();
        let fix = incompatibilities.first().and_then(|_| self.fix());
        incompatibilities
            .iter()
            .map(|incompatibility| Change { fix: fix.clone(), ..self.change(incompatibility) })
            .chain(self.renumbered())
            .collect()
    }

    /// No step finds a variant by its number, so none can fix this.
    fn renumbered(&self) -> impl Iterator<Item = Change> {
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
            Some(Change::new(Rule::VariantRenumbered, self.name, message))
        })
    }

    pub(super) fn change(&self, incompatibility: &Incompatibility) -> Change {
        let Incompatibility { rule, at, message, .. } = incompatibility;
        let (path, message) = match splits::before_split(at, self.steps()) {
            Some((part, path)) => (path.to_string(), format!("in version 1 of {part}, {message}")),
            None => (at.to_string(), message.clone()),
        };
        let change = Change::new(*rule, self.name, message);
        Change { path, proof: self.proof(incompatibility), ..change }
    }

    /// What this build can save and the one before cannot read.
    pub(super) fn rollback_warnings(&self) -> Vec<Change> {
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
                    // An older build carries unknown keys along, and this one writes every other key.
                    _ => return None,
                };
                let message = format!(
                    "{what}, so after a rollback an older build holds the entries that use this"
                );
                Some(Change {
                    path: incompatibility.at.to_string(),
                    ..Change::new(rule, self.name, message)
                })
            });
        let mut warnings: Vec<Change> = warnings.collect();
        warnings.dedup_by(|a, b| (a.rule, &a.path) == (b.rule, &b.path));
        warnings
    }

    /// An attribute whose steps this very check passes, or that ends in a function where none do.
    pub(super) fn fix(&self) -> Option<Fix> {
        let (to, mut steps, earlier) = match self.migrations.split_last() {
            Some((last, earlier)) => (last.to, last.steps.clone(), earlier),
            None => (self.from.checked_add(1)?, Vec::new(), &[][..]),
        };
        let incompatibilities = |steps: &[Step]| {
            let last = self.resolved(earlier, to, steps.to_vec(), false);
            self.incompatibilities_after(earlier.iter().chain([&last]).flat_map(|m| &m.steps))
        };
        let is_sound = |steps: &[Step]| {
            !incompatibilities(steps)
                .iter()
                .any(|m| matches!(m.rule, Rule::StepMisses | Rule::StepStuck | Rule::StepValue))
        };
        let keep_if_sound = |steps: &mut Vec<Step>, step: Step| {
            let (index, step) = splits::place_of_remedy(step, steps);
            steps.insert(index, step);
            if !is_sound(steps) {
                steps.remove(index);
            }
        };
        if !is_sound(&steps) {
            std::mem::take(&mut steps).into_iter().for_each(|step| keep_if_sound(&mut steps, step));
        }
        self.add_splits(&mut steps, &incompatibilities);
        for _ in 0..ROUNDS_OF_REMEDIES {
            let remedies = incompatibilities(&steps)
                .into_iter()
                .filter_map(|incompatibility| incompatibility.remedy);
            remedies.for_each(|step| keep_if_sound(&mut steps, step));
        }
        if !incompatibilities(&steps).is_empty() {
            steps.push(Step::hook("upgrade", None));
        }
        Some(Fix::new(&format!("version = {to}, "), &self.resolved(earlier, to, steps, true)))
    }

    /// A migration to `to` with its matching resolved, and perhaps with each `as` that it needs.
    fn resolved(&self, earlier: &[Migration], to: u8, steps: Vec<Step>, states: bool) -> Migration {
        let versions = [(self.from, self.old), (to, self.new)]
            .map(|(at, layout)| (at, Arc::new(layout.clone())))
            .into();
        let mut all = [earlier, &[Migration { to, steps }]].concat();
        resolve_in_contract(&mut all, &versions);
        let needed = if states { unstated_matchings(&all, &versions) } else { Vec::new() };
        with_statements(&all[earlier.len()], &needed)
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

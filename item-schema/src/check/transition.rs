//! The way from one layout of a type to another: within a version, or by migrations to a later one.

use item_core::__internal::{Layout, Migration, Route, Step};

use super::flow::Case;
use super::misfit::Misfit;
use super::report::{Change, Rule};
use super::{fit, steps};

/// A step can uncover the need for another, as when a key is renamed and its default changes.
const ROUNDS_OF_REMEDIES: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Transition<'a> {
    pub name: &'a str,
    /// The version of `old`.
    pub from: u8,
    pub old: &'a Layout,
    pub migrations: &'a [Migration],
    pub new: &'a Layout,
}

impl Transition<'_> {
    pub(super) fn misfits(&self) -> Vec<Misfit> {
        self.misfits_after(self.migrations.iter().flat_map(|migration| &migration.steps))
    }

    fn misfits_after<'s>(&self, steps: impl Iterator<Item = &'s Step>) -> Vec<Misfit> {
        let mut flow = Case::root(self.old);
        let faulty: Vec<Misfit> =
            steps.filter_map(|step| steps::run(self.old, step, &mut flow)).collect();
        // All that a faulty step leaves undone would follow as further findings.
        if faulty.is_empty() { fit::misfits(self.old, &flow, self.new) } else { faulty }
    }

    /// The same two layouts the other way round, as a rollback meets them.
    pub(super) fn reversed(self) -> Self {
        Transition { old: self.new, new: self.old, ..self }
    }

    pub(super) fn breaking_changes(&self) -> Vec<Change> {
        let misfits = self.misfits();
        let fix = misfits.first().and_then(|_| self.fix());
        misfits.iter().map(|misfit| Change { fix: fix.clone(), ..self.change(misfit) }).collect()
    }

    pub(super) fn change(&self, misfit: &Misfit) -> Change {
        let change = Change::new(misfit.rule, self.name, &misfit.message);
        Change { path: misfit.at.to_string(), proof: self.proof(misfit), ..change }
    }

    /// What this build can save and the one before cannot read.
    pub(super) fn rollback_warnings(&self) -> Vec<Change> {
        let warnings = self.reversed().misfits().into_iter().filter_map(|misfit| {
            let (rule, what) = match misfit.rule {
                Rule::VariantRemoved => (Rule::VariantAdded, "there is a new variant"),
                Rule::RangeNarrowed => (Rule::RangeWidened, "the range is wider"),
                Rule::LengthNarrowed => (Rule::LengthWidened, "more lengths are allowed"),
                Rule::TypeChanged | Rule::SetRepeats => (Rule::TypeWidened, "the type is wider"),
                // An older build carries unknown keys along, and this one writes every key.
                _ => return None,
            };
            let message = format!(
                "{what}, so after a rollback an older build holds the entries that use this"
            );
            Some(Change { path: misfit.at.to_string(), ..Change::new(rule, self.name, message) })
        });
        let mut warnings: Vec<Change> = warnings.collect();
        warnings.dedup_by(|a, b| (a.rule, &a.path) == (b.rule, &b.path));
        warnings
    }

    /// An attribute whose steps this very check passes, or that ends in a function where none do.
    fn fix(&self) -> Option<String> {
        let (to, mut steps, earlier) = match self.migrations.split_last() {
            Some((last, earlier)) => (last.to, last.steps.clone(), earlier),
            None => (self.from.checked_add(1)?, Vec::new(), &[][..]),
        };
        let misfits =
            |steps: &[Step]| self.misfits_after(earlier.iter().flat_map(|m| &m.steps).chain(steps));
        let is_sound = |steps: &[Step]| {
            !misfits(steps)
                .iter()
                .any(|m| matches!(m.rule, Rule::StepMisses | Rule::StepStuck | Rule::StepValue))
        };
        let keep_if_sound = |steps: &mut Vec<Step>, step: Step| {
            steps.push(step);
            if !is_sound(steps) {
                steps.pop();
            }
        };
        if !is_sound(&steps) {
            std::mem::take(&mut steps).into_iter().for_each(|step| keep_if_sound(&mut steps, step));
        }
        for _ in 0..ROUNDS_OF_REMEDIES {
            let remedies = misfits(&steps).into_iter().filter_map(|misfit| misfit.remedy);
            remedies.filter(can_be_written).for_each(|step| keep_if_sound(&mut steps, step));
        }
        if !misfits(&steps).is_empty() {
            steps.push(Step::Hook { name: "upgrade".to_owned(), hook: None });
        }
        let steps: String = steps.iter().map(|step| format!(", {}", step.to_rust())).collect();
        Some(format!("#[item(version = {to}, migrate(to = {to}{steps}))]"))
    }
}

/// A key with a dot or a bracket in it cannot be part of a path.
fn can_be_written(step: &Step) -> bool {
    let survives = |route: &Route| Route::parse(&route.to_string()).as_ref() == Ok(route);
    match step {
        Step::Rename { from, to } => survives(from) && survives(to),
        Step::Add { path, .. } | Step::Replace { path, .. } | Step::Remove { path } => {
            survives(path)
        }
        Step::Hook { .. } => true,
    }
}

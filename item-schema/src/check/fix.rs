//! Puts the remedies of the findings together as one migration.
//!
//! A step is in it if it is certain and the check passes it. Whatever would be a guess becomes a
//! placeholder, which the derive and the reader of migration files refuse.

use std::collections::BTreeMap;
use std::sync::Arc;

use item_model::{
    Json, Layout, Migration, Operation, PathPattern, Step, resolve_in_contract, unstated_matchings,
    with_statements,
};

use super::incompatibility::Incompatibility;
use super::remedy::{Remedy, one_of, step};
use super::rule::Rule;
use super::{Transition, splits};
use crate::finding::Fix;

/// A step can uncover the need for another, as when a key is renamed and its default changes.
const ROUNDS_OF_REMEDIES: usize = 8;

/// The search for the steps of the last migration of a transition.
struct Search<'a> {
    transition: &'a Transition<'a>,
    earlier: &'a [Migration],
    to: u8,
}

impl Transition<'_> {
    /// The fix for this transition: one that the check passes, or one with placeholders, or one that ends in a
    /// function.
    pub(super) fn fix(&self) -> Option<Arc<Fix>> {
        let (to, declared, earlier) = match self.migrations.split_last() {
            Some((last, earlier)) => (last.to, &last.steps[..], earlier),
            None => (self.from.checked_add(1)?, &[][..], &[][..]),
        };
        let search = Search { transition: self, earlier, to };
        let mut steps = Vec::new();
        search.add_sound(
            &mut steps,
            &Vec::from_iter(declared.iter().map(|step| vec![step.clone().into()])),
        );
        // A `scale` or `replace` that does not apply becomes a question. Dropping it would raise no finding,
        // and leave wrong values.
        let is_lost = |step: &&Step| {
            matches!(step.name(), "scale" | "replace")
                && !steps.iter().any(|kept| kept.is_same(step))
        };
        let lost = declared.iter().filter(is_lost).map(|step| {
            let choices = format!("the path that it is for, since `{}` does not apply as written; or correct its values, or delete it", step.to_rust());
            Remedy::asking(step.clone(), "path", choices)
        });
        let lost: Vec<Remedy> = lost.collect();
        let ambiguous = self.add_splits(&mut steps, &|steps| search.incompatibilities(steps));
        let (mut questions, left) = search.add_certain(&mut steps, &ambiguous);

        questions.extend(lost);

        let mut needs_function = false;
        let conversions =
            left.iter().flat_map(|found| &found.remedy).filter(|one| one.step.name() == "convert");
        let converted = Vec::from_iter(
            conversions.filter_map(|one| one.step.operations().first()?.path().cloned()),
        );
        for found in left {
            // The old default has the old type, so it is written out before the conversion that is in question.
            if found.rule == Rule::KeyRequired
                && converted.iter().any(|path| path.0.starts_with(&found.at.0))
                && let [Remedy { step, question: None }] = &found.remedy[..]
            {
                questions.insert(0, step.clone().into());
                continue;
            }
            let asked = with_splits(found, &ambiguous).remedy;
            match asked.iter().any(|remedy| remedy.question.is_some()) {
                true => questions.extend(asked),
                false => needs_function = true,
            }
        }
        let mut steps = search.stated(steps).steps;
        // Keys that fit another module may do so by chance, so a split that is our idea has to be confirmed.
        let remedies = steps.iter().map(|step| match step.part() {
            Some(part) if !declared.iter().any(|own| own.part() == Some(part)) => {
                let choices = format!("{part:?} if the values have moved there; to delete them instead, `remove` their keys");
                Remedy::asking(step.clone(), "into", choices)
            }
            _ => step.clone().into(),
        });
        let mut remedies = Vec::from_iter(remedies);
        for Remedy { step, mut question } in questions {
            let (index, step) = splits::place_of_remedy(step, &steps);
            if let (Some(question), Some(split)) = (&mut question, steps.get(index))
                && let [Operation::Move { from, to: Some(to) }] = split.operations()
            {
                question.choices = question.choices.replace(&to.to_string(), &from.to_string());
            }
            steps.insert(index, step.clone());
            remedies.insert(index, Remedy { step, question });
        }
        remedies.extend(needs_function.then(|| Step::hook("upgrade", None).into()));
        Some(Fix::new(&format!("version = {to}, "), to, remedies))
    }
}

/// Turns the remedy for a key that may have moved to a new module into a question.
fn with_splits(mut found: Incompatibility, ambiguous: &[(PathPattern, &str)]) -> Incompatibility {
    let modules = ambiguous.iter().filter(|(key, _)| *key == found.at);
    let modules = one_of(modules.map(|(_, module)| (*module).to_owned()));
    if modules.is_empty() {
        return found;
    }
    let path = Json::from(found.at.to_string());
    let rename = step("rename", [path.clone(), path.clone()]);
    let choices = format!(
        "its new key, if it has one; if it has moved to {modules}, write a `split`, and to delete the values, remove({path})"
    );
    match &mut found.remedy[..] {
        [.., Remedy { question: Some(question), .. }] => {
            question.choices += &format!("; if it has moved to {modules}, write a `split`");
            found
        }
        _ => found.fixed_by(rename.map(|step| Remedy::asking(step, "to", choices))),
    }
}

impl Search<'_> {
    /// Adds the steps that need no answer. Gives the questions that those raise, and the findings left.
    fn add_certain(
        &self,
        steps: &mut Vec<Step>,
        ambiguous: &[(PathPattern, &str)],
    ) -> (Vec<Remedy>, Vec<Incompatibility>) {
        let mut questions: Vec<Remedy> = Vec::new();
        for round in 0.. {
            let mut left = self.incompatibilities(steps);
            // Leave out the keys that have an open question: their other steps depend on the answer.
            left.retain(|found| {
                let mut asked =
                    questions.iter().filter_map(|one| one.step.operations().first()?.path());
                !asked.any(|path| path.0.starts_with(&found.at.0))
            });
            let is_certain = |found: &&Incompatibility| {
                let needs_no_answer = !found.remedy.is_empty()
                    && found.remedy.iter().all(|remedy| remedy.question.is_none());
                (needs_no_answer || found.is_certain_rename())
                    && ambiguous.iter().all(|(key, _)| *key != found.at)
            };
            let certain: Vec<_> =
                left.iter().filter(is_certain).map(|found| found.remedy.clone()).collect();
            let count = steps.len();
            if round < ROUNDS_OF_REMEDIES {
                questions.extend(self.add_sound(steps, &certain));
            }
            if steps.len() == count {
                return (questions, left);
            }
        }
        unreachable!("the last round adds no step")
    }

    /// Adds the certain steps of each group that the check accepts, and returns the questions of those groups.
    /// It tries all groups at once, and splits them in halves only after a failure.
    fn add_sound(&self, steps: &mut Vec<Step>, groups: &[Vec<Remedy>]) -> Vec<Remedy> {
        if groups.is_empty() {
            return Vec::new();
        }
        let (mut tried, mut questions) = (steps.clone(), Vec::new());
        for remedy in groups.iter().flatten().cloned() {
            if remedy.question.is_some() {
                questions.push(remedy);
            } else {
                let (index, step) = splits::place_of_remedy(remedy.step, &tried);
                tried.insert(index, step);
            }
        }
        let is_fault = |one: &Incompatibility| {
            matches!(one.rule, Rule::StepMisses | Rule::StepStuck | Rule::StepValue)
        };
        if !self.incompatibilities(&tried).iter().any(is_fault) {
            *steps = tried;
            return questions;
        } else if groups.len() == 1 {
            return Vec::new();
        }
        let (first, second) = groups.split_at(groups.len() / 2);
        [first, second].into_iter().flat_map(|half| self.add_sound(steps, half)).collect()
    }

    fn incompatibilities(&self, steps: &[Step]) -> Vec<Incompatibility> {
        let (all, _) = self.resolved(steps.to_vec());
        let mut found =
            self.transition.incompatibilities_after(all.iter().flat_map(|one| &one.steps));
        // A new version may do without a unit.
        found.retain(|one| one.rule != Rule::UnitDropped);
        found
    }

    /// The migration with each `as` that it needs.
    fn stated(&self, steps: Vec<Step>) -> Migration {
        let (all, versions) = self.resolved(steps);
        with_statements(&all[self.earlier.len()], &unstated_matchings(&all, &versions))
    }

    /// All migrations of the transition with their matching resolved, and the layouts at its ends.
    fn resolved(&self, steps: Vec<Step>) -> (Vec<Migration>, BTreeMap<u8, Arc<Layout>>) {
        let Transition { from, old, new, .. } = *self.transition;
        let versions =
            [(from, old), (self.to, new)].map(|(at, layout)| (at, Arc::new(layout.clone()))).into();
        let mut all = [self.earlier, &[Migration { to: self.to, steps }]].concat();
        resolve_in_contract(&mut all, &versions);
        (all, versions)
    }
}

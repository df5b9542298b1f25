//! Proves and suggests `split`. What is split off stays in the data, under a key of its own, so that
//! one comparison of shapes covers both modules.

use std::borrow::Cow;

use heck::ToLowerCamelCase;
use item_model::{Layout, Operation, PathPattern, PatternSegment, Step, part_key};

use super::Transition;
use super::incompatibility::Incompatibility;
use crate::Contract;
use crate::contract::History;
use crate::report::{Change, Rule};

impl Transition<'_> {
    /// The new layout, with a place for each module that these steps split off.
    pub(super) fn whole<'s>(&self, steps: impl Iterator<Item = &'s Step>) -> Cow<'_, Layout> {
        let mut whole = Cow::Borrowed(self.new);
        for name in steps.filter_map(Step::part) {
            if let Some(part) = self.contract.find(name).and_then(|part| part.versions.get(&1)) {
                whole.to_mut().attach(name, part);
            }
        }
        whole
    }

    /// Adds a split into each new module that would take keys which these steps lose.
    pub(super) fn add_splits(
        &self,
        steps: &mut Vec<Step>,
        incompatibilities: &dyn Fn(&[Step]) -> Vec<Incompatibility>,
    ) {
        for module in self.new_modules {
            let before = incompatibilities(steps);
            let lost = before
                .iter()
                .filter(|one| is_loss(one.rule) && one.at.split_at_element().0.is_empty());
            let lost: Vec<&PathPattern> = lost.map(|one| &one.at).collect();
            let key = PatternSegment::Key(part_key(module.name_at(1)));
            let helps = |tried: &Vec<Step>| {
                let after = incompatibilities(tried);
                let is_wrong = |one: &Incompatibility| match one.rule {
                    Rule::StepMisses | Rule::StepStuck => true,
                    rule => {
                        one.at.0.first() == Some(&key)
                            && (is_loss(rule) || rule == Rule::TypeChanged)
                    }
                };
                !after.iter().any(is_wrong)
            };
            let mut tried =
                ways_to_split(module, &lost).into_iter().map(|more| [&steps[..], &more].concat());
            if let Some(found) = tried.find(helps) {
                *steps = found;
            }
        }
    }
}

fn is_loss(rule: Rule) -> bool {
    matches!(rule, Rule::KeyRemoved | Rule::KeyRenamed)
}

/// One of the lost keys is the module, or some of them are its keys.
fn ways_to_split(module: &History, lost: &[&PathPattern]) -> Vec<Vec<Step>> {
    let (name, fields) =
        (module.name_at(1), module.versions.get(&1).map_or(&[][..], |layout| layout.fields()));
    let step = |form, from: &PathPattern, to: &str| {
        Step::new(form, [from.to_string().into(), to.into()]).ok()
    };
    let mut ways: Vec<Vec<Step>> =
        lost.iter().filter_map(|path| Some(vec![step("split", path, name)?])).collect();

    let object = PathPattern(vec![PatternSegment::Key(name.to_lower_camel_case())]);
    let gathered = lost.iter().filter_map(|path| {
        let last = path
            .0
            .last()
            .filter(|last| fields.iter().any(|field| last.key() == Some(&field.key)))?;
        step(
            "rename",
            path,
            &PathPattern([&object.0, std::slice::from_ref(last)].concat()).to_string(),
        )
    });
    let gathered: Vec<Step> = gathered.collect();
    if !gathered.is_empty() {
        ways.push(gathered.into_iter().chain(step("split", &object, name)).collect());
    }
    ways
}

/// For a path into a module that one of the steps has split off: that module, and the path before the step.
pub(super) fn before_split<'s>(
    path: &PathPattern,
    steps: impl IntoIterator<Item = &'s Step>,
) -> Option<(&'s str, PathPattern)> {
    steps.into_iter().find_map(|step| match step.operations() {
        [Operation::Move { from, to: Some(to) }] => {
            Some((step.part()?, PathPattern([&from.0, path.0.strip_prefix(&to.0[..])?].concat())))
        }
        _ => None,
    })
}

/// A remedy comes last, unless it is for a module that is split off. Then it comes before the split.
pub(super) fn place_of_remedy(remedy: Step, steps: &[Step]) -> (usize, Step) {
    let (mut json, mut index) = (remedy.to_json(), steps.len());
    for key in ["path", "from", "to"] {
        let path = json.get(key).and_then(|path| PathPattern::parse(path.as_str()?).ok());
        if let Some((part, path)) = path.and_then(|path| before_split(&path, steps)) {
            json.set(key, path.to_string());
            index = steps.iter().position(|step| step.part() == Some(part)).unwrap_or(index);
        }
    }
    (index, Step::from_json(&json).unwrap_or(remedy))
}

/// The splits after version `after` whose module is not there to take the data, or is not new.
pub(super) fn bad_targets(
    contract: &Contract,
    history: &History,
    after: u8,
    released: &Contract,
) -> Vec<Change> {
    let later = history.lineage().after(after).iter();
    let splits = later.flat_map(|migration| migration.parts().map(|name| (migration.to, name)));
    let changes = splits.filter_map(|(to, name)| {
        let is_proved = history.versions.keys().any(|version| *version < to);
        let cause = match contract.find(name) {
            None if contract.is_retired(name) && !is_proved => return None,
            None => "which the contract does not have; add that module",
            Some(part) if is_proved && !part.versions.contains_key(&1) => {
                "which has no schema of version 1; export it at that version first"
            }
            Some(_) if released.find(name).is_some() => {
                "which items can have already; choose a new name, or if it has never been released, delete its folder"
            }
            Some(_) => return None,
        };
        let message = format!("version {to} splits off {name}, {cause}");
        Some(Change::new(Rule::SplitTarget, &history.name, message))
    });
    changes.collect()
}

//! Proves and suggests `split`. What is split off stays in the data, under a key of its own, so that
//! one comparison of shapes covers both modules.

use std::borrow::Cow;

use heck::ToLowerCamelCase;
use item_model::{Layout, PathPattern, PatternSegment, Shape, Step, part_key};

use super::incompatibility::Incompatibility;
use super::rule::Rule;
use super::transition::{Transition, before_split};
use crate::Contract;
use crate::contract::History;
use crate::finding::Finding;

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

    /// Adds a `split` for each new module that would take keys which `steps` lose. If such a key could also go
    /// elsewhere, it adds no step, and returns the key with the module's name.
    pub(super) fn add_splits(
        &self,
        steps: &mut Vec<Step>,
        incompatibilities: &dyn Fn(&[Step]) -> Vec<Incompatibility>,
    ) -> Vec<(PathPattern, &str)> {
        if self.new_modules.is_empty() {
            return Vec::new();
        }
        let mut losses = incompatibilities(steps);
        losses.retain(|one| {
            is_loss(one.rule) && !one.is_certain_rename() && one.at.split_at_element().0.is_empty()
        });
        let lost: Vec<&PathPattern> = losses.iter().map(|one| &one.at).collect();
        let mut ways = Vec::new();
        for module in
            self.new_modules.iter().filter(|module| module.spelling_of(self.name).is_none())
        {
            let key = PatternSegment::Key(part_key(module.name_at(1)));
            let is_wrong = |one: &Incompatibility| match one.rule {
                Rule::StepMisses | Rule::StepStuck => true,
                rule => {
                    one.at.0.first() == Some(&key) && (is_loss(rule) || rule == Rule::TypeChanged)
                }
            };
            let helps = |way: &Vec<Step>| {
                !incompatibilities(&[&steps[..], way].concat()).iter().any(is_wrong)
            };
            for way in ways_to_split(self.old, module, &lost).into_iter().filter(helps) {
                let moved = way.iter().filter_map(|step| step.operations().first()?.path());
                let keys: Vec<PathPattern> =
                    moved.filter(|path| lost.contains(path)).cloned().collect();
                ways.push((module.name_at(1), keys, way));
            }
        }
        let mut ambiguous = Vec::new();
        for (name, keys, way) in &ways {
            let rivals = ways.iter().filter(|(other, its, _)| {
                other == name || its.iter().any(|key| keys.contains(key))
            });
            let may_be_renamed =
                losses.iter().any(|one| one.rule == Rule::KeyRenamed && keys.contains(&one.at));
            if rivals.count() > 1 || may_be_renamed {
                ambiguous.extend(keys.iter().map(|key| (key.clone(), *name)));
            } else {
                steps.extend_from_slice(way);
            }
        }
        ambiguous
    }
}

fn is_loss(rule: Rule) -> bool {
    matches!(rule, Rule::KeyRemoved | Rule::KeyRenamed)
}

/// The candidate steps for a split: one lost key holds the whole module, or several lost keys are its keys.
fn ways_to_split(old: &Layout, module: &History, lost: &[&PathPattern]) -> Vec<Vec<Step>> {
    let (name, fields) =
        (module.name_at(1), module.versions.get(&1).map_or(&[][..], |layout| layout.fields()));
    let step = |form, from: &PathPattern, to: &str| {
        Step::new(form, [from.to_string().into(), to.into()]).ok()
    };
    let may_be_object = |path: &&&PathPattern| {
        let shape = path.0.iter().try_fold(&old.root, |shape, segment| segment.child(old, shape));
        shape.is_none_or(|shape| {
            matches!(old.resolve_present(shape), Shape::Struct(_) | Shape::Union(_))
        })
    };
    let mut ways: Vec<Vec<Step>> = lost
        .iter()
        .filter(may_be_object)
        .filter_map(|path| Some(vec![step("split", path, name)?]))
        .collect();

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

/// Findings for the splits after version `after` whose target module is missing or not new.
pub(super) fn bad_targets(
    contract: &Contract,
    history: &History,
    after: u8,
    released: &Contract,
) -> Vec<Finding> {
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
        Some(Rule::SplitTarget.finding(&history.name, message))
    });
    changes.collect()
}

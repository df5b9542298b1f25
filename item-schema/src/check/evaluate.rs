//! Runs a step's operations on a flow, which stands for every old payload at once.

use item_model::{
    Integers, Json, Layout, Matching, Operation, PathPattern, PatternSegment, Problems, Shape,
    Step, integer_from_text, nearest,
};

use super::flow::{Case, Flow, Kind, Origin, Slot, Source, open};
use super::incompatibility::{Incompatibility, Witness};
use super::rule::Rule;
use super::spellings::scoped;

/// Returns what is wrong with the step, if anything.
pub(super) fn run<'a>(
    old: &'a Layout,
    step: &Step,
    flow: &mut Flow<'a>,
) -> Option<Incompatibility> {
    let mut found =
        step.operations().iter().filter_map(|one| evaluate(old, one, &step.to_rust(), flow));
    found.next()
}

/// `step` is used only in messages.
pub(super) fn evaluate<'a>(
    old: &'a Layout,
    operation: &Operation,
    step: &str,
    flow: &mut Flow<'a>,
) -> Option<Incompatibility> {
    let mut run = Run {
        old,
        operation,
        did_something: false,
        may_merge: false,
        stuck: None,
        unusual: None,
        near: None,
    };
    let path = match operation {
        Operation::Move { from, to: Some(to) } => {
            // Start from the innermost object that holds both paths, so that the move knows this object
            // exists.
            let (source, target) = (from.split_last_key()?.0, to.split_last_key()?.0);
            let last = from.0.last()?;
            let shared = source.iter().zip(target).take_while(|(a, b)| a == b).count();
            let [from_keys, to_keys] = [from, to].map(|path| {
                path.0[shared..].iter().filter_map(PatternSegment::key).collect::<Vec<_>>()
            });
            run.visit(flow, &source[..shared], 0, &mut |run, flow| match (
                &from_keys[..],
                &to_keys[..],
            ) {
                ([_], [to]) => run.rename(flow, last, Some(to)),
                (from, to) => run.relocate(flow, from, to),
            });
            from
        }
        Operation::Move { from: path, to: None } => {
            let (key, parent) = path.0.split_last()?;
            run.visit(flow, parent, 0, &mut |run, flow| run.rename(flow, key, None));
            path
        }
        Operation::Fill { path, value } => {
            let (parent, key) = path.split_last_key()?;
            run.visit(flow, parent, 0, &mut |run, flow| run.add(flow, key, value));
            path
        }
        Operation::Replace { path, old, new, matching } => {
            run.visit(flow, &path.0, 0, &mut |run, flow| run.replace(flow, (old, *matching), new));
            path
        }
        Operation::Compute { path, function } => {
            run.visit(flow, &path.0, 0, &mut |run, flow| run.compute(flow, function));
            path
        }
        Operation::Call { .. } => return None,
    };

    if let Some((obstacle, origin, witness)) = run.stuck {
        let message = format!("`{step}` cannot apply to every old entry: {obstacle}");
        return Some(
            Incompatibility::new(Rule::StepStuck, &path.0, message).shown_by(&origin, [witness]),
        );
    }
    if let Some(obstacle) = run.unusual.filter(|_| run.did_something) {
        let message = format!("`{step}` cannot apply to every entry that loaded: {obstacle}");
        return Some(Incompatibility::new(Rule::SpellingLost, &path.0, message));
    }
    let hint = run.near.map(|key| format!("; did you mean {key:?}?")).unwrap_or_default();
    (!run.did_something).then(|| {
        Incompatibility::new(
            Rule::StepMisses,
            &path.0,
            format!("`{step}` changes no old entry{hint}"),
        )
    })
}

pub(super) struct Run<'a, 's> {
    pub old: &'a Layout,
    operation: &'s Operation,
    pub did_something: bool,
    /// Whether two values that differed may have become equal.
    pub may_merge: bool,
    stuck: Option<(String, Origin, Witness)>,
    /// Why the step cannot apply to an input in another spelling, if that is so.
    unusual: Option<String>,
    /// An existing key that is close to one that the step names, for "did you mean".
    near: Option<String>,
}

type Work<'w, 'a, 's> = dyn FnMut(&mut Run<'a, 's>, &mut Flow<'a>) + 'w;

impl<'a, 's> Run<'a, 's> {
    fn record_obstacle(&mut self, obstacle: impl Into<String>, origin: &Origin, witness: Witness) {
        self.stuck.get_or_insert((obstacle.into(), origin.clone(), witness));
    }

    /// Records that the step needs `needed` where the data can be `case`. Null is skipped, as the step skips
    /// it.
    pub(super) fn refuse(&mut self, case: &Case<'a>, needed: &str) {
        let obstacle = match &case.kind {
            _ if case.is_null() => return,
            Kind::Map { .. } => {
                "it needs a struct where there is a map; `[*]` reaches every value of one"
                    .to_owned()
            }
            Kind::Old(shape) if matches!(self.old.resolve(shape), Shape::Foreign(_)) => {
                "it leads into a foreign type, which takes a `with` function".to_owned()
            }
            _ => format!("it needs {needed} where there can be {}", case.words(self.old)),
        };
        if case.is_usual() {
            self.record_obstacle(obstacle, &case.origin, case.witness());
        } else {
            self.unusual.get_or_insert(obstacle);
        }
    }

    /// The index of the slot for `key`. The loader ignores case, but a step has to spell the key exactly.
    pub(super) fn find(&mut self, slots: &[Slot<'a>], key: &str) -> Option<usize> {
        let found = slots.iter().position(|slot| slot.key.eq_ignore_ascii_case(key));
        match found.map(|index| &slots[index]) {
            Some(slot) if slot.key != key => {
                self.record_obstacle(
                    format!("the key is spelled {:?}", slot.key),
                    &slot.origin,
                    Witness::Any,
                );
            }
            Some(_) => {}
            None => {
                self.near =
                    nearest(key, slots.iter().map(|slot| slot.key.as_str())).map(str::to_owned)
            }
        }
        found
    }

    fn visit(
        &mut self,
        flow: &mut Flow<'a>,
        path: &[PatternSegment],
        depth: usize,
        work: &mut Work<'_, 'a, 's>,
    ) {
        open(flow, self.old);
        let Some(segment) = path.get(depth) else { return work(self, flow) };
        for case in flow {
            match (segment.key(), &mut case.kind) {
                (None, Kind::Map { value, .. }) if *segment == PatternSegment::Values => {
                    self.visit(value, path, depth + 1, work);
                }
                (None, _) if *segment == PatternSegment::Values => self.refuse(case, "a map"),
                (None, Kind::List { element, is_unique, .. }) => {
                    self.visit(element, path, depth + 1, work);
                    *is_unique &= !self.may_merge;
                }
                (None, _) => self.refuse(case, "a list"),
                (Some(key), Kind::Object(slots)) => {
                    if let Some(index) = self.find(slots, key) {
                        self.update_meanings(&mut slots[index], depth);
                        if let Some(measure) = &mut slots[index].measure {
                            measure.follow(self.operation);
                        }
                        self.visit(&mut slots[index].flow, path, depth + 1, work);
                    }
                }
                (Some(key), Kind::Variant(name, data)) if name == key => {
                    self.visit(data, path, depth + 1, work)
                }
                (Some(key), Kind::Variant(name, _)) => self.check_spelling(name, key, &case.origin),
                (Some(_), kind) if is_another_variant(segment, kind) => {}
                (Some(_), _) => self.refuse(case, "an object"),
            }
        }
    }

    fn check_spelling(&mut self, name: &str, key: &str, origin: &Origin) {
        if name.eq_ignore_ascii_case(key) {
            self.record_obstacle(format!("the variant is spelled {name:?}"), origin, Witness::Any);
        }
    }

    /// Applies the step to the default that a missing key stood for, since that default has to change as a
    /// stored value would. `depth` is the slot's position in the step's paths.
    fn update_meanings(&self, slot: &mut Slot<'a>, depth: usize) {
        let rest = |path: &PathPattern| PathPattern(path.0[depth..].to_vec());
        let operation = match self.operation.clone() {
            Operation::Move { from, to } => {
                Operation::Move { from: rest(&from), to: to.as_ref().map(rest) }
            }
            Operation::Replace { path, old, new, matching } => {
                Operation::Replace { path: rest(&path), old, new, matching }
            }
            Operation::Compute { path, function } => {
                Operation::Compute { path: rest(&path), function }
            }
            Operation::Fill { .. } | Operation::Call { .. } => return,
        };
        for meaning in slot.absent.iter_mut().flatten() {
            let mut parent = Json::object([(slot.key.as_str(), meaning.clone())]);
            if let (Ok(()), Some(changed)) =
                (operation.apply(&mut parent), parent.remove(&slot.key))
            {
                *meaning = changed;
            }
        }
    }

    /// Renames a key within its object, or with no `to` removes it.
    fn rename(&mut self, flow: &mut Flow<'a>, segment: &PatternSegment, to: Option<&str>) {
        let from = segment.key().unwrap_or_default();
        self.may_merge |= to.is_none();
        let has_variant = |case: &Case<'a>| matches!(&case.kind, Kind::Variant(name, _) if Some(name.as_str()) == to);
        self.may_merge |= flow.iter().any(has_variant);
        for case in flow {
            match (&mut case.kind, to) {
                (Kind::Object(slots), _) => {
                    let Some(index) = self.find(slots, from) else { continue };
                    let slot = slots.remove(index);
                    self.did_something = true;
                    if let Some(to) = to {
                        self.insert(slots, Slot { key: to.to_owned(), ..slot });
                    }
                }
                (Kind::Variant(name, _), _) if name != from => {
                    self.check_spelling(name, from, &case.origin)
                }
                (Kind::Variant(name, _), Some(to)) => {
                    (*name, self.did_something) = (to.to_owned(), true)
                }
                (Kind::Map { key, length, .. }, _) => {
                    open(key, self.old);
                    let name = |case: &Case<'a>| case.constant()?.as_str().map(str::to_owned);
                    let Some(names) = key.iter().map(name).collect::<Option<Vec<_>>>() else {
                        self.refuse(case, "an object");
                        continue;
                    };
                    let Some(index) = names.iter().position(|name| name == from) else { continue };
                    let removed = key.remove(index);
                    self.did_something = true;
                    match to {
                        Some(to)
                            if names
                                .iter()
                                .any(|name| name != from && name.eq_ignore_ascii_case(to)) =>
                        {
                            self.record_obstacle(
                                format!("the key {to:?} may be taken"),
                                &case.origin,
                                Witness::Any,
                            );
                        }
                        Some(to) => key.push(
                            removed
                                .with(Kind::Written { value: to.into(), over: Some(from.into()) }),
                        ),
                        None => length.min = length.min.saturating_sub(1),
                    }
                }
                (kind, _) if is_another_variant(segment, kind) => {}
                _ => self.refuse(case, "a struct"),
            }
        }
    }

    pub(super) fn insert(&mut self, slots: &mut Vec<Slot<'a>>, slot: Slot<'a>) {
        match slots.iter().find(|other| other.key.eq_ignore_ascii_case(&slot.key)) {
            Some(other) => self.record_obstacle(
                format!("the key {:?} is taken", other.key),
                &other.origin,
                Witness::Any,
            ),
            None => slots.push(slot),
        }
    }

    fn add(&mut self, flow: &mut Flow<'a>, key: &str, value: &Json) {
        for case in flow {
            let written = case.with(Kind::Written { value: value.clone(), over: None });
            let Kind::Object(slots) = &mut case.kind else {
                self.refuse(case, "a struct");
                continue;
            };
            match self.find(slots, key).map(|index| &mut slots[index]) {
                Some(slot) if slot.absent.is_empty() => continue,
                Some(slot) => {
                    self.may_merge |=
                        slot.absent.iter().any(|meaning| meaning.as_ref() != Some(value));
                    slot.absent.clear();
                    slot.flow.push(written);
                }
                None => {
                    let origin = written.origin.clone();
                    slots.push(Slot {
                        key: key.to_owned(),
                        flow: vec![written],
                        absent: Vec::new(),
                        origin,
                        measure: None,
                    });
                }
            }
            self.did_something = true;
        }
    }

    fn replace(&mut self, flow: &mut Flow<'a>, (old, matching): (&Json, Matching), new: &Json) {
        let layout = self.old;
        let admits = |case: &Case<'a>, value: &Json| match &case.kind {
            Kind::Integer(range) => value.as_integer().is_some_and(|value| range.contains(&value)),
            Kind::Digits(range) => value
                .as_str()
                .and_then(integer_from_text)
                .is_some_and(|value| range.contains(&value)),
            Kind::Number { .. } => matches!(value, Json::Number(_)),
            Kind::Old(shape) => {
                let mut problems = Problems::default();
                layout.normalize(shape, &mut value.clone(), &mut problems);
                problems.first_fatal().is_none()
            }
            _ => case.constant().is_some_and(|own| matching.matches(own, value)),
        };
        self.may_merge |= flow.iter().any(|case| case.is_usual() && admits(case, new));
        for case in std::mem::take(flow) {
            if !admits(&case, old) {
                flow.push(case);
                continue;
            }
            self.did_something = true;
            flow.push(case.with(Kind::Written { value: new.clone(), over: Some(old.clone()) }));
            match (&case.kind, old.as_integer()) {
                (Kind::Integer(range), Some(gone)) => {
                    let parts = [*range.start()..=gone - 1, gone + 1..=*range.end()];
                    flow.extend(
                        parts
                            .into_iter()
                            .map(|part| Integers::multiples(part, range.step()))
                            .filter(|part| part.last().is_some())
                            .map(|part| case.part(Kind::Integer(part))),
                    );
                }
                (Kind::Old(_) | Kind::Digits(_) | Kind::Number { .. }, _) => flow.push(case),
                (Kind::Value(Json::String(name)), _)
                    if case.source == Source::Stored && matching != Matching::Variant =>
                {
                    flow.push(Case {
                        source: Source::Spelling,
                        ..case.with(Kind::Value(scoped(name)))
                    });
                }
                _ => {}
            }
        }
    }
}

/// Whether `kind` is a variant without data that `segment` does not name. A step skips such a value.
fn is_another_variant(segment: &PatternSegment, kind: &Kind<'_>) -> bool {
    matches!(segment, PatternSegment::Variant(_))
        && matches!(
            kind,
            Kind::Value(Json::String(_)) | Kind::Written { value: Json::String(_), .. }
        )
}

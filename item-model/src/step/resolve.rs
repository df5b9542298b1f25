//! Settles which spellings each operation matches.
//!
//! `"dormant"` is the variant `Dormant`, but it is not the string `"Dormant"`. So the answer depends on
//! the shape that the value had when the migration was written. A contract has that shape. The game
//! has only the newest, and infers the answer from where the value ends up. Where that would be
//! wrong, the step has to state its matching.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{MATCHING_KEY, Migration, Step};
use crate::json::{Json, excerpt};
use crate::plan::{ANY_INTEGER, Function, Matching, Operation, PatternSegment, Target};
use crate::shape::{Layout, Precision, Shape, Text, Variant};
use crate::spelling::spells_variant;

/// The layout of each version that a contract has a schema for.
type Versions = BTreeMap<u8, Arc<Layout>>;

/// A shape, and the layout that its names refer to.
type Found<'a> = Option<(&'a Layout, &'a Shape)>;

/// A detail of an operation that its step leaves open. `as` has one word for each.
#[derive(Clone)]
enum Choice {
    Matching(Matching),
    /// The range of integers that `convert` can give. Outside it, the result is the `otherwise` value.
    Range(RangeInclusive<i128>),
}

impl Choice {
    fn parse(word: &str) -> Result<Choice, String> {
        let matching = Matching::WORDS.into_iter().find(|(own, _)| *own == word);
        let end = |text: &str| text.parse().ok().filter(|end| ANY_INTEGER.contains(end));
        let range = || {
            word.split_once(" to ")
                .and_then(|(min, max)| Some(Choice::Range(end(min)?..=end(max)?)))
        };
        matching.map(|(_, matching)| Choice::Matching(matching)).or_else(range).ok_or_else(|| {
            format!("`as` takes exact, tag, variant, integer, f32, f64, time, field or a range such as \"0 to 255\", and not {}", excerpt(&word.into()))
        })
    }
}

/// Resolves as the game does. `newest` is the layout that the last migration leads to.
pub fn resolve_in_game(migrations: &mut [Migration], newest: &Layout) {
    infer_from_newest(migrations, newest);
    migrations.iter_mut().for_each(keep_written_strings);
}

fn infer_from_newest(migrations: &mut [Migration], newest: &Layout) {
    let operations = operations_of(migrations);
    let steps = migrations.iter_mut().flat_map(|migration| &mut migration.steps);
    resolve(steps, &operations, newest, |index, path| {
        shape_at(newest, &follow(path, &operations[index + 1..])?)
    });
}

/// Resolves each migration from the schemas before and after it. Without an older schema, it infers as the game does.
/// `migrations` are in order.
pub fn resolve_in_contract(migrations: &mut [Migration], versions: &Versions) {
    read_from_schemas(migrations, versions);
    migrations.iter_mut().for_each(keep_written_strings);
}

fn read_from_schemas(migrations: &mut [Migration], versions: &Versions) {
    let Some((_, newest)) = versions.last_key_value() else { return };
    if migrations.iter().any(|migration| !has_older_schema(migration, versions)) {
        infer_from_newest(migrations, newest);
    }
    for ((from, old), (to, new)) in versions.iter().zip(versions.iter().skip(1)) {
        let [start, end] =
            [from, to].map(|version| migrations.partition_point(|one| one.to <= *version));
        let between = &mut migrations[start..end];
        let operations = operations_of(between);
        resolve(
            between.iter_mut().flat_map(|migration| &mut migration.steps),
            &operations,
            new,
            |index, path| {
                // A value that an earlier step made has no old shape.
                trace_back(path, &operations[..index])
                    .and_then(|path| shape_at(old, &path))
                    .or_else(|| shape_at(new, &follow(path, &operations[index + 1..])?))
            },
        );
    }
}

fn has_older_schema(migration: &Migration, versions: &Versions) -> bool {
    versions.range(..migration.to).next().is_some()
}

/// A step for which the game would infer another matching than the older schema implies.
#[derive(Clone, Debug)]
pub struct Unstated {
    /// The version that its migration leads to.
    pub to: u8,
    /// Its index in that migration.
    pub index: usize,
    /// The step with the `as` that it needs.
    pub stated: Step,
}

/// Finds the steps of a contract that need an `as`, or have a wrong one.
pub fn unstated_matchings(migrations: &[Migration], versions: &Versions) -> Vec<Unstated> {
    let Some((_, newest)) = versions.last_key_value() else { return Vec::new() };
    let (mut inferred, mut meant) = (migrations.to_vec(), migrations.to_vec());
    infer_from_newest(&mut inferred, newest);
    meant.iter_mut().flat_map(|migration| &mut migration.steps).for_each(|step| step.stated = None);
    read_from_schemas(&mut meant, versions);

    let operations = operations_of(migrations);
    let (mut later, mut found) = (&operations[..], Vec::new());
    for (inferred, meant) in inferred.iter().zip(meant) {
        let is_known = has_older_schema(&meant, versions);
        for (index, (inferred, step)) in inferred.steps.iter().zip(meant.steps).enumerate() {
            later = &later[step.operations.len()..];
            let pairs = inferred.operations.iter().zip(&step.operations);
            let words =
                pairs.filter_map(|(inferred, meant)| correction(inferred, meant, later)).next();
            if let Some(words) = words.filter(|_| is_known) {
                let stated = step
                    .with(MATCHING_KEY, words)
                    .expect("the words come from the step's own path");
                found.push(Unstated { to: meant.to, index, stated });
            }
        }
    }
    found
}

/// A copy of `migration` whose steps have the `as` that `needed` gives them.
pub fn with_statements(migration: &Migration, needed: &[Unstated]) -> Migration {
    let mut migration = migration.clone();
    for Unstated { index, stated, .. } in needed.iter().filter(|one| one.to == migration.to) {
        migration.steps[*index] = stated.clone();
    }
    migration
}

/// The words that make `inferred` match as `meant` does, if the difference can reach a saved value.
fn correction(inferred: &Operation, meant: &Operation, later: &[Operation]) -> Option<String> {
    let (wrong, right) = (words(inferred), words(meant));
    let first = wrong.iter().zip(&right).position(|(wrong, right)| wrong != right)?;
    // A missed replacement does no harm if a later step drops the value and no step reads it.
    let is_dropped =
        matches!(meant, Operation::Replace { path, .. } if follow(&path.0, later).is_none());
    let is_read =
        later.iter().any(|one| matches!(one, Operation::Call { .. } | Operation::Compute { .. }));
    (first + 1 < right.len() || !is_dropped || is_read).then(|| right[first..].join("."))
}

/// The word for each key of the path, and then for the value that is looked for.
fn words(operation: &Operation) -> Vec<String> {
    let keys =
        operation.path().into_iter().flat_map(|path| &path.0).filter_map(|segment| match segment {
            PatternSegment::Key(_) => Some("field"),
            PatternSegment::Variant(_) => Some(Matching::Variant.word()),
            PatternSegment::Each | PatternSegment::Values => None,
        });
    let value = match operation {
        Operation::Replace { old, matching, .. } => Some(matching.effective(old).word().to_owned()),
        _ => range_of(&mut operation.clone())
            .map(|range| format!("{} to {}", range.start(), range.end())),
    };
    keys.map(str::to_owned).chain(value).collect()
}

/// The range of a conversion to an integer that has an `otherwise` value.
fn range_of(operation: &mut Operation) -> Option<&mut RangeInclusive<i128>> {
    match operation {
        Operation::Compute {
            function:
                Function::Convert {
                    to: Target::Integer(range) | Target::Count(_, Some(range)),
                    otherwise: Some(_),
                },
            ..
        } => Some(range),
        _ => None,
    }
}

/// The range of the integer that the value at `path` ends up as, unless it is changed again first.
fn final_range(
    layout: &Layout,
    path: &[PatternSegment],
    later: &[Operation],
) -> Option<RangeInclusive<i128>> {
    let mut path = path.to_vec();
    for operation in later {
        if matches!(operation, Operation::Compute { path: own, .. } | Operation::Replace { path: own, .. } if own.0 == path)
        {
            return None;
        }
        path = follow(&path, std::slice::from_ref(operation))?;
    }
    if let (_, Shape::Integer(range)) = shape_at(layout, &path)? {
        Some(range.range.clone())
    } else {
        None
    }
}

fn operations_of(migrations: &[Migration]) -> Vec<Operation> {
    migrations
        .iter()
        .flat_map(|migration| &migration.steps)
        .flat_map(Step::operations)
        .cloned()
        .collect()
}

/// Settles the choices of each step. `shape_of(index, path)` gives the shape at `path` just before `operations[index]`
/// runs. `end` is the layout after the last operation.
fn resolve<'a, 's>(
    steps: impl Iterator<Item = &'s mut Step>,
    operations: &[Operation],
    end: &Layout,
    shape_of: impl Fn(usize, &[PatternSegment]) -> Found<'a>,
) {
    let mut index = 0;
    for step in steps {
        step.prelude.clear();
        for operation in &mut step.operations {
            let path = operation.path().map_or(&[][..], |path| &path.0);
            let keys = path.iter().enumerate().filter_map(|(depth, segment)| {
                let key = segment.key()?;
                // The data itself is always a struct.
                Some(key_matching(
                    (depth > 0).then(|| shape_of(index, &path[..depth])).flatten(),
                    key,
                ))
            });
            let mut choices: Vec<Choice> = keys.map(Choice::Matching).collect();
            if let Operation::Replace { old, .. } = &*operation {
                choices.push(Choice::Matching(value_matching(shape_of(index, path), old)));
            } else if range_of(&mut operation.clone()).is_some() {
                choices.push(Choice::Range(
                    final_range(end, path, &operations[index + 1..]).unwrap_or(ANY_INTEGER),
                ));
            }
            set_choices(operation, &choices).expect("there is one for each key and value");
            index += 1;
        }
        apply_stated(step).expect("it was checked when it was stated");
    }
}

pub(super) fn apply_stated(step: &mut Step) -> Result<(), String> {
    let words = step.stated.iter().flat_map(|words| words.split('.'));
    let stated: Vec<Choice> = words.map(Choice::parse).collect::<Result<_, _>>()?;
    step.operations.iter_mut().try_for_each(|operation| set_choices(operation, &stated))
}

/// Sets the choice for the value, if the operation has one, and those for the keys before it.
fn set_choices(operation: &mut Operation, mut choices: &[Choice]) -> Result<(), String> {
    match (choices.last(), &mut *operation) {
        (Some(Choice::Matching(chosen)), Operation::Replace { matching, old, .. }) => {
            *matching = chosen.effective(old);
            choices.split_off_last();
        }
        (Some(Choice::Range(chosen)), operation) => {
            range_of(operation)
                .ok_or("only a conversion to an integer with `otherwise` takes a range")?
                .clone_from(chosen);
            choices.split_off_last();
        }
        _ => {}
    }
    let (path, target) = match operation {
        Operation::Move { from, to } => (&mut from.0[..], to.as_mut()),
        Operation::Fill { path, .. }
        | Operation::Replace { path, .. }
        | Operation::Compute { path, .. } => (&mut path.0[..], None),
        Operation::Call { .. } => (&mut [][..], None),
    };
    for segment in path.iter_mut().rev() {
        let Some(key) = segment.key().map(str::to_owned) else { continue };
        *segment = match choices.split_off_last() {
            Some(Choice::Matching(Matching::AnyCase)) => PatternSegment::Key(key),
            Some(Choice::Matching(Matching::Variant)) => PatternSegment::Variant(key),
            Some(_) => return Err("in `as`, a key is a field or a variant".to_owned()),
            None => break,
        };
    }
    // While both paths stay in the same object, the target's keys match in the same way as the source's.
    for (to, from) in target.into_iter().flat_map(|to| &mut to.0).zip(&*path) {
        let Some(key) = to.key().map(str::to_owned) else { continue };
        let is_variant = matches!(from, PatternSegment::Variant(_));
        *to = if is_variant { PatternSegment::Variant(key) } else { PatternSegment::Key(key) };
        if to != from {
            break;
        }
    }
    if choices.is_empty() {
        Ok(())
    } else {
        Err("`as` has more words than this step has keys and values".to_owned())
    }
}

fn key_matching(parent: Found<'_>, key: &str) -> Matching {
    let keys = parent.map(|(layout, shape)| match shape {
        Shape::Map { key, .. } => layout.resolve(key),
        shape => shape,
    });
    match keys {
        Some(Shape::Enum(variants)) => variant_matching(variants, key),
        _ => Matching::AnyCase,
    }
}

fn value_matching(found: Found<'_>, old: &Json) -> Matching {
    match found.map(|(_, shape)| shape) {
        Some(Shape::Enum(variants)) => variant_matching(variants, old.as_str().unwrap_or_default()),
        Some(Shape::Integer(_)) => Matching::Integer,
        Some(Shape::Float(precision, _)) => Matching::Float(*precision),
        Some(Shape::Decimal(..)) => Matching::Float(Precision::Double),
        Some(Shape::Text(Text::Instant | Text::Duration)) => Matching::Time,
        Some(shape) if shape.is_tag() || *shape == Shape::Text(Text::Uuid) => Matching::AnyCase,
        _ => Matching::Exact,
    }
}

/// A variant that is itself named `Scope::A` must not be taken for a spelling of `A`.
fn variant_matching(variants: &[Variant], name: &str) -> Matching {
    let is_rival =
        |other: &Variant| other.name.len() > name.len() && spells_variant(&other.name, name);
    if variants.iter().any(is_rival) { Matching::AnyCase } else { Matching::Variant }
}

/// Keeps a `replace` from matching a string that an earlier step wrote.
///
/// If `0` becomes `"1"` and then `1` becomes `"2"`, the second step must not take the first step's `"1"` for an
/// integer. So the second step matches exactly, and a prelude to the first turns the payload's own `"1"` into `1`.
fn keep_written_strings(migration: &mut Migration) {
    let (mut written, mut preludes) = (Vec::new(), Vec::new());
    for (index, step) in migration.steps.iter_mut().enumerate() {
        for operation in &mut step.operations {
            let Operation::Replace { path, old, matching, new } = operation else { continue };
            let finds =
                |(_, at, text): &&(usize, _, Json)| at == path && matching.matches(text, old);
            let writer = written.iter().find(finds).filter(|_| *matching == Matching::Integer);
            if let Some((writer, ..)) = writer {
                let (path, old, new) = (path.clone(), old.clone(), old.clone());
                preludes
                    .push((*writer, Operation::Replace { path, old, matching: *matching, new }));
                *matching = Matching::Exact;
            }
            written.extend(new.as_str().map(|_| (index, path.clone(), new.clone())));
        }
    }
    for (writer, operation) in preludes {
        migration.steps[writer].prelude.push(operation);
    }
}

/// Where the value at `path` is after these operations, unless it has been dropped.
fn follow(path: &[PatternSegment], later: &[Operation]) -> Option<Vec<PatternSegment>> {
    later.iter().try_fold(path.to_vec(), |path, operation| match operation {
        Operation::Move { from, to } if path.starts_with(&from.0) => {
            Some([&to.as_ref()?.0, &path[from.0.len()..]].concat())
        }
        Operation::Compute { path: own, function: Function::Convert { to: Target::List, .. } }
            if path.starts_with(&own.0) =>
        {
            Some([&own.0, &[PatternSegment::Each][..], &path[own.0.len()..]].concat())
        }
        _ => Some(path),
    })
}

/// Where the value at `path` was before these operations, if that is known.
fn trace_back(path: &[PatternSegment], earlier: &[Operation]) -> Option<Vec<PatternSegment>> {
    earlier.iter().rev().try_fold(path.to_vec(), |path, operation| match operation {
        Operation::Move { from, to: Some(to) } if path.starts_with(&to.0) => {
            Some([&from.0, &path[to.0.len()..]].concat())
        }
        Operation::Move { from, .. } if path.starts_with(&from.0) => None,
        Operation::Compute { path: own, function: Function::Convert { to, .. } }
            if path.starts_with(&own.0) =>
        {
            match (to, &path[own.0.len()..]) {
                (Target::List, [PatternSegment::Each, rest @ ..]) => Some([&own.0, rest].concat()),
                _ => None,
            }
        }
        Operation::Call { .. } => None,
        _ => Some(path),
    })
}

pub(crate) fn shape_at<'a>(layout: &'a Layout, path: &[PatternSegment]) -> Found<'a> {
    let shape =
        path.iter().try_fold(&layout.root, |shape, segment| segment.child(layout, shape))?;
    Some((layout, layout.resolve_present(shape)))
}

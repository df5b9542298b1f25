//! Settles which spellings each operation matches.
//!
//! `"dormant"` is the variant `Dormant`, but it is not the string `"Dormant"`. So the answer depends on
//! the shape that the value had when the migration was written. A contract has that shape. The game
//! has only the newest, and infers the answer from where the value ends up. Where that would be
//! wrong, the step has to state its matching.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Migration, Step};
use crate::json::Json;
use crate::plan::{Operation, PatternSegment};
use crate::shape::{Layout, Shape, Variant};
use crate::spelling::{Matching, spells_variant};

/// The layout of each version that a contract has a schema for.
type Versions = BTreeMap<u8, Arc<Layout>>;

/// A shape, and the layout that its names refer to.
type Found<'a> = Option<(&'a Layout, &'a Shape)>;

/// Resolves as the game does. `newest` is the layout that the last migration leads to.
pub fn resolve_in_game(migrations: &mut [Migration], newest: &Layout) {
    let operations = operations_of(migrations);
    let steps = migrations.iter_mut().flat_map(|migration| &mut migration.steps);
    resolve(steps, |index, path| shape_at(newest, &follow(path, &operations[index + 1..])?));
}

/// Resolves each migration from the schemas on either side of it. Where the contract has no older
/// one, all that is left is to infer as the game does. `migrations` are in order.
pub fn resolve_in_contract(migrations: &mut [Migration], versions: &Versions) {
    let Some((_, newest)) = versions.last_key_value() else { return };
    if migrations.iter().any(|migration| !has_older_schema(migration, versions)) {
        resolve_in_game(migrations, newest);
    }
    for ((from, old), (to, new)) in versions.iter().zip(versions.iter().skip(1)) {
        let [start, end] =
            [from, to].map(|version| migrations.partition_point(|one| one.to <= *version));
        let between = &mut migrations[start..end];
        let operations = operations_of(between);
        resolve(between.iter_mut().flat_map(|migration| &mut migration.steps), |index, path| {
            // A value that an earlier step made has no old shape.
            trace_back(path, &operations[..index])
                .and_then(|path| shape_at(old, &path))
                .or_else(|| shape_at(new, &follow(path, &operations[index + 1..])?))
        });
        between.iter_mut().for_each(keep_written_strings);
    }
}

fn has_older_schema(migration: &Migration, versions: &Versions) -> bool {
    versions.range(..migration.to).next().is_some()
}

/// A step that the game would not run as its own version means it.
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
    resolve_in_game(&mut inferred, newest);
    meant
        .iter_mut()
        .flat_map(|migration| &mut migration.steps)
        .for_each(|step| step.stated.clear());
    resolve_in_contract(&mut meant, versions);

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
                let stated = step.stating(&words).expect("the words come from the step's own path");
                found.push(Unstated { to: meant.to, index, stated });
            }
        }
    }
    found
}

/// The words that make `inferred` match as `meant` does, if the difference can reach a saved value.
fn correction(inferred: &Operation, meant: &Operation, later: &[Operation]) -> Option<String> {
    let (wrong, right) = (words(inferred), words(meant));
    let first = wrong.iter().zip(&right).position(|(wrong, right)| wrong != right)?;
    let changed = match meant {
        Operation::Replace { path, .. } => &path.0[..],
        _ => meant.path()?.split_last_key()?.0,
    };
    let may_be_read = later.iter().any(|operation| matches!(operation, Operation::Call { .. }));
    (may_be_read || follow(changed, later).is_some()).then(|| right[first..].join("."))
}

/// The word for each key of the path, and then for the value that is looked for.
fn words(operation: &Operation) -> Vec<&'static str> {
    let keys =
        operation.path().into_iter().flat_map(|path| &path.0).filter_map(|segment| match segment {
            PatternSegment::Key(_) => Some("field"),
            PatternSegment::Variant(_) => Some(Matching::Variant.word()),
            PatternSegment::Each => None,
        });
    let value = match operation {
        Operation::Replace { old, matching, .. } => Some(effective(*matching, old).word()),
        _ => None,
    };
    keys.chain(value).collect()
}

/// `Exact`, where `matching` finds no other spelling of `old`.
fn effective(matching: Matching, old: &Json) -> Matching {
    match (matching, old) {
        (Matching::AnyCase | Matching::Variant, Json::String(_)) => matching,
        (Matching::Integer, _) if old.as_integer().is_some() => matching,
        _ => Matching::Exact,
    }
}

fn operations_of(migrations: &[Migration]) -> Vec<Operation> {
    migrations.iter().flat_map(Migration::operations).cloned().collect()
}

/// `shape_of` gives the shape at a path, as the operation with that index meets it.
fn resolve<'a, 's>(
    steps: impl Iterator<Item = &'s mut Step>,
    shape_of: impl Fn(usize, &[PatternSegment]) -> Found<'a>,
) {
    let mut index = 0;
    for step in steps {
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
            let mut matchings: Vec<Matching> = keys.collect();
            if let Operation::Replace { old, .. } = &*operation {
                matchings.push(effective(value_matching(shape_of(index, path), old), old));
            }
            set_last(operation, &matchings).expect("there is one for each key and value");
            index += 1;
        }
        apply_stated(step).expect("it was checked when it was stated");
    }
}

pub(super) fn apply_stated(step: &mut Step) -> Result<(), String> {
    let stated: Vec<Matching> = step.stated.iter().map(|(_, matching)| *matching).collect();
    step.operations.iter_mut().try_for_each(|operation| set_last(operation, &stated))
}

/// Sets the matching of the value, if the operation looks for one, and of the keys before it.
fn set_last(operation: &mut Operation, mut matchings: &[Matching]) -> Result<(), String> {
    let (path, target) = match operation {
        Operation::Move { from, to } => (&mut from.0[..], to.as_mut()),
        Operation::Fill { path, .. } => (&mut path.0[..], None),
        Operation::Replace { path, matching, .. } => {
            *matching = matchings.split_off_last().copied().unwrap_or(*matching);
            (&mut path.0[..], None)
        }
        Operation::Call { .. } => (&mut [][..], None),
    };
    for segment in path.iter_mut().rev() {
        let Some(key) = segment.key().map(str::to_owned) else { continue };
        *segment = match matchings.split_off_last() {
            Some(Matching::AnyCase) => PatternSegment::Key(key),
            Some(Matching::Variant) => PatternSegment::Variant(key),
            Some(other) => {
                return Err(format!("a key is a field or a variant, and not {}", other.word()));
            }
            None => break,
        };
    }
    // As long as both paths are in the same object, their keys are of the same kind.
    for (to, from) in target.into_iter().flat_map(|to| &mut to.0).zip(&*path) {
        let Some(key) = to.key().map(str::to_owned) else { continue };
        let is_variant = matches!(from, PatternSegment::Variant(_));
        *to = if is_variant { PatternSegment::Variant(key) } else { PatternSegment::Key(key) };
        if to != from {
            break;
        }
    }
    if matchings.is_empty() {
        Ok(())
    } else {
        Err("this step has not that much to match".to_owned())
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
        Some(shape) if shape.is_tag() => Matching::AnyCase,
        _ => Matching::Exact,
    }
}

/// A variant that is itself named `Scope::A` must not be taken for a spelling of `A`.
fn variant_matching(variants: &[Variant], name: &str) -> Matching {
    let is_rival =
        |other: &Variant| other.name.len() > name.len() && spells_variant(&other.name, name);
    if variants.iter().any(is_rival) { Matching::AnyCase } else { Matching::Variant }
}

/// Where `0` becomes `"1"` and then `1` becomes `"2"`, the second step must not find the first one's string.
fn keep_written_strings(migration: &mut Migration) {
    let mut written = Vec::new();
    for step in &mut migration.steps {
        for operation in &mut step.operations {
            let Operation::Replace { path, old, matching, new } = operation else { continue };
            let finds = |(at, text): &(_, Json)| at == path && matching.matches(text, old);
            if *matching == Matching::Integer && step.stated.is_empty() && written.iter().any(finds)
            {
                *matching = Matching::Exact;
            }
            written.extend(new.as_str().map(|_| (path.clone(), new.clone())));
        }
    }
}

/// Where the value at `path` is after these operations, unless it has been dropped.
fn follow(path: &[PatternSegment], later: &[Operation]) -> Option<Vec<PatternSegment>> {
    later.iter().try_fold(path.to_vec(), |path, operation| match operation {
        Operation::Move { from, to } if path.starts_with(&from.0) => {
            Some([&to.as_ref()?.0, &path[from.0.len()..]].concat())
        }
        _ => Some(path),
    })
}

/// Where the value at `path` was before these operations, if that can be told.
fn trace_back(path: &[PatternSegment], earlier: &[Operation]) -> Option<Vec<PatternSegment>> {
    earlier.iter().rev().try_fold(path.to_vec(), |path, operation| match operation {
        Operation::Move { from, to: Some(to) } if path.starts_with(&to.0) => {
            Some([&from.0, &path[to.0.len()..]].concat())
        }
        Operation::Move { from, .. } if path.starts_with(&from.0) => None,
        Operation::Call { .. } => None,
        _ => Some(path),
    })
}

fn shape_at<'a>(layout: &'a Layout, path: &[PatternSegment]) -> Found<'a> {
    let shape =
        path.iter().try_fold(&layout.root, |shape, segment| layout.child(shape, segment.key()))?;
    Some((layout, layout.resolve_present(shape)))
}

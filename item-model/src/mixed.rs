//! Finds an entry that mixes versions, by a key that only another version of its module has.
//!
//! A client that does not migrate writes its own keys under the version that it was sent. Steps would then read a
//! value that is not there, or change one a second time.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::downgrade::fields_of;
use crate::json::{Json, Path, Segment};
use crate::lineage::Lineage;
use crate::plan::{Operation, PathPattern, PatternSegment, is_part_key};
use crate::problem::{Problem, quote};
use crate::shape::{Layout, Shape};
use crate::step::Migration;

/// The keys that an entry at one version must not have.
#[derive(Clone, Debug, Default)]
pub struct StrayKeys(Vec<PathPattern>);

impl StrayKeys {
    /// The keys that steps move or remove, and that `version` cannot have. This is all that the game can tell, since it
    /// has only the newest layout.
    pub fn of_steps(of: Lineage<'_>, version: u8) -> StrayKeys {
        let later = Vec::from_iter(of.after(version).iter().flat_map(Migration::operations));
        StrayKeys::outermost(moved(of).filter(|path| !may_be_key(path, &later, of.layout)))
    }

    /// The keys of every other version, and of the steps, that `version` does not have.
    pub fn of_layouts(
        of: Lineage<'_>,
        version: u8,
        layouts: &BTreeMap<u8, Arc<Layout>>,
    ) -> StrayKeys {
        let Some(own) = layouts.get(&version) else { return StrayKeys::of_steps(of, version) };
        let others = layouts.iter().filter(|(number, _)| **number != version);
        let fields = others.flat_map(|(_, layout)| fields_of(layout).0).map(|(path, _)| path);
        StrayKeys::outermost(fields.chain(moved(of)).filter(|path| lacks(own, &path.0)))
    }

    fn outermost(paths: impl Iterator<Item = PathPattern>) -> StrayKeys {
        let mut paths = Vec::from_iter(paths);
        paths.sort_by_cached_key(|path| path.to_string().to_ascii_lowercase());
        paths.dedup_by(|inner, outer| starts_with(&inner.0, &outer.0));
        StrayKeys(paths)
    }

    /// Their paths.
    pub fn paths(&self) -> &[PathPattern] {
        &self.0
    }

    /// The first of them that `data` has, in any ASCII case.
    pub fn find(&self, data: &Json) -> Option<Problem> {
        let inside_out = self.0.iter().find_map(|path| find(data, &path.0))?;
        let Segment::Key(key) = &inside_out[0] else { unreachable!("each path ends in a key") };
        let found = format!("{}, which only another version has", quote(key));
        let problem = Problem::new("the keys of one version", found);
        Some(Problem { path: Path::from_inside_out(inside_out), is_about_key: true, ..problem })
    }
}

fn find(value: &Json, path: &[PatternSegment]) -> Option<Vec<Segment>> {
    let Some((first, rest)) = path.split_first() else { return Some(Vec::new()) };
    let (mut found, segment) = match first {
        PatternSegment::Each => (value.elements().iter().enumerate())
            .find_map(|(index, element)| Some((find(element, rest)?, Segment::Index(index))))?,
        _ => (value.members().iter())
            .filter(|(key, _)| first.key().is_none() || first.matches(key))
            .find_map(|(key, member)| Some((find(member, rest)?, Segment::Key(key.clone()))))?,
    };
    found.push(segment);
    Some(found)
}

/// Each path that a step moves a key from or to.
fn moved(of: Lineage<'_>) -> impl Iterator<Item = PathPattern> {
    let ends = of.migrations.iter().flat_map(Migration::operations).flat_map(|one| match one {
        Operation::Move { from, to } => [Some(from), to.as_ref()],
        _ => [None, None],
    });
    let is_field = |path: &&PathPattern| matches!(path.0.last(), Some(PatternSegment::Key(key)) if !is_part_key(key));
    ends.flatten().filter(is_field).cloned()
}

fn starts_with(path: &[PatternSegment], start: &[PatternSegment]) -> bool {
    let is_same = |(a, b): (&PatternSegment, &PatternSegment)| match a.key().zip(b.key()) {
        Some((a, b)) => a.eq_ignore_ascii_case(b),
        None => a == b,
    };
    path.len() >= start.len() && path.iter().zip(start).all(is_same)
}

/// Whether valid data may have `path`, given the operations that lead from it to the `newest` layout. In doubt it may.
fn may_be_key(path: &PathPattern, operations: &[&Operation], newest: &Layout) -> bool {
    let (mut path, mut had_to_be_free) = (path.0.clone(), false);
    for operation in operations {
        let Some(own) = operation.path() else { return true };
        let is_read = !had_to_be_free && starts_with(&own.0, &path);
        match operation {
            _ if is_read => return true,
            Operation::Move { to: Some(to), .. } if starts_with(&path, &own.0) => {
                path = [&to.0, &path[own.0.len()..]].concat();
            }
            Operation::Move { to: Some(to), .. } => had_to_be_free |= starts_with(&path, &to.0),
            Operation::Move { to: None, .. } if starts_with(&path, &own.0) => return true,
            _ if path.len() > own.0.len() && starts_with(&path, &own.0) => return true,
            _ => {}
        }
    }
    // In a map or a union, a valid value can have the target of a move while it lacks the source.
    !(lacks(newest, &path) || had_to_be_free && is_plain_field(newest, &path))
}

/// Whether `path` is a field of a struct, with no union on the way to it.
fn is_plain_field(layout: &Layout, path: &[PatternSegment]) -> bool {
    let Some((_, outer)) = path.split_last() else { return false };
    let parent = outer.iter().try_fold(&layout.root, |shape, segment| {
        let is_union = matches!(layout.resolve_present(shape), Shape::Union(_));
        segment.child(layout, shape).filter(|_| !is_union)
    });
    parent.is_some_and(|parent| matches!(layout.resolve_present(parent), Shape::Struct(_)))
}

/// Whether the layout has an object at the parent of `path`, and no valid value has the key there.
fn lacks(layout: &Layout, path: &[PatternSegment]) -> bool {
    let any_key = [&path[..path.len() - 1], &[PatternSegment::Values]].concat();
    may_have(layout, &layout.root, &any_key) && !may_have(layout, &layout.root, path)
}

fn may_have(layout: &Layout, shape: &Shape, path: &[PatternSegment]) -> bool {
    let Some((first, rest)) = path.split_first() else { return true };
    let is_element = *first == PatternSegment::Each;
    let selects = |key: &str| first.key().map_or(!is_element, |own| own.eq_ignore_ascii_case(key));
    let inside = |shape: &Shape| may_have(layout, shape, rest);
    match layout.resolve_present(shape) {
        Shape::Foreign(_) => true,
        Shape::Struct(_) if *path == [PatternSegment::Values] => true,
        Shape::Struct(fields) => fields.iter().any(|one| selects(&one.key) && inside(&one.shape)),
        Shape::Enum(variants) => {
            variants.iter().any(|one| selects(&one.name) && one.data.as_ref().is_some_and(inside))
        }
        Shape::Union(union) => union.cases().any(|(_, case)| may_have(layout, case, path)),
        Shape::Map { value, .. } => !is_element && inside(value),
        other => is_element && other.parts().into_iter().any(inside),
    }
}

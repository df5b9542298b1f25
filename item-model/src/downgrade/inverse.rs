//! Derives the operations that undo a migration. They are ordinary operations, so runtimes need nothing new.

use crate::json::{Exact, Json};
use crate::plan::{
    ANY_INTEGER, Counting, Function, Matching, Operation, PathPattern, PatternSegment, Rounding,
    TAG_KEY, Target, is_part_key,
};
use crate::problem::Problems;
use crate::shape::{Field, Layout, Precision, Shape, Text, references};
use crate::step::shape_at;

/// Bounds the work on layouts whose paths grow exponentially, as when each type uses the next one twice.
const MAX_FIELDS: usize = 4096;

/// The temporary key of a value while the object that it was moved into is dropped.
const TEMPORARY_KEY: &str = "$moved";

/// An operation, with the inverse that its step declares by `down` or `restore`.
pub(super) struct Stage {
    pub operation: Operation,
    pub declared: Option<Operation>,
}

/// The path of each field, with the default that can be written out there.
type Fields<'a> = Vec<(PathPattern, Option<&'a Json>)>;

/// The path of every field at any depth, outer fields first, and whether the list is complete.
pub(crate) fn fields_of(layout: &Layout) -> (Fields<'_>, bool) {
    let mut walk =
        Walk { layout, at: Vec::new(), open: Vec::new(), found: Vec::new(), is_complete: true };
    walk.shape(&layout.root);
    (walk.found, walk.is_complete)
}

struct Walk<'a> {
    layout: &'a Layout,
    at: Vec<PatternSegment>,
    /// The named types that enclose the current place.
    open: Vec<&'a str>,
    found: Fields<'a>,
    is_complete: bool,
}

impl<'a> Walk<'a> {
    fn shape(&mut self, shape: &'a Shape) {
        match shape {
            Shape::Named(name) if self.open.contains(&&**name) || self.found.len() > MAX_FIELDS => {
                self.is_complete = false;
            }
            Shape::Named(name) => {
                self.open.push(name);
                self.shape(&self.layout.types[name].shape);
                self.open.pop();
            }
            Shape::Option(inner) => self.shape(inner),
            Shape::List(inner, _) | Shape::Set(inner, _) => {
                self.inside(PatternSegment::Each, inner)
            }
            Shape::Map { value, .. } => self.inside(PatternSegment::Values, value),
            Shape::Struct(fields) => {
                for field in fields {
                    let key = PatternSegment::Key(field.key.clone());
                    self.found.push((
                        PathPattern([&self.at, std::slice::from_ref(&key)].concat()),
                        field.default.as_ref(),
                    ));
                    self.inside(key, &field.shape);
                }
            }
            Shape::Enum(variants) => {
                for (name, data) in
                    variants.iter().filter_map(|v| Some((&v.name, v.data.as_ref()?)))
                {
                    self.inside(PatternSegment::Variant(name.clone()), data);
                }
            }
            // A path cannot tell the variants apart, so no variant's default may be written out.
            Shape::Union(union) => {
                let first = self.found.len();
                union.cases().for_each(|(_, case)| self.shape(case));
                self.found[first..].iter_mut().for_each(|(_, default)| *default = None);
                self.is_complete = false;
            }
            // A path cannot name a position of a tuple.
            Shape::Tuple(_) => self.is_complete &= references(shape).is_empty(),
            _ => {}
        }
    }

    fn inside(&mut self, segment: PatternSegment, shape: &'a Shape) {
        self.at.push(segment);
        self.shape(shape);
        self.at.pop();
    }
}

/// Undoes the stages in reverse order, and then drops the newer `fields` that `old` has no place for.
pub(super) fn inverse(stages: &[Stage], old: &Layout, fields: &Fields<'_>) -> Vec<Operation> {
    let mut operations = Vec::new();
    let mut paths: Vec<_> = fields.iter().map(|(path, _)| path.0.clone()).collect();
    for (index, stage) in stages.iter().enumerate().rev() {
        operations
            .extend(Undo { old, earlier: &stages[..index], paths: &paths }.of(&stage.operation));
        operations.extend(stage.declared.clone());
        paths.retain_mut(|path| step_back(path, stage));
    }
    let mut dropped: Vec<Vec<PatternSegment>> = Vec::new();
    for path in paths {
        let is_new =
            shape_at(old, &path).is_none() && path.last().is_some_and(|last| last.key().is_some());
        if is_new && !dropped.iter().any(|outer| path.starts_with(outer)) {
            dropped.push(path);
        }
    }
    operations.extend(dropped.into_iter().map(|path| drop_key(&PathPattern(path))));
    operations
}

/// Where the key at `path` was before these stages. `None` if that place was another key's.
fn origin(path: &[PatternSegment], stages: &[Stage]) -> Option<Vec<PatternSegment>> {
    let mut path = path.to_vec();
    stages.iter().rev().all(|stage| step_back(&mut path, stage)).then_some(path)
}

/// Changes `path` to where its key was before the stage. `false` if that place was another key's.
fn step_back(path: &mut Vec<PatternSegment>, stage: &Stage) -> bool {
    match &stage.operation {
        Operation::Move { from, to: Some(to) } if path.starts_with(&to.0) => {
            *path = [&from.0, &path[to.0.len()..]].concat();
        }
        Operation::Move { from, .. } if path.starts_with(&from.0) => return false,
        Operation::Compute { path: own, function: Function::Convert { to: Target::List, .. } }
            if path.len() > own.0.len() && path.starts_with(&own.0) =>
        {
            path.remove(own.0.len());
        }
        // The key of a gameplay tag comes and goes with the conversion.
        Operation::Compute {
            path: own,
            function: Function::Convert { to: Target::GameplayTag, .. },
        } if path.len() > own.0.len() && path.starts_with(&own.0) => {
            return false;
        }
        _ => {}
    }
    true
}

fn drop_key(path: &PathPattern) -> Operation {
    Operation::Move { from: path.clone(), to: None }
}

fn move_key(from: &PathPattern, to: &PathPattern) -> Operation {
    Operation::Move { from: from.clone(), to: Some(to.clone()) }
}

/// What surrounds the operation that is to be undone.
struct Undo<'a> {
    old: &'a Layout,
    earlier: &'a [Stage],
    /// The paths that the newest version's fields have just after the operation.
    paths: &'a [Vec<PatternSegment>],
}

impl Undo<'_> {
    fn of(&self, operation: &Operation) -> Vec<Operation> {
        match operation {
            Operation::Move { from, to } => self.move_back(from, to.as_ref()),
            Operation::Replace { path, old, new, .. }
                if old == new || self.was_valid_before(path, old, new) =>
            {
                Vec::new()
            }
            Operation::Replace { path, old, new, matching } => {
                let matching =
                    if *matching == Matching::AnyCase { *matching } else { Matching::Exact };
                vec![Operation::Replace {
                    path: path.clone(),
                    old: new.clone(),
                    matching,
                    new: old.clone(),
                }]
            }
            Operation::Compute { path, function } => {
                let computed = self.computed_before(path, function);
                let before = computed.as_ref().or_else(|| self.shape_before(path));
                let function = self.inverse_function(function, before);
                Vec::from_iter(
                    function.map(|function| Operation::Compute { path: path.clone(), function }),
                )
            }
            // A key that was filled in is dropped with the other new keys.
            Operation::Fill { .. } | Operation::Call { .. } => Vec::new(),
        }
    }

    fn shape_before(&self, path: &PathPattern) -> Option<&Shape> {
        shape_at(self.old, &origin(&path.0, self.earlier)?).map(|(_, shape)| shape)
    }

    /// The kind of value that `function` finds at `path`, if an earlier function has changed that kind.
    fn computed_before(&self, path: &PathPattern, function: &Function) -> Option<Shape> {
        let double = Shape::Float(Precision::Double, Precision::Double.range());
        let is_time = matches!(function, Function::Convert { to: Target::Time(..), .. });
        let mut path = path.0.clone();
        for stage in self.earlier.iter().rev() {
            match &stage.operation {
                Operation::Compute { path: own, function } if own.0 == path => match function {
                    Function::Scale { round: None, .. } if is_time => return Some(double),
                    Function::Scale { .. } => {}
                    Function::Convert { to, .. } => {
                        return Some(match to {
                            Target::Time(kind, _) => Shape::Text(*kind),
                            Target::Integer(_) | Target::Count(_, Some(_)) => {
                                Shape::integer(ANY_INTEGER)
                            }
                            Target::Number | Target::Count(_, None) => double,
                            Target::String => Shape::ANY_STRING,
                            Target::Boolean => Shape::Bool,
                            Target::Name => Shape::Text(Text::Name),
                            Target::Tag => Shape::Text(Text::Tag),
                            Target::GameplayTag => {
                                Shape::Struct(vec![Field::new(TAG_KEY, Shape::Text(Text::Tag))])
                            }
                            Target::List | Target::Element => return None,
                        });
                    }
                },
                _ if !step_back(&mut path, stage) => return None,
                _ => {}
            }
        }
        None
    }

    /// The declared shape, which may be an option.
    fn field_before(&self, path: &PathPattern) -> Option<&Shape> {
        let path = origin(&path.0, self.earlier)?;
        path.iter().try_fold(&self.old.root, |shape, segment| segment.child(self.old, shape))
    }

    fn move_back(&self, from: &PathPattern, to: Option<&PathPattern>) -> Vec<Operation> {
        // The move left `from` free, so whatever is there now is newer.
        let is_reused = self.paths.iter().any(|path| path.starts_with(&from.0));
        let mut operations = Vec::from_iter(is_reused.then(|| drop_key(from)));
        match to {
            None => {}
            Some(to) if to.0.starts_with(&from.0) && to.0.len() > from.0.len() => {
                let key = PatternSegment::Key(TEMPORARY_KEY.to_owned());
                let temporary = PathPattern([&from.0[..from.0.len() - 1], &[key]].concat());
                return vec![move_key(to, &temporary), drop_key(from), move_key(&temporary, from)];
            }
            // The variant was merged into another that the older version has too, so it stays merged.
            Some(to)
                if matches!(to.0.last(), Some(PatternSegment::Variant(_)))
                    && self.shape_before(to).is_some() => {}
            // Only the key's case changed. Keys match in any case, so dropping `from` would drop the value.
            Some(to) if to.to_string().eq_ignore_ascii_case(&from.to_string()) => {
                return vec![move_key(to, from)];
            }
            Some(to) => operations.push(move_key(to, from)),
        }
        // A missing split-off module was null in the older version, which may require the key.
        let is_part =
            to.is_some_and(|to| to.0.last().and_then(PatternSegment::key).is_some_and(is_part_key));
        if is_part
            && self
                .field_before(from)
                .is_some_and(|shape| matches!(self.old.resolve(shape), Shape::Option(_)))
        {
            operations.push(Operation::Fill { path: from.clone(), value: Json::Null });
        }
        operations
    }

    /// Whether `new` was already a valid value before `old` was merged into it. If so, it is not replaced back.
    fn was_valid_before(&self, path: &PathPattern, old: &Json, new: &Json) -> bool {
        let Some(shape) = self.shape_before(path) else { return false };
        let was_replaced = self.earlier.iter().any(|stage| {
            matches!(&stage.operation, Operation::Replace { path: own, old, .. } if own == path && old == new)
        });
        let mut problems = Problems::default();
        self.old.normalize(shape, &mut new.clone(), &mut problems);
        let is_closed = matches!(shape, Shape::Enum(_) | Shape::Bool) || old.is_null();
        is_closed && !was_replaced && problems.iter().next().is_none()
    }

    fn inverse_function(&self, function: &Function, before: Option<&Shape>) -> Option<Function> {
        let to = match (function, before) {
            (Function::Scale { by, per, round }, _) => {
                let round = Rounding::undoing(*round);
                return Some(Function::Scale {
                    by: Exact::new(&format!("{per}e{}", by.places())),
                    per: by.scaled(by.places())?.try_into().ok()?,
                    round: matches!(before, Some(Shape::Integer(_))).then_some(round),
                });
            }
            (Function::Convert { to: Target::List, .. }, _) => Target::Element,
            (Function::Convert { to: Target::Time(_, counting), .. }, _) => {
                let is_whole = matches!(before, Some(Shape::Integer(_)));
                let round = is_whole.then(|| Rounding::undoing(counting.round));
                Target::Count(
                    Counting { round, ..counting.clone() },
                    is_whole.then_some(ANY_INTEGER),
                )
            }
            (Function::Convert { to: Target::Count(counting, _), .. }, before) => {
                let Some(Shape::Text(kind @ (Text::Duration | Text::Timespan | Text::Instant))) =
                    before
                else {
                    return None;
                };
                let round = Some(Rounding::undoing(counting.round));
                Target::Time(*kind, Counting { round, ..counting.clone() })
            }
            (
                Function::Convert { to: Target::Name | Target::Tag | Target::GameplayTag, .. },
                Some(before),
            ) => match before {
                Shape::Struct(_) => Target::GameplayTag,
                Shape::Text(Text::Tag) => Target::Tag,
                _ => Target::Name,
            },
            (_, Some(Shape::Bool)) => Target::Boolean,
            (_, Some(Shape::String(..) | Shape::Text(_) | Shape::Enum(_))) => Target::String,
            (Function::Convert { to: Target::String, .. }, Some(_)) => Target::Number,
            (_, Some(_)) => Target::Integer(ANY_INTEGER),
            (_, None) => return None,
        };
        Some(Function::Convert { to, otherwise: None })
    }
}

//! A flow is the set of values that an old payload can hold at one path, after the steps so far.
//!
//! It starts as the old shape, and is expanded only as deep as a step or a comparison needs.

use std::ops::RangeInclusive;

use item_model::{Among, Field, Integers, Json, Layout, Length, Shape};

use super::measure::Measure;

/// One segment of the path to a place in the old payload.
#[derive(Clone, Debug)]
pub(super) enum OriginSegment {
    /// The key of a struct, or the name of a variant.
    Key(String),
    Element,
    Position(usize),
    MapKey,
    MapValue,
}

/// Where a value came from, so that a proof can put one there.
pub(super) type Origin = Vec<OriginSegment>;

/// A value is any one of these cases.
pub(super) type Flow<'a> = Vec<Case<'a>>;

#[derive(Clone)]
pub(super) struct Case<'a> {
    pub kind: Kind<'a>,
    pub origin: Origin,
    pub source: Source,
}

/// Where the values of a case come from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    /// Unchanged from storage, so in any spelling that loaded.
    Stored,
    /// Written by a step.
    Step,
    /// Possible only if the stored value was not in canonical spelling.
    Spelling,
    /// Converted from a raw value by a step.
    Raw,
}

/// Which old payloads a proof is about.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Inputs {
    /// Every payload that loaded.
    All,
    /// The payloads in canonical spelling, without the results of converting a raw value.
    Usual,
}

#[derive(Clone)]
pub(super) enum Kind<'a> {
    /// Any value of an old shape.
    Old(&'a Shape),
    /// One value of an old shape.
    Value(Json),
    /// A value that a step wrote, and the one that it replaced.
    Written {
        value: Json,
        over: Option<Json>,
    },
    /// A range, or the multiples in one.
    Integer(Integers),
    /// The decimal strings of these integers.
    Digits(RangeInclusive<i128>),
    /// Numbers that a step computed, which need not be whole.
    Number {
        /// The least and the greatest.
        ends: [Json; 2],
        /// How many decimal places they can have, if that has a limit.
        places: Option<i64>,
    },
    Object(Vec<Slot<'a>>),
    Variant(String, Flow<'a>),
    List {
        element: Flow<'a>,
        length: Length,
        is_unique: bool,
    },
    Tuple(Vec<Flow<'a>>),
    Map {
        key: Flow<'a>,
        value: Flow<'a>,
        length: Length,
    },
}

#[derive(Clone)]
pub(super) struct Slot<'a> {
    pub key: String,
    pub flow: Flow<'a>,
    /// One element for each way in which the key can be missing: the default that it then stood for, if any.
    pub absent: Vec<Option<Json>>,
    pub origin: Origin,
    pub measure: Option<Measure>,
}

impl<'a> Case<'a> {
    pub(super) fn root(layout: &'a Layout) -> Flow<'a> {
        vec![Case { kind: Kind::Old(&layout.root), origin: Vec::new(), source: Source::Stored }]
    }

    pub(super) fn with(&self, kind: Kind<'a>) -> Case<'a> {
        let source = if self.source == Source::Stored { Source::Step } else { self.source };
        Case { kind, origin: self.origin.clone(), source }
    }

    /// A case for some of this case's values, with the same origin.
    pub(super) fn part(&self, kind: Kind<'a>) -> Case<'a> {
        Case { source: self.source, ..self.with(kind) }
    }

    /// Whether it is among the [usual](Inputs::Usual) inputs.
    pub(super) fn is_usual(&self) -> bool {
        matches!(self.source, Source::Stored | Source::Step)
    }

    fn child(&self, segment: OriginSegment, shape: &'a Shape) -> Case<'a> {
        Case {
            kind: Kind::Old(shape),
            origin: [&self.origin[..], &[segment]].concat(),
            source: self.source,
        }
    }

    pub(super) fn constant(&self) -> Option<&Json> {
        if let Kind::Value(value) | Kind::Written { value, .. } = &self.kind {
            Some(value)
        } else {
            None
        }
    }

    /// The stored value that leads to this case, if there is exactly one.
    pub(super) fn old_value(&self) -> Option<Json> {
        match &self.kind {
            Kind::Value(value) | Kind::Written { over: Some(value), .. } => Some(value.clone()),
            _ => None,
        }
    }

    pub(super) fn is_null(&self) -> bool {
        self.constant().is_some_and(Json::is_null)
    }

    /// The cases of an old shape, expanded by one level. `None` if the shape has no parts.
    pub(super) fn opened(&self, old: &'a Layout) -> Option<Flow<'a>> {
        let Kind::Old(shape) = self.kind else { return None };
        let kinds = match old.resolve(shape) {
            Shape::Bool => vec![Kind::Value(true.into()), Kind::Value(false.into())],
            Shape::Integer(integers) => match integers.among {
                Among::Named(_) => {
                    integers.iter().map(|one| Kind::Value(Json::integer(one))).collect()
                }
                Among::NonZero => [*integers.start()..=-1, 1..=*integers.end()]
                    .map(|half| Kind::Integer(half.into()))
                    .into(),
                Among::All | Among::Multiples(_) => vec![Kind::Integer(integers.clone())],
            },
            Shape::Tuple(positions) => {
                let flow = |(index, shape)| vec![self.child(OriginSegment::Position(index), shape)];
                vec![Kind::Tuple(positions.iter().enumerate().map(flow).collect())]
            }
            Shape::Union(union) => {
                let cases = union
                    .cases()
                    .map(|(one, case)| self.child(OriginSegment::Key(one.name.clone()), case));
                return Some(cases.collect());
            }
            Shape::Option(inner) => vec![Kind::Old(inner), Kind::Value(Json::Null)],
            shape @ (Shape::List(element, length) | Shape::Set(element, length)) => {
                let (element, is_unique) = (
                    vec![self.child(OriginSegment::Element, element)],
                    matches!(shape, Shape::Set(..)),
                );
                vec![Kind::List { element, length: *length, is_unique }]
            }
            Shape::Map { key, value, length } => {
                let (key, value) = (
                    vec![self.child(OriginSegment::MapKey, key)],
                    vec![self.child(OriginSegment::MapValue, value)],
                );
                vec![Kind::Map { key, value, length: *length }]
            }
            Shape::Struct(fields) => {
                let slots = fields.iter().map(|field| {
                    let case = self.child(OriginSegment::Key(field.key.clone()), &field.shape);
                    Slot {
                        key: field.key.clone(),
                        absent: meaning_if_missing(old, field).into_iter().map(Some).collect(),
                        origin: case.origin.clone(),
                        flow: vec![case],
                        measure: Some(Measure::new(field.unit.clone())),
                    }
                });
                vec![Kind::Object(slots.collect())]
            }
            Shape::Enum(variants) => {
                let kinds = variants.iter().map(|variant| match &variant.data {
                    None => Kind::Value(variant.name.as_str().into()),
                    Some(data) => Kind::Variant(
                        variant.name.clone(),
                        vec![self.child(OriginSegment::Key(variant.name.clone()), data)],
                    ),
                });
                let names = kinds.map(|kind| self.part(kind));
                // The key of a map is never a number.
                let is_key = matches!(self.origin.last(), Some(OriginSegment::MapKey));
                let numbers =
                    variants.iter().filter_map(|variant| variant.number.filter(|_| !is_key));
                let numbers = numbers.map(|number| Case {
                    source: Source::Spelling,
                    ..self.with(Kind::Value(Json::integer(number)))
                });
                return Some(names.chain(numbers).collect());
            }
            _ => return None,
        };
        Some(kinds.into_iter().map(|kind| self.part(kind)).collect())
    }

    /// An object or list that a step wrote, in the form that a later step can work on.
    fn opened_constant(&self) -> Option<Case<'a>> {
        let written = |value: &Json| self.with(Kind::Written { value: value.clone(), over: None });
        Some(
            self.with(match self.constant()? {
                Json::Array(elements) => Kind::List {
                    element: elements.iter().map(written).collect(),
                    length: Length::exactly(elements.len()),
                    is_unique: false,
                },
                Json::Object(members) => Kind::Object(
                    members
                        .iter()
                        .map(|(key, value)| Slot {
                            key: key.clone(),
                            flow: vec![written(value)],
                            absent: Vec::new(),
                            origin: self.origin.clone(),
                            measure: None,
                        })
                        .collect(),
                ),
                _ => return None,
            }),
        )
    }
}

/// Expands each case until a step can tell what kind of value it is.
pub(super) fn open<'a>(flow: &mut Flow<'a>, old: &'a Layout) {
    for case in std::mem::take(flow) {
        match case.opened(old) {
            Some(mut cases) => {
                open(&mut cases, old);
                flow.append(&mut cases);
            }
            None => flow.push(case.opened_constant().unwrap_or(case)),
        }
    }
}

/// The value that a missing key stands for. `None` if the key is required.
pub(super) fn meaning_if_missing(layout: &Layout, field: &Field) -> Option<Json> {
    layout.full_default(field).or(field.omit_none.then_some(Json::Null))
}

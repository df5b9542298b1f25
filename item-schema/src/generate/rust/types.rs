//! The Rust type of a shape, and the options that hold its limits.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use item_model::{
    ANY_JSON, Among, FOREIGN_PREFIX, INTEGER_TYPES, Json, Length, Millionths, Precision,
    RAW_PREFIX, RESERVED_PREFIX, Shape, Text, foreign_references, reference, rewrite_references,
};

use super::Source;
use crate::names::model::Model;

/// A field that must have more elements than this is a `Vec`.
const MAX_ARRAY: usize = 32;

/// Where a shape is written.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    /// The key of the type that holds it, unless a heap allocation lies between.
    pub owner: Option<&'a str>,
    /// Whether an attribute can give its limits.
    pub has_options: bool,
}

impl<'a> Place<'a> {
    pub(super) const ON_HEAP: Place<'a> = Place { owner: None, has_options: false };

    pub(super) fn field_of(owner: &'a str) -> Place<'a> {
        Place { owner: Some(owner), has_options: true }
    }

    /// The place of the elements, if a list of this length is an array here.
    pub(super) fn in_array(self, length: Length) -> Option<Place<'a>> {
        let is_array = length == Length::exactly(length.min)
            && (!self.has_options || (1..=MAX_ARRAY).contains(&length.min));
        is_array.then_some(self.in_tuple())
    }

    pub(super) fn in_tuple(self) -> Place<'a> {
        Place { has_options: false, ..self }
    }
}

/// The integer type for a range: of those that hold it and need the fewest limits, the narrowest.
fn integer_type(range: &RangeInclusive<i128>) -> &'static (&'static str, RangeInclusive<i128>) {
    let fitting = INTEGER_TYPES
        .iter()
        .filter(|(_, all)| all.contains(range.start()) && all.contains(range.end()));
    // A matching maximum counts more than a matching minimum, since every unsigned type starts at 0.
    let limits = |(_, all): &&(_, RangeInclusive<i128>)| {
        (all.end() != range.end(), all.start() != range.start())
    };
    fitting.min_by_key(limits).expect("a shape's range fits an integer type")
}

impl Source<'_> {
    pub(super) fn type_of(&self, shape: &Shape, place: Place<'_>) -> String {
        let on_heap = |shape| self.type_of(shape, Place::ON_HEAP);
        match shape {
            Shape::Bool => "bool".to_owned(),
            Shape::Integer(own) if own.among == Among::NonZero => {
                format!("{}<{}>", self.import("std::num", "NonZero"), integer_type(&own.range).0)
            }
            Shape::Integer(own) => integer_type(&own.range).0.to_owned(),
            Shape::Tuple(positions) => format!("({})", self.positions(positions, place, "")),
            Shape::Float(Precision::Single, _) => "f32".to_owned(),
            Shape::Float(Precision::Double, _) => "f64".to_owned(),
            Shape::Decimal(..) => self.import("item_core", "Decimal"),
            Shape::String(..) => self.import("std::string", "String"),
            Shape::Text(text) => self.import(text.rule().rust.0, text.rule().rust.1),
            Shape::Option(inner) => {
                format!("{}<{}>", self.import("std::option", "Option"), self.type_of(inner, place))
            }
            Shape::List(element, length) => match place.in_array(*length) {
                Some(place) => format!("[{}; {}]", self.type_of(element, place), length.min),
                None => format!("{}<{}>", self.import("std::vec", "Vec"), on_heap(element)),
            },
            Shape::Set(element, _) if **element == Shape::Text(Text::Tag) => {
                self.import("item_core", "TagSet")
            }
            Shape::Set(element, _) => {
                format!("{}<{}>", self.import("std::collections", "BTreeSet"), on_heap(element))
            }
            Shape::Map { key, value, .. } => format!(
                "{}<{}, {}>",
                self.import("std::collections", "BTreeMap"),
                on_heap(key),
                on_heap(value)
            ),
            Shape::Named(key) if self.needs_box(key, place) => {
                format!("{}<{}>", self.import("std::boxed", "Box"), self.name(key))
            }
            Shape::Named(key) => self.name(key),
            Shape::Struct(_) | Shape::Enum(_) | Shape::Union(_) | Shape::Foreign(_) => {
                unreachable!("the reader has named it")
            }
        }
    }

    pub(super) fn positions(
        &self,
        positions: &[Shape],
        place: Place<'_>,
        visibility: &str,
    ) -> String {
        let types = positions
            .iter()
            .map(|shape| format!("{visibility}{}", self.type_of(shape, place.in_tuple())));
        types.collect::<Vec<_>>().join(", ")
    }

    pub(super) fn name(&self, key: &str) -> String {
        match key.strip_prefix(RESERVED_PREFIX) {
            Some(_) if key.starts_with(RAW_PREFIX) => self.import("item_core", "RawJson"),
            Some(_) if key.starts_with(FOREIGN_PREFIX) => {
                self.import("super", &self.identifiers[key])
            }
            Some(name) => self.import("item_core::unreal", name),
            None => self.identifiers[key].clone(),
        }
    }

    /// Whether the type would otherwise contain itself.
    pub(super) fn needs_box(&self, key: &str, place: Place<'_>) -> bool {
        let Some(owner) = place.owner else { return false };
        let types = &self.model.layout.types;
        let (mut waiting, mut seen) = (vec![&types[key].shape], HashSet::new());
        while let Some(shape) = waiting.pop() {
            match shape {
                Shape::Named(next) if next == owner => return true,
                Shape::Named(next) if seen.insert(next) => waiting.push(&types[next].shape),
                Shape::List(_, length) if *length != Length::exactly(length.min) => {}
                Shape::Set(..) | Shape::Map { .. } => {}
                shape => waiting.extend(shape.parts()),
            }
        }
        key == owner
    }

    /// The options that narrow a field's type to its shape.
    pub(super) fn limits(&self, shape: &Shape) -> Vec<String> {
        match shape {
            Shape::Named(key) if key == ANY_JSON => Vec::new(),
            Shape::Named(key) if key.starts_with(RAW_PREFIX) => {
                vec![format!("raw_schema = {:?}", self.raw_definitions(key).to_string())]
            }
            _ => limits(shape),
        }
    }

    /// A raw value's own definition, and then those that it leads to.
    fn raw_definitions(&self, key: &str) -> Json {
        let (mut waiting, mut definitions) = (vec![key.to_owned()], Json::object([]));
        while let Some(key) = waiting.pop() {
            if let (Shape::Foreign(schema), None) =
                (&self.model.layout.types[&key].shape, definitions.get(Model::name_of(&key)))
            {
                waiting.extend(foreign_references(schema));
                let mut schema = schema.clone();
                rewrite_references(&mut schema, &mut |key| reference(Model::name_of(key)));
                definitions.set(Model::name_of(&key), schema);
            }
        }
        definitions
    }
}

fn limits(shape: &Shape) -> Vec<String> {
    fn ends<T: PartialEq>(
        range: &RangeInclusive<T>,
        all: &RangeInclusive<T>,
        print: impl Fn(&T) -> String,
    ) -> Vec<String> {
        let ends = [("min", range.start(), all.start()), ("max", range.end(), all.end())];
        ends.into_iter()
            .filter(|(_, end, own)| end != own)
            .map(|(option, end, _)| format!("{option} = {}", print(end)))
            .collect()
    }
    match shape {
        Shape::Option(inner) => limits(inner),
        Shape::Integer(own) => {
            let step = (own.step() > 1).then(|| format!("multiple_of = {}", own.step()));
            ends(&own.range, &integer_type(&own.range).1, i128::to_string)
                .into_iter()
                .chain(step)
                .collect()
        }
        Shape::Float(precision, range) => {
            ends(range, &precision.range(), |end| precision.print(*end))
        }
        Shape::Decimal(range, step) => {
            let ends = ends(range, &(Millionths::MIN..=Millionths::MAX), Millionths::to_string);
            ends.into_iter().chain(step.map(|step| format!("multiple_of = {step}"))).collect()
        }
        Shape::String(length, Some(pattern)) => {
            let pattern = format!("pattern = {:?}", pattern.as_str());
            limits(&Shape::String(*length, None)).into_iter().chain([pattern]).collect()
        }
        Shape::Named(key) if key.starts_with(FOREIGN_PREFIX) && key != ANY_JSON => {
            vec!["foreign".to_owned()]
        }
        Shape::List(_, length) if Place::field_of("").in_array(*length).is_some() => Vec::new(),
        Shape::String(length, _)
        | Shape::List(_, length)
        | Shape::Set(_, length)
        | Shape::Map { length, .. } => {
            let min = (length.min > 0).then(|| format!("min_len = {}", length.min));
            min.into_iter().chain(length.max.map(|max| format!("max_len = {max}"))).collect()
        }
        _ => Vec::new(),
    }
}

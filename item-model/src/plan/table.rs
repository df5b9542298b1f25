//! The plan as JSON, for the interpreters in other languages. Values from the contract are embedded as JSON text, so
//! that no parser rounds them.

use std::collections::HashMap;

use super::{Function, Matching, Operation, PathPattern, PatternSegment, Target};
use crate::json::Json;
use crate::shape::{Integers, Layout, Native, Precision, Shape, Text, Variant};

impl Operation {
    /// An object with `op`, and with `at` for the values that it works on.
    pub fn to_table(&self) -> Json {
        let text = |value: &Json| Json::from(value.to_string());
        let (op, arguments) = match self {
            Operation::Move { from, to } => {
                let (at, from) = from.split_at_element();
                let to = to.as_ref().map_or(Json::Null, |to| path(to.split_at_element().1));
                ("move", vec![("at", path(at)), ("from", path(from)), ("to", to)])
            }
            Operation::Fill { path: whole, value } => {
                let (last, at) = whole.0.split_last().expect("a path has a key");
                ("fill", vec![("at", path(at)), ("key", segment(last)), ("value", text(value))])
            }
            Operation::Replace { path: at, old, matching, new } => {
                let mut arguments = vec![
                    ("at", path(&at.0)),
                    ("old", text(old)),
                    ("matching", matching.word().into()),
                    ("new", text(new)),
                ];
                arguments.extend((*matching == Matching::Time).then(syntax_of_times));
                ("replace", arguments)
            }
            Operation::Compute { path: at, function: Function::Scale { by, per, round } } => {
                let round = round.map_or(Json::Null, |round| round.word().into());
                (
                    "scale",
                    vec![
                        ("at", path(&at.0)),
                        ("by", by.to_plain().into()),
                        ("per", per.to_string().into()),
                        ("round", round),
                    ],
                )
            }
            Operation::Compute { path: at, function: Function::Convert { to, otherwise } } => {
                let is_count = matches!(to, Target::Count(..));
                let word = if is_count { "count" } else { to.word() };
                let mut arguments = vec![("at", path(&at.0)), ("to", word.into())];
                if let Some(counting) = to.counting() {
                    let round = counting.round.map_or(Json::Null, |round| round.word().into());
                    arguments
                        .extend([("unit", counting.nanos.to_string().into()), ("round", round)]);
                }
                arguments.extend(is_count.then(syntax_of_times));
                if let Some(range) = to.range() {
                    arguments.extend(
                        [("min", range.start()), ("max", range.end())]
                            .map(|(key, end)| (key, end.to_string().into())),
                    );
                }
                arguments.push(("otherwise", otherwise.as_ref().map_or(Json::Null, text)));
                ("convert", arguments)
            }
            Operation::Call { at, name, .. } => {
                ("call", vec![("at", path(at)), ("name", name.as_str().into())])
            }
        };
        Json::object([("op", op.into())].into_iter().chain(arguments))
    }
}

impl PathPattern {
    /// An array of its segments.
    pub fn to_table(&self) -> Json {
        path(&self.0)
    }
}

fn syntax_of_times() -> (&'static str, Json) {
    (
        "syntax",
        Json::array([Text::Duration, Text::Timespan, Text::Instant].map(Text::whole_pattern)),
    )
}

fn path(segments: &[PatternSegment]) -> Json {
    Json::array(segments.iter().map(segment))
}

fn segment(segment: &PatternSegment) -> Json {
    match segment {
        PatternSegment::Key(key) => key.as_str().into(),
        PatternSegment::Variant(name) => Json::object([("variant", name.as_str().into())]),
        PatternSegment::Each => Json::Null,
        PatternSegment::Values => Json::object([("each", "value".into())]),
    }
}

impl Layout {
    /// An array of the named types, with the root first. A shape refers to one by its index.
    pub fn to_table(&self) -> Json {
        let mut named: Vec<_> = self.types.iter().collect();
        named.sort_by_key(|(name, _)| !matches!(&self.root, Shape::Named(root) if root == *name));
        let indexes = named.iter().enumerate().map(|(index, (name, _))| (name.as_str(), index));
        let indexes: HashMap<&str, usize> = indexes.collect();
        Json::array(named.iter().map(|(_, named)| describe(&named.shape, &indexes)))
    }
}

/// Whether a double cannot tell every integer in the range from its neighbours.
pub fn needs_bigint(range: &Integers) -> bool {
    range.start().abs().max(range.end().abs()) >= 1 << 53
}

fn describe(shape: &Shape, indexes: &HashMap<&str, usize>) -> Json {
    let inner = |shape| describe(shape, indexes);
    let text = |number: &i128| Json::from(number.to_string());
    let variants = |variants: &[Variant]| {
        Json::array(variants.iter().map(|variant| {
            let data = variant.data.as_ref().map(|data| ("data", describe(data, indexes)));
            let number = variant.number.map(|number| ("number", number.to_string().into()));
            Json::object(
                [("name", variant.name.as_str().into())].into_iter().chain(data).chain(number),
            )
        }))
    };
    let (kind, parts) = match shape {
        Shape::Bool => ("boolean", vec![]),
        Shape::Integer(range) => {
            let mut parts = vec![("min", text(range.start())), ("max", text(range.end()))];
            parts.extend((range.step() > 1).then(|| ("step", text(&range.step()))));
            parts.extend(range.constants().map(|_| ("isEnum", true.into())));
            (if needs_bigint(range) { "bigint" } else { "integer" }, parts)
        }
        Shape::Float(precision, range) => {
            let [min, max] = [range.start(), range.end()].map(|end| precision.print(*end).into());
            let kind = if *precision == Precision::Single { "single" } else { "double" };
            (kind, vec![("min", min), ("max", max)])
        }
        Shape::Decimal(range, step) => {
            let all = Integers::of_decimal(range, *step);
            let mut parts = vec![("min", text(all.start())), ("max", text(all.end()))];
            parts.extend(step.map(|_| ("step", text(&all.step()))));
            ("decimal", parts)
        }
        Shape::Text(text) => {
            let kind = match text.native() {
                Native::Tag => "tag",
                Native::Uuid => "uuid",
                Native::Instant => "instant",
                Native::Duration => "duration",
                _ => "string",
            };
            let unreal = text.rule().unreal.as_ref().map(|_| ("unreal", text.name().into()));
            let timespan = (text.native() == Native::Timespan).then(|| ("isTimespan", true.into()));
            let integer = (text.native() == Native::Integer).then(|| ("isInteger", true.into()));
            (kind, unreal.into_iter().chain(timespan).chain(integer).collect())
        }
        Shape::String(..) => ("string", vec![]),
        Shape::Tuple(positions) => {
            ("tuple", vec![("of", Json::array(positions.iter().map(inner)))])
        }
        Shape::Option(of) => ("option", vec![("of", inner(of))]),
        Shape::List(of, _) => ("list", vec![("of", inner(of))]),
        Shape::Set(of, _) => ("set", vec![("of", inner(of))]),
        Shape::Map { key, value, .. } => ("map", vec![("key", inner(key)), ("of", inner(value))]),
        Shape::Struct(fields) => {
            let fields = fields.iter().map(|field| {
                let always = [("key", field.key.as_str().into()), ("shape", inner(&field.shape))];
                let default =
                    field.default.as_ref().map(|json| ("default", json.to_string().into()));
                let optional = field.omit_none.then(|| ("optional", true.into()));
                Json::object(always.into_iter().chain(default).chain(optional))
            });
            ("struct", vec![("fields", Json::array(fields))])
        }
        Shape::Enum(own) => ("enum", vec![("variants", variants(own))]),
        Shape::Union(union) => (
            "union",
            vec![("tag", union.tag.as_str().into()), ("variants", variants(&union.variants))],
        ),
        Shape::Named(name) => ("named", vec![("index", indexes[name.as_str()].into())]),
        Shape::Foreign(_) => ("foreign", vec![]),
    };
    Json::object([("kind", kind.into())].into_iter().chain(parts))
}

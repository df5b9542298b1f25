//! Writes shapes as JSON Schema, in the part of draft-07 on which Ajv's strict mode, Python's
//! `jsonschema` and Rust's agree.

use std::collections::BTreeMap;

use super::keywords::{between, counted, typed};
use super::numbers::range_pattern;
use super::{
    Among, Field, INTEGER_TYPES, Integers, Layout, Length, NO_NUL_PATTERN, Precision, Shape, Text,
    Union, Variant, reference, rewrite_references,
};
use crate::format::VERSION_KEY;
use crate::json::Json;
use crate::millionths::Millionths;
use crate::pattern::Pattern;

/// The `$schema` of every file.
pub const DRAFT_07: &str = "http://json-schema.org/draft-07/schema#";

/// Starts the names of the definitions that stand for this library's own types.
pub const RESERVED_PREFIX: &str = "item.";

/// The `$comment` of an `omit_none` key. Ajv's strict mode would refuse a keyword of our own.
pub(crate) const OMIT_NONE: &str = "omit_none";

/// The `$comment` of a key that has text for players.
pub(crate) const TRANSLATE: &str = "translate";

/// Starts the part of a key's `$comment` that gives its unit. Parts have `; ` between them.
const UNIT_PREFIX: &str = "unit: ";

/// The key, in a decimal's `definitions`, of a step that validators cannot check.
pub(crate) const STEP_KEY: &str = "multipleOf";

/// A shape that JSON Schema cannot name, so that a reserved definition stands for it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Primitive {
    /// A string with a syntax.
    Text(Text),
    /// Any `Decimal`.
    Decimal,
    /// Any finite `f32`.
    F32,
    /// The key of a map, as an index into `INTEGER_TYPES`.
    IntegerKey(usize),
}

impl Primitive {
    /// The primitive whose definition has that name.
    pub fn named(name: &str) -> Option<Primitive> {
        let keys = (0..INTEGER_TYPES.len()).map(Primitive::IntegerKey);
        let others = Text::ALL.iter().copied().map(Primitive::Text);
        let mut all = others.chain([Primitive::Decimal, Primitive::F32]).chain(keys);
        name.strip_prefix(RESERVED_PREFIX).and_then(|_| all.find(|known| known.name() == name))
    }

    /// The name of its definition.
    pub fn name(self) -> String {
        match self {
            Primitive::Text(text) => format!("{RESERVED_PREFIX}{}", text.name()),
            Primitive::Decimal => format!("{RESERVED_PREFIX}Decimal"),
            Primitive::F32 => format!("{RESERVED_PREFIX}f32"),
            Primitive::IntegerKey(index) => {
                format!("{RESERVED_PREFIX}key.{}", INTEGER_TYPES[index].0)
            }
        }
    }

    /// The shape that it stands for.
    pub fn shape(self) -> Shape {
        match self {
            Primitive::Text(text) => Shape::Text(text),
            Primitive::Decimal => Shape::Decimal(Millionths::MIN..=Millionths::MAX, None),
            Primitive::F32 => Shape::Float(Precision::Single, Precision::Single.range()),
            Primitive::IntegerKey(index) => Shape::integer(INTEGER_TYPES[index].1.clone()),
        }
    }

    /// Its definition.
    pub fn schema(self) -> Json {
        let schema = match self {
            Primitive::Text(text) => {
                let mut schema = matching((text.rule().pattern)(), text.admits("a\n"));
                if let Some(except) = text.rule().except {
                    schema.set("not", matching(format!(r"\n|^({except})"), true));
                }
                schema
            }
            Primitive::IntegerKey(index) => {
                matching(format!("^{}$", range_pattern(&INTEGER_TYPES[index].1)), false)
            }
            Primitive::Decimal => between("number", Millionths::MIN, Millionths::MAX),
            Primitive::F32 => float(Precision::Single, &Precision::Single.range()),
        };
        let words = self.shape().expected();
        annotated(schema, &format!("{}{}.", words[..1].to_uppercase(), &words[1..]), None)
    }
}

/// Writes the shapes of one layout, and gathers the definitions that they refer to.
pub struct SchemaWriter<'a> {
    layout: &'a Layout,
    open: bool,
    scope: &'a str,
    definitions: BTreeMap<String, Json>,
}

impl<'a> SchemaWriter<'a> {
    /// In an `open` schema, structs allow unknown keys. `scope` goes before the name of each type
    /// that is not the library's, so that several layouts can share one document.
    pub fn new(layout: &'a Layout, open: bool, scope: &'a str) -> Self {
        SchemaWriter { layout, open, scope, definitions: BTreeMap::new() }
    }

    /// The schema of the root, inline. With a `version`, it is the schema of an entry's `Data`.
    pub fn root(&mut self, version: Option<u8>) -> Json {
        let shape = match &self.layout.root {
            Shape::Named(name) => &self.layout.types[name].shape,
            shape => shape,
        };
        let schema = match shape {
            Shape::Struct(fields) => self.structure(fields, version),
            shape => self.write(shape),
        };
        annotated(schema, self.layout.docs(), None)
    }

    /// The definitions that the schemas so far refer to, by name.
    pub fn into_definitions(self) -> BTreeMap<String, Json> {
        self.definitions
    }

    fn write(&mut self, shape: &Shape) -> Json {
        match shape {
            Shape::Bool => typed("boolean"),
            Shape::Integer(integers) => integer(integers),
            Shape::Float(precision, range) => {
                let (mut schema, full) = (float(*precision, range), precision.range());
                // A reader recognizes an `f32` by a bound of `f32::MIN` or `f32::MAX`. Without one, it needs the
                // `$ref`.
                let has_own_bound = range.start() == full.start() || range.end() == full.end();
                if *precision == Precision::Single && !has_own_bound {
                    schema.set("allOf", Json::array([self.primitive(Primitive::F32)]));
                }
                schema
            }
            Shape::Decimal(..) if *shape == Primitive::Decimal.shape() => {
                self.primitive(Primitive::Decimal)
            }
            Shape::Decimal(range, step) => {
                let mut schema = between("number", range.start(), range.end());
                // Validators divide doubles, and so find that 0.07 is not a multiple of 0.01. Only a step that is exact
                // in binary can be a `multipleOf`.
                match step.map(|step| (Json::Number(step.to_string()), step.to_f64() * 64.0)) {
                    None => {}
                    Some((step, scaled)) if scaled.fract() == 0.0 => schema.set("multipleOf", step),
                    Some((step, _)) => {
                        let step = Json::object([("const", step)]);
                        schema.set("definitions", Json::object([(STEP_KEY, step)]));
                    }
                }
                schema.set("allOf", Json::array([self.primitive(Primitive::Decimal)]));
                schema
            }
            Shape::String(length, None) => {
                counted(matching(NO_NUL_PATTERN.to_owned(), true), *length, "Length")
            }
            Shape::String(length, Some(pattern)) => {
                let mut schema = matching(pattern.as_str().to_owned(), true);
                schema.set("not", unmatched(pattern));
                counted(schema, *length, "Length")
            }
            Shape::Tuple(positions) => {
                let mut schema = typed("array");
                schema.set("items", Json::array(positions.iter().map(|one| self.write(one))));
                counted(schema, Length::exactly(positions.len()), "Items")
            }
            Shape::Union(union) => self.union(union),
            Shape::Text(text) => self.primitive(Primitive::Text(*text)),
            Shape::Option(inner) => nullable(self.write(inner)),
            Shape::List(element, length) | Shape::Set(element, length) => {
                let mut schema = typed("array");
                schema.set("items", self.write(element));
                if matches!(shape, Shape::Set(..)) {
                    schema.set("uniqueItems", true);
                }
                counted(schema, *length, "Items")
            }
            Shape::Map { key, value, length } => {
                let mut schema = typed("object");
                schema.set("propertyNames", self.key(key));
                schema.set("additionalProperties", self.write(value));
                counted(schema, *length, "Properties")
            }
            Shape::Struct(fields) => self.structure(fields, None),
            Shape::Enum(variants) => self.enumeration(variants),
            Shape::Named(name) => Json::object([("$ref", self.define(name).into())]),
            Shape::Foreign(schema) => {
                let mut schema = schema.clone();
                rewrite_references(&mut schema, &mut |name| self.define(name));
                schema
            }
        }
    }

    /// Adds a named type to the definitions, and returns the reference to it.
    fn define(&mut self, name: &str) -> String {
        let named = &self.layout.types[name];
        let shared = name.starts_with(RESERVED_PREFIX) && !matches!(named.shape, Shape::Foreign(_));
        let scoped = if shared { name.to_owned() } else { format!("{}{name}", self.scope) };
        if !self.definitions.contains_key(&scoped) {
            // The placeholder ends the recursion of a type that contains itself.
            self.definitions.insert(scoped.clone(), Json::Null);
            let schema = annotated(self.write(&named.shape), &named.docs, None);
            self.definitions.insert(scoped.clone(), schema);
        }
        reference(&scoped)
    }

    fn primitive(&mut self, primitive: Primitive) -> Json {
        self.definitions.entry(primitive.name()).or_insert_with(|| primitive.schema());
        Json::object([("$ref", reference(&primitive.name()).into())])
    }

    fn key(&mut self, key: &Shape) -> Json {
        match INTEGER_TYPES.iter().position(|(_, range)| *key == Shape::integer(range.clone())) {
            Some(index) => self.primitive(Primitive::IntegerKey(index)),
            None => self.write(key),
        }
    }

    fn structure(&mut self, fields: &[Field], version: Option<u8>) -> Json {
        let (mut properties, mut required) = (Vec::new(), Vec::new());
        if let Some(version) = version {
            let stamp =
                Json::object([("type", "integer".into()), ("const", Json::integer(version))]);
            properties.push((VERSION_KEY, stamp));
            required.push(VERSION_KEY);
        }
        for field in fields {
            let mut schema = self.write(&field.shape);
            let unit = field.unit.as_ref().map(|unit| format!("{UNIT_PREFIX}{unit}"));
            let marks = [
                field.omit_none.then_some(OMIT_NONE),
                field.is_translated.then_some(TRANSLATE),
                unit.as_deref(),
            ];
            let marks = Vec::from_iter(marks.into_iter().flatten());
            if !marks.is_empty() {
                schema = wrap_reference(schema);
                schema.set("$comment", marks.join("; "));
            }
            properties.push((&field.key, annotated(schema, &field.docs, field.default.as_ref())));
            required.extend(field.is_required().then_some(field.key.as_str()));
        }
        let mut schema = typed("object");
        schema.set("properties", Json::object(properties));
        if !required.is_empty() {
            schema.set("required", Json::array(required));
        }
        if !self.open {
            schema.set("additionalProperties", false);
        }
        schema
    }

    /// Selects the variant by `if`, which reports an error at its own path. `oneOf` would give an error for each
    /// variant.
    fn union(&mut self, union: &Union) -> Json {
        let tagged = |tag: Json| {
            let mut schema = typed("object");
            schema.set("properties", Json::object([(union.tag.as_str(), tag)]));
            schema.set("required", Json::array([union.tag.as_str()]));
            schema
        };
        let mut schema = tagged(self.write(&union.names()));
        let cases = union.cases().map(|(Variant { name, docs, .. }, case)| {
            let has_name = tagged(Json::object([("const", name.as_str().into())]));
            Json::object([("if", has_name), ("then", annotated(self.write(case), docs, None))])
        });
        schema.set("allOf", Json::array(cases));
        schema
    }

    fn enumeration(&mut self, variants: &[Variant]) -> Json {
        let (mut names, mut docs, mut with_data) = (Vec::new(), Vec::new(), Vec::new());
        for Variant { name, docs: text, data, number } in variants {
            if let Some(data) = data {
                with_data.push((name.as_str(), annotated(self.write(data), text, None)));
                continue;
            }
            names.push(name.as_str());
            if !text.is_empty() || number.is_some() {
                let number = Json::object(number.map(|number| ("const", Json::integer(number))));
                docs.push((name.as_str(), annotated(number, text, None)));
            }
        }
        let (has_names, has_data) = (!names.is_empty(), !with_data.is_empty());

        let mut string = typed("string");
        string.set("enum", Json::array(names));
        // `enum` has no room for docs, and `oneOf` would give one error for each variant.
        if !docs.is_empty() {
            string.set("definitions", Json::object(docs));
        }
        let mut object = typed("object");
        object.set("properties", Json::object(with_data));
        object.set("additionalProperties", false);
        let object = counted(object, Length::exactly(1), "Properties");

        match (has_names, has_data) {
            (_, false) => string,
            (false, true) => object,
            (true, true) => {
                Json::object([("if", typed("string")), ("then", string), ("else", object)])
            }
        }
    }
}

fn integer(integers: &Integers) -> Json {
    let mut schema = between("integer", integers.start(), integers.end());
    match &integers.among {
        Among::All => {}
        Among::NonZero => schema.set("not", Json::object([("const", Json::integer(0))])),
        Among::Multiples(step) => schema.set("multipleOf", Json::integer(*step)),
        Among::Named(constants) => {
            let named = constants.iter().map(|one| {
                let value = Json::object([("const", Json::integer(one.value))]);
                (one.name.as_str(), annotated(value, &one.docs, None))
            });
            schema.set("enum", Json::array(constants.iter().map(|one| Json::integer(one.value))));
            schema.set("definitions", Json::object(named));
        }
    }
    schema
}

/// The schema under `not` for a string with this pattern: NUL, and a final newline if the pattern has `$`.
pub(crate) fn unmatched(pattern: &Pattern) -> Json {
    matching(if pattern.has_end() { r"\x00|\n$" } else { r"\x00" }.to_owned(), true)
}

fn float(precision: Precision, range: &std::ops::RangeInclusive<f64>) -> Json {
    between("number", precision.print(*range.start()), precision.print(*range.end()))
}

fn matching(pattern: String, allows_newline: bool) -> Json {
    let string =
        |pattern: String| Json::object([("type", "string".into()), ("pattern", pattern.into())]);
    let mut schema = string(pattern);
    // In Python and .NET, `$` also matches before a final newline.
    if !allows_newline {
        schema.set("not", string(r"\n".to_owned()));
    }
    schema
}

/// Also allows null. `anyOf` would do that too, but would report an error inside the value at the path of the whole
/// value.
fn nullable(mut schema: Json) -> Json {
    let type_decides = schema.get("allOf").is_none() && schema.get("enum").is_none();
    match schema.get("type").cloned() {
        Some(name) if type_decides => {
            schema.set("type", Json::array([name, "null".into()]));
            schema
        }
        _ => Json::object([("if", typed("null")), ("else", schema)]),
    }
}

/// Wraps a `$ref` in `allOf`, since draft-07 ignores the keywords beside a `$ref`.
fn wrap_reference(schema: Json) -> Json {
    if schema.get("$ref").is_some() {
        Json::object([("allOf", Json::array([schema]))])
    } else {
        schema
    }
}

fn annotated(mut schema: Json, docs: &str, default: Option<&Json>) -> Json {
    if !docs.is_empty() || default.is_some() {
        schema = wrap_reference(schema);
    }
    if let Some(default) = default {
        schema.set("default", default.clone());
    }
    if let (Json::Object(members), false) = (&mut schema, docs.is_empty()) {
        members.insert(0, ("description".to_owned(), docs.into()));
    }
    schema
}

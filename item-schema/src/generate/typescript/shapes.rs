//! One version as the reader needs it: a schema for Ajv, and shapes for what that leaves to do.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use item_core::__internal::{
    FOREIGN_PREFIX, Json, Layout, NO_NUL_PATTERN, Precision, Primitive, SchemaWriter, Shape, Text,
    subschemas_mut,
};

/// Whether a `number` cannot tell every integer in the range from its neighbours.
pub(super) fn needs_bigint(range: &RangeInclusive<i128>) -> bool {
    range.start().abs().max(range.end().abs()) >= 1 << 53
}

/// The open schema of `Data`. A `description` in it completes "must be ..", in a finding.
pub(super) fn schema(layout: &Layout, version: u8) -> Json {
    let mut writer = SchemaWriter::new(layout, true, "");
    let mut root = writer.root(Some(version));
    trim(&mut root, false);
    let mut definitions = writer.into_definitions();
    for (name, schema) in &mut definitions {
        trim(schema, name.starts_with(FOREIGN_PREFIX));
        if let Some(primitive) = Primitive::named(name) {
            schema.set("description", primitive.shape().expected());
        }
    }
    if !definitions.is_empty() {
        root.set("definitions", Json::Object(definitions.into_iter().collect()));
    }
    root
}

/// Drops annotations, and the search for repeats, in which Ajv would take two long integers for one.
fn trim(schema: &mut Json, is_foreign: bool) {
    schema.remove("description");
    if !is_foreign {
        for keyword in ["default", "definitions", "uniqueItems"] {
            schema.remove(keyword);
        }
    }
    subschemas_mut(schema).into_iter().for_each(|inner| trim(inner, is_foreign));
    let is_any_string = schema.get("pattern").and_then(Json::as_str) == Some(NO_NUL_PATTERN)
        && schema.members().len() == 2
        && schema.get("type").and_then(Json::as_str).is_some();
    if is_any_string {
        schema.set("description", "a string without NUL");
    }
}

/// An array of the `Shape` in `shape.ts`, with the root first.
pub(super) fn shapes(layout: &Layout) -> Json {
    let mut named: Vec<_> = layout.types.iter().collect();
    named.sort_by_key(|(name, _)| !matches!(&layout.root, Shape::Named(root) if root == *name));
    let indexes = named.iter().enumerate().map(|(index, (name, _))| (name.as_str(), index));
    let indexes: HashMap<&str, usize> = indexes.collect();
    Json::array(named.iter().map(|(_, named)| describe(&named.shape, &indexes)))
}

fn describe(shape: &Shape, indexes: &HashMap<&str, usize>) -> Json {
    let inner = |shape| describe(shape, indexes);
    let (kind, parts) = match shape {
        Shape::Bool => ("boolean", vec![]),
        Shape::Integer(range) => (
            if needs_bigint(range) { "bigint" } else { "integer" },
            vec![
                ("min", range.start().to_string().into()),
                ("max", range.end().to_string().into()),
            ],
        ),
        Shape::Float(Precision::Single, _) => ("single", vec![]),
        Shape::Float(Precision::Double, _) => ("double", vec![]),
        Shape::Decimal(_) => ("decimal", vec![]),
        Shape::Text(Text::Tag) => ("tag", vec![]),
        Shape::String(_) | Shape::Text(_) => ("string", vec![]),
        Shape::Option(of) => ("option", vec![("of", inner(of))]),
        Shape::List(of, _) => ("list", vec![("of", inner(of))]),
        Shape::Set(of, _) => ("set", vec![("of", inner(of))]),
        Shape::Map { key, value, .. } => ("map", vec![("key", inner(key)), ("of", inner(value))]),
        Shape::Struct(fields) => {
            let fields = fields.iter().map(|field| {
                let always = [("key", field.key.as_str().into()), ("shape", inner(&field.shape))];
                let default =
                    field.default.as_ref().map(|json| ("default", json.to_string().into()));
                Json::object(always.into_iter().chain(default))
            });
            ("struct", vec![("fields", Json::array(fields))])
        }
        Shape::Enum(variants) => {
            let variants = variants.iter().map(|variant| {
                let data = variant.data.as_ref().map(|data| ("data", inner(data)));
                Json::object([("name", variant.name.as_str().into())].into_iter().chain(data))
            });
            ("enum", vec![("variants", Json::array(variants))])
        }
        Shape::Named(name) => ("named", vec![("index", indexes[name.as_str()].into())]),
        Shape::Foreign(_) => ("foreign", vec![]),
    };
    Json::object([("kind", kind.into())].into_iter().chain(parts))
}

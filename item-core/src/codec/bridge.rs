//! The bodies of the serde and schemars impls.

use std::borrow::Cow;
use std::fmt::Display;

use item_model::{Json, SchemaWriter, Shape, reference, rewrite_references, subschemas_mut};
use schemars::{Schema, SchemaGenerator};
use serde::{Deserializer, Serializer, de, ser};

use super::{Context, FieldType, Limits, Mention, mentions, print};
use crate::describe::{Builder, Secrets};

#[inline]
pub fn serialize<T: FieldType, S: Serializer>(value: &T, to: S) -> Result<S::Ok, S::Error> {
    let cx = Context::new();
    value.write(to, &cx, &Limits::NONE).map_err(|error| with_path(error, cx, ser::Error::custom))
}

#[inline]
pub fn deserialize<'de, T: FieldType, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
    let cx = Context::new();
    T::read(from, &cx, &Limits::NONE).map_err(|error| with_path(error, cx, de::Error::custom))
}

/// Writes a value outside any list as JSON.
pub fn to_json<T: FieldType>(value: &T) -> serde_json::Result<String> {
    let (mut text, cx) = (String::new(), Context::new());
    print(value, &mut text, &cx).map_err(|error| with_path(error, cx, ser::Error::custom))?;
    Ok(text)
}

/// Reads a value outside any list, and returns each handle in it as well.
pub fn from_json<T: FieldType>(text: &str) -> serde_json::Result<(T, Vec<Mention>)> {
    let (mut from, cx) = (serde_json::Deserializer::from_str(text), Context::new());
    match mentions::collect(|| T::read(&mut from, &cx, &Limits::NONE)) {
        (Ok(value), handles) => from.end().map(|()| (value, handles)),
        (Err(error), _) => Err(with_path(error, cx, de::Error::custom)),
    }
}

#[cold]
fn with_path<E: Display>(error: E, cx: Context, custom: fn(String) -> E) -> E {
    let path = cx.into_path();
    if path.0.is_empty() { error } else { custom(format!("{path}: {error}")) }
}

type Describe = fn(&mut Builder, &Limits) -> Shape;

pub fn schema_name(describe: Describe) -> Cow<'static, str> {
    match Builder::build(|builder| describe(builder, &Limits::NONE)).0.root {
        Shape::Named(name) => name.into(),
        shape => Builder::label(&shape).into(),
    }
}

/// Nested types are named after the root, as in `Sword.Gem`, so that they cannot be mistaken for
/// the generator's other definitions.
pub fn json_schema(describe: Describe, generator: &mut SchemaGenerator) -> Schema {
    let (layout, _) = Builder::build(|builder| {
        let root = describe(builder, &Limits::NONE);
        if let Some(secrets) = Secrets::of(generator) {
            secrets.hides_fields |= builder.hides_fields;
        }
        root
    });
    let scope = format!("{}.", Builder::label(&layout.root));
    let mut writer = SchemaWriter::new(&layout, false, &scope);
    let root = writer.root(None);

    let folder = generator.settings().definitions_path.trim_matches(['#', '/']).to_owned();
    let is_2020 = generator.settings().meta_schema.as_deref()
        == Some(schemars::consts::meta_schemas::DRAFT2020_12);
    let relocate = |mut schema: Json| {
        rewrite_references(&mut schema, &mut |name| {
            reference(name).replacen("definitions", &folder, 1)
        });
        if is_2020 {
            use_prefix_items(&mut schema);
        }
        schema.to_value()
    };
    for (name, schema) in writer.into_definitions() {
        generator.definitions_mut().insert(name, relocate(schema));
    }
    relocate(root).try_into().unwrap_or_default()
}

/// Rewrites tuples for draft 2020-12. They are the only thing in our schemas that it spells differently.
fn use_prefix_items(schema: &mut Json) {
    subschemas_mut(schema).into_iter().for_each(use_prefix_items);
    if let Some(tuple @ Json::Array(_)) = schema.get("items").cloned() {
        schema.remove("items");
        schema.set("prefixItems", tuple);
        if let Some(rest) = schema.remove("additionalItems") {
            schema.set("items", rest);
        }
    }
}

/// Implements `Serialize`, `Deserialize` and `JsonSchema` for one of this crate's field types.
macro_rules! serde_and_schemars {
    ($($type:ty),*) => {$(
        impl serde::Serialize for $type {
            #[inline]
            fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                $crate::codec::bridge::serialize(self, to)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            #[inline]
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                $crate::codec::bridge::deserialize(from)
            }
        }

        impl schemars::JsonSchema for $type {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                $crate::codec::bridge::json_schema(<Self as $crate::codec::FieldType>::shape, generator)
            }
        }
    )*};
}

pub(crate) use serde_and_schemars;

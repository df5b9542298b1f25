//! One version as the reader needs it: a schema for Ajv, and shapes for the checks that Ajv cannot make.

use item_model::{
    FOREIGN_PREFIX, Json, Layout, NO_NUL_PATTERN, Primitive, SchemaWriter, subschemas_mut,
};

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

/// Drops annotations, and the checks of steps and repeats, for which Ajv would round long integers.
fn trim(schema: &mut Json, is_foreign: bool) {
    schema.remove("description");
    if !is_foreign {
        for keyword in ["default", "definitions", "multipleOf", "uniqueItems"] {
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

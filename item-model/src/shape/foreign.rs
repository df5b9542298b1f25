//! Schemas that are kept as they are: those of `foreign` types and of raw values.

use super::referent;
use crate::json::Json;

/// A definition with such a name is opaque: it is copied, and never read as a shape.
pub const FOREIGN_PREFIX: &str = "item.foreign.";

/// A foreign definition with such a name needs no type of the user's: in Rust it is a `RawJson`.
pub const RAW_PREFIX: &str = "item.foreign.raw.";

/// The raw definition that allows any value.
pub const ANY_JSON: &str = "item.foreign.raw.Json";

/// The schemas directly inside a draft-07 schema.
pub fn subschemas_mut(schema: &mut Json) -> Vec<&mut Json> {
    let Json::Object(members) = schema else { return vec![] };
    let mut found = Vec::new();
    for (keyword, value) in members {
        match (keyword.as_str(), value) {
            ("properties" | "patternProperties" | "dependencies", Json::Object(named)) => {
                found.extend(named.iter_mut().map(|(_, schema)| schema));
            }
            ("allOf" | "anyOf" | "oneOf" | "items", Json::Array(listed)) => found.extend(listed),
            (
                "items"
                | "additionalItems"
                | "contains"
                | "additionalProperties"
                | "propertyNames"
                | "not"
                | "if"
                | "then"
                | "else",
                one,
            ) => found.push(one),
            _ => {}
        }
    }
    found
}

/// Replaces each `$ref` to a definition with what `target` gives for the definition's name.
pub fn rewrite_references(schema: &mut Json, target: &mut dyn FnMut(&str) -> String) {
    if let Some(name) = schema.get("$ref").and_then(Json::as_str).and_then(referent) {
        schema.set("$ref", target(&name));
    }
    for subschema in subschemas_mut(schema) {
        rewrite_references(subschema, target);
    }
}

/// The names of the definitions that a foreign schema refers to.
pub fn foreign_references(schema: &Json) -> Vec<String> {
    let mut names = Vec::new();
    rewrite_references(&mut schema.clone(), &mut |name| {
        names.push(name.to_owned());
        String::new()
    });
    names
}

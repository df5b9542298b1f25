//! Small pieces of JSON Schema that every draft writes alike.

use super::Length;
use crate::json::Json;

/// Any value of that `type`.
pub fn typed(name: &str) -> Json {
    Json::object([("type", name.into())])
}

/// A number of that `type`, within bounds.
pub fn between(name: &str, min: impl ToString, max: impl ToString) -> Json {
    let mut schema = typed(name);
    schema.set("minimum", Json::Number(min.to_string()));
    schema.set("maximum", Json::Number(max.to_string()));
    schema
}

/// Adds the bounds of a length. `unit` is `Length`, `Items` or `Properties`.
pub fn counted(mut schema: Json, length: Length, unit: &str) -> Json {
    if length.min > 0 {
        schema.set(&format!("min{unit}"), length.min);
    }
    if let Some(max) = length.max {
        schema.set(&format!("max{unit}"), max);
    }
    schema
}

//! Fits the schemas that schemars gives for `foreign` types to the contract's dialect.

use item_model::{
    FOREIGN_PREFIX, INTEGER_TYPES, Json, NamedType, Shape, reference, subschemas_mut,
};
use percent_encoding::percent_decode_str;

/// The draft-07 keywords that constrain one type of value. Ajv's strict mode wants each beside
/// that type.
const TYPED_KEYWORDS: [(&[&str], &[&str]); 4] = [
    (&["string"], &["pattern", "minLength", "maxLength"]),
    (
        &["number", "integer"],
        &["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"],
    ),
    (&["array"], &["items", "additionalItems", "contains", "minItems", "maxItems", "uniqueItems"]),
    (
        &["object"],
        &[
            "properties",
            "patternProperties",
            "additionalProperties",
            "propertyNames",
            "required",
            "minProperties",
            "maxProperties",
            "dependencies",
        ],
    ),
];

const OTHER_KEYWORDS: [&str; 15] = [
    "$ref",
    "type",
    "enum",
    "const",
    "allOf",
    "anyOf",
    "oneOf",
    "not",
    "if",
    "then",
    "else",
    "title",
    "description",
    "default",
    "examples",
];

pub(super) fn name(schemars_name: &str) -> String {
    let safe = schemars_name.replace(|c: char| !c.is_alphanumeric() && c != '-', "_");
    format!("{FOREIGN_PREFIX}{safe}")
}

pub(super) fn name_of_reference(target: &str) -> String {
    let last = target.rsplit('/').next().unwrap_or(target);
    name(&percent_decode_str(last).decode_utf8_lossy().replace("~1", "/").replace("~0", "~"))
}

pub(super) fn adopt(schema: &serde_json::Value) -> NamedType {
    let mut schema = match Json::parse(&schema.to_string()) {
        Ok(Json::Bool(false)) => Json::object([("not", Json::object([]))]),
        Ok(schema @ Json::Object(_)) => schema,
        _ => Json::object([]),
    };
    fit(&mut schema);
    schema.sort_keys();
    NamedType { docs: String::new(), shape: Shape::Foreign(schema) }
}

fn fit(schema: &mut Json) {
    if let Some(target) = schema.get("$ref").and_then(Json::as_str) {
        schema.set("$ref", reference(&name_of_reference(target)));
    }
    subschemas_mut(schema).into_iter().for_each(fit);
    bound_by_format(schema);
    if let Json::Object(members) = schema {
        members.retain(|(key, _)| OTHER_KEYWORDS.contains(&&**key) || types_of(key).is_some());
    }
    split_union(schema);
}

fn types_of(keyword: &str) -> Option<&'static [&'static str]> {
    TYPED_KEYWORDS.iter().find(|(_, keywords)| keywords.contains(&keyword)).map(|group| group.0)
}

/// schemars gives the range of wider integers only as a `format`, which the contract does not use.
fn bound_by_format(schema: &mut Json) {
    let Some(format) = schema.get("format").and_then(Json::as_str) else { return };
    let rust_type = format.replace("uint", "u").replace("int", "i");
    if let Some((_, range)) = INTEGER_TYPES.iter().find(|(name, _)| *name == rust_type) {
        for (keyword, end) in [("minimum", range.start()), ("maximum", range.end())] {
            if schema.get(keyword).is_none() {
                schema.set(keyword, Json::integer(*end));
            }
        }
    }
}

/// Turns a list of types into `anyOf`. Ajv's strict mode allows such a list only for one type and `null`.
fn split_union(schema: &mut Json) {
    let types = schema.get("type").map_or(&[][..], Json::elements).to_vec();
    if types.iter().filter(|name| name.as_str() != Some("null")).count() < 2 {
        return;
    }
    let Json::Object(members) = schema else { return };
    let typed: Vec<_> = members.extract_if(.., |(key, _)| types_of(key).is_some()).collect();
    let options = types.iter().map(|name| {
        let applies = |key: &str| {
            types_of(key).is_some_and(|types| types.iter().any(|t| name.as_str() == Some(t)))
        };
        let mut option = Json::Object(typed.iter().filter(|(k, _)| applies(k)).cloned().collect());
        option.set("type", name.clone());
        option
    });
    let mut all_of = schema.remove("allOf").map_or(vec![], |all_of| all_of.elements().to_vec());
    all_of.push(Json::object([("anyOf", Json::array(options))]));
    schema.remove("type");
    schema.set("allOf", Json::Array(all_of));
}

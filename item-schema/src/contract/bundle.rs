//! The two schemas for a whole list of modules.

use std::collections::BTreeMap;

use item_model::keywords::typed;
use item_model::{
    DATA_KEY, Json, MAX_ENTRIES, MAX_VERSION, NAME_KEY, SchemaWriter, VERSION_KEY, reference,
};

use super::{Contract, History};
use crate::compile::document;

pub(crate) const STRICT_BUNDLE: &str = "state-modules.schema.json";

impl Contract {
    /// The bundles, each with the name of its file.
    pub(crate) fn bundles(&self) -> [(&'static str, Json); 2] {
        [(STRICT_BUNDLE, self.bundle(false)), ("state-modules.open.schema.json", self.bundle(true))]
    }

    fn bundle(&self, open: bool) -> Json {
        let modules = self.module_names();
        let mut definitions = BTreeMap::new();

        let mut name = typed("string");
        // Ajv throws on an empty `enum` or `allOf`.
        if !open && !modules.is_empty() {
            name.set("enum", Json::array(modules.iter().map(|(name, _)| *name)));
        }
        let mut entry = object([(NAME_KEY, name), (DATA_KEY, typed("object"))]);
        if !open {
            entry.set("additionalProperties", false);
        }
        if !modules.is_empty() {
            let cases = modules.iter().map(|&(name, module)| {
                let data = any_version(name, module, open, &mut definitions);
                case(NAME_KEY, name.into(), object([(DATA_KEY, data)]))
            });
            entry.set("allOf", Json::array(cases));
        }

        let description = match open {
            true => "The state modules of one item. Unknown names, versions and keys pass.",
            false => "The state modules of one item, at any version.",
        };
        let root = Json::object([
            ("description", description.into()),
            ("type", "array".into()),
            ("maxItems", if open || !modules.is_empty() { MAX_ENTRIES } else { 0 }.into()),
            ("items", entry),
        ]);
        document("State modules", &root, definitions)
    }
}

fn any_version(
    name: &str,
    module: &History,
    open: bool,
    definitions: &mut BTreeMap<String, Json>,
) -> Json {
    let mut version = typed("integer");
    if open {
        version.set("minimum", Json::integer(module.first()));
        version.set("maximum", Json::integer(MAX_VERSION));
    } else {
        version.set(
            "enum",
            Json::array(module.versions_named(name).map(|(number, _)| Json::integer(number))),
        );
    }
    let cases = module.versions_named(name).map(|(number, layout)| {
        // No type's name has a colon, so these cannot collide.
        let (name, scope) = (format!("{name}:v{number}"), format!("{name}:v{number}:"));
        let mut writer = SchemaWriter::new(layout, open, &scope);
        definitions.insert(name.clone(), writer.root(Some(number)));
        definitions.extend(writer.into_definitions());
        case(VERSION_KEY, Json::integer(number), Json::object([("$ref", reference(&name).into())]))
    });
    let mut schema = object([(VERSION_KEY, version)]);
    schema.set("allOf", Json::array(cases));
    schema
}

/// Selecting by `if` reports a fault at its own path, where `oneOf` would give one for each case.
fn case(key: &str, value: Json, then: Json) -> Json {
    Json::object([("if", object([(key, Json::object([("const", value)]))])), ("then", then)])
}

/// An object in which each of these keys is required.
fn object<const N: usize>(properties: [(&str, Json); N]) -> Json {
    let required = Json::array(properties.iter().map(|(key, _)| *key));
    Json::object([
        ("type", "object".into()),
        ("properties", Json::object(properties)),
        ("required", required),
    ])
}

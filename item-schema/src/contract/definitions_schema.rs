//! The schema of definition files, for editors.

use std::collections::BTreeMap;

use item_model::{FOREIGN_PREFIX, Json, Role, SchemaWriter, reference, subschemas_mut};

use super::Contract;
use crate::compile::document;

impl Contract {
    /// For a contract that has a fragment.
    pub(crate) fn definitions_schema(&self) -> Json {
        let (mut definitions, mut fragments) = (BTreeMap::new(), Vec::new());
        for history in self.live(Role::Fragment) {
            let (version, layout) = history.latest();
            let scope = format!("{}:", history.name);
            let mut writer = SchemaWriter::new(layout, false, &scope);
            definitions.insert(history.name.clone(), writer.root(Some(version)));
            definitions.extend(writer.into_definitions());
            fragments
                .push((&*history.name, Json::object([("$ref", reference(&history.name).into())])));
        }
        for (_, schema) in definitions.iter_mut().filter(|(name, _)| !name.contains(FOREIGN_PREFIX))
        {
            make_partial(schema);
        }

        let typed = |name: &str, docs: &str| {
            Json::object([("description", docs.into()), ("type", name.into())])
        };
        let closed = |mut schema: Json, properties: Json| {
            schema.set("properties", properties);
            schema.set("additionalProperties", false);
            schema
        };
        let mut without = typed(
            "array",
            "Inherited fragments that this definition does not have, or keys of them, such as \"Value.prices.Gold\".",
        );
        let path = Json::object([("type", "string".into()), ("pattern", r"\.".into())]);
        let name = Json::object([("enum", Json::array(self.fragments()))]);
        without.set("items", Json::object([("anyOf", Json::array([name, path]))]));
        let mut aliases = typed("array", "Other ids that mean this definition, as after a rename.");
        aliases.set("items", Json::object([("type", "string".into())]));
        aliases.set("uniqueItems", true);
        let keys = Json::object([
            (
                "abstract",
                typed("boolean", "If true, others can extend it, and no item can be made of it."),
            ),
            ("aliases", aliases),
            (
                "data",
                typed("boolean", "If true, the game reads it, and no item can be made of it."),
            ),
            (
                "extends",
                typed("string", "The id of the definition whose fragments this one inherits."),
            ),
            ("without", without),
            (
                "fragments",
                closed(
                    typed("object", "What the item is. These override inherited ones key by key."),
                    Json::object(fragments),
                ),
            ),
        ]);
        let mut root = typed("object", "Definitions of items, by id.");
        root.set(
            "properties",
            Json::object([("$schema", Json::object([("type", "string".into())]))]),
        );
        root.set("additionalProperties", closed(typed("object", "One kind of item."), keys));
        document("Definitions", &root, definitions)
    }
}

/// Any key may be inherited, so none is required.
fn make_partial(schema: &mut Json) {
    schema.remove("required");
    subschemas_mut(schema).into_iter().for_each(make_partial);
}

//! Definition files, from the contract alone: their check, and their schema for editors.

use std::collections::BTreeMap;
use std::path::Path;

use item_core::__internal::{
    FOREIGN_PREFIX, FragmentType, Json, Role, SchemaWriter, check_definitions, reference,
    subschemas_mut,
};
use item_core::CatalogError;

use crate::Contract;
use crate::contract::document;

impl Contract {
    /// Judges a folder of definition files as [`Catalog::load`](item_core::Catalog::load) does, and
    /// counts the definitions that are not abstract.
    ///
    /// Only the game can judge a `foreign` value, or a fragment at a version that a hook migrates.
    ///
    /// # Errors
    ///
    /// With everything that is wrong in the files.
    pub fn validate_definitions(&self, dir: impl AsRef<Path>) -> Result<usize, CatalogError> {
        let types = self.live(Role::Fragment).map(|history| {
            let (version, layout) = history.latest();
            FragmentType::new(&history.name, version, layout, &history.migrations)
        });
        check_definitions(dir.as_ref(), &types.collect::<Vec<_>>())
    }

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
        let mut without = typed("array", "Inherited fragments that this definition does not have.");
        without.set("items", Json::object([("enum", Json::array(self.fragments()))]));
        let keys = Json::object([
            (
                "abstract",
                typed("boolean", "If true, others can extend it, and no item can be made of it."),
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

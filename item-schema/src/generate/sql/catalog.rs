//! The definitions as rows.

use std::collections::BTreeMap;

use item_model::Json;

use super::text::{fill, json, literal};

/// PostgreSQL holds a whole statement in memory, several times over.
const ROWS_PER_STATEMENT: usize = 1000;

/// `definitions` is that key of `catalog.json`.
pub(in crate::generate) fn catalog_file(definitions: &BTreeMap<String, Json>) -> String {
    let (mut rows, mut texts) = (Vec::new(), Vec::new());
    for (id, definition) in definitions {
        let get = |key| definition.get(key).unwrap_or(&Json::Null);
        for name in [id.as_str()]
            .into_iter()
            .chain(get("aliases").elements().iter().filter_map(Json::as_str))
        {
            rows.push(format!(
                "({}, {}, {}, {})",
                literal(name),
                literal(id),
                get("data"),
                json(get("fragments"))
            ));
        }
        for (path, text) in get("text").members() {
            let translations = text
                .get("translations")
                .map_or(&[][..], Json::members)
                .iter()
                .map(|(language, text)| (&**language, text));
            for (language, text) in
                text.get("source").map(|source| ("", source)).into_iter().chain(translations)
            {
                texts.push(format!(
                    "({})",
                    [id, path, language, text.as_str().unwrap_or_default()].map(literal).join(", ")
                ));
            }
        }
    }
    let insert = |table: &str, rows: &[String]| {
        String::from_iter(
            rows.chunks(ROWS_PER_STATEMENT)
                .map(|rows| format!("INSERT INTO {table} VALUES\n{};\n", rows.join(",\n"))),
        )
    };
    fill(
        include_str!("templates/catalog.sql"),
        &[("rows", &(insert("items_catalog", &rows) + &insert("items_catalog_texts", &texts)))],
    )
}

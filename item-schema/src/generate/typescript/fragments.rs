//! `fragments.ts`: the newest version of every fragment, for the reader of catalogs.

use item_model::Role;

use super::contract::version;
use super::text::{literal, property};
use crate::names::model::Model;
use crate::names::typescript::type_names;

pub(super) fn file(model: &Model<'_>) -> String {
    let (names, mut members, mut rows) = (type_names(model), String::new(), String::new());
    for history in model.stored.iter().filter(|history| history.role == Role::Fragment) {
        let (number, layout) = history.latest();
        members +=
            &format!("  {}: types.{};\n", property(&history.name), names[history.name.as_str()]);
        rows += &format!(
            "fragments.set({}, [\n  {number},\n  {},\n]);\n",
            literal(&history.name),
            version(layout, number)
        );
    }
    let (import, data) = match members.is_empty() {
        true => ("", "type FragmentData = { [name in never]: never };".to_owned()),
        false => (
            "import type * as types from \"./types.js\";\n",
            format!("interface FragmentData {{\n{members}}}"),
        ),
    };
    format!(
        "import type {{ Version }} from \"./shape.js\";
{import}
/** The type of each fragment, by its name. */
export {data}

/** The number and the layout of each fragment's newest version. */
export const fragments = new Map<string, readonly [number, Version]>();
{rows}"
    )
}

/// The line of `types.ts` that makes the catalog's types public. A type of the contract keeps a name that it has.
pub(super) fn export(model: &Model<'_>) -> String {
    let names = type_names(model);
    let free = ["ItemCatalog", "ItemDefinition"]
        .into_iter()
        .filter(|own| !names.values().any(|name| name == own));
    String::from_iter(
        free.map(|name| format!("\nexport type {{ {name} }} from \"./catalog.js\";\n")),
    )
}

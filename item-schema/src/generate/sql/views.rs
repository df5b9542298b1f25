//! A view for each module, the two that follow a backfill, and the two that survey the table.

use item_model::Layout;

use super::columns::{Column, columns};
use super::names::identifiers;
use super::text::{identifier, literal, text_array};
use super::{MARK, ROLLBACK_VIEW, Table, Target, index_names, rules};
use crate::contract::History;
use crate::{Contract, Error};

/// The names of the views that are no module's. One that is the table's own name gains a `_`.
fn own_views(table: &str) -> Vec<String> {
    identifiers("items_", &["remaining", "stuck", "versions", "violations"], &[table])
}

/// No module's view gets the name of another relation that the files make or read.
pub(in crate::generate) fn view_names(modules: &[&str], table: &Table) -> Vec<String> {
    let name = table.table.split_once('.').map_or(&*table.table, |(_, name)| name);
    let [index, abandoned] = index_names(name, &table.column);
    let others = [ROLLBACK_VIEW, name, &index, &abandoned];
    let own = own_views(name);
    identifiers("items_", modules, &Vec::from_iter(own.iter().map(String::as_str).chain(others)))
}

/// The path and the name of each column of a module's view.
pub(in crate::generate) fn column_names(layout: &Layout, key: &str) -> Vec<(String, String)> {
    let columns = columns(layout, "").unwrap_or_default();
    let names = names_of(&columns, key);
    columns.into_iter().map(|column| column.path).zip(names).collect()
}

fn names_of(columns: &[Column], key: &str) -> Vec<String> {
    let paths: Vec<&str> = columns.iter().map(|column| column.path.as_str()).collect();
    identifiers("", &paths, &[key])
}

/// The columns of a view of stuck entries, after the table's key.
pub(super) fn stuck_columns(target: &Target<'_>) -> String {
    identifiers("", &["entry", "module", "reason"], &[target.key]).join(", ")
}

/// A module has the same view under each name that it has had.
pub(super) fn file(
    target: &Target<'_>,
    table: &Table,
    contract: &Contract,
) -> Result<String, Error> {
    let (names, modules): (Vec<&str>, Vec<&History>) = contract.module_names().into_iter().unzip();
    let names = view_names(&names, table);
    let views = modules.iter().zip(&names).map(|(history, name)| view(target, history, name));
    let views = views.collect::<Result<String, Error>>()?;

    let own = own_views(target.table);
    let kept = names.iter().chain(&own);
    let [remaining_view, stuck_view, versions_view, violations_view] =
        std::array::from_fn(|index| target.as_text(&own[index], ""));
    Ok(target.fill(
        include_str!("templates/views.sql"),
        &[
            ("views", &views),
            ("rules", &rules::functions(target, contract)),
            ("versions_view", &versions_view),
            ("violations_view", &violations_view),
            ("rule_column", &identifier(&identifiers("", &["rule"], &[target.key])[0])),
            ("names", &text_array(kept)),
            ("remaining_view", &remaining_view),
            ("stuck_view", &stuck_view),
            ("stuck_columns", &stuck_columns(target)),
        ],
    ))
}

fn view(target: &Target<'_>, history: &History, name: &str) -> Result<String, Error> {
    let layout = history.latest().1;
    let columns = columns(layout, &target.schema).ok_or_else(|| {
        Error::of_type(&history.name, "it has more keys than a view can have columns")
    })?;
    let view = format!("{}{}", target.schema, identifier(name));

    let (mut selected, mut comments) = (String::new(), String::new());
    for (column, name) in columns.iter().zip(names_of(&columns, target.key)) {
        let name = identifier(&name);
        selected += &format!(",\n        {} AS {name}", column.expression);
        comments += &format!("COMMENT ON COLUMN {view}.{name} IS {};\n", literal(&column.docs));
    }
    Ok(target.fill(
        include_str!("templates/view.sql"),
        &[
            ("view", &target.as_text(name, "")),
            ("docs", &literal(format!("{} {MARK}", layout.docs()).trim_start())),
            ("columns", &selected),
            ("module", &literal(&history.name.to_ascii_lowercase())),
            ("comments", &comments),
        ],
    ))
}

//! A view for each module, the two that follow a backfill, and the three that survey the table.

use super::columns::expression;
use super::function::drop_stale;
use super::readers::Readers;
use super::text::{identifier, literal, text_array};
use super::{MARK, Table, Target, VIEWS_MARK, invalid, rules};
use crate::contract::History;
use crate::names::sql::{columns, fixed_views, identifiers, view_names};
use crate::{Contract, Error};

/// The functions that earlier releases made without a mark. They go with this file, since it replaces the last of
/// their callers.
const RETIRED: &[&str] = &[
    "items_data_key(jsonb, text, text[])",
    "items_find_key(jsonb, text)",
    "items_has_size(jsonb, bigint)",
    "items_layout(text, numeric)",
    "items_read(jsonb, jsonb, jsonb, boolean)",
    "items_read_data(jsonb, jsonb, boolean)",
    "items_read_number(jsonb, jsonb, boolean)",
    "items_read_string(jsonb, text, boolean)",
    "items_rule_evaluate(jsonb, jsonb[], jsonb[], bigint)",
    "items_rule_failure(jsonb, jsonb[], jsonb[])",
    "items_rule_fits(jsonb, bigint)",
    "items_rule_is_broken(jsonb, jsonb[])",
    "items_rule_module(jsonb, text, jsonb, jsonb)",
    "items_rule_number(jsonb, jsonb)",
    "items_rule_rank(double precision)",
    "items_rule_string(jsonb, text)",
    "items_rule_value(jsonb, jsonb, jsonb)",
    "items_rule_variant(jsonb, jsonb)",
];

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
    let names = view_names(&names, target.table, &table.column);
    let views = modules.iter().zip(&names).map(|(history, name)| view(target, history, name));
    let views = views.collect::<Result<String, Error>>()?;

    let mut readers = Readers::new(target, "items_view", VIEWS_MARK);
    let invalid = invalid::functions(target, contract, &mut readers);
    let rules = rules::functions(target, contract, &mut readers);

    let own = fixed_views(target.table);
    let kept = names.iter().chain(&own);
    let [remaining_view, stuck_view, versions_view, violations_view, invalid_view] =
        std::array::from_fn(|index| target.as_text(&own[index], ""));
    Ok(target.fill(
        include_str!("templates/views.sql"),
        &[
            ("views", &views),
            ("readers", &readers.functions.code),
            ("rules", &rules),
            ("drop_stale", &drop_stale(target, VIEWS_MARK, &readers.functions.names, RETIRED)),
            ("versions_view", &versions_view),
            ("violations_view", &violations_view),
            (
                "violation_columns",
                &identifiers("", &["rule", "cause", "module"], &[target.key]).join(", "),
            ),
            ("invalid", &invalid),
            ("invalid_view", &invalid_view),
            ("names", &text_array(kept)),
            ("remaining_view", &remaining_view),
            ("stuck_view", &stuck_view),
            ("stuck_columns", &stuck_columns(target)),
        ],
    ))
}

fn view(target: &Target<'_>, history: &History, name: &str) -> Result<String, Error> {
    let layout = history.latest().1;
    let columns = columns(layout, target.key).ok_or_else(|| {
        Error::of_type(&history.name, "it has more keys than a view can have columns")
    })?;
    let view = format!("{}{}", target.schema, identifier(name));

    let (mut selected, mut comments) = (String::new(), String::new());
    for column in columns {
        let (name, value) =
            (identifier(&column.name), expression(layout, &target.schema, &column.fields));
        selected += &format!(",\n        {value} AS {name}");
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

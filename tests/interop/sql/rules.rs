//! The views `items_violations` and `items_versions`.

use std::fs;

use item_conformance::{Allowance, Runtime, hex};
use item_schema::Validator;
use item_tests::rules::Suite;
use serde_json::json;

use super::{Folder, example, new_relic, old_relic, prepared, rows, with};
use crate::rules::{SUITES, report};
use crate::tools::Database;

static ONCE_MIGRATED: Allowance = Allowance::named("sql-validates-once-migrated", Runtime::Sql);

/// Whether all that differs is an invalid module which SQL has read, since it is valid once it is migrated.
fn is_allowed(suite: &Suite, list: &str, difference: &str) -> bool {
    let validator = Validator::new(&suite.contract).open(true).lenient(true);
    let (verdict, migrated) = (validator.validate(list), suite.contract.migrate(list).unwrap());
    difference.split("\n  ").skip(1).all(|line| {
        let module =
            line.strip_prefix("has(item.").and_then(|rest| rest.strip_suffix("): True, not Error"));
        let mut findings =
            verdict.findings().filter(|finding| finding.module() == module).peekable();
        findings.peek().is_some()
            && ONCE_MIGRATED
                .excuses(validator.validate(migrated.json()).findings().next().is_none())
    })
}

/// For each item, unless SQL has no mode for it or `jsonb` refuses it.
fn broken(suite: &Suite) -> Vec<Option<Vec<String>>> {
    let database = Database::new(&format!("rules_{}", suite.name));
    let inputs = suite.items.iter().map(|item| {
        if item.is_strict || item.before.is_some() {
            String::new()
        } else {
            hex(item.list.as_bytes())
        }
    });
    database.store_hex(inputs);
    database.apply(&suite.contract);
    let query = "WITH broken AS MATERIALIZED (SELECT handle, array_agg(rule) AS rules FROM items_violations GROUP BY 1)
                 SELECT CASE WHEN state_modules IS NOT NULL THEN coalesce(rules, '{}') END AS rules
                 FROM persistence_items LEFT JOIN broken USING (handle) ORDER BY handle";
    let all = rows(&database, query);
    all.as_array()
        .unwrap()
        .iter()
        .map(|row| serde_json::from_value(row["rules"].clone()).unwrap())
        .collect()
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_same_rules_are_broken() {
    let mut differences = Vec::new();
    for suite in &*SUITES {
        // The view has no messages, and no order.
        let found = broken(suite).into_iter().zip(suite.violations()).map(|(names, mut ours)| {
            let mut names = names?;
            ours.retain(|(name, _)| {
                names.iter().position(|own| own == name).map(|at| names.swap_remove(at)).is_some()
            });
            Some(
                ours.into_iter()
                    .chain(names.into_iter().map(|name| (name, String::new())))
                    .collect(),
            )
        });
        let own = suite.differences(&Vec::from_iter(found));
        differences
            .extend(own.into_iter().filter(|(item, words)| !is_allowed(suite, &item.list, words)));
    }
    report(differences);
    ONCE_MIGRATED.assert_used();
}

#[test]
#[ignore = "needs PostgreSQL"]
fn versions_are_counted_as_they_are_stored() {
    let misspelled = json!({"structName": "relicstate", "data": {}});
    let lists = [
        json!([old_relic(), with(new_relic(), "schemaVersion", json!(1e30))]),
        json!([old_relic(), 7]),
        json!([misspelled, new_relic()]),
        json!({}),
    ];
    let database = prepared("versions", &example(), &lists);
    let counts =
        database.query("SELECT * FROM items_versions ORDER BY module COLLATE \"C\", version");
    assert_eq!(counts, "RelicState|1|2\nRelicState|3|1\nRelicState||1\nrelicstate|1|1\n||1");
    assert_eq!(database.query("TABLE items_violations"), "");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn no_module_takes_over_a_view_that_every_contract_has() {
    let folder = Folder::new();
    folder.version("Other", 1, json!({}));
    let list = json!([{"StructName": "Versions", "Data": {"schemaVersion": 1, "ok": false}}]);
    let database = prepared("own_views", &folder.contract(), &[list]);
    assert_eq!(database.query("TABLE items_versions"), "Versions|1|1");

    folder.version("Versions", 1, json!({"ok": {"type": "boolean"}})).version(
        "Violations",
        1,
        json!({}),
    );
    fs::write(folder.0.path().join("rules.toml"), "[ok]\ncheck = 'item.Versions.ok'").unwrap();
    database.apply(&folder.contract());
    let all = "TABLE items_versions; TABLE items_violations; TABLE items_versions_; TABLE items_violations_";
    assert_eq!(database.query(all), "Versions|1|1\n1|ok\n1|f");

    for name in ["Remaining", "Stuck", "RollbackStuck"] {
        folder.version(name, 1, json!({}));
    }
    let rollback = item_schema::Rollback::new(&folder.contract(), &folder.contract()).unwrap();
    let files = item_schema::generate::sql_with_rollback(&rollback, &Default::default());
    database.query(&files.unwrap().files().map(|(_, text)| text).collect::<String>());
    for view in ["items_remaining_", "items_stuck_", "items_rollback_stuck_"] {
        assert_eq!(database.query(&format!("TABLE {view}")), "");
    }
    assert_eq!(database.query("SELECT reason FROM items_rollback_stuck"), "");

    let elsewhere = format!("SET search_path = ''; TABLE {}.items_violations", database.schema);
    assert_eq!(database.query(&elsewhere), "1|ok");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_value_as_deep_as_the_limit_raises_no_error() {
    let folder = Folder::new();
    let nested = json!({"type": "array", "items": {"$ref": "#/definitions/Nest"}});
    let schema = json!({"properties": {"nest": {"$ref": "#/definitions/Nest"}}, "required": ["nest"], "definitions": {"Nest": nested}});
    folder.write("modules/Deep/v1.schema.json", &schema);
    fs::write(folder.0.path().join("rules.toml"), "[flat]\ncheck = 'item.Deep.nest == []'")
        .unwrap();
    let nest = (1..97).fold(json!([]), |inner, _| json!([inner]));
    let lists =
        [nest, json!([])].map(|nest| json!([{"StructName": "Deep", "Data": {"nest": nest}}]));
    assert_eq!(
        prepared("deep_rules", &folder.contract(), &lists).query("TABLE items_violations"),
        "1|flat"
    );
}

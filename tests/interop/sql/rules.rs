//! The views `items_violations`, `items_invalid` and `items_versions`.

use std::fs;

use item_conformance::{Allowance, Runtime, hex};
use item_schema::Validator;
use item_tests::rules::Suite;
use serde_json::json;

use super::{Folder, example, new_relic, old_relic, prepared, rows, with};
use crate::rules::{SUITES, report, trading};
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
    let given = json!(Vec::from_iter(suite.items.iter().map(|item| &item.given)));
    let query = format!(
        "WITH trades AS (SELECT * FROM jsonb_array_elements($given${given}$given$) WITH ORDINALITY AS own (given, handle) WHERE given <> 'null'),
         failed AS (
             SELECT handle, rule FROM items_violations WHERE handle NOT IN (SELECT handle FROM trades)
             UNION ALL
             SELECT handle, rule FROM persistence_items JOIN trades USING (handle), items_violations_on(state_modules, 'trade', given)
         ),
         broken AS MATERIALIZED (SELECT handle, array_agg(rule) AS rules FROM failed GROUP BY 1)
         SELECT CASE WHEN state_modules IS NOT NULL THEN coalesce(rules, '{{}}') END AS rules
         FROM persistence_items LEFT JOIN broken USING (handle) ORDER BY handle"
    );
    let all = rows(&database, &query);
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
    assert_eq!(database.query(all), "Versions|1|1\n1|ok|false|\n1|f");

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
    assert_eq!(database.query(&elsewhere), "1|ok|false|");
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
        "1|flat|false|"
    );
}

#[test]
#[ignore = "needs PostgreSQL"]
fn two_times_within_a_microsecond_are_no_repeat_in_a_set() {
    let folder = Folder::new();
    let times = json!({"type": "array", "uniqueItems": true, "items": {"type": "string", "format": "date-time"}});
    folder.write(
        "modules/Seen/v1.schema.json",
        &json!({"properties": {"at": times}, "required": ["at"]}),
    );
    fs::write(folder.0.path().join("rules.toml"), "[two]\ncheck = 'size(item.Seen.at) == 2'")
        .unwrap();
    let lists = ["00.0000001Z", "00.000Z"].map(|second| {
        let at = ["00Z", second].map(|end| format!("2026-01-31T12:00:{end}"));
        json!([{"StructName": "Seen", "Data": {"at": at}}])
    });
    let validator = Validator::new(&folder.contract()).lenient(true);
    assert_eq!(
        lists.each_ref().map(|list| validator.validate(list.to_string()).is_valid()),
        [true, false]
    );
    let database = prepared("close_times", &folder.contract(), &lists);
    assert_eq!(database.query("SELECT handle FROM items_invalid"), "2");
    assert_eq!(database.query("TABLE items_violations"), "2|two|unreadable|Seen");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn an_unreadable_entry_is_told_from_a_broken_rule_and_is_listed_as_invalid() {
    let kit =
        |data| json!([{"StructName": "Unknown", "Data": 1}, {"structName": "kit", "Data": data}]);
    let lists = [
        kit(json!({"count": "1", "more": 1})),
        kit(json!({"count": -1})),
        kit(json!({"count": 0})),
        kit(json!({"gems": [{"kind": "A", "level": 11}]})),
        kit(json!({"schemaVersion": 9, "count": false})),
        kit(json!({"schemaVersion": "x"})),
        json!([7]),
        json!({}),
    ];
    let database = prepared("causes", &trading(), &lists);
    assert_eq!(
        database.query("SELECT handle, cause, module FROM items_violations ORDER BY 1"),
        "2|false|\n3|error|\n4|unreadable|Kit\n5|unreadable|Kit\n6|unreadable|Kit"
    );
    assert_eq!(
        database.query(
            "SELECT handle, entry, module, split_part(reason, ':', 1) FROM items_invalid ORDER BY 1"
        ),
        "4|1|kit|gems[0].level\n6|1|kit|schemaVersion\n7|0||StructName\n8|||expected a list of entries, at most 100 levels deep"
    );
}

#[test]
#[ignore = "needs PostgreSQL"]
fn an_occasion_needs_all_its_values() {
    let list = json!([{"StructName": "Kit", "Data": {"owner": "7", "at": "2026-01-31T12:00:00Z"}}]);
    let database = prepared("occasions", &trading(), &[list, json!({})]);
    let call = |occasion: &str, given: &str| {
        format!(
            "SELECT handle, rule, cause FROM persistence_items, items_violations_on(state_modules, {occasion}, {given})"
        )
    };
    let given = "jsonb_build_object('seller', 7::bigint, 'now', timestamptz '2026-01-31 14:00Z')";
    assert_eq!(database.query(&call("'trade'", given)), "1|fresh|false\n2||unreadable");
    for (occasion, given, cause) in [
        ("'trade'", "jsonb_build_object('now', now())", "on trade: seller: expected this key"),
        ("'trade'", "jsonb_build_object('seller', 7)", "on trade: now: expected this key"),
        (
            "'trade'",
            "jsonb_build_object('seller', NULL, 'now', now())",
            "seller: expected an owner id",
        ),
        ("'trade'", "jsonb_build_object('seler', 7)", "no such value: 'seler'"),
        ("'trade'", "NULL", "on trade: expected"),
        ("NULL", given, "no occasion NULL"),
    ] {
        let output = database.psql().args(["-c", &call(occasion, given)]).output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && errors.contains(cause), "{given}: {errors}");
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_damaged_entry_is_listed_and_stops_no_writer() {
    let folder = Folder::new();
    let key = |name: &str| json!({name: {"type": "boolean"}});
    folder
        .version("M", 1, key("a"))
        .version("M", 2, key("b"))
        .write("write.json", &json!({"M": 1}));
    folder.steps("M", 2, json!([{"op": "rename", "from": "a", "to": "b"}]));
    let lists = [
        json!([{"StructName": "M", "structName": "M", "Data": {"schemaVersion": 2, "b": true}}]),
        json!([{"StructName": "M", "Data": {"schemaVersion": 2, "b": true}}]),
        json!([{"StructName": "M", "Data": {"schemaVersion": 1, "a": true, "b": false}}]),
    ];
    let database = prepared("damaged", &folder.contract(), &lists);
    database.query("CALL items_migrate()");
    assert_eq!(database.query("SELECT handle FROM items_stuck"), "1");
    assert_eq!(
        database.query("SELECT handle FROM items_invalid WHERE reason LIKE '%another version%'"),
        "3"
    );
    let written = json!([{"StructName": "M", "Data": {"schemaVersion": 1, "a": true}}]);
    assert_eq!(super::stored(&database), [lists[0].clone(), written, lists[2].clone()]);
}

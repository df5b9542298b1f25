//! The views, and applying the files again.

use item_core::{Decimal, Handle, Registry, StateModule};
use item_schema::Contract;
use item_schema::generate::{Table, markdown};
use item_tests::awkward::AWKWARD;
use item_tests::by_hand::BY_HAND;
use item_tests::{CONTRACT, exported, generate, values};
use pulldown_cmark::{Event, Parser, Tag};
use serde_json::json;

use super::{Folder, example, new_relic, old_relic, prepared, refusal, rows, with};
use crate::tools::{Database, script};

#[test]
#[ignore = "needs PostgreSQL"]
fn a_view_is_current_across_versions_and_spellings() {
    let lists = [
        json!([old_relic(), with(new_relic(), "state", json!("Awakened"))]),
        json!([new_relic()]),
        json!([{"structName": "relicstate", "data": {"State": "E::awakened", "Desire": "7", "EchoMods": []}}]),
        json!([with(old_relic(), "echoMods", json!(1))]),
        json!([]),
        json!({"StructName": "RelicState"}),
    ];
    let database = prepared("current", &example(), &lists);
    assert_eq!(
        database.query(
            "SELECT handle, state, progress_value + progress_target FROM items_relic_state ORDER BY 1"
        ),
        "1|Sealed|107\n2|Sealed|107\n3|Awakened|107\n4||"
    );
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_share_of_corrupted_gear_is_one_select_and_containment_uses_the_index() {
    let gear = |corrupted| {
        json!([{"StructName": "CorruptedState", "Data": {"schemaVersion": 1, "bCorrupted": corrupted,
            "corruptionType": {"tagName": "Void"}, "corruptedMod": {"value": 1.5}}}])
    };
    let lists = [gear(json!(true)), gear(json!(false)), gear(json!("yes")), json!([])];
    let database = prepared("share", &example(), &lists);
    let share = "SELECT round(avg((b_corrupted IS TRUE)::int), 2)
                 FROM persistence_items LEFT JOIN items_corrupted_state USING (handle)";
    assert_eq!(database.query(share), "0.25");
    assert_eq!(
        rows(&database, "SELECT * FROM items_corrupted_state WHERE b_corrupted"),
        json!([{"handle": 1, "b_corrupted": true, "corruption_type": "Void",
            "corrupted_mod_modifier_id": "", "corrupted_mod_tier": 0, "corrupted_mod_value": 1.5}])
    );
    let plan = database.query(
        r#"SET enable_seqscan = off; EXPLAIN SELECT * FROM persistence_items
           WHERE state_modules @> '[{"StructName": "CorruptedState"}]'"#,
    );
    assert!(plan.contains("persistence_items_state_modules_gin"), "{plan}");
}

#[derive(Clone, Debug, PartialEq, StateModule)]
struct Readings {
    small: u8,
    huge: u64,
    single: f32,
    double: f64,
    exact: Decimal,
    owner: Handle,
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_value_of_the_wrong_type_or_range_is_null() {
    let cases = [
        ("2.0", "2|2|2|2|2|2"),
        (r#""15""#, "15|15||||15"),
        ("-1.5", "||-1.5|-1.5|-1.5|"),
        ("18446744073709551615", "|18446744073709551615|1.8446744e+19|1.8446744073709552e+19||"),
        ("3.4028235e38", "||3.4028235e+38|3.4028235e+38||"),
        ("1e39", "|||1e+39||"),
        ("1e999", "|||||"),
        ("1e-999", "||0|0|0|"),
        (r#""NaN""#, "|||||"),
        ("[1]", "|||||"),
        ("null", "|||||"),
    ];
    let keys = ["small", "huge", "single", "double", "exact", "owner"];
    let lists = cases.map(|(value, _)| {
        item_tests::list_of("Readings", &keys.map(|key| format!(r#""{key}": {value}"#)).join(","))
    });
    let database = Database::new("numbers");
    database.store(&lists);
    let registry = Registry::builder().module::<Readings>().build().unwrap();
    database.apply(&Contract::read(exported(&registry)).unwrap());
    let found = database.query(&format!(
        "SELECT {} FROM items_readings ORDER BY handle",
        keys.map(|key| format!("\"{key}\"")).join(", ")
    ));
    assert_eq!(found.lines().collect::<Vec<_>>(), cases.map(|(_, row)| row));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn every_field_type_has_a_column_that_some_saved_value_fills() {
    let saved = generate(200, values::modules());
    let database = Database::new("types");
    database.store(&saved.iter().map(|modules| modules.to_json().unwrap()).collect::<Vec<_>>());
    database.apply(&CONTRACT);
    for module in CONTRACT.modules() {
        let columns = database.query(&format!(
            "SELECT bool_and(is_filled), string_agg(key, ' ') FILTER (WHERE NOT is_filled) FROM (
                 SELECT key, bool_or(value <> 'null') AS is_filled
                 FROM items_{module} AS r, jsonb_each(to_jsonb(r)) GROUP BY key
             ) AS columns"
        ));
        assert_eq!(columns, "t|", "{module}");
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_files_apply_again_after_a_new_version_and_a_retirement() {
    let flag = json!({"type": "boolean"});
    let folder = Folder::new();
    folder.version("Rune", 1, json!({"lit": flag}));
    folder.version("Gone", 2, json!({})).steps("Gone", 2, json!([]));
    let list = json!([{"StructName": "Rune", "Data": {"lit": true}}]);
    let database = prepared("again", &folder.contract(), &[list]);
    database.query("GRANT SELECT ON items_rune TO PUBLIC; CREATE VIEW mine AS TABLE items_rune");
    database.apply(&folder.contract());
    assert_eq!(database.query("TABLE mine"), "1|t");

    folder.version("Rune", 2, json!({"glows": flag})).write("retired.json", &json!(["Gone"]));
    folder.steps("Rune", 2, json!([{"op": "rename", "from": "lit", "to": "glows"}]));
    let error = refusal(&database, &script(&folder.contract(), &Table::default()));
    assert!(error.contains("view mine depends on view items_rune"), "{error}");

    database.query("DROP VIEW mine");
    database.apply(&folder.contract());
    assert_eq!(rows(&database, "TABLE items_rune"), json!([{"handle": 1, "glows": true}]));
    let left = "SELECT to_regclass('items_gone'), to_regproc('items_steps_gone'),
                has_table_privilege('public', 'items_rune', 'SELECT')";
    assert_eq!(database.query(left), "||t");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_files_drop_the_functions_that_they_no_longer_use_and_no_others() {
    let database = prepared("stale", &example(), &[]);
    database.query(
        "CREATE FUNCTION items_rule_is_broken(rule jsonb, modules jsonb[]) RETURNS boolean RETURN true;
        CREATE FUNCTION items_rule_is_broken(mine text) RETURNS boolean RETURN true",
    );
    let left = "SELECT to_regprocedure('items_rule_is_broken(jsonb, jsonb[])') IS NOT NULL,
                to_regproc('items_view_read_relic_state') IS NOT NULL,
                to_regprocedure('items_rule_is_broken(text)') IS NOT NULL";
    assert_eq!(database.query(left), "t|t|t");
    database.apply(&Contract::default());
    assert_eq!(database.query(left), "f|f|t");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_view_that_was_not_generated_is_never_replaced() {
    let database = Database::new("foreign_view");
    database.store(&[]);
    database.query("CREATE VIEW items_relic_state AS SELECT 5");
    let error = refusal(&database, &script(&example(), &Table::default()));
    assert!(error.contains("was not generated"), "{error}");
    assert_eq!(database.query("TABLE items_relic_state"), "5");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_contract_without_modules_leaves_every_row_alone() {
    let lists = [json!([old_relic()])];
    let database = prepared("no_modules", &Contract::default(), &lists);
    database.query("CALL items_migrate()");
    assert_eq!(super::stored(&database), lists);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn each_query_of_the_reference_page_finds_the_sample_above_it() {
    let awkward = Contract::read(exported(&AWKWARD)).unwrap();
    for contract in [&example(), &awkward, &*BY_HAND] {
        let generated = markdown(contract, &Table::default()).unwrap();
        let page: String = generated.files().map(|(_, text)| text).collect();
        let events: Vec<Event<'_>> = Parser::new(&page).collect();
        let blocks = events.windows(2).filter_map(|pair| match pair {
            [Event::Start(Tag::CodeBlock(_)), Event::Text(text)] => Some(&**text),
            _ => None,
        });
        let blocks: Vec<&str> = blocks.take(2 * contract.modules().count()).collect();
        let samples = blocks.iter().step_by(2).map(|sample| format!("[{sample}]"));

        let database = Database::new("reference");
        database.store(&samples.collect::<Vec<_>>());
        database.apply(contract);
        for (handle, query) in (1..).zip(blocks.iter().skip(1).step_by(2)) {
            assert_eq!(database.query(query), handle.to_string(), "{query}");
        }
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn times_ids_and_tags_have_their_own_types_in_every_spelling() {
    let cases = [
        ("expires", "2026-01-01t00:30:00.1234567+05:45", "2025-12-31 18:45:00.123456+00"),
        ("expires", "2016-12-31 23:59:60.5-23:59", "2017-01-01 23:59:00.5+00"),
        ("expires", "0001-01-01T00:00:00z", "0001-01-01 00:00:00+00"),
        ("expires", "2026.01.31-12.00.05", "2026-01-31 12:00:05+00"),
        ("expires", "tomorrow", ""),
        ("madeOn", "2024-02-29", "2024-02-29"),
        ("madeOn", "2023-02-29", ""),
        ("cooldown", "P0Y0M1DT1,5H", "25:30:00"),
        ("cooldown", "P2W", "336:00:00"),
        ("cooldown", "P999999DT99999999H0.0000019S", "123999975:00:00.000001"),
        ("cooldown", "P1M", ""),
        ("id", "123E4567-E89B-42D3-A456-426614174000", "123e4567-e89b-42d3-a456-426614174000"),
        ("id", "123e4567", ""),
    ];
    let mut lists = Vec::from(
        cases.map(|(key, value, _)| json!([{"StructName": "Ruled", "Data": {key: value}}])),
    );
    lists.push(
        json!([{"StructName": "Mixed", "Data": {"enchantment": {"KIND": "Fire", "dps": 1}}}]),
    );
    lists.push(
        json!([{"StructName": "Engine", "Data": {"cooldown": "-00000001.02:03:04.000005600"}}]),
    );
    let database = prepared("rules", &CONTRACT, &lists);
    for (handle, (key, value, expected)) in (1..).zip(cases) {
        let column = key.replace("On", "_on");
        let query = format!(
            "SET TimeZone = 'UTC'; SELECT {column} FROM items_ruled WHERE handle = {handle}"
        );
        assert_eq!(database.query(&query), expected, "{value}");
    }
    assert_eq!(database.query("SELECT cooldown FROM items_engine"), "-26:03:04.000005");
    let types = "SELECT pg_typeof(expires), pg_typeof(made_on), pg_typeof(cooldown), pg_typeof(id), pg_typeof(maker) FROM items_ruled LIMIT 1";
    assert_eq!(database.query(types), "timestamp with time zone|date|interval|uuid|bigint");
    assert_eq!(
        database.query("SELECT enchantment_kind, enchantment -> 'dps' FROM items_mixed"),
        "fire|1"
    );
}

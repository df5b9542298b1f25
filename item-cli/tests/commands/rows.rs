//! Rules and rows: `--before`, `--key`, `--summary`, and `migrate --at`.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Outcome, SCHEMAS, items, items_in, row};

const KEYED: [&str; 4] = ["--at", "$.mods", "--key", "$.id"];
const FINAL: &str = "breaks corruption-is-final: A corruption can be neither changed nor removed.";

fn unearned() -> String {
    row().replace(r#""progress":15"#, r#""progress":3"#)
}

fn corrupted() -> String {
    items(&["sample", "CorruptedState"], "").out.replace('\n', "")
}

fn keyed(rows: &[(&str, &str)]) -> String {
    rows.iter()
        .map(|(id, list)| format!("{{\"id\":{id}, \"mods\": {list}, \"n\": 1e999}}\n"))
        .collect()
}

fn with_before(options: &[&str], before: &str, after: &str) -> Outcome {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("old"), before).unwrap();
    items_in(
        folder.path(),
        &[&["validate", "--schemas", SCHEMAS, "--before", "old", "-"], options].concat(),
        after,
    )
}

#[test]
fn a_violation_fails_the_verdict_which_names_the_rules_that_did_not_run() {
    let message = "An awakened Remnant's desire must be at its target.";
    let input = format!("{}\n{}", row(), unearned());
    let outcome = items(&["validate", "-"], &input);
    let expected = format!(
        "<stdin>:2: breaks earned-awakening: {message}\n2 lists checked, 1 breaks a rule; not run without `--before`: corruption-is-final\n"
    );
    assert_eq!((outcome.status, outcome.out), (1, expected));

    let report: Value =
        serde_json::from_str(&items(&["validate", "--format=json", "-"], &input).out).unwrap();
    let violation = json!({
        "file": "<stdin>", "line": 2, "column": null, "list": null, "entry": null, "module": "RemnantItemState", "path": "",
        "rule": "earned-awakening", "breaking": true, "message": message, "cause": null,
    });
    assert_eq!(
        report,
        json!({"findings": [], "violations": [violation], "lists": 2, "invalid": 0, "violating": 1, "rulesNotRun": ["corruption-is-final"], "valid": false})
    );
}

#[test]
fn old_lists_are_paired_by_line_and_a_blank_one_has_no_modules() {
    let corrupted = corrupted();
    let before = format!("\n{}", format!("{corrupted}\n").repeat(4));
    let outcome = with_before(&[], &before, &format!("[]\n\n{corrupted}\n[]\n\n"));
    let lines = [2, 4, 5].map(|line| format!("<stdin>:{line}: {FINAL}\n")).concat();
    assert_eq!((outcome.status, outcome.out), (1, lines + "5 lists checked, 3 break a rule\n"));

    let pretty = items(&["sample", "CorruptedState"], "").out;
    assert!(with_before(&[], &format!("\n\n{pretty}"), "[]").out.contains(FINAL));
    for (before, after) in [("[]\n[]\n", "[]\n"), ("[]\n", "[]\n[]\n")] {
        let outcome = with_before(&[], before, after);
        assert!(
            outcome.status == 1 && outcome.errors.contains("to pair them by key"),
            "{outcome:?}"
        );
    }
}

#[test]
fn old_lists_are_paired_by_key_in_any_order() {
    let before = keyed(&[("9007199254740993", &corrupted()), ("9007199254740992", "null")]);
    let after = keyed(&[("7", "[]"), ("9007199254740992", "[]"), ("9007199254740993", "[]")]);
    let outcome = with_before(&KEYED, &before, &after);
    assert!(
        outcome
            .out
            .starts_with(&format!("<stdin>:3: key 9007199254740993: mods: {FINAL}\n3 lists")),
        "{outcome:?}"
    );

    let twice = with_before(&KEYED, &keyed(&[("1", "[]"), ("1.0", "[]")]), &after);
    assert_eq!(
        (twice.status, &*twice.errors),
        (1, "error: old: line 2: an earlier list has this key\n")
    );
}

#[test]
fn no_row_dodges_a_rule_by_having_no_pair() {
    let (rest, lost) = (keyed(&[("2", "[]")]), "{\"id\":1}\n");
    let before = keyed(&[("1", &corrupted())]) + &rest;
    assert!(with_before(&KEYED, &before, &keyed(&[("\"1\"", "[]")])).out.contains(FINAL));
    let missed = "`--at` matches nothing in 1 of 2 documents";
    for (options, before, after, cause) in [
        (&KEYED[..], &before, keyed(&[("\"01\"", "[]")]), "all count as new"),
        (&KEYED, &before, format!("{lost}{rest}"), missed),
        (&KEYED, &format!("{lost}{rest}"), before.clone(), missed),
        (&KEYED[..2], &before, format!("\n{rest}"), missed),
    ] {
        let outcome = with_before(options, before, &after);
        assert!(outcome.status == 1 && outcome.errors.contains(cause), "{after}: {outcome:?}");
        assert_eq!(with_before(&[options, &["--allow-empty"]].concat(), before, &after).status, 0);
    }
}

#[test]
fn each_list_of_a_document_has_the_key_beside_it() {
    let document =
        r#"{"items": [{"id": "a", "mods": []}, {"mods": [7], "id": "b"}, {"mods": [8]}]}"#;
    for command in ["validate", "migrate"] {
        let outcome = items(
            &[command, "--at=$.items[*].mods", "--key=$.items[*].id", "--format=json", "-"],
            document,
        );
        let all = outcome.out + &outcome.errors;
        assert!(all.contains(r#","key":"b"}"#) && all.contains(r#","key":null}"#), "{all}");
        assert!(all.contains("`--key` gives no key, or several, for 1 of 3 lists"), "{all}");
    }
}

#[test]
fn migrate_replaces_the_lists_and_nothing_around_them() {
    let misspelled = row().replace("StructName", "structname");
    let input = keyed(&[("1", &misspelled), ("2", "[7]"), ("3", "{}")]) + "\n{broken\n";
    let outcome = items(&[&["migrate", "-"], &KEYED[..]].concat(), input);
    let canonical = items(&["migrate", "-"], row()).out;
    assert_eq!(
        outcome.out,
        keyed(&[("1", canonical.trim()), ("2", "[7]"), ("3", "{}")]) + "\n{broken\n"
    );
    let reports = [
        "<stdin>:2: key 2: kept entry 0: ",
        "<stdin>:3: key 3: kept as it came: ",
        "<stdin>:5: kept as it came: ",
    ];
    assert!(
        outcome.status == 1 && reports.iter().all(|start| outcome.errors.contains(start)),
        "{outcome:?}"
    );

    let nothing = items(&["migrate", "--at=$.other", "-"], "{}");
    assert_eq!(
        (nothing.status, &*nothing.out, &*nothing.errors),
        (1, "{}\n", "error: <stdin>: `--at` matches nothing\n")
    );
}

#[test]
fn a_summary_counts_by_module_version_and_kind() {
    let newer = row().replace(r#""schemaVersion":1"#, r#""schemaVersion":2"#);
    let input = [unearned(), newer.clone(), newer, "[7]".to_owned(), row()].join("\n");
    let expected = "\
count  module            version  kind
    1  -                 -        value
    3  RemnantItemState  -        violation earned-awakening
    2  RemnantItemState  2        version
5 lists checked, 3 invalid, 3 break a rule; not run without `--before`: corruption-is-final
";
    assert_eq!(items(&["validate", "--summary", "-"], &input).out, expected);
    let report: Value = serde_json::from_str(
        &items(&["migrate", "--summary", "--format=json", "-"], &input).errors,
    )
    .unwrap();
    assert_eq!(
        report["summary"][1],
        json!({"module": "RemnantItemState", "version": 2, "kind": "newer", "rule": null, "count": 2})
    );
}

#[test]
fn check_annotates_a_pull_request_and_minds_only_its_own_rules() {
    let folder = TempDir::new().unwrap();
    let write = |file: &str, text: &str| {
        let path = folder.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    };
    write(
        "old/modules/M/v1.schema.json",
        r#"{"properties": {"a\n::b": {"type": "boolean"}}, "required": ["a\n::b"]}"#,
    );
    write("old/rules.toml", "not TOML");
    write("a,b/modules/M/v1.schema.json", r#"{"properties": {}}"#);
    let check = || {
        items_in(
            folder.path(),
            &["check", "--schemas=./a,b", "--against=old", "--format=github"],
            "",
        )
    };
    let outcome = check();
    let start = "::error file=a%2Cb/modules/M/v1.schema.json,line=1,title=key-removed::breaking[key-removed] M: ";
    assert!(
        outcome.status == 1
            && outcome.out.starts_with(start)
            && outcome.out.contains("%0A  proof: "),
        "{outcome:?}"
    );
    assert_eq!(outcome.out.lines().count(), 2);
    let text = items_in(folder.path(), &["check", "--schemas=./a,b", "--against=old"], "").out;
    assert!(text.contains("key-removed") && !text.contains("\n::"), "{text}");

    write("a,b/rules.toml", "[r]\ncheck = 'has(item.M.a)'");
    let outcome = check();
    assert_eq!(
        (outcome.status, &*outcome.out),
        (2, "::error file=a%2Cb/rules.toml,line=2,title=invalid::r: no such key: `a`\n")
    );
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_manuals_repair_leaves_alone_a_row_that_was_saved_since() {
    let manual =
        include_str!("../../../docs/validating.md").split_once("## Repairing rows").unwrap().1;
    let blocks = manual.split("```sh\n").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    let [dump, write_back] = Vec::from_iter(blocks.take(2))[..] else {
        panic!("the recipe has two parts")
    };

    let (folder, schema) =
        (TempDir::new().unwrap(), format!("item_test_{}_repair", std::process::id()));
    let misspelled = |path: &str| row().replace("StructName", "structname").replace("/Game/", path);
    let script = format!(
        r#"set -euo pipefail
items() {{ "$ITEMS" --schemas "$SCHEMAS" "$@"; }}
sql() {{ psql "$DATABASE_URL" -XAtq -v ON_ERROR_STOP=1; }}
sql <<'END'
CREATE SCHEMA {schema};
CREATE TABLE persistence_items (handle bigint PRIMARY KEY, state_modules jsonb);
INSERT INTO persistence_items VALUES (9007199254740993, '{}'), (2, '{}'), (3, NULL), (4, '{}');
END
{dump}
echo "UPDATE persistence_items SET state_modules = '[]' WHERE handle = 2" | sql
{write_back}
echo "SELECT handle, state_modules -> 0 ->> 'StructName', left(state_modules #>> '{{0,Data,poolRef}}', 6), state_modules = '[]'
      FROM persistence_items ORDER BY 1; SET client_min_messages = warning; DROP SCHEMA {schema} CASCADE" | sql
"#,
        misspelled(r#"\\\"é,\t/"#),
        misspelled("/Game/"),
        row(),
    );
    let mut bash = Command::new("bash");
    bash.args(["-c", &script])
        .current_dir(&folder)
        .env("PGOPTIONS", format!("-c search_path={schema}"));
    bash.env("ITEMS", env!("CARGO_BIN_EXE_items"))
        .env("SCHEMAS", SCHEMAS)
        .env("PGCLIENTENCODING", "UTF8");
    let output = bash.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let rows = "UPDATE 1\n2|||t\n3|||\n4|RemnantItemState|/Game/|f\n9007199254740993|RemnantItemState|\\\"é,\t/|f\n";
    assert!(String::from_utf8_lossy(&output.stdout).ends_with(rows), "{output:?}");
}

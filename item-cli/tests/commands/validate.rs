use serde_json::{Value, json};

use crate::{PAYLOAD, items, row};

/// The line and rule of each finding, and the number of lists.
fn judged(arguments: &[&str], input: impl AsRef<[u8]>) -> (Vec<(u64, String)>, u64) {
    let outcome = items(&[&["validate", "--format", "json"], arguments].concat(), input);
    let report: Value = serde_json::from_str(&outcome.out).unwrap();
    assert_eq!(report["valid"], outcome.status == 0);
    let findings = report["findings"].as_array().unwrap().iter();
    let findings =
        findings.map(|f| (f["line"].as_u64().unwrap(), f["rule"].as_str().unwrap().to_owned()));
    (findings.collect(), report["lists"].as_u64().unwrap())
}

fn at(line: u64, rule: &str) -> (u64, String) {
    (line, rule.to_owned())
}

fn tampered(text: &str) -> String {
    text.replace("Awakened", "Ascended")
}

#[test]
fn a_finding_has_every_field() {
    let outcome = items(&["validate", "--format", "json", "in.json"], tampered(PAYLOAD));
    let finding = json!({
        "file": "in.json", "line": 3, "column": 21, "list": null, "entry": 0, "module": "RemnantItemState",
        "path": "state", "rule": "value", "expected": r#""Sealed" or "Awakened""#, "found": r#""Ascended""#,
        "breaking": true, "message": r#"expected "Sealed" or "Awakened", found "Ascended""#, "advice": null,
    });
    let violation = json!({
        "file": "in.json", "line": 1, "column": null, "list": null, "entry": null, "module": "RemnantItemState", "path": "",
        "rule": "earned-awakening", "breaking": true,
        "message": "An awakened Remnant's desire must be at its target.", "cause": "the RemnantItemState was not read",
    });
    let report = json!({"findings": [finding], "violations": [violation], "lists": 1, "invalid": 1, "violating": 1, "rulesNotRun": ["corruption-is-final"], "valid": false});
    assert_eq!((outcome.status, serde_json::from_str(&outcome.out).unwrap()), (1, report));
}

#[test]
fn rows_keep_their_line_numbers_among_blank_lines() {
    let rows = format!("\n{}\n\n  \n{}\n[]", row(), tampered(&row()));
    assert_eq!(judged(&["-"], &rows), (vec![at(5, "value")], 3));
    assert_eq!(judged(&["in.json"], &rows), (vec![at(5, "value")], 3));
}

#[test]
fn a_document_keeps_its_line_numbers_among_blank_lines() {
    let spaced = format!("\n{}", tampered(PAYLOAD).replacen('\n', "\n\n\n", 1));
    assert_eq!(judged(&["-"], spaced), (vec![at(6, "value")], 1));
}

#[test]
fn a_broken_row_spoils_only_itself_even_if_it_is_the_first() {
    for (broken, rule) in
        [(&row().as_bytes()[..40], "syntax"), (b"[1,]", "syntax"), (b"[\"\xE9\"]", "encoding")]
    {
        let rows = [broken, b"\n", row().as_bytes(), b"\n", broken].concat();
        assert_eq!(judged(&["-"], rows), (vec![at(1, rule), at(3, rule)], 3));
    }
}

#[test]
fn a_syntax_error_in_a_document_is_one_finding() {
    assert_eq!(judged(&["-"], PAYLOAD.replace("1,\n", "1\n")), (vec![at(3, "syntax")], 1));
    assert_eq!(judged(&["-"], PAYLOAD.replacen(',', ";", 1)), (vec![at(1, "syntax")], 1));
}

#[test]
fn a_line_far_past_the_limit_ends_the_run() {
    let outcome = items(&["validate", "-"], "x".repeat((128 << 20) + 2));
    assert_eq!(outcome.status, 1);
    assert!(outcome.errors.contains("<stdin>: line 1 has over 128 MiB"), "{outcome:?}");
}

#[test]
fn a_row_past_the_limit_is_refused_and_the_next_is_judged() {
    let rows = format!("[\"{}\"]\n{}\n", "x".repeat(17 << 20), tampered(&row()));
    assert_eq!(judged(&["-"], rows), (vec![at(1, "limit"), at(2, "value")], 2));
}

#[test]
fn the_encoding_and_line_ends_make_no_difference() {
    for (text, line, lists) in
        [(tampered(PAYLOAD), 3, 1), (format!("[]\n{}\n", tampered(&row())), 2, 2)]
    {
        let text = format!("\u{feff}{}", text.replace('\n', "\r\n").replace("Fire", "🔥"));
        let utf16 =
            |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
        for bytes in [text.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
            assert_eq!(judged(&["-"], bytes), (vec![at(line, "value")], lists));
        }
    }
    let half_a_pair = items(&["validate", "-"], b"\xFF\xFE[\0\"\0\x00\xD8\"\0]\0");
    assert_eq!(
        (half_a_pair.status, &*half_a_pair.errors),
        (1, "error: <stdin>: not valid UTF-16\n")
    );
}

#[test]
fn findings_come_in_order_from_any_number_of_threads() {
    let rows: String =
        (0..30_000).map(|n| if n % 1000 == 999 { "[1]\n" } else { "[]\n" }).collect();
    let expected = ((1..=30).map(|n| at(n * 1000, "value")).collect(), 30_000);
    assert_eq!(judged(&["--threads", "1", "-"], &rows), expected);
    assert_eq!(judged(&["--threads", "3", "-"], &rows), expected);
}

#[test]
fn no_rows_is_fine_but_an_empty_json_file_is_not() {
    assert_eq!(judged(&["-"], "\n"), (vec![], 0));
    assert_eq!(judged(&["in.json"], ""), (vec![at(1, "syntax")], 1));
}

#[test]
fn at_judges_the_lists_inside_a_document() {
    let save = format!(
        "{{\"n\": 1e999, \"items\": [\n{{\"m\": {}}},\n{{\"m\": {}}}]}}",
        row(),
        tampered(&row())
    );
    assert_eq!(judged(&["--at", "$.items[*].m", "-"], &save), (vec![at(3, "value")], 2));
    assert!(items(&["validate", "--at", "$..m", "-"], &save).out.contains(": items[1].m: entry 0"));

    let nothing = items(&["validate", "--at", "$.item", "-"], &save);
    assert_eq!((nothing.status, &*nothing.errors), (1, "error: <stdin>: `--at` matches nothing\n"));
    assert_eq!(items(&["validate", "--at", "items", "-"], &save).status, 2);
}

#[test]
fn a_missing_file_does_not_stop_the_others() {
    let outcome = items(&["validate", "gone.json", "in.json"], tampered(PAYLOAD));
    assert!(
        outcome.status == 2
            && outcome.errors.contains("gone.json")
            && outcome.out.contains("in.json:3:21")
    );
}

#[test]
fn an_occasion_takes_its_values_from_the_command_line_and_needs_them_all() {
    let folder = tempfile::TempDir::new().unwrap();
    let schemas = folder.path().join("schemas");
    std::fs::create_dir_all(schemas.join("modules/M")).unwrap();
    let schema =
        r#"{"properties": {"at": {"type": "string", "format": "date-time"}}, "required": ["at"]}"#;
    std::fs::write(schemas.join("modules/M/v1.schema.json"), schema).unwrap();
    let rules = r#"
        occasions.trade = { hours = "Integer" }
        occasions.refund = {}
        unchanged = { on = "refund", module = "M", check = "self == oldSelf" }
        fresh = { on = "trade", module = "M", check = "now < self.at + ctx.hours * 'PT1H'" }
    "#;
    std::fs::write(schemas.join("rules.toml"), rules).unwrap();
    let list =
        r#"[{"StructName": "M", "Data": {"schemaVersion": 1, "at": "2026-01-31T12:00:00Z"}}]"#;
    let run = |options: &str| {
        let arguments =
            Vec::from_iter(["validate", "-"].into_iter().chain(options.split_whitespace()));
        crate::items_in(folder.path(), &arguments, list)
    };
    assert_eq!(run("").status, 0);
    assert_eq!(run("--on trade --ctx hours=2 --now 2026-01-31T13:00:00Z").status, 0);
    let late = run("--on trade --ctx hours=1 --now 2026-01-31T13:00:00Z");
    assert!(late.status == 1 && late.out.contains("breaks fresh"), "{late:?}");
    for (options, cause) in [
        ("--on trade --ctx hours=2", "`now`: expected an instant"),
        ("--on trade --now 2026-01-31T13:00:00Z", "`hours`: expected an integer"),
        ("--ctx hours=2", "--on"),
        ("--on trade --ctx hours=1 --ctx hours=2", "`hours` is given twice"),
        ("--on refund", "unchanged of this occasion needs the old item"),
    ] {
        let outcome = run(options);
        assert!(outcome.status == 2 && outcome.errors.contains(cause), "{outcome:?}");
    }
}

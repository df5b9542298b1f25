//! What loaded before a change that the check passes loads after it, in every spelling. And a fix
//! without a placeholder or a function is such a change.

use std::fs;

use item_schema::testing::read_unproved;
use item_schema::{Contract, Validator};
use item_tests::{list_of, runner};
use proptest::sample::select;
use proptest::strategy::Strategy;

use crate::proving::{BYTE, DECIMAL, PERCENT, folder};

const TYPES: [&str; 18] = [
    "{}",
    BYTE,
    DECIMAL,
    PERCENT,
    r#"{"type": "boolean"}"#,
    r#"{"type": "integer"}"#,
    r#"{"type": ["integer", "null"], "minimum": 0, "maximum": 100}"#,
    r#"{"type": "integer", "enum": [0, 1]}"#,
    r#"{"type": "number"}"#,
    r#"{"type": "number", "minimum": 0, "maximum": 0.1}"#,
    r#"{"type": "number", "minimum": 0, "maximum": 10}"#,
    r#"{"type": "string"}"#,
    r#"{"type": ["string", "null"]}"#,
    r#"{"type": "string", "maxLength": 4}"#,
    r#"{"enum": ["None", "Fire"]}"#,
    r#"{"type": "string", "enum": ["None", "Fire"], "definitions": {"None": {"const": 0}, "Fire": {"const": 1}}}"#,
    r#"{"type": "array", "items": {"type": "number"}}"#,
    r#"{"type": "array", "minItems": 1, "items": {}}"#,
];

const STEPS: [&str; 12] = [
    "",
    r#""op": "scale", "by": 1"#,
    r#""op": "scale", "by": 100"#,
    r#""op": "scale", "by": 100, "round": "up""#,
    r#""op": "scale", "by": 1, "per": 10"#,
    r#""op": "convert", "to": "string""#,
    r#""op": "convert", "to": "string", "otherwise": "None""#,
    r#""op": "convert", "to": "integer", "otherwise": 0"#,
    r#""op": "convert", "to": "boolean", "otherwise": false"#,
    r#""op": "convert", "to": "list""#,
    r#""op": "replace", "old": null, "new": 0"#,
    r#""op": "replace", "old": "Fire", "new": "None""#,
];

const VALUES: &str = r#"null true 0 1 5 5.0 255 -3 "0" "1" "5" 0.1 0.10000000000000001 0.070000000000000007 1e1
    "" "hello" "Fire" "fire" "EElement::Fire" "EElement::None" [] [1.5] {"b":1}"#;

/// Whether the check passes the change. If it does not, this goes on to its fix.
fn passes(old: &str, new: &str, steps: &str) -> bool {
    let (before, changed) =
        (Contract::read(folder(&[old], "")).unwrap(), folder(&[old, new], steps));
    let report = read_unproved(&changed).unwrap().check(&before);
    if let Some(change) = report.changes().iter().rfind(|change| change.is_breaking()) {
        let fix = change.fix_json().unwrap();
        if fix.contains("$todo") || fix.contains("hook") {
            return false;
        }
        fs::write(changed.path().join("modules/M/v2.migration.json"), fix).unwrap();
    }
    let after =
        Contract::read(&changed).unwrap_or_else(|error| panic!("{old} {new} {steps}: {error}"));
    assert!(!after.check(&before).is_breaking(), "{old} {new} {steps}: {report}");
    let validator = Validator::new(&after).latest(true);
    for list in VALUES.split_whitespace().map(|value| list_of("M", &format!(r#""a":{value}"#))) {
        if before.migrate(&list).unwrap().unmigrated().is_empty() {
            let migrated = after.migrate(&list).unwrap();
            assert!(
                validator.validate(migrated.json()).is_valid(),
                "{old} {new} {steps}: {list}\n{report}"
            );
        }
    }
    !report.is_breaking()
}

fn step(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| format!(r#"{{"path": "a", {text}}}"#))
}

#[test]
fn every_spelling_survives_each_passed_step_between_any_two_types() {
    let pairs = TYPES.iter().flat_map(|old| TYPES.map(|new| (old, new)));
    let changes =
        pairs.flat_map(|(old, new)| STEPS.map(|one| (old, new, step(one).unwrap_or_default())));
    let passed = changes.filter(|(old, new, steps)| passes(old, new, steps)).count();
    assert!(passed > 200, "{passed}");
}

#[test]
fn every_spelling_survives_random_chains_of_passed_steps() {
    let steps = proptest::collection::vec(select(&STEPS[1..]).prop_filter_map("", step), 2..4);
    let check = |(old, new, steps): (&str, &str, Vec<String>)| {
        passes(old, new, &steps.join(","));
        Ok(())
    };
    runner(500).run(&(select(&TYPES[..]), select(&TYPES[..]), steps), check).unwrap();
}

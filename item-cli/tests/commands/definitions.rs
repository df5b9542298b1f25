//! `items validate`, on the inventory's files.

use crate::items;

const SAVE: &str = include_str!("../../../item-inventory/tests/inventory/format-1.json");

#[test]
fn definitions_are_judged_with_no_game() {
    let judge = |file| items(&["validate", "--definitions", "."], file);
    let good = judge(r#"{"arrow": {"fragments": {"Stack": {"max": 64}}}}"#);
    assert_eq!((good.status, &*good.out), (0, "1 definition checked, all valid\n"));

    let bad = judge(r#"{"arrow": {"fragments": {"Stak": {}, "Weight": {"weight": -1}}}}"#);
    assert_eq!(bad.status, 1);
    assert!(
        bad.out.contains(r#"in.json:1:26: arrow.Stak: no such fragment; did you mean "Stack"?"#)
    );
    assert!(bad.out.ends_with("\n2 problems\n"), "{bad:?}");
}

#[test]
fn problems_in_definitions_come_as_json_too() {
    let outcome = items(&["validate", "--definitions", ".", "--format", "json"], r#"{"a": 1}"#);
    let finding =
        [r#""line":1,"column":2,"#, r#""message":"a: expected a definition, which is an object"#];
    assert!(finding.iter().all(|part| outcome.out.contains(part)), "{outcome:?}");
    assert!(outcome.out.ends_with("],\"valid\":false}\n"), "{outcome:?}");
}

#[test]
fn a_missing_folder_of_definitions_is_not_the_inputs_fault() {
    let outcome = items(&["validate", "--definitions", "nowhere"], "");
    assert!(outcome.status == 2 && outcome.errors.starts_with("error: nowhere: "), "{outcome:?}");
}

#[test]
fn the_lists_in_a_save_are_judged_where_they_lie() {
    let arguments = ["validate", "--at", "$.items[*].stateModules", "in.json"];
    let strict = items(&arguments, SAVE);
    assert!(strict.out.contains("\n5 lists checked, 1 invalid; "), "{strict:?}");
    assert!(strict.out.starts_with("in.json:49:24: items[3].stateModules: entry 0"), "{strict:?}");
    assert_eq!(items(&[&arguments[..], &["--open"]].concat(), SAVE).status, 0);
}

#[test]
fn definitions_are_not_checked_against_themselves() {
    let outcome = items(&["check", "--definitions", ".", "--against", "./"], r#"{"a": {}}"#);
    assert!(
        outcome.status == 2 && outcome.errors.contains("nothing would be compared"),
        "{outcome:?}"
    );
}

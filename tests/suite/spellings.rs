//! What the loader accepts beside the canonical form.

use item_core::{LoadError, StateModules};
use item_schema::{Contract, Validator};
use item_tests::types::{Collections, Scalars};
use item_tests::{CONTRACT, list_of, load};

use crate::held::{PAYLOAD, reason};

fn remnant(json: impl AsRef<[u8]>) -> StateModules {
    let modules = StateModules::from_json(json).unwrap();
    assert_eq!(modules.held().next(), None);
    modules
}

#[test]
fn each_spelling_loads_as_the_canonical_one_and_is_one_finding() {
    let contract = Contract::read("../schemas").unwrap();
    let (strict, lenient) = (Validator::new(&contract), Validator::new(&contract).lenient(true));
    for (canonical, other) in [
        (r#""StructName""#, r#""structName""#),
        (r#""Data""#, r#""data""#),
        (r#""RemnantItemState""#, r#""remnantitemstate""#),
        (r#""state""#, r#""State""#),
        (r#""tagName": "Era"#, r#""TagName": "Era"#),
        (r#""Awakened""#, r#""awakened""#),
        (r#""Awakened""#, r#""ERemnantState::Awakened""#),
        (r#""progress": 15"#, r#""progress": "15""#),
        (r#""schemaVersion": 1,"#, ""),
        (r#""schemaVersion": 1,"#, r#""SchemaVersion": 1,"#),
    ] {
        let json = PAYLOAD.replace(canonical, other);
        assert_eq!(remnant(&json).to_json(), remnant(PAYLOAD).to_json(), "{other}");
        assert!(lenient.validate_new(&json).is_valid(), "{other}");

        let verdict = strict.validate_new(&json);
        let [finding] = verdict.findings().collect::<Vec<_>>()[..] else { panic!("{verdict:?}") };
        assert_eq!(finding.rule(), "spelling");
        assert!(finding.advice().is_some_and(|words| words.contains("--lenient") && words.contains("items migrate")));
    }
}

#[test]
fn a_whole_float_is_an_integer_to_schema_and_loader_alike() {
    let validator = Validator::new(&Contract::read("../schemas").unwrap());
    for spelled in ["15.0", "1.5e1", "150E-1"] {
        let json = PAYLOAD.replace(r#""progress": 15"#, &format!(r#""progress": {spelled}"#));
        assert!(validator.validate_new(&json).is_valid());
        assert_eq!(remnant(json), remnant(PAYLOAD));
    }
    for spelled in ["3000000000", "15.5", "15.0000000000000000001"] {
        let json = PAYLOAD.replace(r#""progress": 15"#, &format!(r#""progress": {spelled}"#));
        assert!(!validator.validate_new(&json).is_valid());
        assert!(reason(&json).starts_with("malformed: activeDesire.progress"));
    }
}

#[test]
fn numbers_are_read_from_their_text() {
    let sample = CONTRACT.sample("Scalars").unwrap();
    let json = sample
        .replace(r#""long": 1"#, r#""long": 9007199254740993.0"#)
        .replace(r#""huge": 1"#, r#""huge": 1e+17"#);
    let modules = load(json.replace(r#""single": 1.5"#, r#""single": 7.038531e-26"#));
    let Scalars { long, huge, single, .. } = *modules.get().unwrap();
    assert_eq!(
        (long, huge, single),
        (9_007_199_254_740_993, 100_000_000_000_000_000, 7.038_531e-26)
    );
    assert_eq!(load(sample.replace(r#""single": 1.5"#, r#""single": 1e39"#)).held().count(), 1);
}

#[test]
fn null_is_an_empty_list() {
    assert!(remnant(" null\n").is_empty());
    assert!(!Validator::new(&CONTRACT).validate_new("null").is_valid());
    assert!(Validator::new(&CONTRACT).lenient(true).validate_new("null").is_valid());
}

#[test]
fn the_encoding_and_line_ends_make_no_difference() {
    let text = format!("\u{feff}{}", PAYLOAD.replace('\n', "\r\n\t").replace("Fire", "Feuer 🔥"));
    let expected = remnant(PAYLOAD.replace("Fire", "Feuer 🔥"));
    assert_eq!(remnant(&text), expected);
    assert_eq!(
        remnant(text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()),
        expected
    );
    assert_eq!(
        remnant(text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>()),
        expected
    );
    assert_eq!(StateModules::from_json(b"[\"\xE9\"]"), Err(LoadError::Encoding));
}

#[test]
fn of_a_repeated_key_the_last_wins_but_two_spellings_are_ambiguous() {
    let with = |key: &str| PAYLOAD.replace(r#""state""#, &format!(r#""{key}": "Sealed", "state""#));
    assert_eq!(remnant(with("state")), remnant(PAYLOAD));
    assert_eq!(
        reason(&with("State")),
        r#"malformed: state: expected one spelling of the key, found both "State" and "state""#
    );
    for keys in [
        r#""byTag":{"A":{"cut":1},"a":{"cut":2}}"#,
        r#""tags":["A","a"]"#,
        r#""cells":[{"x":1},{"x":1,"y":0}]"#,
    ] {
        let json = list_of("Collections", keys);
        assert!(reason(&json).starts_with("malformed"));
        assert_eq!(Validator::new(&CONTRACT).validate_new(&json).findings().count(), 1);
    }
}

#[test]
fn data_before_the_name_changes_nothing() {
    for keys in [
        r#""bySlot":{"7":{"cut":1}}"#,
        r#""words":["\"StructName\":\"Empty\"", "StructName"]"#,
        r#""byName":{"StructName":{"cut":1,"name":"Empty"}}"#,
        r#""future":{"StructName":"Empty"}"#,
    ] {
        let data = format!(r#""Data": {{"schemaVersion":1,{keys}}}"#);
        let loaded = load(format!(r#"[{{{data}, "StructName": "Collections"}}]"#));
        assert!(loaded.has::<Collections>(), "{keys}");
        assert_eq!(loaded, load(list_of("Collections", keys)));
    }
}

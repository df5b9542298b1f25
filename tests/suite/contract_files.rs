//! Schema files that someone has edited.

use std::fs;

use item_schema::Contract;
use tempfile::TempDir;

/// A contract of one module, `M`, with one required key, `k`.
fn read(property: &str, definitions: &str) -> Result<Contract, String> {
    let schema = format!(
        r#"{{"type": "object", "additionalProperties": false, "required": ["schemaVersion", "k"],
            "properties": {{"schemaVersion": {{"const": 1}}, "k": {property}}},
            "definitions": {{{definitions}}}}}"#
    );
    let folder = TempDir::new().unwrap();
    fs::create_dir_all(folder.path().join("modules/M")).unwrap();
    fs::write(folder.path().join("modules/M/v1.schema.json"), schema).unwrap();
    Contract::read(&folder)
        .map_err(|error| error.to_string().split_once("v1.schema.json: ").unwrap().1.to_owned())
}

const TO_A: &str = r##"{"$ref": "#/definitions/A"}"##;

#[test]
fn a_constraint_is_never_dropped_in_silence() {
    for (property, definitions, start) in [
        (
            r#"{"type": "string", "pattern": "^(?=a)"}"#,
            "",
            "at /properties/k/pattern: a pattern cannot have `(?=`",
        ),
        (
            r#"{"type": "integer", "minimum": 0, "maximum": 9, "multipleOf": 0}"#,
            "",
            "at /properties/k/multipleOf",
        ),
        (
            r#"{"type": "integer", "minimum": 9, "maximum": 0}"#,
            "",
            "at /properties/k: no number of this type",
        ),
        (
            r#"{"$ref": "other.json"}"#,
            "",
            "at /properties/k/$ref: expected a reference into this file",
        ),
        (
            r##"{"$ref": "#/definitions/item.Tag"}"##,
            r#""item.Tag": {"type": "string"}"#,
            "at /properties/k/$ref: expected the definition that the name item.Tag is reserved for",
        ),
        (TO_A, &format!(r#""A": {TO_A}"#), "at /definitions/A: this is defined as itself"),
        (
            r##"{"$ref": "#/definitions/item.foreign.F"}"##,
            r#""item.foreign.F": {"pattern": "("}"#,
            "in a foreign schema",
        ),
        ("[", "", "not JSON"),
    ] {
        let message = read(property, definitions).unwrap_err();
        assert!(message.starts_with(start), "{message}");
    }
}

#[test]
fn a_sample_meets_lengths_and_ends_a_recursion() {
    let byte = r#"{"type": "integer", "minimum": 0, "maximum": 255}"#;
    let set =
        format!(r#"{{"type": "array", "items": {byte}, "uniqueItems": true, "minItems": 256}}"#);
    assert!(read(&set, "").unwrap().sample("M").is_ok());
    let tree = format!(r#""A": {{"type": "array", "items": {TO_A}}}"#);
    assert!(read(TO_A, &tree).unwrap().sample("m").is_ok());
}

#[test]
fn a_type_with_no_value_or_only_huge_ones_has_no_sample() {
    let endless = format!(r#""A": {{"type": "array", "items": {TO_A}, "minItems": 1}}"#);
    let doubling = (0..60).map(|n| {
        format!(r##""A{n}": {{"type": "array", "minItems": 2, "items": {{"$ref": "#/definitions/A{}"}}}},"##, n + 1)
    });
    let doubling =
        doubling.collect::<String>().replace(r#""A0""#, r#""A""#) + r#""A60": {"type": "boolean"}"#;
    for definitions in [endless, doubling] {
        let error = read(TO_A, &definitions).unwrap().sample("M").unwrap_err();
        assert_eq!(error.to_string(), "M: no value within a list's limits fits it");
    }
}

#[test]
fn a_default_is_the_same_in_any_order_of_its_sets_and_maps() {
    use std::collections::{BTreeMap, BTreeSet};

    let registry = item_tests::m!({
        #[item(default = BTreeSet::from([0, 10]))] set: BTreeSet<u8>,
        #[item(default = BTreeMap::from([(2, 1), (10, 1)]))] map: BTreeMap<u8, u8>
    });
    let folder = item_tests::exported(&registry);
    let file = folder.path().join("modules/M/v1.schema.json");
    let text = std::fs::read_to_string(&file).unwrap();
    let by_hand =
        text.replace("[0, 10]", "[10, 0]").replace(r#""2": 1, "10": 1"#, r#""10": 1, "2": 1"#);
    assert!(by_hand.contains("[10, 0]") && by_hand.contains(r#""10": 1, "2": 1"#), "{text}");
    std::fs::write(&file, by_hand).unwrap();
    item_schema::Exporter::new(&registry).verify(&folder).unwrap();
}

//! Schemas as people and other tools write them.

use std::fs;
use std::path::Path;

use item_model::{Json, Role};
use item_schema::import::Import;
use item_schema::{Contract, Error, Validator};
use item_tests::{list_of, tree};
use serde_json::json;
use tempfile::TempDir;

const M: Import<'_> = Import { name: "M", role: Role::Module, version: None, pointer: "" };

fn import_into(folder: &TempDir, import: &Import<'_>, schema: &str) -> Result<Vec<String>, Error> {
    let imported = import.run(Path::new("in.json"), schema.as_bytes(), folder.path())?;
    imported.write()?;
    Ok(imported.adjustments().iter().map(ToString::to_string).collect())
}

/// The file that was written, and what was adjusted.
fn import(schema: &str) -> Result<(Json, Vec<String>), String> {
    let folder = TempDir::new().unwrap();
    let said = import_into(&folder, &M, schema).map_err(|error| error.to_string())?;
    let written = fs::read_to_string(folder.path().join("modules/M/v1.schema.json")).unwrap();
    assert_eq!(import_into(&folder, &M, &written).unwrap(), [""; 0], "{written}");
    assert_eq!(
        fs::read_to_string(folder.path().join("modules/M/v1.schema.json")).unwrap(),
        written
    );
    Ok((tree(&written), said))
}

fn with_key(property: &str) -> String {
    format!(
        r#"{{"type": "object", "additionalProperties": false, "required": ["schemaVersion", "k"],
            "properties": {{"schemaVersion": {{"const": 1}}, "k": {property}}},
            "$defs": {{"Byte": {{"type": "integer", "minimum": 0, "maximum": 255}},
                       "Side": {{"enum": ["a", "b"]}},
                       "Base": {{"properties": {{"a": {{"type": "boolean"}}}}, "required": ["a"]}}}}}}"#
    )
}

/// Each spelling gives the same file as the first.
fn assert_alike(spellings: &[&str]) {
    let file = |spelling: &str| {
        import(&with_key(spelling)).unwrap_or_else(|error| panic!("{spelling}: {error}")).0
    };
    for spelling in &spellings[1..] {
        assert_eq!(file(spelling).pretty(), file(spellings[0]).pretty(), "{spelling}");
    }
}

#[test]
fn every_way_to_say_nullable_is_one_shape() {
    assert_alike(&[
        r#"{"type": ["boolean", "null"]}"#,
        r#"{"type": "boolean", "nullable": true}"#,
        r#"{"anyOf": [{"type": "boolean"}, {"type": "null"}]}"#,
        r#"{"oneOf": [{"const": null}, {"type": "boolean"}]}"#,
        r#"{"anyOf": [{"anyOf": [{"not": {}}, {"type": "boolean"}]}, {"enum": [null]}]}"#,
        r#"{"enum": [true, false, null]}"#,
        r#"{"if": {"type": "null"}, "else": {"type": "boolean"}}"#,
    ]);
    assert_alike(&[
        r##"{"anyOf": [{"$ref": "#/$defs/Byte"}, {"type": "null"}]}"##,
        r##"{"nullable": true, "allOf": [{"$ref": "#/$defs/Byte"}]}"##,
    ]);
    assert_alike(&[
        r#"{"type": "boolean"}"#,
        r#"{"type": "boolean", "anyOf": [{"type": "boolean"}, {"type": "null"}]}"#,
        r#"{"type": ["boolean", "null"], "enum": [true, false]}"#,
        r#"{"allOf": [{"type": ["boolean", "null"]}, {"type": "boolean"}]}"#,
    ]);
}

#[test]
fn bounds_of_every_draft_are_exact() {
    assert_alike(&[
        r#"{"type": "integer", "minimum": 1, "maximum": 3}"#,
        r#"{"type": "integer", "exclusiveMinimum": 0, "exclusiveMaximum": 4}"#,
        r#"{"type": "integer", "minimum": 0, "exclusiveMinimum": true, "maximum": 3, "exclusiveMaximum": false}"#,
        r#"{"type": "integer", "minimum": 1e-400, "maximum": 3.9999999999999999999999}"#,
        r#"{"type": "number", "multipleOf": 1, "exclusiveMinimum": 0.5, "exclusiveMaximum": 3.5}"#,
        r#"{"enum": [3, 1, 2]}"#,
        r#"{"anyOf": [{"type": "number", "const": 3}, {"enum": [1, 2]}]}"#,
        r##"{"$ref": "#/$defs/Byte", "minimum": 1, "allOf": [{"maximum": 3}]}"##,
    ]);
    assert_alike(&[
        r#"{"type": "integer", "minimum": -2, "maximum": -1}"#,
        r#"{"type": "integer", "minimum": -2.5, "maximum": -0.5}"#,
    ]);
    assert_alike(&[
        r#"{"type": "number", "minimum": 5e-324}"#,
        r#"{"type": "number", "exclusiveMinimum": 0}"#,
    ]);
    assert_alike(&[
        r#"{"type": "integer", "format": "uint64"}"#,
        r#"{"type": "integer", "minimum": 0, "maximum": 1e30}"#,
    ]);
}

#[test]
fn all_of_merges_objects_and_unions_become_enums() {
    assert_alike(&[
        r#"{"properties": {"a": {"type": "boolean"}, "b": {"type": "boolean"}}, "required": ["a", "b"]}"#,
        r##"{"allOf": [{"$ref": "#/$defs/Base"}, {"properties": {"b": {"type": "boolean"}}}], "required": ["b"]}"##,
    ]);
    assert_alike(&[
        r#"{"enum": ["a", "b"]}"#,
        r#"{"type": "string", "oneOf": [{"const": "a"}, {"const": "b"}]}"#,
    ]);
}

#[test]
fn a_map_that_requires_every_key_has_that_many() {
    assert_alike(&[
        r#"{"propertyNames": {"enum": ["a", "b"]}, "additionalProperties": {"type": "boolean"}, "minProperties": 2}"#,
        r#"{"propertyNames": {"enum": ["a", "b"]}, "additionalProperties": {"type": "boolean"}, "required": ["a", "b"]}"#,
        r#"{"propertyNames": {"enum": ["a", "b"]}, "additionalProperties": {"type": "boolean"}, "required": ["b", "a"]}"#,
    ]);
    assert_alike(&[
        r##"{"propertyNames": {"$ref": "#/$defs/Side"}, "additionalProperties": {"type": "boolean"}, "minProperties": 2}"##,
        r##"{"propertyNames": {"$ref": "#/$defs/Side"}, "additionalProperties": {"type": "boolean"}, "required": ["a", "b"]}"##,
    ]);
}

#[test]
fn either_pattern_of_integers_keys_a_map() {
    assert_alike(&[
        r#"{"patternProperties": {"^-?[0-9]+$": {"type": "boolean"}}, "additionalProperties": false}"#,
        r#"{"propertyNames": {"type": "string", "pattern": "^-?\\d+$"}, "additionalProperties": {"type": "boolean"}}"#,
    ]);
}

#[test]
fn each_adjustment_is_reported() {
    let schema = r#"{"properties": {"n": {"type": "integer"}, "s": {"type": "string"}, "o": {"type": ["string", "null"]}}, "required": ["n", "o"]}"#;
    assert_eq!(
        import(schema).unwrap().1,
        [
            r#"tightened the root: it must have "schemaVersion": 1"#,
            "tightened the root: the object is closed: it can have no other keys",
            "tightened /properties/n: it must be from -9223372036854775808 to 9223372036854775807",
            "loosened /properties/o: the key may be missing, which means null",
        ]
    );
}

#[test]
fn a_mistake_is_an_error_with_its_keyword_and_pointer() {
    for (property, keyword) in [
        (r#"{"type": "string", "maxLenght": 3}"#, "maxLenght"),
        (r#"{"not": {"maxLenght": 3}}"#, "not/maxLenght"),
        (r#"{"type": "string", "pattern": "a(?=b)"}"#, "pattern"),
        (r#"{"$ref": "https://example.invalid/a.json"}"#, "$ref"),
        (r##"{"$ref": "#/$defs/Missing"}"##, "$ref"),
    ] {
        let message = import(&with_key(property)).unwrap_err();
        assert!(
            message.starts_with(&format!("in.json: at /properties/k/{keyword}")),
            "{property}: {message}"
        );
    }
}

/// The verdicts of the original and of the imported schema on a few values, and what was said.
fn verdicts(property: &str) -> ([Vec<bool>; 2], Vec<String>) {
    let (written, said) =
        import(&with_key(property)).unwrap_or_else(|error| panic!("{property}: {error}"));
    let values = r#"[null, true, false, 1, 2, 3, 1.5, "a", "abcde", [], [true], [false], ["a", true], {}, {"a": true}, {"b": true}, {"abcde": true}, {"a": true, "b": true}, {"1": true}, {"123": true}]"#;
    let verdicts = [tree(&with_key(property)), written].map(|schema| {
        let schema = jsonschema::validator_for(&schema.to_value()).unwrap();
        tree(values)
            .elements()
            .iter()
            .map(|value| schema.is_valid(&json!({"schemaVersion": 1, "k": value.to_value()})))
            .collect()
    });
    (verdicts, said)
}

#[test]
fn what_no_type_can_say_is_a_raw_value_with_the_same_verdicts() {
    for property in [
        r#"{"type": ["string", "array"]}"#,
        r#"{"anyOf": [{"type": "string"}, {"type": "integer"}]}"#,
        r#"{"enum": ["a", 1]}"#,
        r#"{"const": true}"#,
        r#"{"type": "object", "additionalProperties": {"type": "boolean"}, "required": ["a"]}"#,
        r#"{"type": "boolean", "not": {"const": true}}"#,
        r#"{"type": "boolean", "if": {"const": true}, "then": false}"#,
        r#"{"type": "array", "items": {"type": "boolean"}, "contains": {"const": true}}"#,
        r#"{"type": "object", "patternProperties": {"^a": {"const": false}}}"#,
        r#"{"properties": {"a": {"type": "boolean"}}, "dependentRequired": {"a": ["b"]}}"#,
        r##"{"anyOf": [{"type": "string"}, {"$ref": "#/$defs/Base"}]}"##,
    ] {
        let ([theirs, ours], said) = verdicts(property);
        assert_eq!(theirs, ours, "{property}");
        assert!(
            matches!(&said[..], [one] if one.starts_with("raw /properties/k: ")),
            "{property}: {said:?}"
        );
    }
}

#[test]
fn a_verdict_differs_only_with_a_notice() {
    for (property, differs) in [
        (r#"{"enum": [1, 3]}"#, false),
        (
            r#"{"type": "object", "propertyNames": {"maxLength": 4}, "additionalProperties": {"type": "boolean"}}"#,
            false,
        ),
        (r#"{"type": "array", "prefixItems": [{"type": "string"}, {"type": "boolean"}]}"#, true),
        (r#"{"oneOf": [{"type": ["string", "null"]}, {"type": "null"}]}"#, true),
        (
            r##"{"type": "object", "$ref": "#/$defs/Base", "unevaluatedProperties": {"type": "boolean"}}"##,
            true,
        ),
        (
            r#"{"type": "object", "properties": {"a": {"type": "boolean"}, "b": {"type": "boolean"}}, "required": ["b"],
            "allOf": [{"properties": {"a": {}}, "unevaluatedProperties": false}]}"#,
            true,
        ),
    ] {
        let ([theirs, ours], said) = verdicts(property);
        assert_eq!(said.is_empty(), !differs, "{property}: {said:?}");
        assert!(theirs == ours || differs, "{property}");
    }
}

#[test]
fn every_way_to_tag_a_union_is_one_shape() {
    let case = |name: &str| json!({"type": "object", "properties": {"kind": {"const": name}, name: {"type": "boolean"}}, "required": ["kind", name]});
    let only_if =
        |name: &str| json!({"if": {"properties": {"kind": {"const": name}}}, "then": case(name)});
    let spellings = [
        json!({"oneOf": [case("a"), case("b")]}),
        json!({"anyOf": [case("a"), case("b")], "discriminator": {"propertyName": "kind"}}),
        json!({"properties": {"kind": {"enum": ["a", "b"]}}, "required": ["kind"], "allOf": [only_if("a"), only_if("b")]}),
    ];
    assert_alike(&spellings.map(|one| one.to_string()).each_ref().map(String::as_str));
}

#[test]
fn the_habits_of_other_tools_are_plain_types() {
    assert_alike(&[
        r#"{"type": "object", "additionalProperties": {"type": "boolean"}}"#,
        r#"{"type": "object", "patternProperties": {"^(.*)$": {"type": "boolean"}}}"#,
    ]);
    assert_alike(&[
        r#"{"type": "integer"}"#,
        r#"{"type": ["string", "integer"], "pattern": "^-?(?:0|[1-9]\\d*)$"}"#,
    ]);
}

#[test]
fn an_optional_key_stays_missing_unless_its_name_has_allowed_null() {
    let schema = r#"{"properties": {"old": {"type": "boolean"}, "new": {"type": "boolean"}}}"#;
    let folder = TempDir::new().unwrap();
    fs::create_dir_all(folder.path().join("modules/M")).unwrap();
    fs::write(
        folder.path().join("modules/M/v1.schema.json"),
        r#"{"properties": {"old": {"type": "boolean"}}}"#,
    )
    .unwrap();
    import_into(&folder, &M, schema).unwrap();
    let validator = Validator::new(&Contract::read(&folder).unwrap());
    let is_valid = |keys| validator.validate(list_of("M", keys)).is_valid();
    assert_eq!(["", r#""old":null"#, r#""new":null"#].map(is_valid), [true, true, false]);
}

#[test]
fn a_schema_can_be_part_of_a_document_and_refer_to_files_beside_it() {
    let (source, folder) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let sword = json!({"properties": {"level": {"$ref": "common/types.json#/Level"}}, "required": ["level"]});
    let api = json!({"openapi": "3.1.0", "components": {"schemas": {"Sword": sword, "Other": {"$ref": "gone.json"}}}});
    fs::create_dir(source.path().join("common")).unwrap();
    fs::write(source.path().join("common/types.json"), r#"{"Level": {"$ref": "../byte.json"}}"#)
        .unwrap();
    fs::write(
        source.path().join("byte.json"),
        "\u{FEFF}{\"type\": \"integer\", \"format\": \"uint8\"}\r\n",
    )
    .unwrap();
    let import = Import { pointer: "/components/schemas/Sword", ..M };
    import
        .run(&source.path().join("api.json"), api.to_string().as_bytes(), folder.path())
        .unwrap()
        .write()
        .unwrap();
    let validator = Validator::new(&Contract::read(&folder).unwrap());
    let is_valid = |keys| validator.validate(list_of("M", keys)).is_valid();
    assert_eq!([r#""level":255"#, r#""level":256"#].map(is_valid), [true, false]);
}

#[test]
fn a_mistyped_value_is_quoted_in_its_error() {
    for (schema, said) in [
        (r#"{"type": "Object", "properties": {}}"#.to_owned(), r#"found "Object""#),
        (with_key(r#"{"type": "integer", "enum": ["1"]}"#), r#"found ["1"]"#),
    ] {
        let message = import(&schema).unwrap_err();
        assert!(message.ends_with(said), "{message}");
    }
}

#[test]
fn one_run_reports_every_flaw() {
    let schema = r##"{"properties": {"a": {"type": "string", "pattern": "("}, "b": {"tpye": "string"}, "c": {"$ref": "#/gone"}}}"##;
    let message = import(schema).unwrap_err();
    let places: Vec<&str> = message.lines().map(|line| line.split(": ").nth(1).unwrap()).collect();
    assert_eq!(
        places,
        ["at /properties/a/pattern", "at /properties/b/tpye", "at /properties/c/$ref"]
    );
}

#[test]
fn references_that_expand_without_end_are_refused() {
    let again = json!({"$ref": "#", "required": []});
    let endless = json!({"properties": {"a": again, "b": again}});
    assert!(import(&endless.to_string()).unwrap_err().contains("deeper than the limit"));

    let next = |n: usize| json!({"$ref": format!("#/$defs/{}", n + 1), "required": []});
    let mut definitions: Vec<_> =
        (1..60).map(|n| json!({"properties": {"a": next(n), "b": next(n)}})).collect();
    definitions.splice(..0, [json!({})]);
    definitions.push(json!({"properties": {}}));
    let doubling = json!({"properties": {"a": next(0)}, "$defs": definitions});
    assert!(import(&doubling.to_string()).unwrap_err().contains("more schemas than the limit"));

    let default = json!({"properties": {"next": {"anyOf": [{"$ref": "#"}, {"type": "null"}], "default": {}}}});
    assert!(import(&default.to_string()).unwrap_err().contains("has no end"));
}

#[test]
fn an_import_that_would_break_saves_needs_a_new_version() {
    let folder = TempDir::new().unwrap();
    let (wide, narrow) = (
        with_key(r#"{"enum": ["a", "b"]}"#),
        r#"{"properties": {"k": {"const": "a"}}, "required": ["k"]}"#,
    );
    import_into(&folder, &M, &wide).unwrap();
    assert!(matches!(import_into(&folder, &M, narrow), Err(Error::Breaking { .. })));
    assert!(import_into(&folder, &Import { version: Some(3), ..M }, narrow).is_err());
    assert!(import_into(&folder, &Import { name: "../M", ..M }, narrow).is_err());
    import_into(&folder, &Import { version: Some(2), ..M }, narrow).unwrap();
    assert_eq!(fs::read_dir(folder.path().join("modules/M")).unwrap().count(), 3);
}

#[test]
fn what_schemars_emits_is_adopted_and_takes_what_serde_writes() {
    use std::collections::{BTreeMap, BTreeSet};

    #[derive(serde::Serialize, schemars::JsonSchema)]
    struct Root {
        level: u8,
        chance: f32,
        pair: [i64; 2],
        names: BTreeSet<String>,
        slots: BTreeMap<u16, Effect>,
        next: Option<Box<Root>>,
    }
    #[derive(serde::Serialize, schemars::JsonSchema)]
    enum Effect {
        /// Does nothing.
        Off,
        Heal(u64),
        Burn {
            turns: Option<u8>,
        },
    }
    let slots =
        [(1, Effect::Off), (2, Effect::Heal(u64::MAX)), (3, Effect::Burn { turns: None })].into();
    let mut data = json!(Root {
        level: 1,
        chance: 0.5,
        pair: [-1, 1],
        names: ["a".into()].into(),
        slots,
        next: None
    });
    data["schemaVersion"] = 1.into();

    use schemars::generate::SchemaSettings;
    for settings in [SchemaSettings::draft07(), SchemaSettings::draft2020_12()] {
        let schema = settings.into_generator().into_root_schema_for::<Root>();
        let adopted = import(&schema.as_value().to_string()).unwrap().0.to_value();
        assert!(jsonschema::is_valid(&adopted, &data));
        data["level"] = 256.into();
        assert!(!jsonschema::is_valid(&adopted, &data));
        data["level"] = 1.into();
    }
}

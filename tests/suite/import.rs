//! Schemas as people and other tools write them.

use std::fs;
use std::path::Path;

use item_model::{Json, Role};
use item_schema::__internal::Import;
use item_schema::Error;
use item_tests::tree;
use serde_json::json;
use tempfile::TempDir;

const M: Import<'_> = Import { name: "M", role: Role::Module, version: None };

fn import_into(folder: &TempDir, import: &Import<'_>, schema: &str) -> Result<Vec<String>, Error> {
    let imported = import.run(Path::new("in.json"), schema.as_bytes(), folder.path())?;
    Ok(imported.adjustments.iter().map(ToString::to_string).collect())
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
            "loosened /properties/s: it may be null, which a missing key now means; a `default` would keep null out",
        ]
    );
}

#[test]
fn what_a_shape_cannot_hold_is_an_error_with_its_keyword_and_pointer() {
    for (property, keyword) in [
        (r#"{"type": "string", "format": "email"}"#, "format"),
        (r#"{"type": "string", "maxLenght": 3}"#, "maxLenght"),
        (r#"{"type": ["string", "integer"]}"#, "type"),
        (r#"{"anyOf": [{"type": "string"}, {"type": "integer"}]}"#, "anyOf"),
        (r#"{"enum": [1, 3]}"#, "enum"),
        (r#"{"anyOf": [{"const": 1}, {"const": 3}]}"#, "anyOf"),
        (r#"{"enum": ["a", 1]}"#, "enum"),
        (r#"{"const": true}"#, "const"),
        (
            r#"{"propertyNames": {"maxLength": 4}, "additionalProperties": {"type": "boolean"}}"#,
            "propertyNames",
        ),
        (r#"{"additionalProperties": {"type": "boolean"}, "required": ["a"]}"#, "required"),
        (
            r#"{"propertyNames": {"enum": ["a", "b"]}, "additionalProperties": {"type": "boolean"}, "required": ["a"]}"#,
            "required",
        ),
        (
            r#"{"propertyNames": {"pattern": "^[0-9]+$", "maxLength": 2}, "additionalProperties": {"type": "boolean"}}"#,
            "propertyNames/maxLength",
        ),
        (r#"{"type": "boolean", "not": {"const": true}}"#, "not"),
        (r#"{"type": "boolean", "if": {"const": true}, "then": false}"#, "if"),
        (
            r#"{"type": "array", "prefixItems": [{"type": "string"}, {"type": "boolean"}]}"#,
            "prefixItems",
        ),
        (
            r#"{"type": "array", "items": {"type": "boolean"}, "contains": {"const": true}}"#,
            "contains",
        ),
        (
            r#"{"type": "object", "patternProperties": {"^a": {"type": "boolean"}}}"#,
            "patternProperties",
        ),
        (
            r#"{"properties": {"a": {"type": "boolean"}}, "dependentRequired": {"a": ["b"]}}"#,
            "dependentRequired",
        ),
        (
            r##"{"$ref": "#/$defs/Base", "properties": {}, "additionalProperties": false}"##,
            "additionalProperties",
        ),
        (r##"{"$ref": "#/$defs/Byte", "multipleOf": 2}"##, "multipleOf"),
        (r##"{"anyOf": [{"$ref": "#/$defs/Byte"}, {"type": "null", "enum": [1]}]}"##, "anyOf/1"),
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
    let schema = r#"{"properties": {"a": {"type": "string", "pattern": "a"}, "b": {}, "c": {"type": "object"}}}"#;
    let message = import(schema).unwrap_err();
    let places: Vec<&str> = message.lines().map(|line| line.split(": ").nth(1).unwrap()).collect();
    assert_eq!(places, ["at /properties/a/pattern", "at /properties/b", "at /properties/c"]);
}

#[test]
fn references_that_expand_without_end_are_refused() {
    let again = json!({"$ref": "#", "required": []});
    let endless = json!({"properties": {"a": again, "b": again}});
    assert!(import(&endless.to_string()).unwrap_err().contains("deeper than the limit"));

    let next = |n: usize| json!({"$ref": format!("#/$defs/{}", n + 1), "type": "object"});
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

//! What OpenAPI documents, editors and pydantic add to a schema.

use std::fs::{self, File};

use item_schema::import::{Import, Role};
use item_schema::{Contract, Validator};
use item_tests::list_of;
use tempfile::TempDir;

#[derive(Debug)]
struct Adopted {
    validator: Validator,
    file: String,
    said: String,
}

impl Adopted {
    fn admits(&self, value: &str) -> bool {
        self.validator
            .validate(list_of("M", &format!(r#""k": {value}"#)))
            .findings()
            .next()
            .is_none()
    }
}

/// Imports an OpenAPI document in YAML, whose module has the one key `k`. `others` are its other schemas.
fn adopt(key: &str, others: &[&str]) -> Result<Adopted, String> {
    let folder = TempDir::new().unwrap();
    let (source, dir) = (folder.path().join("api.yaml"), folder.path().join("schemas"));
    let module = format!("M: {{type: object, required: [k], properties: {{k: {key}}}}}");
    let schemas =
        [&[&*module], others].concat().join("\n    ").replace('@', "#/components/schemas/");
    fs::write(&source, format!("openapi: 3.0.3\ncomponents:\n  schemas:\n    {schemas}\n"))
        .unwrap();
    fs::write(folder.path().join("more.yml"), "Flag:\r\n  type: boolean\r\n").unwrap();
    let import =
        Import { name: "M", role: Role::Module, version: None, pointer: "/components/schemas/M" };
    let imported = import
        .run(&source, File::open(&source).unwrap(), &dir)
        .map_err(|error| error.to_string())?;
    imported.write().unwrap();
    Ok(Adopted {
        validator: Validator::new(&Contract::read(&dir).unwrap()),
        file: fs::read_to_string(dir.join("modules/M/v1.schema.json")).unwrap(),
        said: imported.adjustments().iter().map(|one| format!("{one}\n")).collect(),
    })
}

#[test]
fn yaml_keeps_every_digit_and_can_refer_to_other_yaml() {
    let big = adopt("{type: integer, minimum: 0, maximum: 18446744073709551614}", &[]).unwrap();
    assert!(big.admits("18446744073709551614") && !big.admits("18446744073709551615"));
    let flag = adopt("{$ref: 'more.yml#/Flag'}", &[]).unwrap();
    assert!(flag.admits("true") && !flag.admits("1"));
}

const CHILDREN: [&str; 2] = [
    "Cat: {allOf: [{$ref: '@Pet'}, {required: [lives], properties: {lives: {type: integer}}}]}",
    "Dog: {allOf: [{$ref: '@Pet'}, {properties: {friend: {$ref: '@Pet'}}}]}",
];

fn with_parent(key: &str, more: &str) -> Result<Adopted, String> {
    let parent = format!(
        "Pet: {{type: object, required: [is], properties: {{is: {{type: string}}, mate: {{$ref: '@Pet'}}}}, {more}}}"
    );
    adopt(key, &[&parent, CHILDREN[0], CHILDREN[1]])
}

#[test]
fn a_parent_with_a_discriminator_is_an_enum_of_its_children() {
    let files = [
        "discriminator: {propertyName: is}",
        "discriminator: is",
        "discriminator: {propertyName: is, mapping: {Cat: '@Cat', Dog: Dog}}",
        "discriminator: {propertyName: is}, oneOf: [{$ref: '@Cat'}, {$ref: '@Dog'}]",
        "discriminator: {propertyName: is}, anyOf: [{$ref: '@Cat'}, {$ref: '@Dog'}]",
    ]
    .map(|more| {
        let pet = with_parent("{$ref: '@Pet'}", more).unwrap();
        assert!(pet.admits(r#"{"is": "Dog", "friend": {"is": "Cat", "lives": 9}}"#), "{more}");
        for wrong in [r#"{"is": "Cow"}"#, r#"{"is": "Cat"}"#, r#"{"is": "Dog", "lives": 1}"#] {
            assert!(!pet.admits(wrong), "{more}: {wrong}");
        }
        let cat = with_parent("{$ref: '@Cat'}", more).unwrap();
        assert!(cat.admits(r#"{"is": "Cat", "lives": 9}"#) && !cat.admits(r#"{"is": "Dog"}"#));
        assert!(!pet.said.contains("raw") && !cat.said.contains("raw"), "{more}");
        pet.file
    });
    assert!(files.iter().all(|file| *file == files[0]), "{files:#?}");

    let mapped = |to| {
        with_parent(
            "{$ref: '@Pet'}",
            &format!("discriminator: {{propertyName: is, mapping: {{puss: {to}}}}}"),
        )
    };
    let pet = mapped("Cat").unwrap();
    assert!(pet.admits(r#"{"is": "puss", "lives": 9}"#) && pet.admits(r#"{"is": "Dog"}"#));
    assert!(mapped("Cow").unwrap_err().contains("mapping/puss: there is no schema \"Cow\""));
}

#[test]
fn a_cycle_that_never_enters_a_value_is_refused() {
    let endless = |error: String| assert!(error.contains("defined as itself"), "{error}");
    for own in [
        "A: {allOf: [{$ref: '@A'}, {properties: {a: {type: boolean}}}]}",
        "A: {not: {$ref: '@A'}}",
        "A: {if: {type: integer}, then: {$ref: '@A'}}",
        "A: {type: object, dependencies: {a: {$ref: '@A'}}}",
    ] {
        endless(adopt("{$ref: '@A'}", &[own]).unwrap_err());
    }
    endless(with_parent("{$ref: '@Pet'}", "oneOf: [{$ref: '@Cat'}, {$ref: '@Dog'}]").unwrap_err());
    let tree = adopt(
        "{$ref: '@A'}",
        &["A: {anyOf: [{type: integer}, {type: array, items: {$ref: '@A'}}]}"],
    );
    assert!(tree.unwrap().admits("[1, [2]]"));

    let folder = TempDir::new().unwrap();
    fs::create_dir_all(folder.path().join("modules/M")).unwrap();
    let foreign = r##"{"properties": {"k": {"$ref": "#/definitions/item.foreign.A"}}, "definitions": {
        "item.foreign.A": {"anyOf": [{"type": "null"}, {"$ref": "#/definitions/item.foreign.B"}]},
        "item.foreign.B": {"allOf": [{"$ref": "#/definitions/item.foreign.A"}]}}}"##;
    fs::write(folder.path().join("modules/M/v1.schema.json"), foreign).unwrap();
    endless(Contract::read(&folder).unwrap_err().to_string());
}

#[test]
fn an_editors_hint_is_dropped_and_a_typo_is_not() {
    let hinted = adopt("{type: string, defaultSnippets: [{body: $1}], 'ui:widget': a}", &[]);
    assert_eq!(hinted.unwrap().file, adopt("{type: string}", &[]).unwrap().file);
    assert!(adopt("{type: string, maxLenght: 1}", &[]).unwrap_err().contains("`maxLength`?"));
}

#[test]
fn a_lone_reference_keeps_its_name_beside_a_type_that_adds_nothing() {
    let others = ["Stat: {type: object, properties: {n: {type: boolean}}}", "Size: {type: number}"];
    let file = |key| adopt(key, &others).unwrap().file;
    assert_eq!(file("{type: object, allOf: [{$ref: '@Stat'}]}"), file("{$ref: '@Stat'}"));
    assert!(!adopt("{type: integer, allOf: [{$ref: '@Size'}]}", &others).unwrap().admits("0.5"));
}

#[test]
fn read_only_and_write_only_are_reported() {
    for keyword in ["readOnly", "writeOnly"] {
        let said =
            |value| adopt(&format!("{{type: boolean, {keyword}: {value}}}"), &[]).unwrap().said;
        assert!(said(true).contains(&format!("/properties/k: `{keyword}` is not kept")));
        assert!(!said(false).contains(keyword));
    }
}

#[test]
fn a_decimal_of_pydantic_is_the_string_that_it_writes() {
    let text = r"{type: string, pattern: '^(?!^[-+.]*$)[+-]?0*\d*\.?\d*$'}";
    for key in [text, &format!("{{anyOf: [{{type: number}}, {text}]}}")] {
        let decimal = adopt(key, &[]).unwrap();
        for valid in [r#""1.50""#, r#""-.5""#, r#""1E-7""#, r#""12345678901234567890.123456789""#] {
            assert!(decimal.admits(valid), "{valid}");
        }
        assert!(["1.5", r#"".""#, r#""""#, r#""1,5""#].iter().all(|wrong| !decimal.admits(wrong)));
    }
}

//! A struct that gets another name, and a version that is imported after a later one.

use std::fs;

use item_schema::Validator;
use item_tests::tree;

use super::{BASE, Project};

fn header(name: &str, meta: &str, version: u8, property: &str) -> String {
    format!(
        "{BASE}USTRUCT({meta}) struct F{name} : FModuleBase {{
        F{name}() {{ SchemaVersion = {version}; }} UPROPERTY() int32 {property} = 0; }};"
    )
}

fn entry(name: &str, version: u8, key: &str) -> String {
    format!(r#"[{{"StructName":"{name}","Data":{{"schemaVersion":{version},"{key}":7}}}}]"#)
}

#[test]
fn a_renamed_struct_is_refused_until_it_states_its_former_name() {
    let (project, was) = (Project::new(), r#"meta=(ItemWas="Slots")"#);
    project.import(header("Slots", "", 1, "Used")).unwrap();
    for property in ["Used", "Other"] {
        let error = project.import(header("Runes", "", 1, property)).unwrap_err();
        assert!(error.starts_with("A.h: line 2: the module Runes is new"), "{error}");
        assert!(error.contains(was) && error.contains("SchemaVersion to 2"), "{error}");
    }
    let error = project.import(header("Runes", was, 1, "Used")).unwrap_err();
    assert!(error.contains("a new name needs a new version"), "{error}");

    for _ in 0..2 {
        assert_eq!(project.import(header("Runes", was, 2, "Used")).unwrap(), [""; 0]);
    }
    let migrated = project.contract().migrate(entry("Slots", 1, "used")).unwrap();
    assert_eq!(migrated.json(), entry("Runes", 2, "used"));
    let error = project.import(header("Runes", "", 1, "Used")).unwrap_err();
    assert!(error.contains("version 1 has the name Slots"), "{error}");
}

#[test]
fn a_retired_module_is_not_taken_for_a_renamed_one() {
    let project = Project::new();
    project.import(header("Slots", "", 1, "Used")).unwrap();
    fs::write(project.0.path().join("schemas/retired.json"), r#"["Slots"]"#).unwrap();
    assert_eq!(project.import(header("Runes", "", 1, "Used")).unwrap(), [""; 0]);
}

#[test]
fn an_older_version_is_flagged_until_it_is_imported_with_its_migration() {
    let (project, old) = (Project::new(), entry("M", 1, "wins"));
    let schemas = project.0.path().join("schemas");
    let is_valid = |list: &str| {
        let bundle = fs::read_to_string(schemas.join("state-modules.open.schema.json")).unwrap();
        let verdict = Validator::new(&project.contract()).open(true).validate(list).is_valid();
        assert_eq!(
            jsonschema::is_valid(&tree(&bundle).to_value(), &tree(list).to_value()),
            verdict
        );
        verdict
    };
    project.import(header("M", "", 3, "Score")).unwrap();
    assert!(!is_valid(&old) && is_valid(&entry("M", 4, "wins")));

    let older = header("M", "", 1, "Wins");
    let findings = project.import(&older).unwrap();
    assert!(findings[0].contains("its newest version, 3"), "{findings:?}");
    assert!(findings[1].contains(r#""op":"rename","from":"wins""#), "{findings:?}");
    let steps = r#"{"steps": [{"op": "rename", "from": "wins", "to": "score"}]}"#;
    fs::write(schemas.join("modules/M/v3.migration.json"), steps).unwrap();
    assert_eq!(project.import(&older).unwrap().len(), 1);
    assert!(is_valid(&old) && !is_valid(&old.replace('7', "true")));
    assert_eq!(project.contract().migrate(&old).unwrap().json(), entry("M", 3, "score"));

    assert_eq!(project.import(header("M", "", 2, "Wins")).unwrap().len(), 1);
    let error = project.import(header("M", "", 1, "Other")).unwrap_err();
    assert!(error.contains("breaking[version-edited]"), "{error}");
}

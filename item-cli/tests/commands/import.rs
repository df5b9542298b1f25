use std::fs;

use tempfile::TempDir;

use crate::items_in;

const SCHEMA: &str = r#"{"properties": {"tier": {"type": "integer", "minimum": 0, "maximum": 3}}, "required": ["tier"]}"#;

#[test]
fn an_imported_module_validates_and_an_edit_by_hand_reaches_the_bundles() {
    let folder = TempDir::new().unwrap();
    let items = |arguments: &[&str], input: &str| items_in(folder.path(), arguments, input);
    let imported = items(&["import", "-", "--name", "Gem"], SCHEMA);
    assert!(imported.status == 0 && imported.out.contains("the object is closed"), "{imported:?}");

    let list = r#"[{"StructName": "Gem", "Data": {"schemaVersion": 1, "tier": 4}}]"#;
    assert_eq!(items(&["validate", "-"], list).status, 1);
    fs::write(folder.path().join("schemas/modules/Gem/v1.schema.json"), SCHEMA.replace('3', "4"))
        .unwrap();
    assert_eq!(items(&["validate", "-"], list).status, 0);

    assert_eq!(items(&["gen", "bundles", "--check"], "").status, 1);
    assert!(items(&["gen", "bundles"], "").out.contains("v1.schema.json: tightened the root"));
    assert_eq!(items(&["gen", "bundles", "--check"], "").status, 0);
}

#[test]
fn a_refused_import_writes_nothing() {
    let folder = TempDir::new().unwrap();
    let schema = SCHEMA.replace("minimum", "multipleOf");
    let outcome = items_in(folder.path(), &["import", "-", "--name", "Gem"], schema);
    assert!(
        outcome.status == 1 && outcome.errors.contains("/properties/tier/multipleOf"),
        "{outcome:?}"
    );
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

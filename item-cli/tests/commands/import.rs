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

#[test]
fn a_check_fails_until_the_headers_are_imported_and_writes_nothing() {
    let folder = TempDir::new().unwrap();
    let header = |property: &str| {
        let text = format!(
            "USTRUCT() struct FPart {{}}; USTRUCT() struct FGem : FPart {{ UPROPERTY() int32 {property} = 0; }};"
        );
        fs::write(folder.path().join("Gem.H"), text).unwrap();
    };
    let import = |more: &[&str]| {
        items_in(folder.path(), &[&["import", "Gem.H", "--fragment"], more].concat(), "")
    };
    header("Tier");
    let first = import(&["--base", "FPart", "--check"]);
    assert!(
        first.status == 1 && first.out.contains(&crate::native("stale: schemas/fragments/Gem/v1")),
        "{first:?}"
    );
    assert!(!folder.path().join("schemas").exists());
    assert_eq!(import(&["--name", "Gem"]).status, 0);
    assert_eq!(import(&["--base", "FPart", "--check"]).status, 0);

    header("Rank");
    let renamed = import(&["--base", "FPart", "--check"]);
    assert!(
        renamed.status == 1 && renamed.errors.contains("raise the struct's SchemaVersion"),
        "{renamed:?}"
    );
    assert!(import(&["--name", "Gen"]).errors.contains("no USTRUCT here is named Gen"));
}

#[test]
fn nothing_runs_until_the_migration_of_an_import_is_written() {
    let folder = TempDir::new().unwrap();
    let items = |arguments: &[&str], input: &str| items_in(folder.path(), arguments, input);
    let import = |name: &str, key: &str, version: &str| {
        items(
            &["import", "-", "--name", name, "--schema-version", version],
            &SCHEMA.replace("tier", key),
        )
    };
    assert_eq!(import("Cooldown", "secs", "1").status, 0);
    assert_eq!(import("Gem", "secs", "1").status, 0);
    for name in ["Cooldown", "Gem"] {
        let arguments = ["import", "-", "--name", name, "--schemas", "released"];
        assert_eq!(items(&arguments, &SCHEMA.replace("tier", "secs")).status, 0);
    }

    // Both commands print the same fix, which splits nothing off.
    let fix = r#"migrate(to = 2, rename("secs", "millis"), scale("millis", TODO)))]"#;
    for outcome in [
        import("Gem", "millis", "2"),
        import("Gem", "millis", "2"),
        items(&["check", "--against", "released"], ""),
    ] {
        assert!(outcome.status == 1 && outcome.out.contains(fix), "{outcome:?}");
    }

    let list = r#"[{"StructName":"Gem","Data":{"schemaVersion":1,"secs":3}}]"#;
    let assert_refused = |cause: &str| {
        let targets = ["sql", "rust", "typescript", "openapi", "markdown", "unreal", "bundles"];
        let commands =
            targets.map(|target| vec!["gen", target, "--out", "out"]).into_iter().chain([
                vec!["gen", "csharp", "--out", "out", "--namespace", "Game"],
                vec!["migrate", "-"],
                vec!["validate", "-"],
            ]);
        for command in commands {
            let outcome = items(&command, list);
            assert!(outcome.status == 2 && outcome.errors.contains(cause), "{outcome:?}");
            assert!(outcome.out.is_empty() && !folder.path().join("out").exists());
        }
    };
    assert_refused("a migration is not proved");

    let write = |step: &str| {
        let steps =
            format!(r#"{{"steps": [{{"op": "rename", "from": "secs", "to": "millis"}}{step}]}}"#);
        fs::write(folder.path().join("schemas/modules/Gem/v2.migration.json"), steps).unwrap();
    };
    write(r#", {"op": "scale", "path": "millis", "by": {"$todo": true}}"#);
    assert_refused(r#"v2.migration.json: at /steps/1: "by": fill in this placeholder"#);
    write("");
    assert_eq!(import("Gem", "millis", "2").status, 0);
    assert!(items(&["migrate", "-"], list).out.contains(r#""millis":3"#));
}

#[test]
fn a_key_that_fits_a_module_of_an_earlier_import_is_not_simply_removed() {
    let folder = TempDir::new().unwrap();
    let import = |name: &str, keys: &[&str], version: &str| {
        let properties =
            Vec::from_iter(keys.iter().map(|key| format!(r#""{key}": {{"type": "boolean"}}"#)));
        let schema =
            format!(r#"{{"properties": {{{}}}, "required": {keys:?}}}"#, properties.join(","));
        items_in(
            folder.path(),
            &["import", "-", "--name", name, "--schema-version", version],
            &schema,
        )
        .out
    };
    import("M", &["owned", "seen"], "1");
    import("Sight", &["seen"], "1");
    for out in [import("M", &["owned"], "2"), import("M", &["owned"], "2")] {
        assert!(out.contains(r#"rename("seen", "sight.seen"), split("sight", TODO)"#), "{out}");
    }
}

#[test]
fn an_older_version_can_be_imported_but_does_not_pass_the_check() {
    let folder = TempDir::new().unwrap();
    let import = |version: &str, more: &[&str]| {
        let arguments = ["import", "-", "--name", "Gem", "--schema-version", version];
        items_in(folder.path(), &[&arguments, more].concat(), SCHEMA)
    };
    assert_eq!(import("2", &[]).status, 0);
    let older = import("1", &[]);
    assert!(older.status == 0 && older.out.contains("v2.migration.json needs no"), "{older:?}");
    let check = import("1", &["--check"]);
    assert!(check.status == 1 && check.out.contains("has a newer version"), "{check:?}");
    assert_eq!(import("2", &["--check"]).status, 0);
}

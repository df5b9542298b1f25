//! A contract that can be read has proved migrations, and one that was released can still be read.

use std::fs;

use item_schema::generate;
use item_schema::testing::read_unproved;
use item_schema::{Contract, Error, Report};
use item_tests::list_of;
use tempfile::TempDir;

use crate::check::brief;

pub const DECIMAL: &str = r##"{"$ref": "#/definitions/item.Decimal"}"##;
pub const PERCENT: &str = r##"{"type": "number", "minimum": 0, "maximum": 1, "allOf": [{"$ref": "#/definitions/item.Decimal"}]}"##;
pub const BYTE: &str = r#"{"type": "integer", "minimum": 0, "maximum": 255}"#;

/// A module `M` with one key `a`, which has each of these schemas in turn, and the steps to version 2.
pub fn folder(schemas: &[&str], steps: &str) -> TempDir {
    const DEFINITIONS: &str = r#"{"item.Decimal": {"type": "number", "minimum": -999999999.999999, "maximum": 999999999.999999}}"#;
    let folder = TempDir::new().unwrap();
    let dir = folder.path().join("modules/M");
    fs::create_dir_all(&dir).unwrap();
    for (version, schema) in (1..).zip(schemas) {
        let text = format!(
            r#"{{"type": "object", "properties": {{"a": {schema}}}, "required": ["a"], "definitions": {DEFINITIONS}}}"#
        );
        fs::write(dir.join(format!("v{version}.schema.json")), text).unwrap();
    }
    if schemas.len() > 1 {
        fs::write(dir.join("v2.migration.json"), format!(r#"{{"steps": [{steps}]}}"#)).unwrap();
    }
    folder
}

fn check(old: &str, new: &str, steps: &str) -> Report {
    read_unproved(folder(&[old, new], steps))
        .unwrap()
        .check(&Contract::read(folder(&[old], "")).unwrap())
}

#[test]
fn a_folder_with_an_unproved_migration_is_not_read_and_fails_the_check_against_itself() {
    for (steps, findings) in
        [("", "type-changed a!"), (r#"{"op": "remove", "path": "b"}"#, "step-misses b")]
    {
        let folder = folder(&[BYTE, r#"{"type": "string"}"#], steps);
        let Err(Error::Unproved { report, .. }) = Contract::read(&folder) else {
            panic!("{steps}")
        };
        assert_eq!(brief(&report), findings);
        let unproved = read_unproved(&folder).unwrap();
        assert_eq!(unproved.check(&unproved), report);

        fs::write(folder.path().join("retired.json"), r#"["M"]"#).unwrap();
        Contract::read(&folder).unwrap();
    }
}

#[test]
fn a_migration_that_misses_a_rare_value_is_refused_as_new_and_runs_as_released() {
    let convert = |rest: &str| format!(r#"{{"op": "convert", "path": "a", {rest}}}"#);
    let scale = r#"{"op": "scale", "path": "a", "by": 100}"#.to_owned();
    let pair = r#"{"type": "array", "minItems": 1, "items": {}}"#;
    for (old, new, steps, rule, [fits, stays]) in [
        (
            "{}",
            r#"{"enum": ["None", "Fire"]}"#,
            convert(r#""to": "string", "otherwise": "None""#),
            "type-changed",
            [r#""Fire""#, r#""hello""#],
        ),
        ("{}", BYTE, convert(r#""to": "integer", "otherwise": 0"#), "type-changed", ["7", "null"]),
        ("{}", pair, convert(r#""to": "list""#), "step-value", ["7", "null"]),
        (PERCENT, DECIMAL, scale, "spelling-lost", ["0.1", "0.10000000000000001"]),
        (BYTE, r#"{"type": "number"}"#, String::new(), "spelling-lost", ["5", r#""5""#]),
    ] {
        let report = check(old, new, &steps);
        assert!(report.is_breaking() && report.changes()[0].rule() == rule, "{report}");

        let released = Contract::read(folder(&[old, new], &steps)).unwrap();
        assert!(!released.check(&released).is_breaking());
        generate::rust(&released, &[]).unwrap();
        let [fits, stays] = [fits, stays].map(|value| list_of("M", &format!(r#""a":{value}"#)));
        assert!(released.migrate(fits).unwrap().unmigrated().is_empty());
        let kept = released.migrate(&stays).unwrap();
        assert_eq!((kept.json(), kept.unmigrated().len()), (&*stays, 1));
    }
}

#[test]
fn the_fix_for_a_scaled_decimal_gives_the_exact_value() {
    let report = check(PERCENT, DECIMAL, r#"{"op": "scale", "path": "a", "by": 100}"#);
    let fixed = folder(&[PERCENT, DECIMAL], "");
    fs::write(
        fixed.path().join("modules/M/v2.migration.json"),
        report.changes()[0].fix_json().unwrap(),
    )
    .unwrap();
    let migrated =
        Contract::read(fixed).unwrap().migrate(list_of("M", r#""a":0.12345600000000001"#));
    assert!(migrated.unwrap().json().contains(r#""a":12.3456}"#));
}

use crate::{SCHEMAS, items, row};

const OLD: &str = r#"{"structName":"relicstate","data":{"State":"dormant","desire":7.0,"echoMods":[],"glow":1e999}}"#;
const NEW: &str = r#"{"StructName":"RelicState","Data":{"schemaVersion":3,"state":"Sealed","progress":{"value":7,"target":100},"echoMods":[],"glow":1e999}}"#;

#[test]
fn each_row_comes_out_canonical_on_its_own_line() {
    let outcome = items(&["migrate", "-"], format!("\n[{OLD}]\r\n\nnull\n{}\n\n", row()));
    assert_eq!((outcome.status, outcome.out), (0, format!("\n[{NEW}]\n\n[]\n{}\n\n", row())));
}

#[test]
fn what_cannot_be_read_is_kept_and_reported() {
    let (unknown, stuck) =
        (r#"{"StructName": "Zzz", "Data": 1e999}"#, OLD.replace("glow", "deeds"));
    let outcome =
        items(&["migrate", "in.json"], format!("[{unknown},{OLD},{OLD}]\n[{stuck}]\n[oops\n"));
    assert_eq!(
        (outcome.status, outcome.out),
        (1, format!("[{unknown},{NEW},{OLD}]\n[{stuck}]\n[oops\n"))
    );
    let starts = [
        "in.json:1: kept entry 0 (Zzz): no such module",
        "in.json:1: kept entry 2 (relicstate): an earlier entry has that name",
        "in.json:2: kept entry 0 (relicstate): deeds: expected the keys of one version",
        "in.json:3: kept as it came: not JSON",
    ];
    assert_eq!(outcome.errors.lines().count(), starts.len());
    assert!(
        outcome.errors.lines().zip(starts).all(|(line, start)| line.starts_with(start)),
        "{}",
        outcome.errors
    );
}

#[test]
fn a_report_gives_the_line_of_the_entry_in_a_document() {
    let outcome = items(&["migrate", "--format", "json", "-"], format!("[\n{OLD},\n7\n]\n"));
    let report: serde_json::Value = serde_json::from_str(&outcome.errors).unwrap();
    assert_eq!(
        (outcome.out, &report["line"], &report["entry"]),
        (format!("[{NEW},7]\n"), &3.into(), &1.into())
    );
}

/// The example's contract when the Relic had one version.
pub fn first_release() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let file = "modules/RelicState/v1.schema.json";
    std::fs::create_dir_all(folder.path().join("modules/RelicState")).unwrap();
    std::fs::copy(format!("{SCHEMAS}/{file}"), folder.path().join(file)).unwrap();
    folder
}

#[test]
fn to_takes_down_what_comes_back_the_same_and_reports_the_rest() {
    let (older, stays) = (first_release(), NEW.replace("100", "101"));
    let to = older.path().to_str().unwrap();
    let outcome = items(&["migrate", "--to", to, "-"], format!("[{NEW}]\n[{stays}]\n"));
    let (down, kept) = outcome.out.split_once('\n').unwrap();
    assert!(down.contains(r#""schemaVersion":1,"state":"Dormant","desire":7"#), "{outcome:?}");
    assert_eq!(items(&["migrate", "-"], down).out, format!("[{NEW}]\n"));
    assert_eq!((outcome.status, kept), (1, &*format!("[{stays}]\n")));
    assert!(
        outcome.errors.contains(":2: kept entry 0 (RelicState): it cannot go down to version 1"),
        "{outcome:?}"
    );

    let nowhere = items(&["migrate", "--to", "no-such-thing", "-"], "[]");
    assert!(nowhere.status == 2 && nowhere.errors.contains("no-such-thing"), "{nowhere:?}");
}

#[test]
fn an_invalid_raw_value_gets_no_older_version() {
    let folder = tempfile::TempDir::new().unwrap();
    let schema = |key| {
        format!(
            r#"{{"properties": {{"{key}": {{"not": {{"type": "string"}}}}}}, "required": ["{key}"]}}"#
        )
    };
    for (path, text) in [
        ("old/modules/M/v1.schema.json", schema("x")),
        ("schemas/modules/M/v1.schema.json", schema("x")),
        ("schemas/modules/M/v2.schema.json", schema("y")),
        (
            "schemas/modules/M/v2.migration.json",
            r#"{"steps": [{"op": "rename", "from": "x", "to": "y"}]}"#.into(),
        ),
    ] {
        std::fs::create_dir_all(folder.path().join(path).parent().unwrap()).unwrap();
        std::fs::write(folder.path().join(path), text).unwrap();
    }
    for (value, status, version) in [("5", 0, 1), ("\"5\"", 1, 2)] {
        let list = format!(r#"[{{"StructName":"M","Data":{{"schemaVersion":2,"y":{value}}}}}]"#);
        let outcome = crate::items_in(folder.path(), &["migrate", "--to", "old", "-"], &list);
        assert!(
            outcome.status == status
                && outcome.out.contains(&format!("\"schemaVersion\":{version}")),
            "{outcome:?}"
        );
    }
}

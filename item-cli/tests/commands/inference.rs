use std::fs;

use tempfile::TempDir;

use crate::items_in;

fn lists() -> Vec<String> {
    let list = |line: usize| {
        let data = match line {
            150 => r#""schemaVersion":2,"health":"full""#,
            ..=100 => r#""schemaVersion":1,"hp":5"#,
            _ => r#""schemaVersion":2,"health":5"#,
        };
        format!(r#"[{{"StructName":"Gem","Data":{{{data}}}}}]"#)
    };
    (1..=300).map(list).collect()
}

#[test]
fn rows_lead_to_a_contract_once_its_migration_is_confirmed() {
    let (folder, rows) = (TempDir::new().unwrap(), lists().join("\n"));
    let items = |arguments: &[&str]| items_in(folder.path(), arguments, &rows);
    let import = items(&["import", "--rows", "-"]);
    let dirt = "dirt Gem v2 health: a string, such as \"full\" (1 of 200, as on line 150)\n";
    assert!(
        import.status == 1 && import.out.contains(dirt) && import.out.contains("to confirm: "),
        "{import:?}"
    );
    assert_eq!(items(&["migrate", "-"]).status, 2);

    let file = folder.path().join("schemas/modules/Gem/v2.migration.json");
    let guess: serde_json::Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    assert_eq!(
        guess["steps"][1].to_string(),
        serde_json::json!({"op": "rename", "from": "hp", "to": {"$todo": true}}).to_string()
    );
    fs::write(&file, r#"{"steps": [{"op": "rename", "from": "hp", "to": "health"}]}"#).unwrap();
    assert_eq!(items(&["gen", "bundles"]).status, 0);
    assert!(items(&["validate", "-"]).out.ends_with("300 lists checked, 1 invalid\n"));

    let again = items(&["import", "--rows", "-"]);
    assert_eq!(
        (again.status, &*again.out),
        (0, "skipped Gem: the folder has this module already\nup to date\n")
    );
}

#[test]
fn a_summary_needs_no_folder_and_writes_none() {
    let (folder, lists) = (TempDir::new().unwrap(), lists());
    let summary = |more: &[&str], input: String| {
        items_in(folder.path(), &[&["import", "--rows", "-", "--summary"], more].concat(), input)
    };
    let table = "count  module  version  first line\n  100  Gem     1        1\n  200  Gem     2        101\n";
    assert_eq!(summary(&[], lists.join("\r\n")).out, format!("{table}300 lists read\n"));
    let broken =
        "dirt in the rows: a row that is not JSON (once, as on line 301)\n301 lists read\n";
    assert_eq!(summary(&[], lists.join("\n") + "\n[{").out, format!("{table}{broken}"));

    let document = format!("{{\"items\": [{}]}}", lists.join(",\n"));
    assert_eq!(
        summary(&["--at", "$.items[*]"], document.clone()).out,
        format!("{table}300 lists read\n")
    );
    for (more, input, cause) in [
        (&["--at", "$.itmes[*]"][..], document.clone(), "`--at` matches nothing"),
        (&[], document, "give `--at`"),
        (&[], String::new(), "nothing was read"),
    ] {
        let outcome = summary(more, input);
        assert!(outcome.status == 1 && outcome.errors.contains(cause), "{outcome:?}");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

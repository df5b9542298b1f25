//! A checkout in which git has turned each line end into CRLF, as it does by default on Windows.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::{SCHEMAS, items_in};

/// Copies a folder, with CRLF in each file. The two can be the same.
fn check_out(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap() {
        let name = entry.unwrap().file_name();
        let (from, to) = (from.join(&name), to.join(&name));
        if from.is_dir() {
            check_out(&from, &to);
        } else {
            fs::write(to, fs::read_to_string(from).unwrap().replace('\n', "\r\n")).unwrap();
        }
    }
}

fn assert_prints(folder: &Path, arguments: &[&str], end: &str) {
    let outcome = items_in(folder, arguments, "");
    assert!(outcome.status == 0 && outcome.out.ends_with(end), "{arguments:?}: {outcome:?}");
}

#[test]
fn what_was_generated_is_still_current() {
    let folder = TempDir::new().unwrap();
    let root = folder.path();
    let targets = ["rust", "typescript", "python", "sql", "markdown", "openapi", "bundles"];
    let mut commands = Vec::from(targets.map(|target| vec!["gen", target, "--out", target]));
    commands.push(vec!["gen", "csharp", "--out", "csharp", "--namespace", "Game"]);
    commands.push(vec!["gen", "unreal", "--out", "unreal", "--except", "NestedContainer,Usable"]);
    for command in &commands {
        assert_prints(root, &[command, &["--schemas", SCHEMAS][..]].concat(), "");
    }
    check_out(root, root);
    check_out(SCHEMAS.as_ref(), &root.join("schemas"));

    for command in &commands {
        assert_prints(root, &[command, &["--check"][..]].concat(), "up to date\n");
        assert_prints(root, command, "up to date\n");
    }
    assert_prints(root, &["check", "--against", SCHEMAS], "0 breaking changes, 0 warnings\n");
}

#[test]
fn what_was_imported_is_still_current() {
    let folder = TempDir::new().unwrap();
    let root = folder.path();
    let header = "/**\n * A gem.\n * It is cut.\n */\nUSTRUCT()\nstruct FGem {\n  // From 0.\n  UPROPERTY()\n  int32 Tier = 0;\n};\n";
    fs::write(root.join("Gem.h"), header).unwrap();
    fs::write(
        root.join("rune.json"),
        "{\n  \"properties\": {\"lit\": {\"type\": \"boolean\"}}\n}\n",
    )
    .unwrap();
    let commands = [
        &["import", "Gem.h", "--name=Gem", "--fragment"][..],
        &["import", "rune.json", "--name=Rune"],
    ];
    for command in commands {
        assert_prints(root, command, "");
    }
    check_out(root, root);
    for command in commands {
        assert_prints(root, &[command, &["--check"]].concat(), "up to date\n");
    }
}

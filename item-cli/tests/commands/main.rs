//! The `items` command, run as a process.

mod check;
mod clients;
mod conformance;
mod definitions;
mod designers;
mod generate;
mod import;
mod inference;
mod line_ends;
mod manners;
mod migrate;
#[cfg(unix)]
mod npm;
mod rewriting;
mod rows;
mod support;
mod validate;

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

const SCHEMAS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../schemas");
const PAYLOAD: &str = include_str!("../../../examples/remnant/payload.json");

/// The reference payload on one line.
fn row() -> String {
    PAYLOAD.split_whitespace().collect()
}

/// With its paths as this system prints them.
fn native(text: &str) -> String {
    text.replace('/', std::path::MAIN_SEPARATOR_STR)
}

#[derive(Debug)]
struct Outcome {
    status: i32,
    out: String,
    errors: String,
}

fn items_in(folder: &Path, arguments: &[&str], input: impl AsRef<[u8]>) -> Outcome {
    let stdin = tempfile::NamedTempFile::new().unwrap();
    fs::write(&stdin, input).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_items"));
    let output = command
        .args(arguments)
        .current_dir(folder)
        .stdin(File::open(&stdin).unwrap())
        .output()
        .unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Outcome {
        status: output.status.code().unwrap(),
        out: text(&output.stdout),
        errors: text(&output.stderr),
    }
}

/// Runs on the example's contract. `input` is standard input, and also the file `in.json`.
fn items(arguments: &[&str], input: impl AsRef<[u8]>) -> Outcome {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("in.json"), &input).unwrap();
    items_in(folder.path(), &[arguments, &["--schemas", SCHEMAS]].concat(), input)
}

#[test]
fn a_sample_validates_and_a_wrong_name_gets_the_nearest() {
    let sample = items(&["sample", "CorruptedState"], "");
    assert_eq!(items(&["validate", "-"], sample.out).status, 0);
    let wrong = items(&["sample", "CoruptedState"], "");
    assert_eq!(
        (wrong.status, &*wrong.errors),
        (1, "error: CoruptedState: no such module; did you mean CorruptedState?\n")
    );
}

#[test]
fn without_a_schema_folder_nothing_can_run() {
    let outcome = items_in(TempDir::new().unwrap().path(), &["validate", "-"], "[]");
    assert!(outcome.status == 2 && outcome.errors.starts_with("error: schemas: "), "{outcome:?}");
}

#[test]
fn to_read_nothing_is_a_failure_unless_it_is_expected() {
    for input in ["", "\n\n"] {
        for command in [&["validate"][..], &["migrate"], &["validate", "--at", "$.list"]] {
            let outcome = items(&[command, &["-"]].concat(), input);
            assert!(outcome.status == 1 && outcome.errors.contains("nothing was read"));
            let allowed = items(&[command, &["--allow-empty", "-"]].concat(), input);
            assert_eq!((allowed.status, &*allowed.errors), (0, ""));
        }
        // What `items migrate in.json > in.json` meets.
        assert_eq!(items(&["migrate", "in.json"], input).status, 1);
    }
    let payload = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/remnant/payload.json");
    let outcome = items(&["validate", "--before", "-", payload], "");
    assert!(outcome.status == 1 && outcome.errors.contains("nothing was read"), "{outcome:?}");
}

#[test]
fn a_save_with_no_items_has_been_checked_but_a_wrong_path_has_not() {
    for command in ["validate", "migrate"] {
        let status = |at, save| items(&[command, "--at", at, "-"], save).status;
        assert_eq!(status("$.items[*].stateModules", r#"{"items": []}"#), 0);
        assert_eq!(status("$.bags.*.items[*].list", r#"{"bags": {"a": {"items": []}}}"#), 0);
        assert_eq!(status("$.itmes[*].stateModules", r#"{"items": []}"#), 1);
        assert_eq!(status("$.items[*].modules", r#"{"items": [{"stateModules": []}]}"#), 1);
        let one_is_empty = "{\"items\": []}\n{\"items\": [{\"stateModules\": []}]}\n";
        assert_eq!(status("$.items[*].modules", one_is_empty), 1);
    }
}

#[test]
fn no_text_of_a_file_becomes_a_command_on_standard_error() {
    let folder = TempDir::new().unwrap();
    let module = folder.path().join("schemas/modules/M");
    fs::create_dir_all(&module).unwrap();
    let schema =
        r#"{"type": "object", "properties": {"a\n ::error::b\r::c##[d]\u001b": {"minimun": 1}}}"#;
    fs::write(module.join("v1.schema.json"), schema).unwrap();
    let Outcome { status, errors, .. } = items_in(folder.path(), &["validate", "-"], "[]");
    assert!(status == 2 && errors.contains("minimun"), "{errors}");
    assert!(!errors.contains(['\r', '\u{1b}']) && !errors.contains("##["), "{errors:?}");
    assert!(errors.lines().all(|line| !line.trim_start().starts_with("::")), "{errors:?}");
}

//! The `items` command, run as a process.

mod check;
mod conformance;
mod definitions;
mod generate;
mod import;
mod manners;
mod migrate;
mod rows;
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
fn empty_input_is_reported_and_can_be_an_error() {
    for input in ["", "\n\n"] {
        assert_eq!(items(&["validate", "-"], input).out, "nothing was read\n");
        for command in ["validate", "migrate"] {
            let outcome = items(&[command, "--format=json", "-"], input);
            assert!(outcome.status == 0 && outcome.errors.contains("nothing was read"));
            assert_eq!(items(&[command, "--fail-on-empty", "-"], input).status, 1);
            assert_eq!(items(&[command, "--fail-on-empty", "-"], "[]").status, 0);
        }
    }
}

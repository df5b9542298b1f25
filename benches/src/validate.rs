//! `items validate`, as a whole process on a file, beside two validators on the strict bundle.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use jsonschema::json::JsonText;
use tempfile::TempDir;

use crate::measure::{Table, Target, output, program, race, workspace};
use crate::types::lists;

pub fn run(table: &mut Table) {
    let folder = TempDir::new().unwrap();
    let (schemas, file) = (folder.path().join("schemas"), folder.path().join("rows.jsonl"));
    item_schema::export(&schemas).unwrap();
    let (items, bundle) = (program("items"), schemas.join("state-modules.schema.json"));
    let validate = |threads: &str| {
        let mut command = Command::new(&items);
        command.args(["validate", "--threads", threads, "--schemas"]).arg(&schemas).arg(&file);
        command
    };

    let rows = write_rows(&file, 200_000_000);
    let mut ours = || assert!(output(&mut validate("1")).starts_with(&format!("{rows} lists")));
    let mut peer = || assert_eq!(count_valid(&bundle, &file), rows);
    let mut ajv = || {
        let script = workspace().join("tests/interop/ajv_verdicts.js");
        assert_eq!(
            output(Command::new("node").arg(script).arg(&bundle).arg(&file))
                .matches("true")
                .count(),
            rows
        );
    };
    let [ours, peer, ajv] = race(3, [&mut ours, &mut peer, &mut ajv]);
    let work = "validate 200 MB, one thread";
    table.ratio(work, ours, ("`jsonschema` with `json-text`", peer), Target::AtMost(1.1));
    table.ratio(work, ours, ("Ajv", ajv), Target::TimesAsFast(1.5));

    write_rows(&file, 1_000_000_000);
    let [one, two] = race(
        3,
        [&mut || drop(output(&mut validate("1"))), &mut || drop(output(&mut validate("2")))],
    );
    table.ratio("validate 1 GB, two threads", two, ("one thread", one), Target::TimesAsFast(1.7));
    let peak = peak_megabytes(&mut validate("2"));
    table.row(["validate 1 GB, memory", "", "", &format!("{peak} MB"), "under 100 MB"], peak < 100);
}

/// Rows in both orders of keys, up to that many bytes. Returns their number.
pub fn write_rows(file: &Path, bytes: usize) -> usize {
    let rows: Vec<_> =
        [false, true].into_iter().flat_map(|data_first| lists(5000, data_first)).collect();
    let (mut out, mut written, mut count) = (BufWriter::new(File::create(file).unwrap()), 0, 0);
    while written < bytes {
        let row = &rows[count % rows.len()].text;
        writeln!(out, "{row}").unwrap();
        (written, count) = (written + row.len() + 1, count + 1);
    }
    out.into_inner().unwrap().sync_all().unwrap();
    count
}

fn count_valid(bundle: &Path, file: &Path) -> usize {
    let schema = serde_json::from_slice(&fs::read(bundle).unwrap()).unwrap();
    let validator = jsonschema::options_for::<JsonText>().build(&schema).unwrap();
    let (mut reader, mut line, mut valid) =
        (BufReader::with_capacity(128 << 10, File::open(file).unwrap()), vec![], 0);
    while reader.read_until(b'\n', &mut line).unwrap() > 0 {
        valid += usize::from(validator.is_valid(JsonText::parse(&line).unwrap().root()));
        line.clear();
    }
    valid
}

/// The high-water mark that Linux keeps, as last seen before the process ended.
pub fn peak_megabytes(command: &mut Command) -> u64 {
    let (mut child, mut peak) = (command.stdout(Stdio::null()).spawn().unwrap(), None);
    while child.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        peak = line.and_then(|line| line.split_whitespace().next()?.parse::<u64>().ok()).or(peak);
        std::thread::sleep(Duration::from_millis(5));
    }
    assert!(child.wait().unwrap().success());
    peak.expect("memory is measured on Linux only") * 1024 / 1_000_000
}

//! `items import --rows`, as a whole process on a file, beside `items validate`.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::measure::{Table, Target, output, program, race};
use crate::validate::{peak_megabytes, write_rows};

const BYTES: usize = 200_000_000;

pub fn run(table: &mut Table) {
    let folder = TempDir::new().unwrap();
    let [schemas, inferred, file] =
        ["schemas", "inferred", "rows.jsonl"].map(|name| folder.path().join(name));
    item_schema::export(&schemas).unwrap();
    let items = program("items");
    let command = |arguments: &[&str], schemas: &Path| {
        let mut command = Command::new(&items);
        command.args(arguments).arg(&file).arg("--schemas").arg(schemas);
        command
    };
    // An import leaves the modules that its folder has, so each starts with none.
    let infer = || {
        _ = fs::remove_dir_all(&inferred);
        command(&["import", "--rows"], &inferred)
    };
    let valid = format!("{} lists checked, all valid", write_rows(&file, BYTES));
    let validate =
        |schemas| assert!(output(&mut command(&["validate"], schemas)).starts_with(&valid));

    let [ours, beside] = race(3, [&mut || drop(output(&mut infer())), &mut || validate(&schemas)]);
    validate(&inferred);
    table.ratio("infer from 200 MB", ours, ("`items validate`", beside), Target::AtMost(3.0));

    let mut memory = |work| {
        let peak = peak_megabytes(&mut infer());
        table.row([work, "", "", &format!("{peak} MB"), "under 200 MB"], peak < 200);
    };
    memory("infer from 200 MB, memory");
    write_distinct_rows(&file);
    memory("infer from 200 MB of distinct keys and strings, memory");
}

/// Maps of maps, in which no key or string comes twice.
fn write_distinct_rows(file: &Path) {
    let (mut out, mut written) = (BufWriter::new(File::create(file).unwrap()), 0);
    while written < BYTES {
        let inner = |n| format!(r#""a{written}x{n}":{{"b{written}x{n}":"c{written}x{n}"}}"#);
        let map = Vec::from_iter((0..8).map(inner)).join(",");
        let row =
            format!(r#"[{{"StructName":"Log","Data":{{"schemaVersion":1,"by":{{{map}}}}}}}]"#);
        writeln!(out, "{row}").unwrap();
        written += row.len() + 1;
    }
    out.into_inner().unwrap().sync_all().unwrap();
}

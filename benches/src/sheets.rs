//! `items sheet`, as a whole process, beside `items validate --definitions`.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use tempfile::TempDir;

use crate::measure::{Table, Target, output, program, race_parts, time, workspace};

const PER_FILE: usize = 500;

/// Half are weapons, which inherit. One in a hundred has `price`, and the others another.
fn write_catalog(dir: &Path, count: usize, price: u32) {
    fs::create_dir_all(dir).unwrap();
    let weapon = "[weapon]\nabstract = true\n[weapon.fragments]\nDisplay = { category = \"Weapon\" }\nDurability = { max = 100 }\nEquipment = { slots = [\"Slot.MainHand\"] }\nSize = { shape = [\"#\", \"#\"] }\n";
    fs::write(dir.join("base.toml"), weapon).unwrap();
    for file in 0..count / PER_FILE {
        let mut text = String::new();
        for n in file * PER_FILE..(file + 1) * PER_FILE {
            let (head, more) = if n % 2 == 0 {
                ("extends = \"weapon\"\n", "")
            } else {
                ("", "Stack = { max = 64 }\n")
            };
            let price = if n % 100 == 0 { price } else { 100 + n as u32 % 900 };
            _ = writeln!(
                text,
                "[item_{n}]\n{head}[item_{n}.fragments]\nDisplay = {{ name = \"Item {n}\" }}\nValue = {{ prices = {{ Gold = {price} }} }}\nWeight = {{ weight = 0.5 }}\n{more}"
            );
        }
        fs::write(dir.join(format!("items_{file}.toml")), text).unwrap();
    }
}

/// The times to validate, export and apply.
fn measure(items: &Path, count: usize, file: &str) -> [Duration; 3] {
    let folder = TempDir::new().unwrap();
    let run = |arguments: &[&str], dir: &str| {
        let mut command = Command::new(items);
        command
            .args(arguments)
            .args(["--definitions", dir, "--schemas"])
            .arg(workspace().join("schemas"));
        output(command.current_dir(&folder))
    };
    // The sheet has other prices than the files, and no memory, so each of its cells is compared.
    write_catalog(&folder.path().join("edited"), count, 11);
    let export = &mut || {
        _ = fs::remove_file(folder.path().join(file));
        time(|| run(&["sheet", "export", file], "edited"))
    };
    let apply = &mut || {
        write_catalog(&folder.path().join("items"), count, 10);
        time(|| {
            assert!(
                run(&["sheet", "apply", file, "--ignore", "exported"], "items")
                    .contains("10 to 11")
            )
        })
    };
    race_parts(3, [&mut || time(|| run(&["validate"], "edited")), export, apply])
}

pub fn run(table: &mut Table) {
    let items = program("items");
    for (file, kind) in [("all.xlsx", "a workbook"), ("all.csv", "CSV")] {
        let [[validate, small @ ..], [_, large @ ..]] =
            [10_000, 100_000].map(|count| measure(&items, count, file));
        for ((verb, small), large) in ["export", "apply"].into_iter().zip(small).zip(large) {
            table.ratio(
                &format!("{verb} 10,000 definitions, as {kind}"),
                small,
                ("`items validate`", validate),
                Target::AtMost(5.0),
            );
            table.ratio(
                &format!("{verb} 100,000 definitions, as {kind}"),
                large,
                ("10,000", small),
                Target::AtMost(15.0),
            );
        }
    }
}

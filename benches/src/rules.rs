//! Validation with the ten rules of `rules.toml` and without, on the example's Remnant. Every rule runs on each row.

use std::fs;
use std::process::Command;

use item_schema::Contract;
use item_schema::generate;
use tempfile::TempDir;

use crate::csharp::Reader;
use crate::measure::{Table, Target, output, program, race, workspace};

const ROWS: usize = 300_000;

pub fn remnant() -> String {
    include_str!("../../examples/remnant/payload.json").split_whitespace().collect()
}

pub fn run(table: &mut Table) {
    let folder = TempDir::new().unwrap();
    let [with, without, rows, code] =
        ["with", "without", "rows.jsonl", "code"].map(|name| folder.path().join(name));
    for schemas in [&with, &without] {
        output(Command::new("cp").arg("-R").arg(workspace().join("schemas")).arg(schemas));
    }
    fs::write(with.join("rules.toml"), include_str!("../rules.toml")).unwrap();
    fs::remove_file(without.join("rules.toml")).unwrap();
    let remnant = remnant();
    fs::write(&rows, format!("{remnant}\n").repeat(ROWS)).unwrap();

    let items = program("items");
    let validate = |schemas| {
        let said = output(
            Command::new(&items)
                .args(["validate", "--threads=1", "--schemas"])
                .arg(schemas)
                .arg(&rows),
        );
        assert!(said.starts_with(&format!("{ROWS} lists checked, all valid")), "{said}");
    };
    let [ours, plain] = race(5, [&mut || validate(&with), &mut || validate(&without)]);
    table.ratio(
        &format!("validate {ROWS} Remnants with ten rules"),
        ours,
        ("without", plain),
        Target::AtMost(1.4),
    );

    generate::csharp(&Contract::read(&with).unwrap(), "Game.Items").unwrap().write(&code).unwrap();
    let [ours, plain] = Reader::build(&code).times("rules", &[remnant])[0];
    table.ratio(
        "C#: read a Remnant and run ten rules",
        ours,
        ("reading it", plain),
        Target::AtMost(1.5),
    );
}

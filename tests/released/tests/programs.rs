//! The release's examples, and the declarations that it generated.

use std::collections::HashSet;
use std::fs;
use std::process::Command;

use crate::tools::run;
use item_schema::__internal::generate;
use item_schema::Contract;
use item_test_released::{contracts, fixture};

#[test]
fn the_examples_run() {
    for program in [
        env!("CARGO_BIN_EXE_released-remnant"),
        env!("CARGO_BIN_EXE_released-bevy"),
        env!("CARGO_BIN_EXE_released-extending"),
        env!("CARGO_BIN_EXE_released-sockets"),
        env!("CARGO_BIN_EXE_released-arpg"),
    ] {
        assert_ne!(run(&mut Command::new(program), ""), "", "{program}");
    }
}

/// Each line of code, with the line that opened the top-level declaration that it is in.
fn declarations(source: &str) -> HashSet<(&str, &str)> {
    let is_code = |line: &&str| !line.trim_start().starts_with(['/', '*', '#', '[', '{', '}']);
    let lines = source.lines().filter(is_code).scan("", |owner, line| {
        if line.starts_with(char::is_alphabetic) {
            *owner = line;
        }
        Some((*owner, line))
    });
    lines.filter(|(owner, _)| owner.starts_with("pub") || owner.starts_with("export")).collect()
}

#[test]
fn every_generated_type_and_member_is_still_generated() {
    for (release, name, _) in contracts() {
        let contract = Contract::read(fixture(format!("{release}/schemas/{name}"))).unwrap();
        for (generated, file) in [
            (generate::csharp(&contract, "Game.Items").unwrap(), "Types.g.cs"),
            (generate::typescript(&contract), "types.ts"),
            (generate::rust(&contract).unwrap(), "items.rs"),
        ] {
            let released =
                fs::read_to_string(fixture(format!("{release}/generated/{name}/{file}"))).unwrap();
            let (_, today) = generated.files().find(|(own, _)| *own == file).unwrap();
            let (released, today) = (declarations(&released), declarations(today));
            let gone: Vec<_> = released.difference(&today).collect();
            assert!(released.len() > 3 && gone.is_empty(), "{name}/{file}: {gone:#?}");
        }
    }
}

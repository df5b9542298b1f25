//! Measures the item crates beside their peers, and prints one table of ratios.
//!
//! `tests/interop/run --with cargo run --release -p item-benches [GROUP..]`

mod capacity;
mod catalog;
mod check;
mod codec;
mod commands;
mod compile;
mod csharp;
mod gear;
mod growth;
mod headers;
mod history;
mod inference;
mod inventory;
mod keeper;
mod lookup;
mod measure;
mod postgres;
mod python;
mod quicktype;
mod replication;
mod rules;
mod saves;
mod sets;
mod shapes;
mod sheets;
mod spellings;
mod sql;
mod types;
mod typify;
mod validate;
mod violations;

use crate::measure::Table;

type Group = (&'static str, fn(&mut Table));

const GROUPS: &[Group] = &[
    ("codec", codec::run),
    ("lookup", lookup::run),
    ("shapes", shapes::run),
    ("inventory", inventory::run),
    ("growth", growth::run),
    ("catalog", catalog::run),
    ("saves", saves::run),
    ("replication", replication::run),
    ("commands", commands::run),
    ("validate", validate::run),
    ("inference", inference::run),
    ("sheets", sheets::run),
    ("rules", rules::run),
    ("check", check::run),
    ("headers", headers::run),
    ("typify", typify::run),
    ("sql", sql::run),
    ("violations", violations::run),
    ("postgres", postgres::run),
    ("keeper", keeper::run),
    ("history", history::run),
    ("capacity", capacity::run),
    ("quicktype", quicktype::run),
    ("csharp", csharp::run),
    ("python", python::run),
    ("compile", compile::run),
];

fn main() {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    if let Some(unknown) = wanted.iter().find(|name| GROUPS.iter().all(|(group, _)| group != name))
    {
        let groups: Vec<&str> = GROUPS.iter().map(|(group, _)| *group).collect();
        eprintln!("no group {unknown}; there are: {}", groups.join(", "));
        std::process::exit(2);
    }
    let mut table = Table::new();
    for (name, run) in GROUPS {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            run(&mut table);
        }
    }
}

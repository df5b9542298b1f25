//! The conformance corpus in C#.

use item_conformance::{Finding, Folder, Mode, Reading, Run, Runtime};
use item_schema::Contract;
use item_tests::clients::{answers, conform, lines};

use super::{HARNESS, List, read};
use crate::tools::run;

fn namespace(folder: &Folder) -> String {
    format!("Conformance.{}", folder.name)
}

/// The contracts that the harness has to include, each with its namespace.
pub fn contracts() -> impl Iterator<Item = (String, Contract)> {
    let folders = item_conformance::contracts().into_iter();
    folders.map(|folder| (namespace(&folder), Contract::read(&folder.path).unwrap()))
}

#[test]
#[ignore = "needs .NET"]
fn the_reader_conforms() {
    for mode in Mode::ALL {
        let run = Run::in_mode(Runtime::CSharp, mode);
        for folder in item_conformance::contracts() {
            let cases = run.cases(&folder.name);
            let inputs: Vec<&[u8]> = cases.iter().map(|case| &case.input[..]).collect();
            for (case, list) in cases.iter().zip(read(&namespace(&folder), mode.name(), &inputs)) {
                let refusal = Finding { entry: None, rule: None, path: None };
                run.reading(case, mode, list.map(reading).ok_or(refusal));
            }
        }
        run.finish();
    }
}

#[test]
#[ignore = "needs .NET"]
fn serving_and_merging_conform() {
    conform(|all| {
        answers(&run(HARNESS.command().args(["clients", "Conformance.clients"]), &lines(all)))
    });
}

fn reading(List { entries, written }: List) -> Reading {
    let (mut findings, mut carried) = (Vec::new(), Vec::new());
    for (index, entry) in entries.into_iter().enumerate() {
        if !entry.valid {
            findings.push(Finding { entry: Some(index), rule: None, path: entry.path });
        } else if !entry.read {
            carried.push(index);
        }
    }
    Reading { findings, carried, written }
}

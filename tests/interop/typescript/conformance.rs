//! The conformance corpus in TypeScript.

use item_conformance::{Finding, Mode, Reading, Run, Runtime, contracts};
use item_schema::Contract;

use super::compiled;
use super::project::{Entry, Outcome};

#[test]
#[ignore = "needs Node, tsc and Ajv"]
fn the_reader_conforms() {
    let contracts: Vec<(String, Contract)> = contracts()
        .into_iter()
        .map(|folder| (folder.name, Contract::read(folder.path).unwrap()))
        .collect();
    let project = compiled(contracts.iter().map(|(name, contract)| (name.as_str(), contract)));

    for mode in Mode::ALL {
        let run = Run::in_mode(Runtime::TypeScript, mode);
        for (name, _) in &contracts {
            let cases = run.cases(name);
            let inputs: Vec<&[u8]> = cases.iter().map(|case| &case.input[..]).collect();
            for (case, outcome) in cases.iter().zip(project.relay_bytes(name, mode.name(), &inputs))
            {
                run.reading(case, mode, reading(outcome));
            }
        }
        run.finish();
    }
    item_tests::clients::conform(|all| project.exchange("clients", all));
}

fn reading(Outcome { entries, written, refusal, .. }: Outcome) -> Result<Reading, Finding> {
    let written = written.ok_or(Finding { entry: None, rule: refusal, path: None })?;
    let (mut findings, mut carried) = (Vec::new(), Vec::new());
    for (index, Entry { status, rule, path, .. }) in entries.into_iter().enumerate() {
        if status == "invalid" {
            findings.push(Finding { entry: Some(index), rule: Some(rule), path: Some(path) });
        } else if status == "carried" {
            carried.push(index);
        }
    }
    Ok(Reading { findings, carried, written })
}

//! The conformance corpus in `items validate` and `items migrate`.

use std::fs;

use item_conformance::{Case, Finding, Folder, Mode, Run, Runtime, contracts};
use serde_json::Value;
use tempfile::TempDir;

use crate::{Outcome, items_in};

#[test]
fn the_commands_conform() {
    let run = Run::new(Runtime::Items);
    for contract in contracts() {
        let cases = run.cases(&contract.name);
        validate(&run, &contract, &cases);

        let (rows, documents): (Vec<_>, _) = cases.into_iter().partition(|case| is_row(case));
        migrate(&run, &contract, "rows.jsonl", &rows);
        for case in documents {
            migrate(&run, &contract, "document.json", &[case]);
        }
    }
    run.finish();
}

/// Whether the input can share a file of JSON Lines with others.
fn is_row(case: &Case) -> bool {
    case.input.starts_with(b"[{") && !case.input.contains(&b'\n')
}

fn items(folder: &TempDir, contract: &Folder, arguments: &[&str]) -> Outcome {
    let options = ["--format=json", "--schemas", contract.path.to_str().unwrap()];
    let outcome = items_in(folder.path(), &[arguments, &options].concat(), "");
    assert!(outcome.status < 2, "{}", outcome.errors);
    outcome
}

/// One process for each mode, with a file for each case.
fn validate(run: &Run, contract: &Folder, cases: &[&Case]) {
    let folder = TempDir::new().unwrap();
    let files: Vec<String> = (0..cases.len()).map(|index| format!("{index}.json")).collect();
    for (file, case) in files.iter().zip(cases) {
        fs::write(folder.path().join(file), &case.input).unwrap();
    }
    let options: [&[&str]; 4] = [&[], &["--open"], &["--lenient"], &["--open", "--lenient"]];
    for (mode, options) in Mode::ALL.into_iter().zip(options) {
        let files_given = files.iter().map(|it| &**it);
        let arguments = ["validate"].into_iter().chain(options.iter().copied()).chain(files_given);
        let outcome = items(&folder, contract, &arguments.collect::<Vec<_>>());
        let report: Value = serde_json::from_str(&outcome.out).unwrap();
        assert_eq!(report["lists"], cases.len(), "{}", outcome.errors);
        for (file, case) in files.iter().zip(cases) {
            let all = report["findings"].as_array().unwrap().iter();
            let findings: Vec<Finding> = all
                .filter(|finding| finding["file"] == **file)
                .map(|finding| serde_json::from_value(finding.clone()).unwrap())
                .collect();
            run.findings(case, mode, &findings);
        }
    }
}

/// One process, with a line of `file` for each case.
fn migrate(run: &Run, contract: &Folder, file: &str, cases: &[&Case]) {
    let folder = TempDir::new().unwrap();
    let inputs: Vec<&[u8]> = cases.iter().map(|case| &case.input[..]).collect();
    fs::write(folder.path().join(file), inputs.join(&b'\n')).unwrap();
    let Outcome { out, errors, .. } = items(&folder, contract, &["migrate", "--allow-empty", file]);
    let reports: Vec<Value> =
        errors.lines().map(|line| serde_json::from_str(line).expect(line)).collect();

    for (line, (case, written)) in (1..).zip(cases.iter().zip(out.trim_start().split('\n'))) {
        let own = reports.iter().filter(|report| cases.len() == 1 || report["line"] == line);
        let indices: Option<Vec<usize>> =
            own.map(|report| report["entry"].as_u64()?.try_into().ok()).collect();
        if indices.is_some() {
            run.output(case, written);
        }
        run.unmigrated(case, indices);
    }
}

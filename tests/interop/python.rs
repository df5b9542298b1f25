//! The Python package, which `tests/interop/run` has installed, with the classes of `items gen python`.

use std::process::Command;

use item_conformance::{Finding, Mode, Reading, Run, Runtime, contracts, hex};
use item_schema::{Contract, generate};
use item_tests::awkward::AWKWARD;
use item_tests::by_hand::BY_HAND;
use item_tests::clients::{answers, conform, lines};
use item_tests::{CONTRACT, exported};
use serde::Deserialize;
use tempfile::TempDir;

use crate::tools::run;

/// A folder of generated packages.
pub struct Packages(TempDir);

/// What `relay.py` says of one list that it has read.
#[derive(Deserialize)]
pub struct Outcome {
    /// For each entry that was not read, its index, whether it is valid, and its finding's rule and path.
    unread: Vec<(usize, bool, String, String)>,
    pub written: String,
    pub stays: Vec<String>,
}

impl Packages {
    pub fn new<'a>(contracts: impl IntoIterator<Item = (&'a str, &'a Contract)>) -> Packages {
        let folder = TempDir::new().unwrap();
        for (name, contract) in contracts {
            generate::python(contract).write(&folder.path().join(name)).unwrap();
        }
        Packages(folder)
    }

    pub fn python(&self) -> Command {
        let mut python = Command::new("python3");
        python.arg("-B").env("PYTHONPATH", self.0.path());
        python
    }

    /// `mode` is as in `tools::MODES`. `None` is no list.
    pub fn relay(
        &self,
        package: &str,
        mode: &str,
        lists: &[impl AsRef<[u8]>],
    ) -> Vec<Option<Outcome>> {
        let input: String = lists.iter().map(|list| hex(list.as_ref()) + "\n").collect();
        let output = run(self.python().args(["interop/python/relay.py", package, mode]), &input);
        output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

#[test]
#[ignore = "needs Python and the wheel"]
fn the_package_conforms() {
    let all = Vec::from_iter(
        contracts().into_iter().map(|one| (one.name, Contract::read(one.path).unwrap())),
    );
    let packages = Packages::new(all.iter().map(|(name, contract)| (name.as_str(), contract)));
    for mode in Mode::ALL {
        let run = Run::in_mode(Runtime::Python, mode);
        for (name, _) in &all {
            let cases = run.cases(name);
            let inputs = Vec::from_iter(cases.iter().map(|case| &case.input));
            for (case, outcome) in cases.iter().zip(packages.relay(name, mode.name(), &inputs)) {
                run.reading(
                    case,
                    mode,
                    outcome.map(reading).ok_or(Finding { entry: None, rule: None, path: None }),
                );
            }
        }
        run.finish();
    }
    conform(|all| {
        answers(&run(packages.python().args(["interop/python/relay.py", "clients"]), &lines(all)))
    });
}

fn reading(Outcome { unread, written, .. }: Outcome) -> Reading {
    let (valid, invalid): (Vec<_>, Vec<_>) =
        unread.into_iter().partition(|(_, is_valid, ..)| *is_valid);
    let finding =
        |(index, _, rule, path)| Finding { entry: Some(index), rule: Some(rule), path: Some(path) };
    let carried = valid.iter().map(|(index, ..)| *index).collect();
    Reading { findings: invalid.into_iter().map(finding).collect(), carried, written }
}

#[test]
#[ignore = "needs Python, the wheel, mypy and ruff"]
fn generated_classes_pass_the_checkers_and_make_valid_modules() {
    let corpus = contracts()
        .into_iter()
        .map(|one| (format!("of_{}", one.name), Contract::read(one.path).unwrap()));
    let others = [
        ("every", CONTRACT.clone()),
        ("awkward", Contract::read(exported(&AWKWARD)).unwrap()),
        ("by_hand", BY_HAND.clone()),
        ("nothing", Contract::default()),
    ];
    let all =
        Vec::from_iter(corpus.chain(others.map(|(name, contract)| (name.to_owned(), contract))));
    let packages = Packages::new(all.iter().map(|(name, contract)| (name.as_str(), contract)));
    let folder = packages.0.path();
    run(
        Command::new("ruff").args(["check", "--no-cache", "--isolated", "."]).current_dir(folder),
        "",
    );
    run(
        Command::new("mypy").args(["--strict", "--cache-dir=/dev/null", "."]).current_dir(folder),
        "",
    );

    for (name, contract) in &all {
        let samples = Vec::from_iter(
            contract.modules().map(|module| contract.sample(module).unwrap().replace('\n', "")),
        );
        let copies =
            run(packages.python().args(["interop/python/copies.py", name]), &samples.join("\n"));
        assert_eq!(copies.trim(), samples.len().to_string(), "{name}");
    }
}

#[test]
#[ignore = "needs Python and the wheel"]
fn the_library_does_what_its_page_says() {
    let example = Contract::read("../schemas").unwrap();
    let packages =
        Packages::new([("example", &example), ("clients", &item_tests::clients::contract())]);
    let output = packages.python().arg("interop/python/usage.py").output().unwrap();
    let (report, count) = (
        String::from_utf8_lossy(&output.stderr),
        include_str!("python/usage.py").matches("def test_").count(),
    );
    assert!(output.status.success() && report.contains(&format!("Ran {count} tests")), "{report}");
}

//! A TypeScript project in a temporary folder.

use std::fs;
use std::process::Command;

use item_conformance::clients::{Answer, Exchange};
use item_conformance::hex;
use item_schema::Contract;
use item_schema::generate;
use item_tests::clients::{answers, lines};
use serde::Deserialize;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::tools::run;

/// What `relay.ts` says of one list.
#[derive(Debug, Deserialize)]
pub struct Outcome {
    pub entries: Vec<Entry>,
    /// `None` if the list was refused as a whole.
    pub written: Option<String>,
    /// The rule by which it was refused.
    pub refusal: Option<String>,
    /// The modules of which the writer said that they stay.
    #[serde(default)]
    pub stays: Vec<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Entry {
    pub status: String,
    pub rule: String,
    pub path: String,
    pub message: String,
}

pub struct Project(TempDir);

impl Project {
    /// `kind` is the `type` in its `package.json`.
    pub fn new(kind: &str) -> Project {
        // Inside `interop`, so that Node and tsc find its packages.
        let folder = tempfile::Builder::new().prefix(".project").tempdir_in("interop").unwrap();
        let project = Project(folder);
        project.write("package.json", &json!({"type": kind}).to_string());
        project
    }

    pub fn write(&self, file: &str, text: &str) {
        fs::write(self.0.path().join(file), text).unwrap();
    }

    pub fn generate(&self, folder: &str, contract: &Contract) {
        generate::typescript(contract).write(&self.0.path().join(folder)).unwrap();
    }

    /// Compiles with the checks of `interop/tsconfig.json`, and these options.
    pub fn compile(&self, options: Value) {
        let config = json!({
            "extends": "../tsconfig.json",
            "compilerOptions": options,
            "include": ["**/*.ts"],
        });
        self.write("tsconfig.json", &config.to_string());
        let mut tsc = Command::new("node");
        run(tsc.arg("interop/node_modules/typescript/bin/tsc").arg("-p").arg(self.0.path()), "");
    }

    pub fn node(&self, script: &str) -> Command {
        let mut node = Command::new("node");
        node.arg(self.0.path().join(script));
        node
    }

    /// Compiles a file of `node:test` tests, and requires that each of them runs and passes.
    pub fn passes(&self, tests: &str) {
        self.write("usage.ts", tests);
        self.compile(json!({}));
        let mut node = Command::new("node");
        let report = run(node.arg("--test-reporter=tap").arg(self.0.path().join("usage.js")), "");
        let count = tests.lines().filter(|line| line.starts_with("await test(")).count();
        assert!(count > 0 && report.contains(&format!("# pass {count}\n")), "{report}");
    }

    /// An ES project with `relay.ts`, the example's contract, and these.
    pub fn with_relay<'a>(contracts: impl Iterator<Item = (&'a str, &'a Contract)>) -> Project {
        let project = Project::new("module");
        project.generate("example", &Contract::read("../schemas").unwrap());
        contracts.for_each(|(folder, contract)| project.generate(folder, contract));
        project.write("relay.ts", include_str!("relay.ts"));
        project.write("exchange.ts", include_str!("exchange.ts"));
        project
    }

    /// Serves and merges with the code in `folder`.
    pub fn exchange(&self, folder: &str, exchanges: &[Exchange]) -> Vec<Answer> {
        answers(&run(self.node("exchange.js").arg(folder), &lines(exchanges)))
    }

    /// Reads each list with the code in `folder`, and writes it back. `mode` is as in `tools::MODES`.
    pub fn relay(&self, folder: &str, mode: &str, lists: &[String]) -> Vec<Outcome> {
        self.relay_lines(folder, mode, "text", lists)
    }

    /// As `relay`, giving the reader bytes.
    pub fn relay_bytes(&self, folder: &str, mode: &str, lists: &[&[u8]]) -> Vec<Outcome> {
        let lines: Vec<String> = lists.iter().map(|list| hex(list)).collect();
        self.relay_lines(folder, mode, "hex", &lines)
    }

    fn relay_lines(&self, folder: &str, mode: &str, form: &str, lists: &[String]) -> Vec<Outcome> {
        let lines = run(self.node("relay.js").args([folder, mode, form]), &lists.join("\n"));
        let outcomes: Vec<Outcome> =
            lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert_eq!(outcomes.len(), lists.len());
        outcomes
    }
}

//! Ajv in strict mode and Python's `jsonschema` give our verdicts on the exported bundles.

use std::fs;
use std::path::Path;
use std::process::Command;

use item_conformance::{Allowance, Runtime};
use item_core::{Fragment, Registry};
use item_schema::{Contract, Finding, Validator};
use item_tests::mutate::{mutated, payloads, rounds_past_its_bound};
use item_tests::{REGISTRY, exported, list_of, tree};
use tempfile::NamedTempFile;

use crate::tools::run;

const AJV: [&str; 2] = ["node", "interop/ajv_verdicts.js"];
const PYTHON: [&str; 2] = ["python3", "interop/python_verdicts.py"];

static BEYOND_SCHEMAS: Allowance = Allowance::named("a-schema-sees-less", Runtime::Bundle);

fn verdicts([program, script]: [&str; 2], schema: &Path, payloads: &[String]) -> Vec<bool> {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, payloads.join("\n")).unwrap();
    let lines = run(Command::new(program).arg(script).arg(schema).arg(file.path()), "");
    let verdicts: Vec<bool> = lines.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(verdicts.len(), payloads.len());
    verdicts
}

/// What the manual says that a schema alone does not see.
pub fn is_beyond_schemas(finding: &Finding) -> bool {
    let (expected, found) = (finding.expected(), finding.found());
    finding.rule() == "duplicate"
        || expected == "no repeats in a set"
        || (expected == "one spelling of the key"
            && ["Tag", "byId", "StructName"].iter().any(|key| finding.path().contains(key)))
        || (expected.contains("decimal places") && found.parse::<f64>().is_ok())
        || (expected.contains("without NUL")
            && matches!(finding.module(), Some("Outside" | "Loose")))
        || (expected.starts_with("a multiple of")
            && found.parse::<f64>().is_ok_and(|n| n.abs() > 9e15 || finding.path() == "fee"))
        || (expected.starts_with("an integer")
            && found.parse::<f64>().is_ok_and(|n| n.abs() > 9e18))
}

fn agrees(tool: [&str; 2], folder: &Path, payloads: &[String]) {
    for (open, bundle) in
        [(false, "state-modules.schema.json"), (true, "state-modules.open.schema.json")]
    {
        let validator = Validator::new(&Contract::read(folder).unwrap()).open(open);
        let mut gaps = 0;
        for (json, theirs) in payloads.iter().zip(verdicts(tool, &folder.join(bundle), payloads)) {
            let ours = validator.validate(json);
            if ours.findings().next().is_none() != theirs && !rounds_past_its_bound(json) {
                let said: Vec<String> = ours.findings().map(ToString::to_string).collect();
                assert!(
                    theirs && BEYOND_SCHEMAS.excuses(ours.findings().all(is_beyond_schemas)),
                    "{bundle}: {json}\n{said:?}"
                );
                gaps += 1;
            }
        }
        assert!(gaps * 20 <= payloads.len(), "{gaps} payloads fall in the known gaps");
    }
}

fn gives_our_verdicts(tool: [&str; 2]) {
    let folder = exported(&REGISTRY);
    agrees(tool, folder.path(), &payloads(4000, false));
    BEYOND_SCHEMAS.assert_used();

    let reference = tree(include_str!("../../examples/remnant/payload.json"));
    agrees(tool, Path::new("../schemas"), &mutated(&[reference], 500, false));

    #[derive(Clone, Debug, PartialEq, Fragment)]
    #[item(register = false)]
    struct Lone;
    let no_modules = exported(&Registry::builder().fragment::<Lone>().build().unwrap());
    agrees(tool, no_modules.path(), &["[]".to_owned(), list_of("Lone", "")]);

    let contract = Contract::read(&folder).unwrap();
    for name in contract.modules() {
        let data =
            tree(&contract.sample(name).unwrap()).elements()[0].get("Data").unwrap().to_string();
        let schema = folder.path().join(format!("modules/{name}/v1.schema.json"));
        assert_eq!(verdicts(tool, &schema, &[data, "{}".to_owned()]), [true, false]);
    }
}

#[test]
#[ignore = "needs Node and Ajv"]
fn ajv_gives_our_verdicts() {
    gives_our_verdicts(AJV);
}

#[test]
#[ignore = "needs Python and jsonschema"]
fn python_gives_our_verdicts() {
    gives_our_verdicts(PYTHON);
}

//! The generated TypeScript, compiled by tsc and run by Node, beside the validator and the loader.

mod conformance;
mod handwritten;
pub mod project;
mod rules;
mod steps;

use std::fs;
use std::sync::LazyLock;

use item_conformance::{Allowance, Runtime};
use item_core::{Fragment, Registry, StateModules};
use item_schema::{Contract, Validator};
use item_tests::awkward::AWKWARD;
use item_tests::histories::{HISTORIES, samples};
use item_tests::mutate::{mutated, payloads};
use item_tests::{CONTRACT, REGISTRY, exported, only, tree};
use serde_json::json;

use self::project::{Outcome, Project};
use crate::tools::{MODES, may_hide_a_repeat, respells_what_is_held, run, validator_in};

static KEY_AS_SPELLED: Allowance =
    Allowance::named("typescript-names-a-key-as-spelled", Runtime::TypeScript);
static VARIANT_KEY: Allowance =
    Allowance::named("typescript-may-name-a-variants-key", Runtime::TypeScript);
static JUST_PAST_A_BOUND: Allowance =
    Allowance::named("readers-report-a-near-bound-first", Runtime::TypeScript);

static AWKWARD_CONTRACT: LazyLock<Contract> =
    LazyLock::new(|| Contract::read(exported(&AWKWARD)).unwrap());

fn compiled<'a>(contracts: impl IntoIterator<Item = (&'a str, &'a Contract)>) -> Project {
    let project = Project::with_relay(contracts.into_iter());
    project.compile(json!({}));
    project
}

/// Each module's canonical JSON, and how many entries are held. Unknown keys are in the JSON.
fn loaded(registry: &Registry, list: &str) -> (Vec<item_model::Json>, usize) {
    let modules = StateModules::from_json_with(registry, list).unwrap();
    (tree(&modules.to_json().unwrap()).elements().to_vec(), modules.held().count())
}

/// In each mode the verdicts are the validator's, and what is written back loads as the list did.
/// Returns the strict outcomes.
fn agrees(
    project: &Project,
    folder: &str,
    (contract, registry): (&Contract, &Registry),
    lists: &[String],
) -> Vec<Outcome> {
    let [.., strict] = MODES.map(|mode| {
        let validator = validator_in(contract, mode);
        let outcomes = project.relay(folder, mode, lists);
        for (list, outcome) in lists.iter().zip(&outcomes) {
            let verdict = validator.validate(list);
            let said: Vec<String> = verdict.findings().map(ToString::to_string).collect();
            let case = format!("{mode}\n{list}\n{said:#?}\n{outcome:#?}");
            assert_eq!(outcome.entries.len(), verdict.entries().len(), "{case}");
            for (theirs, ours) in outcome.entries.iter().zip(verdict.entries()) {
                assert_eq!(theirs.status != "invalid", ours.is_valid(), "{case}");
                if let [finding] = ours.findings()
                    && !may_hide_a_repeat(finding)
                {
                    assert!(is_allowed_path(&theirs.path, finding.path(), list), "{case}");
                }
            }
            match &outcome.written {
                Some(written) => {
                    let is_same = loaded(registry, written) == loaded(registry, list);
                    assert!(
                        is_same || respells_what_is_held(mode, registry, list.as_bytes()),
                        "{case}"
                    );
                }
                None => assert!(!verdict.is_valid(), "{case}"),
            }
        }
        outcomes
    });
    strict
}

/// Whether the reader may report `theirs` where the validator reports `ours`.
fn is_allowed_path(theirs: &str, ours: &str, list: &str) -> bool {
    theirs == ours
        || KEY_AS_SPELLED.excuses(theirs.eq_ignore_ascii_case(ours))
        || VARIANT_KEY.excuses(is_just_inside(theirs, ours) || is_just_inside(ours, theirs))
        || JUST_PAST_A_BOUND.excuses_text(list)
}

fn is_just_inside(inner: &str, outer: &str) -> bool {
    let (inner, outer) = (inner.to_ascii_lowercase(), outer.to_ascii_lowercase());
    let rest = inner.strip_prefix(&outer).filter(|_| !outer.is_empty());
    rest.is_some_and(|rest| rest.rfind(['.', '[']) == Some(0))
}

fn count(outcomes: &[Outcome], status: &str) -> usize {
    let entries = outcomes.iter().flat_map(|outcome| &outcome.entries);
    entries.filter(|entry| entry.status == status).count()
}

#[test]
#[ignore = "needs Node, tsc and Ajv"]
fn verdicts_are_the_validators_and_what_is_written_loads_as_equal() {
    let project = compiled([("fields", &*CONTRACT)]);
    let mut near_a_bound = tree(&CONTRACT.sample("Collections").unwrap()).elements()[0].clone();
    let data = near_a_bound.get_mut("Data").unwrap();
    data.set("pair", tree("[3.40282355e38, 0]"));
    data.set("words", true);
    let lists =
        [payloads(4000, false), payloads(4000, true), vec![format!("[{near_a_bound}]")]].concat();
    let outcomes = agrees(&project, "fields", (&CONTRACT, &REGISTRY), &lists);
    assert!(count(&outcomes, "read") > 2000 && count(&outcomes, "invalid") > 2000);
    assert_eq!(count(&outcomes, "carried"), 0);
    KEY_AS_SPELLED.assert_used();
    VARIANT_KEY.assert_used();
    JUST_PAST_A_BOUND.assert_used();
}

#[test]
#[ignore = "needs Node, tsc and Ajv"]
fn the_reader_and_the_loader_migrate_alike() {
    let project = compiled(HISTORIES.iter().map(|history| (history.name, &history.contract)));
    for history in HISTORIES.iter() {
        let valid = &history.payloads;
        let damaged = mutated(&valid.iter().map(|json| tree(json)).collect::<Vec<_>>(), 300, true);
        let lists = [&valid[..], &damaged].concat();
        let outcomes =
            agrees(&project, history.name, (&history.contract, &history.registries[2]), &lists);

        let newest = Validator::new(&history.contract).latest(true);
        for (json, outcome) in valid.iter().zip(&outcomes) {
            let written = outcome.written.as_ref().unwrap();
            assert_eq!(outcome.entries[0].status, "read", "{json}\n{outcome:?}");
            assert!(newest.validate(written).is_valid(), "{json}\n{written}");
            assert_eq!(history.load(written), history.load(json));
        }
    }
}

#[test]
#[ignore = "needs Node, tsc and Ajv"]
fn the_writer_and_the_command_go_down_alike() {
    let contracts: Vec<_> = HISTORIES.iter().map(|history| (history, history.writing(2))).collect();
    let project = compiled(contracts.iter().map(|(history, contract)| (history.name, contract)));
    let counts = contracts.iter().map(|(history, contract)| {
        let saved = history.saved();
        let outcomes = project.relay_bytes(
            history.name,
            "Strict",
            &Vec::from_iter(saved.iter().map(String::as_bytes)),
        );
        let written: Vec<String> =
            outcomes.into_iter().map(|outcome| outcome.written.unwrap()).collect();
        history.assert_same_way_down(&written, |json| contract.migrate(json).unwrap())
    });
    assert!(counts.sum::<usize>() > 100);
}

#[test]
#[ignore = "needs Node, tsc and Ajv"]
fn awkward_names_compile_and_are_read() {
    #[derive(Clone, Debug, PartialEq, Fragment)]
    #[item(register = false, name = "RawJson")]
    struct Lone;
    let no_modules = exported(&Registry::builder().fragment::<Lone>().build().unwrap());
    let no_modules = Contract::read(no_modules).unwrap();
    let project = compiled([("awkward", &*AWKWARD_CONTRACT), ("none", &no_modules)]);

    let contract = &*AWKWARD_CONTRACT;
    let mut valid: Vec<_> =
        contract.modules().map(|name| tree(&contract.sample(name).unwrap()).to_string()).collect();
    valid.extend(samples(&only::<item_tests::awkward::Keywords>(), 25));
    let damaged = mutated(&valid.iter().map(|json| tree(json)).collect::<Vec<_>>(), 500, true);
    let outcomes =
        agrees(&project, "awkward", (contract, &AWKWARD), &[&valid[..], &damaged].concat());
    assert_eq!(count(&outcomes[..valid.len()], "read"), valid.len());
    assert_eq!(count(&project.relay("none", "Open", &valid), "carried"), valid.len());
}

#[test]
#[ignore = "needs Node, tsc and Ajv"]
fn a_backend_can_edit_and_write() {
    let project = Project::with_relay([("fields", &*CONTRACT)].into_iter());
    project.passes(include_str!("typescript/usage.ts"));
}

#[test]
#[ignore = "needs Node, tsc and Ajv"]
fn the_manuals_code_runs_as_commonjs_and_as_an_es_module() {
    let manual = fs::read_to_string("../docs/typescript.md").unwrap();
    let blocks = manual.split("```ts\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let list = json!(include_str!("../../examples/remnant/payload.json"));
    let script = format!(
        "{}console.log(trade({list}, save({list}))); console.log(reset({list}));",
        blocks.collect::<String>()
    );
    let commonjs = json!({
        "module": "commonjs",
        "moduleResolution": "node10",
        "target": "es2020",
    });
    for (kind, options) in
        [("commonjs", commonjs), ("module", json!({"verbatimModuleSyntax": true}))]
    {
        let project = Project::new(kind);
        project.generate("items", &Contract::read("../schemas").unwrap());
        project.write("main.ts", &script);
        project.compile(options);
        let printed = run(&mut project.node("main.js"), "");
        assert!(
            printed.starts_with("true\n[") && printed.contains(r#""progress":0,"#),
            "{printed}"
        );
    }
}

#[test]
#[ignore = "needs Node, tsc and Ajv"]
fn a_hook_runs_the_function_that_is_registered() {
    let project = Project::new("module");
    project.generate("hooked", &Contract::read("interop/hooks").unwrap());
    project.passes(include_str!("typescript/hooks.ts"));
}

//! Contracts with rules, and items to run them on. `Validator` is held to the corpus and to the `cel`
//! crate, and the other runtimes to `Validator`.

pub mod kit;
pub mod random;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use item_conformance::rules::{Group, Outcome};
use item_conformance::{Run, Runtime};
use item_schema::{Contract, Occasion, Validator};
use serde_json::json;
use tempfile::TempDir;

use crate::mutate::payloads;
use crate::{REGISTRY, exported, generate};

/// A rule's `module`, and its `check`.
pub type Check = (Option<String>, String);

/// The name and message of each rule that an item breaks.
pub type Broken = Vec<(String, String)>;

/// A list, and the one that was stored before it.
pub struct Item {
    pub list: String,
    pub before: Option<String>,
    /// If it is traded, the values of that occasion.
    pub given: Option<serde_json::Value>,
    /// If not, it is read in open and lenient mode, as the game and SQL read it.
    pub is_strict: bool,
}

pub struct Suite {
    pub name: String,
    pub contract: Contract,
    pub items: Vec<Item>,
    pub checks: Vec<Check>,
}

impl Suite {
    /// Each check gives two rules, itself and its negation. Between them they tell false from an error.
    fn new(name: &str, folder: TempDir, checks: Vec<Check>, items: Vec<Item>) -> Suite {
        let is_on_trade = |check: &str| {
            check.split(|c: char| !c.is_alphanumeric()).any(|word| ["ctx", "now"].contains(&word))
        };
        let mut file = String::new();
        if checks.iter().any(|(_, check)| is_on_trade(check)) {
            file += kit::TRADE;
        }
        for (index, (module, check)) in checks.iter().enumerate() {
            let module = module
                .as_ref()
                .map(|name| format!("module = {}\n", json!(name)))
                .unwrap_or_default()
                + if is_on_trade(check) { "on = 'trade'\n" } else { "" };
            file += &format!("[is-{index}]\n{module}check = {}\n", json!(check));
            file += &format!(
                "[{}]\n{module}check = {}\n",
                json!(negation(index)),
                json!(format!("!({check})"))
            );
            file += "message = \"\\\" */ ' $$ ${x} \\\\ \\n\\u2028\"\n";
        }
        fs::write(folder.path().join("rules.toml"), file).unwrap();
        let contract = Contract::read(&folder).unwrap_or_else(|error| panic!("{error}"));
        Suite { name: name.to_owned(), contract, items, checks }
    }

    /// What `Validator` says of each item.
    pub fn violations(&self) -> Vec<Broken> {
        let validators =
            [true, false].map(|loose| Validator::new(&self.contract).open(loose).lenient(loose));
        let broken = |Item { list, before, given, is_strict }: &Item| {
            let validator = &validators[usize::from(*is_strict)];
            let trading = given.as_ref().map(|given| validator.on(&trade(given)).unwrap());
            let validator = trading.as_ref().unwrap_or(validator);
            let verdict = match before {
                Some(before) => validator.validate_change(before, list),
                None => validator.validate_new(list),
            };
            verdict
                .violations()
                .iter()
                .map(|one| (one.rule().to_owned(), one.message().to_owned()))
                .collect()
        };
        self.items.iter().map(broken).collect()
    }

    pub fn outcome(&self, check: &Check, violations: &Broken) -> Outcome {
        let index = self.checks.iter().position(|own| own == check).unwrap();
        match [format!("is-{index}"), negation(index)]
            .map(|name| violations.iter().any(|(own, _)| *own == name))
        {
            [false, true] => Outcome::True,
            [true, false] => Outcome::False,
            [true, true] => Outcome::Error,
            [false, false] => Outcome::Skipped,
        }
    }

    /// Each item on which another runtime differs from `Validator`, and how. `found` has nothing for an
    /// item that the runtime cannot run.
    pub fn differences(&self, found: &[Option<Broken>]) -> Vec<(&Item, String)> {
        assert_eq!(found.len(), self.items.len());
        assert!(
            found.iter().flatten().any(|own| !own.is_empty()),
            "{}: no rule was broken",
            self.name
        );
        let mut differences = Vec::new();
        for ((item, expected), found) in self.items.iter().zip(self.violations()).zip(found) {
            let Some(found) = found.as_ref().filter(|found| **found != expected) else { continue };
            let differing = self
                .checks
                .iter()
                .map(|check| (check, self.outcome(check, &expected), self.outcome(check, found)));
            let lines = differing.filter(|(_, ours, theirs)| ours != theirs).take(5);
            let lines: String = lines
                .map(|(check, ours, theirs)| format!("\n  {}: {theirs:?}, not {ours:?}", check.1))
                .collect();
            differences.push((item, format!("{}: {:.400}{lines}", self.name, item.list)));
        }
        differences
    }
}

/// The occasion `trade` with the members of an object.
pub fn trade(values: &serde_json::Value) -> Occasion {
    let values = values.as_object().unwrap().iter();
    values.fold(Occasion::new("trade"), |all, (name, value)| all.with(name, value.clone()))
}

/// A name that has to be escaped in every language.
fn negation(index: usize) -> String {
    format!("not '{index}' \"\\*/ $$")
}

fn copy_modules(from: &Path, to: &Path) {
    for module in fs::read_dir(from.join("modules")).unwrap().map(Result::unwrap) {
        let folder = to.join("modules").join(module.file_name());
        fs::create_dir_all(&folder).unwrap();
        for file in fs::read_dir(module.path()).unwrap().map(Result::unwrap) {
            fs::copy(file.path(), folder.join(file.file_name())).unwrap();
        }
    }
}

/// `Kit` and `Mark`, and the corpus's modules that were renamed, split and migrated.
pub fn kit_folder() -> TempDir {
    let folder = exported(&kit::registry());
    let contracts = item_conformance::contracts();
    let others =
        contracts.iter().filter(|contract| ["lineage", "steps"].contains(&&*contract.name));
    others.for_each(|contract| copy_modules(&contract.path, folder.path()));
    folder
}

/// It has an item for each group.
pub fn corpus(groups: &[Group]) -> Suite {
    let checks = groups.iter().flat_map(|group| {
        group.checks.iter().map(|(check, _)| (group.module.clone(), check.clone()))
    });
    let items = groups.iter().map(|group| Item {
        list: group.list.clone(),
        before: group.before.clone(),
        given: group.given.as_ref().map(kit::trade),
        is_strict: group.is_strict,
    });
    Suite::new(
        "corpus",
        kit_folder(),
        BTreeSet::from_iter(checks).into_iter().collect(),
        items.collect(),
    )
}

/// With the data of each item.
pub fn random(count: usize) -> (Suite, Vec<serde_json::Value>) {
    let checks =
        generate(count, random::check()).into_iter().map(|check| (Some("Kit".to_owned()), check));
    let (checks, data) =
        (Vec::from_iter(BTreeSet::from_iter(checks)), generate(12, random::data()));
    // Each item is traded with the count and the name of the next.
    let items = data.iter().zip(data.iter().cycle().skip(1)).map(|(data, next)| Item {
        list: json!([{"StructName": "Kit", "Data": data}]).to_string(),
        before: None,
        given: Some(kit::trade(&json!({"count": next["count"], "name": next["name"]}))),
        is_strict: false,
    });
    (Suite::new("random", exported(&kit::registry()), checks, items.collect()), data)
}

/// Whether each module is there and read, and whether it is as in the list `stride` places on.
fn readings(name: &str, folder: TempDir, lists: &[String], stride: usize) -> Suite {
    let contract = Contract::read(&folder).unwrap();
    let checks = contract
        .modules()
        .flat_map(|name| [format!("has(item.{name})"), format!("item.{name} == oldItem.{name}")]);
    let validator = Validator::new(&contract).lenient(true);
    let is_list = |list: &&String| {
        validator.validate(list).findings().all(|finding| finding.entry().is_some())
    };
    let lists = Vec::from_iter(lists.iter().filter(|list| list.len() < 100_000).filter(is_list));
    let items = lists.iter().zip(lists.iter().cycle().skip(stride)).flat_map(|(list, before)| {
        [None, Some((*before).clone())].map(|before| Item {
            list: (*list).clone(),
            before,
            given: None,
            is_strict: false,
        })
    });
    Suite::new(name, folder, checks.map(|check| (None, check)).collect(), items.collect())
}

/// The corpus of rules, random rules, and the lists of the other tests.
pub fn suites() -> Vec<Suite> {
    let every = readings("every", exported(&REGISTRY), &payloads(600, true), 30);
    let mut suites = vec![corpus(&item_conformance::rules::groups()), random(150).0, every];
    let run = Run::new(Runtime::Items);
    for contract in item_conformance::contracts() {
        let folder = TempDir::new().unwrap();
        copy_modules(&contract.path, folder.path());
        let lists = run
            .cases(&contract.name)
            .into_iter()
            .filter_map(|case| String::from_utf8(case.input.clone()).ok());
        suites.push(readings(&format!("of_{}", contract.name), folder, &Vec::from_iter(lists), 1));
    }
    suites
}

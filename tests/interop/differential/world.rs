//! The contract and the lists that every runtime is given, and what each must make of them.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::ops::Range;
use std::sync::LazyLock;

use item_conformance::Allowance;
use item_model::{Json, Layout, ProblemKind, Problems, VERSION_KEY};
use item_schema::{Contract, Migrated, Rollback, Validator};
use item_tests::tree;
use serde::Deserialize;
use serde_json::json;
use tempfile::TempDir;

use super::history::History;
use super::shapes::Dice;
use super::{clients, known};

const SEEDS: Range<u64> = 0..60;
/// For each release of each history.
const SAMPLES: usize = 6;

pub(super) struct World {
    pub histories: Vec<History>,
    /// How many of them are random. The others follow.
    pub random: usize,
    pub layouts: HashMap<(String, i128), Layout>,
    pub contract: Contract,
    /// The same with `write`.
    pub writing: Contract,
    pub rollback: Rollback,
    /// Lists of every release, some of them damaged or spelled otherwise.
    pub stored: Vec<String>,
    /// Valid lists of the newest release.
    pub saved: Vec<String>,
}

pub(super) static WORLD: LazyLock<World> = LazyLock::new(|| {
    let seeds = std::env::var("ITEM_SEEDS").map_or(SEEDS, |seeds| {
        let (first, end) = seeds.split_once("..").expect("ITEM_SEEDS is a range");
        first.parse().unwrap()..end.parse().unwrap()
    });
    let (mut dice, random) = (Dice::new(seeds.start), Vec::from_iter(seeds.map(History::random)));
    let known = known::all();
    let histories =
        Vec::from_iter(random.iter().chain(known.iter().map(|one| &one.history)).cloned());

    let (current, older) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let mut written = json!({});
    for history in &histories {
        history.write(current.path(), history.releases.len() - 1);
        history.write(older.path(), history.older);
        for (old, new) in history.releases[history.older].iter().zip(history.newest()) {
            if old.number < new.number {
                written[&new.name] = json!(old.number);
            }
        }
    }
    clients::record(current.path(), &Contract::read(&current).unwrap(), &random);
    let contract = Contract::read(&current).unwrap();
    fs::write(current.path().join("write.json"), written.to_string()).unwrap();
    let versions = histories.iter().flat_map(|history| history.releases.iter().flatten());
    let mut world = World {
        layouts: versions
            .map(|one| ((one.name.clone(), one.number.into()), one.layout()))
            .collect(),
        writing: Contract::read(&current).unwrap(),
        rollback: Rollback::new(&contract, &Contract::read(older).unwrap()).unwrap(),
        stored: known.iter().flat_map(|one| &one.up).map(|(list, _)| list.to_string()).collect(),
        saved: known.iter().flat_map(|one| &one.down).map(|(list, _)| list.to_string()).collect(),
        contract,
        random: random.len(),
        histories,
    };
    for history in &random {
        for release in (0..history.releases.len()).flat_map(|release| [release; SAMPLES]) {
            world.add(history.sample(release, &mut dice), &mut dice);
        }
    }
    world
});

impl World {
    fn add(&mut self, mut list: Json, dice: &mut Dice) {
        if dice.below(3) == 0 {
            let unknown = |value: &mut Json| value.set("later", tree(r#"[1.50, {"a": null}]"#));
            let mut edited = list.clone();
            disturb(&mut edited, dice, &|value| matches!(value, Json::Object(_)), &unknown);
            if Validator::new(&self.contract).open(true).validate(edited.to_string()).is_valid() {
                list = edited;
            }
        }
        let migrated = self.contract.migrate(list.to_string()).unwrap();
        let newest = tree(migrated.json());
        self.saved.extend(migrated.unmigrated().is_empty().then(|| newest.to_string()));
        self.stored.push(list.to_string());

        match dice.below(4) {
            // An old build has written its entry beside the new ones that it holds.
            0 if list.elements()[0].get("StructName") != newest.elements()[0].get("StructName") => {
                let mut both = [newest.elements(), &list.elements()[..1]].concat();
                self.fill_defaults(&mut both[0]);
                list = Json::Array(both);
            }
            0 | 1 => disturb(&mut list, dice, &|_| true, &respell),
            _ => {
                let wrong =
                    tree(dice.pick(&[
                        "null", "256", "-1", "0.5", r#""A b""#, r#""""#, "[]", "{}", "[1,1]",
                    ]));
                disturb(&mut list, dice, &|_| true, &|value| value.clone_from(&wrong));
            }
        }
        self.stored.push(list.to_string());
    }

    pub(super) fn layout_of(&self, entry: &Json) -> Option<&Layout> {
        let version = entry.get("Data")?.get(VERSION_KEY)?.as_integer()?;
        self.layouts.get(&(entry.get("StructName")?.as_str()?.to_owned(), version))
    }

    pub(super) fn fill_defaults(&self, entry: &mut Json) {
        let (fields, data) =
            (self.layout_of(entry).unwrap().fields(), entry.get_mut("Data").unwrap());
        for field in fields {
            if let (None, Some(default)) = (data.get(&field.key), &field.default) {
                data.set(&field.key, default.clone());
            }
        }
    }

    /// For each entry its name and version, and what it loads as there. One that does not load counts as it is.
    pub(super) fn meaning(&self, list: &str) -> Vec<String> {
        let entries = tree(list).elements().to_vec().into_iter().map(|entry| {
            let (layout, mut problems) = (self.layout_of(&entry).unwrap(), Problems::default());
            let mut data = entry.get("Data").unwrap().clone();
            let version = data.remove(VERSION_KEY).unwrap();
            layout.normalize(&layout.root, &mut data, &mut problems);
            match problems.first_fatal() {
                Some(_) => entry.identity(),
                None => {
                    let (name, unknown) =
                        (entry.get("StructName").unwrap(), problems.count(ProblemKind::UnknownKey));
                    format!(
                        "{name} {version} {} and {unknown} unknown keys",
                        layout.identity(&layout.root, &data)
                    )
                }
            }
        });
        entries.collect()
    }

    /// Asserts that each list has become what `expected` makes of it, and that the same modules were reported.
    pub(super) fn compare(
        &self,
        what: &str,
        lists: &[String],
        found: Vec<Outcome>,
        expected: impl Fn(&str) -> Migrated,
    ) {
        assert_eq!(found.len(), lists.len());
        let differences =
            lists.iter().zip(found).filter_map(|(list, Outcome { written, stays })| {
                let expected = expected(list);
                let reported = expected
                    .unmigrated()
                    .iter()
                    .filter_map(|entry| entry.module().map(str::to_owned));
                let is_same = self.meaning(&written) == self.meaning(expected.json())
                    && stays
                        .as_ref()
                        .is_none_or(|stays| *stays == reported.collect::<BTreeSet<_>>());
                (!is_same).then(|| {
                    let history = self.histories.iter().find(|one| {
                        list.contains(&format!("{:?}", one.newest()[0].name))
                            || list.contains(&format!("{:?}", one.releases[0][0].name))
                    });
                    let steps = history
                        .iter()
                        .flat_map(|one| &one.releases)
                        .map(|release| json!(release[0].steps).to_string());
                    format!(
                        "{list}\n  steps: {}\n  found: {written} {stays:?}\n  items: {} {:?}\n",
                        steps.collect::<String>(),
                        expected.json(),
                        expected.unmigrated()
                    )
                })
            });
        let differences: Vec<String> = differences.collect();
        assert!(
            differences.is_empty(),
            "{what}: {} of {} differ:\n{:.4000}",
            differences.len(),
            lists.len(),
            differences.concat()
        );
    }

    /// `relay` reads lists with the contract that is named, and writes them back.
    pub(super) fn holds_a_reader(
        &self,
        clash: &Allowance,
        relay: impl Fn(&str, &[String]) -> Vec<Outcome>,
    ) {
        // A reader validates at the old version too, so it keeps an entry that only a step would mend.
        let validator = Validator::new(&self.contract).open(true).lenient(true);
        let is_mended = |list: &&String| {
            let (verdict, migrated) =
                (validator.validate(list), self.contract.migrate(list).unwrap());
            let is_kept =
                |index| migrated.unmigrated().iter().any(|entry| entry.entry() == Some(index));
            verdict
                .entries()
                .iter()
                .enumerate()
                .any(|(index, entry)| !entry.is_valid() && !is_kept(index))
        };
        let may_collapse = |list: &&String| {
            let migrated = self.contract.migrate(list).unwrap();
            clash.excuses(
                list.contains("\"later\"")
                    && migrated
                        .unmigrated()
                        .iter()
                        .any(|entry| entry.message().starts_with("another entry")),
            )
        };
        let stored = Vec::from_iter(
            self.stored.iter().filter(|list| !is_mended(list) && !may_collapse(list)).cloned(),
        );
        let up =
            relay("Newest", &stored).into_iter().map(|outcome| Outcome { stays: None, ..outcome });
        self.compare("up", &stored, up.collect(), |list| self.contract.migrate(list).unwrap());

        // As the game does, a reader writes every default before it goes down.
        let saved =
            Vec::from_iter(relay("Newest", &self.saved).into_iter().map(|outcome| outcome.written));
        self.compare("down", &saved, relay("Writing", &saved), |list| {
            self.writing.migrate(list).unwrap()
        });
    }
}

/// Edits one value inside the data of the first entry, among those that are `wanted`.
pub(super) fn disturb(
    list: &mut Json,
    dice: &mut Dice,
    wanted: &dyn Fn(&Json) -> bool,
    edit: &dyn Fn(&mut Json),
) {
    fn visit(value: &mut Json, work: &mut dyn FnMut(&mut Json)) {
        match value {
            Json::Array(elements) => elements.iter_mut().for_each(|inner| visit(inner, work)),
            Json::Object(members) => members.iter_mut().for_each(|(_, inner)| visit(inner, work)),
            _ => {}
        }
        work(value);
    }
    let Json::Array(entries) = list else { return };
    let data = entries[0].get_mut("Data").unwrap();
    let version = data.remove(VERSION_KEY).unwrap();
    let (before, mut count) = (data.clone(), 0);
    visit(data, &mut |value| count += usize::from(wanted(value)));
    let mut turns = (0..count).rev().skip(dice.below(count));
    visit(data, &mut |value| {
        if wanted(value) && turns.next() == Some(0) {
            edit(value);
        }
    });
    if !matches!(data, Json::Object(_)) {
        *data = before;
    }
    data.set(VERSION_KEY, version);
}

/// Another spelling, which loads as the same value for some types.
pub(super) fn respell(value: &mut Json) {
    match value {
        Json::Number(text) => *value = Json::String(text.clone()),
        Json::String(text) => text.make_ascii_uppercase(),
        Json::Object(members) => {
            members.iter_mut().take(1).for_each(|(key, _)| key.make_ascii_uppercase())
        }
        Json::Array(elements) => elements.reverse(),
        _ => {}
    }
}

/// What a runtime has made of one list.
#[derive(Deserialize)]
pub(super) struct Outcome {
    pub written: String,
    /// The modules that it has reported, if those are to be compared.
    pub stays: Option<BTreeSet<String>>,
}

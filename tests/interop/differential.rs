//! Random histories of every step and type, with random lists, up and down in every runtime. Each is held
//! to `items migrate`.
//!
//! All histories share one contract, so that each language is built once. `ITEM_SEEDS=100..400` tries others.

mod clients;
mod history;
mod known;
mod shapes;

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::ops::Range;
use std::sync::LazyLock;

use item_conformance::{Allowance, Runtime, hex};
use item_model::{Json, Layout, ProblemKind, Problems, VERSION_KEY};
use item_schema::generate::{self, Table};
use item_schema::{Contract, Migrated, Rollback, Validator};
use item_tests::clients::{answers, lines};
use item_tests::tree;
use serde::Deserialize;
use serde_json::json;
use tempfile::TempDir;

use self::history::History;
use self::shapes::Dice;
use crate::dotnet::{Program, folder};
use crate::python::Packages;
use crate::tools::{Database, run};
use crate::typescript::project::Project;

const SEEDS: Range<u64> = 0..60;
/// For each release of each history.
const SAMPLES: usize = 6;

static CSHARP_CLASH: Allowance =
    Allowance::named("readers-fill-defaults-before-a-clash", Runtime::CSharp);
static TYPESCRIPT_CLASH: Allowance =
    Allowance::named("readers-fill-defaults-before-a-clash", Runtime::TypeScript);

struct World {
    histories: Vec<History>,
    /// How many of them are random. The others follow.
    random: usize,
    layouts: HashMap<(String, i128), Layout>,
    contract: Contract,
    /// The same with `write`.
    writing: Contract,
    rollback: Rollback,
    /// Lists of every release, some of them damaged or spelled otherwise.
    stored: Vec<String>,
    /// Valid lists of the newest release.
    saved: Vec<String>,
}

static WORLD: LazyLock<World> = LazyLock::new(|| {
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

    fn layout_of(&self, entry: &Json) -> Option<&Layout> {
        let version = entry.get("Data")?.get(VERSION_KEY)?.as_integer()?;
        self.layouts.get(&(entry.get("StructName")?.as_str()?.to_owned(), version))
    }

    fn fill_defaults(&self, entry: &mut Json) {
        let (fields, data) =
            (self.layout_of(entry).unwrap().fields(), entry.get_mut("Data").unwrap());
        for field in fields {
            if let (None, Some(default)) = (data.get(&field.key), &field.default) {
                data.set(&field.key, default.clone());
            }
        }
    }

    /// For each entry its name and version, and what it loads as there. One that does not load counts as it is.
    fn meaning(&self, list: &str) -> Vec<String> {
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
    fn compare(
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
    fn holds_a_reader(&self, clash: &Allowance, relay: impl Fn(&str, &[String]) -> Vec<Outcome>) {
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
fn disturb(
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
fn respell(value: &mut Json) {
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
struct Outcome {
    written: String,
    /// The modules that it has reported, if those are to be compared.
    stays: Option<BTreeSet<String>>,
}

#[test]
fn items_migrate_gives_the_known_values_and_loses_nothing_on_the_way_down() {
    let world = &*WORLD;
    let validator = Validator::new(&world.contract).open(true);
    for known in known::all() {
        for (list, goes) in known.up.iter().map(|(list, goes)| (list.to_string(), *goes)) {
            assert_eq!(
                world.contract.migrate(&list).unwrap().unmigrated().is_empty(),
                goes,
                "{list}"
            );
            assert_eq!(validator.validate(&list).is_valid(), goes, "{list}");
        }
        for (list, goes) in known.down.iter().map(|(list, goes)| (list.to_string(), *goes)) {
            assert_eq!(
                world.writing.migrate(&list).unwrap().unmigrated().is_empty(),
                goes,
                "{list}"
            );
        }
    }
    let mut went_down = 0;
    for list in &world.saved {
        let older = world.writing.migrate(list).unwrap();
        assert!(validator.validate(older.json()).is_valid(), "{list}\n{older:?}");
        let [mut again, mut before] = [world.contract.migrate(older.json()).unwrap().json(), list]
            .map(|list| world.meaning(list));
        again.sort();
        before.sort();
        assert_eq!(again, before, "{list}\n{older:?}");
        went_down += usize::from(older.unmigrated().is_empty());
    }
    assert!(
        (world.saved.len() / 4..world.saved.len() * 9 / 10).contains(&went_down),
        "{went_down} of {}",
        world.saved.len()
    );

    let versions = world.histories.iter().flat_map(|history| history.releases.iter().flatten());
    let used = BTreeSet::from_iter(
        versions.flat_map(|one| &one.steps).filter_map(|step| step["op"].as_str()),
    );
    assert_eq!(used, item_model::STEP_FORMS.iter().map(|form| form.name).collect());
}

/// The rows after `call`, each with its modules in the view `stuck`.
fn in_sql(
    name: &str,
    files: &generate::Generated,
    lists: &[String],
    call: &str,
    stuck: &str,
) -> Vec<Outcome> {
    let database = Database::new(name);
    database.store(lists);
    database.query(&files.files().map(|(_, text)| text).collect::<String>());
    let rows = database.query(&format!(
        "CALL {call}();
         WITH stuck AS MATERIALIZED (TABLE {stuck})
         SELECT jsonb_build_object('written', state_modules::text, 'stays', ARRAY(SELECT module FROM stuck WHERE handle = item.handle))
         FROM persistence_items AS item ORDER BY handle"
    ));
    rows.lines().map(|row| serde_json::from_str(row).unwrap()).collect()
}

#[test]
#[ignore = "needs PostgreSQL"]
fn sql_goes_up_alike() {
    let world = &*WORLD;
    let files = generate::sql(&world.contract, &Table::default()).unwrap();
    let mut found = in_sql("random_up", &files, &world.stored, "items_migrate", "items_stuck");
    // The backfill does not look into an entry that is at its newest version.
    let latest = Vec::from_iter(world.histories.iter().map(|history| &history.newest()[0]));
    for (outcome, list) in found.iter_mut().zip(&world.stored) {
        let layout = world.layout_of(&tree(list).elements()[0]);
        let version =
            tree(list).elements()[0].get("Data").unwrap().get(VERSION_KEY).unwrap().as_integer();
        if latest.iter().any(|one| {
            Some(one.number.into()) == version && layout.unwrap().types.contains_key(&one.name)
        }) {
            outcome.stays.take_if(|stays| stays.is_empty());
        }
    }
    world.compare("up", &world.stored, found, |list| world.contract.migrate(list).unwrap());
}

#[test]
#[ignore = "needs PostgreSQL"]
fn sql_goes_down_alike() {
    let world = &*WORLD;
    let files = generate::sql(&world.writing, &Table::default()).unwrap();
    let found = in_sql("random_write", &files, &world.saved, "items_migrate", "items_stuck");
    world.compare("write", &world.saved, found, |list| world.writing.migrate(list).unwrap());

    let files = generate::sql_with_rollback(&world.rollback, &Table::default()).unwrap();
    let found =
        in_sql("random_rollback", &files, &world.saved, "items_rollback", "items_rollback_stuck");
    world.compare("rollback", &world.saved, found, |list| world.rollback.migrate(list).unwrap());
}

#[test]
#[ignore = "needs .NET"]
fn csharp_goes_up_and_down_alike() {
    let (world, generated) = (&*WORLD, folder("differential"));
    for (namespace, contract) in [("Newest", &world.contract), ("Writing", &world.writing)] {
        generate::csharp(contract, namespace).unwrap().write(&generated.join(namespace)).unwrap();
    }
    let property = format!("-p:Generated={}", generated.display());
    let program = Program::build("interop/differential/Differential.csproj", &[&property]);
    world.holds_a_reader(&CSHARP_CLASH, |namespace, lists| {
        let input: String = lists.iter().map(|list| hex(list.as_bytes()) + "\n").collect();
        let output = run(program.command().args(["judge", namespace, "Open,Lenient"]), &input);
        output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    });
    clients::hold(|all| answers(&run(program.command().args(["clients", "Newest"]), &lines(all))));
}

#[test]
#[ignore = "needs Node, tsc and Ajv"]
fn typescript_goes_up_and_down_alike() {
    let world = &*WORLD;
    let project =
        Project::with_relay([("Newest", &world.contract), ("Writing", &world.writing)].into_iter());
    project.compile(json!({}));
    world.holds_a_reader(&TYPESCRIPT_CLASH, |folder, lists| {
        let outcomes = project.relay(folder, "Open,Lenient", lists).into_iter();
        outcomes
            .map(|one| Outcome {
                written: one.written.unwrap(),
                stays: Some(one.stays.into_iter().collect()),
            })
            .collect()
    });
    clients::hold(|all| project.exchange("Newest", all));
}

#[test]
#[ignore = "needs Python and the wheel"]
fn no_value_changes_by_passing_through_python() {
    let world = &*WORLD;
    let packages = Packages::new([("newest", &world.contract), ("writing", &world.writing)]);
    for (name, contract) in [("newest", &world.contract), ("writing", &world.writing)] {
        let outcomes =
            packages.relay(name, "Open,Lenient", &world.saved).into_iter().map(Option::unwrap);
        let outcomes = outcomes.map(|one| Outcome {
            written: one.written,
            stays: Some(one.stays.into_iter().collect()),
        });
        // As the game does, it writes every default before it goes down.
        let filled = packages
            .relay("newest", "Open,Lenient", &world.saved)
            .into_iter()
            .map(|one| one.unwrap().written);
        let lists = if name == "newest" { world.saved.clone() } else { filled.collect() };
        world.compare(name, &lists, outcomes.collect(), |list| contract.migrate(list).unwrap());
    }
}

#[test]
fn the_rollback_grows_with_the_number_of_renames() {
    let size = |count: usize| {
        let version = |number: u8, stem: &str| {
            let keys = (0..count).map(|index| format!("{stem}{index:03}"));
            let steps = keys
                .clone()
                .map(|key| json!({"op": "rename", "from": key.replace(stem, "old"), "to": key}));
            let fields =
                keys.map(|key| item_model::Field::new(&key, item_model::Shape::Bool)).collect();
            vec![history::Version {
                name: "Wide".to_owned(),
                number,
                fields,
                steps: steps.collect(),
            }]
        };
        let history = History { releases: vec![version(1, "old"), version(2, "new")], older: 0 };
        let [older, current] = [0, 1].map(|release| {
            let folder = TempDir::new().unwrap();
            history.write(folder.path(), release);
            Contract::read(folder).unwrap()
        });
        let files = generate::sql_with_rollback(
            &Rollback::new(&current, &older).unwrap(),
            &Table::default(),
        );
        files.unwrap().files().map(|(_, text)| text.len()).sum::<usize>()
    };
    let [few, some, many] = [40, 80, 400].map(size);
    assert!(many - few <= (some - few) * 9 + 100, "{few}, {some}, {many}");
}

//! Random histories of every step and type, with random lists, up and down in every runtime. Each is held
//! to `items migrate`.
//!
//! All histories share one contract, so that each language is built once. `ITEM_SEEDS=100..400` tries others.

mod clients;
mod history;
mod known;
mod shapes;
mod world;

use std::collections::BTreeSet;

use item_conformance::{Allowance, Runtime, hex};
use item_model::VERSION_KEY;
use item_schema::generate::{self, Table};
use item_schema::{Contract, Rollback, Validator};
use item_tests::clients::{answers, lines};
use item_tests::tree;
use serde_json::json;
use tempfile::TempDir;

use self::history::History;
use self::world::{Outcome, WORLD};
use crate::dotnet::{Program, folder};
use crate::python::Packages;
use crate::tools::{Database, run};
use crate::typescript::project::Project;

static CSHARP_CLASH: Allowance =
    Allowance::named("readers-fill-defaults-before-a-clash", Runtime::CSharp);
static TYPESCRIPT_CLASH: Allowance =
    Allowance::named("readers-fill-defaults-before-a-clash", Runtime::TypeScript);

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

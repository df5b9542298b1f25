//! Module lists, schema folders and saves.

use std::fs;
use std::path::Path;

use item_core::{Catalog, StateModules};
use item_inventory::{OwnerId, Save, SaveFolder};
use item_model::Json;
use item_schema::{Contract, Exporter, Validator};
use item_test_released::{contracts, fixture, later_world, world};
use serde::Deserialize;
use serde_json::value::RawValue;
use tempfile::TempDir;
use walkdir::WalkDir;

/// A line of a file in `lists`: what the release saved once it had loaded `stored`.
#[derive(Deserialize)]
struct Row<'a> {
    held: usize,
    #[serde(borrow)]
    stored: &'a RawValue,
    #[serde(borrow)]
    saved: &'a RawValue,
}

#[test]
fn each_list_loads_and_saves_as_it_did() {
    for (release, name, registry) in contracts() {
        let lines = fs::read_to_string(fixture(format!("{release}/lists/{name}.jsonl"))).unwrap();
        assert!(lines.lines().count() >= 9, "{name}");
        for line in lines.lines() {
            let Row { held, stored, saved } = serde_json::from_str(line).unwrap();
            for list in [stored, saved] {
                let loaded = StateModules::from_json_with(&registry, list.get()).unwrap();
                assert_eq!(loaded.held().count(), held, "{list}");
                assert_eq!(loaded.to_json().unwrap(), saved.get(), "{list}");
            }
        }
    }
}

#[test]
fn each_schema_folder_is_read_and_takes_the_lists_that_were_saved_under_it() {
    for (release, name, _) in contracts() {
        let contract = Contract::read(fixture(format!("{release}/schemas/{name}"))).unwrap();
        let validator = Validator::new(&contract).open(true);
        for line in
            fs::read_to_string(fixture(format!("{release}/lists/{name}.jsonl"))).unwrap().lines()
        {
            let Row { held, saved, .. } = serde_json::from_str(line).unwrap();
            // This foreign type takes values that its own schema refuses.
            let is_exempt = held > 0 || name == "corners" && saved.get().contains("Ruled");
            assert!(is_exempt || validator.validate(saved.get()).is_valid(), "{saved}");
        }
    }
}

pub fn copied(folder: &Path) -> TempDir {
    let copy = TempDir::new().unwrap();
    for entry in WalkDir::new(folder).min_depth(1).into_iter().map(Result::unwrap) {
        let target = copy.path().join(entry.path().strip_prefix(folder).unwrap());
        match entry.file_type().is_dir() {
            true => fs::create_dir(target).unwrap(),
            false => _ = fs::copy(entry.path(), target).unwrap(),
        }
    }
    copy
}

#[test]
fn exporting_the_same_types_over_a_folder_breaks_nothing() {
    for (release, name, registry) in contracts() {
        let released = fixture(format!("{release}/schemas/{name}"));
        let folder = copied(&released);
        Exporter::new(&registry).export(&folder).unwrap_or_else(|error| panic!("{name}: {error}"));
        let report = Contract::read(&folder).unwrap().check(&Contract::read(released).unwrap());
        assert!(!report.is_breaking(), "{name}: {report}");
    }
}

#[test]
fn the_save_loads_whole() {
    let (file, mut world) = (fixture("0.1/save.json"), world::empty());
    assert_eq!(world.load(&Save::read(&file).unwrap()).unwrap().recovered().len(), 0);
    assert_same_save(&world.save().unwrap(), &fs::read_to_string(file).unwrap());
    assert_eq!(world.items().count(), 19);
}

#[test]
fn a_folder_of_saves_completes_its_journal_and_loads_whole() {
    let copy = copied(&fixture("0.1.1/saves"));
    let mut folder = SaveFolder::open(&copy).unwrap();
    let mut world = later_world::empty();
    for owner in [1, 2].map(OwnerId::new) {
        let loaded = world.load(&folder.read(owner).unwrap().unwrap()).unwrap();
        let journal = fs::read_to_string(fixture(format!("0.1.1/saves/.journal/{owner}.json")));
        assert_same_save(&world.save_owner(owner).unwrap(), &journal.unwrap());
        assert!(loaded.recovered().is_empty());
    }
}

#[test]
fn the_rules_and_the_aliases_mean_what_they_did() {
    let contract = Contract::read(fixture("0.1.1/schemas/ruled")).unwrap();
    let before = contract.sample("CorruptedState").unwrap();
    let verdict = Validator::new(&contract).validate_change(before, "[]");
    assert_eq!(verdict.violations()[0].rule(), "corruption-is-final");

    let catalog = Catalog::load(fixture("0.1.1/definitions")).unwrap();
    assert_eq!(catalog.get("sword").unwrap().id().as_str(), "iron_sword");
}

#[test]
fn the_retired_ids_are_still_retired() {
    let earlier = TempDir::new().unwrap();
    fs::write(earlier.path().join("items.toml"), "[winter_hat]\n['#1 fan']\n[cape]").unwrap();
    let (now, earlier) = (fixture("0.1.1/definitions"), earlier.path().to_str().unwrap());
    let contract = Contract::read(fixture("0.1.1/schemas/ruled")).unwrap();
    let report = item_schema::definitions::check(&contract, &now, earlier).unwrap().report();
    let found = serde_json::to_value(report.changes()).unwrap();
    let found = found.as_array().unwrap().iter();
    let found = Vec::from_iter(
        found.map(|own| (own["id"].as_str().unwrap(), own["rule"].as_str().unwrap())),
    );
    assert_eq!(
        found,
        [("#1 fan", "id-retired"), ("cape", "id-removed"), ("winter_hat", "id-retired")]
    );
}

/// `lastHandle` tells of the source of handles, and not of what was loaded.
pub fn assert_same_save(save: &Save, released: &str) {
    let [now, then] = [&save.to_json(), released].map(|text| {
        let mut save = Json::parse(text).unwrap();
        save.remove("lastHandle");
        save
    });
    assert!(now == then, "{now}\n{then}");
}

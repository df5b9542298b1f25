//! The SQL migrates as the loader does, on generated shapes.

use item_core::StateModules;
use item_schema::generate;
use item_schema::{Rollback, Validator};
use item_tests::histories::HISTORIES;
use item_tests::mutate::mutated;
use item_tests::tree;

use crate::tools::Database;

#[test]
#[ignore = "needs PostgreSQL"]
fn the_backfill_and_the_loader_migrate_alike() {
    for history in HISTORIES.iter() {
        let valid = &history.payloads;
        let mut damaged =
            mutated(&valid.iter().map(|json| tree(json)).collect::<Vec<_>>(), 200, false);
        damaged.retain(|json| !json.contains("\\u0000"));

        let database = Database::new(&format!("law_{}", history.name));
        database.store(&[&valid[..], &damaged].concat());
        let before = database.lists();
        database.apply(&history.contract);
        database.query("CALL items_migrate(50)");
        let after = database.lists();

        let newest = Validator::new(&history.contract).latest(true);
        for (json, row) in valid.iter().zip(&after) {
            assert!(newest.validate(row).is_valid(), "{json}\n{row}");
            assert_eq!(history.load(row), history.load(json));
        }
        // A damaged row may be left or migrated, but what loaded from it must load the same.
        let readable = |row: &str| {
            let loaded = StateModules::from_json_with(&history.registries[2], row).ok()?;
            Some((
                loaded.len(),
                loaded.iter().map(|module| module.to_json().unwrap()).collect::<Vec<_>>(),
            ))
        };
        for (before, after) in before.iter().zip(&after).skip(valid.len()) {
            assert_eq!(readable(after), readable(before), "{before}\n{after}");
        }
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn sql_and_the_command_go_down_alike() {
    let mut went_down = 0;
    for (history, version) in HISTORIES.iter().zip([1, 2].into_iter().cycle()) {
        let database = Database::new(&format!("down_{}", history.name));
        let rollback = Rollback::new(&history.contract, &history.contract_at(version)).unwrap();
        database.store(&history.saved());
        let files = generate::sql_with_rollback(&rollback, &Default::default()).unwrap();
        database.query(&files.files().map(|(_, text)| text).collect::<String>());
        database.query("CALL items_rollback(50)");
        let count =
            history.assert_same_way_down(&database.lists(), |json| rollback.migrate(json).unwrap());
        let stuck = database.query("SELECT count(*) FROM items_rollback_stuck");
        assert_eq!(stuck, (history.payloads.len() - count).to_string());
        went_down += count;
    }
    assert!(went_down > 100, "{went_down}");
}

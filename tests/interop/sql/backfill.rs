//! `CALL items_migrate()`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use super::{Folder, example, new_relic, old_relic, prepared, refusal, rows, stored, with};
use crate::tools::Database;

const ROW_VERSIONS: &str = "SELECT xmin FROM persistence_items ORDER BY handle";

#[test]
#[ignore = "needs PostgreSQL"]
fn order_other_modules_and_unknown_keys_are_kept() {
    let other = json!({"StructName": "Other", "Data": {"desire": 1}});
    let dressed = |relic| {
        let mut relic = with(relic, "future", json!([1]));
        relic["Note"] = json!("beside");
        json!([other, 5, relic, null, [], other])
    };
    let database = prepared("kept", &example(), &[dressed(old_relic())]);
    database.query("CALL items_migrate()");
    assert_eq!(stored(&database), [dressed(new_relic())]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn no_version_means_one_and_unreals_spelling_is_migrated() {
    let mut bare = old_relic();
    bare["Data"].as_object_mut().unwrap().remove("schemaVersion");
    let unreal = json!([{"structName": "relicstate", "data": {"SchemaVersion": "1",
        "State": "ERelicStage::dormant", "Desire": "7", "EchoMods": [{"RolledModifier": {}}, {"rolledModifier": {}}]}}]);
    let whole_float = with(old_relic(), "schemaVersion", json!(1.0));
    let database = prepared("spelling", &example(), &[json!([bare]), json!([whole_float]), unreal]);
    database.query("CALL items_migrate()");
    let unreal = json!([{"structName": "relicstate", "data": {"schemaVersion": 3,
        "State": "Sealed", "progress": {"value": "7", "target": 100},
        "EchoMods": [{"bIsActive": true, "RolledModifier": {}}, {"bIsActive": true, "rolledModifier": {}}]}}]);
    assert_eq!(stored(&database), [json!([new_relic()]), json!([new_relic()]), unreal]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_row_that_would_be_invalid_stays_and_is_listed_with_the_path() {
    let tier =
        |rolled: Value| json!([with(old_relic(), "echoMods", json!([{"rolledModifier": rolled}]))]);
    let lists = [tier(json!({"tier": 11})), tier(json!({"tier": 1, "Tier": 2}))];
    let database = prepared("invalid", &example(), &lists);
    database.query("CALL items_migrate()");
    assert_eq!(stored(&database), lists);
    let expected = ["an integer from 0 to 10", "one spelling of the key"].map(|expected| {
        format!("echoMods[0].rolledModifier.tier: expected {expected}, at version 3 of RelicState")
    });
    assert_eq!(
        database.query("SELECT reason FROM items_stuck ORDER BY handle"),
        expected.join("\n")
    );
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_row_with_nothing_to_migrate_is_not_rewritten() {
    let lists = [json!([]), Value::Null, old_relic(), json!("[]"), json!([new_relic()])];
    let database = prepared("untouched", &example(), &lists);
    database.query(&format!(
        "INSERT INTO persistence_items (state_modules) VALUES (NULL),
         (('[{}, ' || repeat('[', 5000) || repeat(']', 5001))::jsonb)",
        old_relic()
    ));
    let before = (database.lists(), database.query(ROW_VERSIONS));
    database.query("CALL items_migrate()");
    assert_eq!((database.lists(), database.query(ROW_VERSIONS)), before);
    assert_eq!(database.query("SELECT handle FROM items_stuck ORDER BY 1"), "3\n4\n7");
    let changed = "SELECT count(*) FROM persistence_items
                   WHERE items_migrate_list(state_modules) IS DISTINCT FROM state_modules";
    assert_eq!(database.query(changed), "0");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn what_cannot_be_migrated_stays_whole_and_is_listed_with_its_reason() {
    let mut twice_named = old_relic();
    twice_named["structName"] = json!("Other");
    let lists = [
        json!([with(old_relic(), "progress", json!({"value": 1}))]),
        json!([with(old_relic(), "echoMods", json!(3))]),
        json!([with(old_relic(), "schemaVersion", json!(4))]),
        json!([{"StructName": "RELICSTATE"}, old_relic()]),
        json!([twice_named]),
    ];
    let database = prepared("stuck", &example(), &lists);
    assert_eq!(database.query("SELECT count(*) FROM items_remaining"), "0");
    database.query("CALL items_migrate()");
    assert_eq!(stored(&database), lists);
    assert_eq!(
        database.query("SELECT * FROM items_stuck ORDER BY handle, entry"),
        r#"1|0|RelicState|it claims version 1, and has a key that only another version has
2|0|RelicState|echoMods: expected a list, on the way to version 2
3|0|RelicState|version 4 is newer than this SQL, which knows 3
4|0|RELICSTATE|expected one "StructName", and one "Data" that is an object
4|1|RelicState|an earlier entry has this name
5|0|RelicState|expected one "StructName", and one "Data" that is an object"#
    );
}

#[test]
#[ignore = "needs PostgreSQL"]
fn it_stops_before_a_hook_and_goes_on_after_one() {
    let folder = Folder::new();
    let flag = json!({"type": "boolean", "default": false});
    for version in [1, 3, 4] {
        folder.version("Rune", version, json!({"late": flag}));
    }
    folder.version("Rune", 2, json!({"early": flag, "late": flag}));
    folder
        .steps("Rune", 2, json!([{"op": "add", "path": "early", "value": true}]))
        .steps(
            "Rune",
            3,
            json!([{"op": "remove", "path": "early"}, {"op": "hook", "name": "split"}]),
        )
        .steps("Rune", 4, json!([{"op": "add", "path": "late", "value": true}]));
    let rune = |data| json!([{"StructName": "Rune", "Data": data}]);
    let lists = [1, 2, 3].map(|version| rune(json!({"schemaVersion": version})));
    let database = prepared("hook", &folder.contract(), &lists);
    assert_eq!(
        rows(&database, "SELECT late FROM items_rune ORDER BY handle"),
        json!([{"late": null}, {"late": null}, {"late": true}])
    );
    database.query("CALL items_migrate()");
    let expected = [
        json!({"schemaVersion": 2, "early": true}),
        json!({"schemaVersion": 2}),
        json!({"schemaVersion": 4, "late": true}),
    ];
    assert_eq!(stored(&database), expected.map(rune));
    let reason = "version 3 needs the hook `split`, which only the game can run";
    assert_eq!(
        database.query("SELECT handle, reason FROM items_stuck ORDER BY 1"),
        format!("1|{reason}\n2|{reason}")
    );
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_stopped_run_keeps_its_batches_and_the_next_does_the_rest() {
    let database = prepared("batches", &example(), &vec![json!([old_relic()]); 5]);
    database.query(
        "ALTER TABLE persistence_items ADD CONSTRAINT halt
         CHECK (handle <> 4 OR state_modules #> '{0,Data,schemaVersion}' = '1')",
    );
    let notices = refusal(&database, "CALL items_migrate(2)");
    assert!(notices.contains("2 read, 2 rewritten, up to 2"), "{notices}");
    assert_eq!(database.query("SELECT * FROM items_remaining ORDER BY 1"), "3\n4\n5");

    database.query("ALTER TABLE persistence_items DROP CONSTRAINT halt");
    let output = database.psql().args(["-c", "CALL items_migrate(2)"]).output().unwrap();
    let notices = String::from_utf8(output.stderr).unwrap();
    assert!(notices.contains("done, 5 read, 3 rewritten"), "{notices}");
    assert_eq!(stored(&database), vec![json!([new_relic()]); 5]);
    assert!(refusal(&database, "CALL items_migrate(0)").contains("at least 1"));
}

/// Five old relics, and a run in batches of two whose second batch has met a `statement_timeout`.
fn timed_out(name: &str) -> Database {
    let database = prepared(name, &example(), &vec![json!([old_relic()]); 5]);
    let mut writer = writer(&database, "UPDATE persistence_items SET handle = 4 WHERE handle = 4");
    while database.query("SELECT min(handle) FROM items_remaining") != "3" {
        let error = refusal(&database, "SET statement_timeout = '300ms'; CALL items_migrate(2)");
        assert!(error.contains("statement timeout"), "{error}");
    }
    drop(writer.stdin.take());
    assert!(writer.wait().unwrap().success());
    database
}

/// The notices of a run that has ample time.
fn migrate_with_a_timeout(database: &Database) -> String {
    let run = ["-c", "SET statement_timeout = '10min'", "-c", "CALL items_migrate(2)"];
    let output = database.psql().args(run).output().unwrap();
    String::from_utf8(output.stderr).unwrap()
}

#[test]
#[ignore = "needs PostgreSQL"]
fn under_a_statement_timeout_each_run_goes_on_where_the_last_stopped() {
    let database = timed_out("timeout");
    database.apply(&example());
    let notices = migrate_with_a_timeout(&database);
    assert!(notices.contains("done, 3 read, 3 rewritten"), "{notices}");
    assert_eq!(stored(&database), vec![json!([new_relic()]); 5]);
    let notices = migrate_with_a_timeout(&database);
    assert!(notices.contains("done, 5 read, 0 rewritten"), "{notices}");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_place_that_was_kept_under_other_migrations_is_not_used() {
    let database = timed_out("other_steps");
    database.apply(&Folder::new().version("Rune", 1, json!({})).contract());
    let notices = migrate_with_a_timeout(&database);
    assert!(notices.contains("done, 5 read"), "{notices}");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_run_without_a_timeout_also_migrates_what_was_saved_behind_the_kept_place() {
    let database = timed_out("behind");
    database.query(&format!("UPDATE persistence_items SET state_modules = '[{}]'", old_relic()));
    database.query("CALL items_migrate(2)");
    assert_eq!(stored(&database), vec![json!([new_relic()]); 5]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn every_batch_is_read_committed_whatever_the_default() {
    let database = prepared("isolation", &example(), &vec![json!([old_relic()]); 3]);
    database.query(
        "ALTER TABLE persistence_items ADD CHECK (current_setting('transaction_isolation') = 'read committed');
         SET default_transaction_isolation = serializable;
         CALL items_migrate(1)",
    );
    assert_eq!(stored(&database), vec![json!([new_relic()]); 3]);
}

/// A session that has run `statements` in a transaction, which is still open.
pub fn writer(database: &Database, statements: &str) -> Child {
    let mut writer = database.psql().stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    writeln!(writer.stdin.as_mut().unwrap(), "BEGIN; {statements}; SELECT 'ready';").unwrap();
    let mut line = String::new();
    BufReader::new(writer.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    assert_eq!(line, "ready\n");
    writer
}

/// Runs the backfill. Once that waits for `writer`, the writer runs `statements` and commits.
fn migrate_against(database: &Database, mut writer: Child, statements: &str) {
    let mut backfill = database.psql().args(["-c", "CALL items_migrate()"]).spawn().unwrap();
    let script = format!(
        "SET statement_timeout = '60s';
         DO $$ BEGIN
             WHILE NOT EXISTS (
                 SELECT FROM pg_locks WHERE NOT granted AND transactionid = pg_current_xact_id()::xid
             ) LOOP PERFORM pg_sleep(0.001); END LOOP;
         END $$;
         {statements}; COMMIT;"
    );
    writer.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
    assert_eq!([writer.wait().unwrap().code(), backfill.wait().unwrap().code()], [Some(0); 2]);
}

fn append(handle: u32) -> String {
    format!(
        r#"UPDATE persistence_items SET state_modules = state_modules || '[{{"StructName": "Late"}}]'
           WHERE handle = {handle}"#
    )
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_save_during_the_migration_is_kept() {
    let database = prepared("writer", &example(), &vec![json!([old_relic()]); 4]);
    let saves = format!(
        "{}; UPDATE persistence_items SET state_modules = '[]' WHERE handle = 3;
         DELETE FROM persistence_items WHERE handle = 4",
        append(2)
    );
    migrate_against(&database, writer(&database, &saves), "");
    assert_eq!(
        stored(&database),
        [json!([new_relic()]), json!([new_relic(), {"StructName": "Late"}]), json!([])]
    );
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_batch_gives_way_to_a_trade_that_locks_rows_in_the_other_order() {
    let database = prepared("trade", &example(), &vec![json!([old_relic()]); 2]);
    migrate_against(&database, writer(&database, &append(2)), &append(1));
    assert_eq!(stored(&database), vec![json!([new_relic(), {"StructName": "Late"}]); 2]);
}

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::{Outcome, SCHEMAS, items_in};

fn gen_sql(folder: impl AsRef<Path>, options: &[&str]) -> Outcome {
    let arguments = [&["gen", "sql", "--schemas", SCHEMAS, "--out", "."], options].concat();
    items_in(folder.as_ref(), &arguments, "")
}

#[test]
fn check_fails_on_stale_output_and_writes_nothing() {
    let folder = TempDir::new().unwrap();
    assert_eq!(gen_sql(&folder, &["--check"]).status, 1);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);

    assert_eq!(gen_sql(&folder, &[]).status, 0);
    let other_key = gen_sql(&folder, &["--check", "--key", "id"]);
    assert!(other_key.status == 1 && other_key.out.contains("3_backfill.sql"), "{other_key:?}");
    let current = gen_sql(&folder, &["--check"]);
    assert_eq!((current.status, &*current.out), (0, "up to date\n"));
}

#[test]
fn a_stale_file_is_removed_and_the_users_own_is_kept() {
    let folder = TempDir::new().unwrap();
    let [stale, own] = ["0_old.sql", "6_mine.sql"].map(|name| folder.path().join(name));
    gen_sql(&folder, &[]);
    fs::copy(folder.path().join("5_index.sql"), &stale).unwrap();
    fs::write(&own, "SELECT 1;").unwrap();

    assert_eq!((gen_sql(&folder, &["--check"]).status, stale.exists()), (1, true));
    assert_eq!((gen_sql(&folder, &[]).status, stale.exists()), (0, false));
    assert_eq!(fs::read_to_string(own).unwrap(), "SELECT 1;");
}

#[test]
fn a_file_in_the_way_stops_the_command_before_it_writes() {
    let folder = TempDir::new().unwrap();
    let own = folder.path().join("5_index.sql");
    fs::write(&own, "SELECT 1;").unwrap();
    let outcome = gen_sql(&folder, &[]);
    assert!(outcome.status == 2 && outcome.errors.contains("was not generated"), "{outcome:?}");
    assert_eq!(fs::read_to_string(own).unwrap(), "SELECT 1;");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_name_that_postgresql_cannot_have_is_refused() {
    for options in [["--table", "game."], ["--column", ""], ["--key", &"k".repeat(64)]] {
        let outcome = gen_sql(TempDir::new().unwrap(), &options);
        assert!(outcome.status == 2 && outcome.errors.contains("1 to 63 bytes"), "{outcome:?}");
    }
}

#[test]
fn a_namespace_that_csharp_cannot_have_is_refused() {
    for namespace in
        ["", "Game.", "Game.class", "3d", "System", "A;class B{}", "../A", "Game.JsonElement"]
    {
        let folder = TempDir::new().unwrap();
        let arguments =
            ["gen", "csharp", "--schemas", SCHEMAS, "--out", ".", "--namespace", namespace];
        let outcome = items_in(folder.path(), &arguments, "");
        assert!(outcome.status == 2 && outcome.errors.contains("the namespace"), "{outcome:?}");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    }
}

#[test]
fn except_leaves_out_a_type_and_what_only_it_uses() {
    let declared = |options: &[&str]| {
        let folder = TempDir::new().unwrap();
        let arguments = [&["gen", "rust", "--schemas", SCHEMAS, "--out", "."], options].concat();
        assert_eq!(items_in(folder.path(), &arguments, "").status, 0);
        let source = fs::read_to_string(folder.path().join("items.rs")).unwrap();
        ["Stack", "NestedContainer", "ContainerRules", "VeiledState", "RolledModifier"]
            .map(|name| source.contains(&format!("pub struct {name} ")))
    };
    assert_eq!(declared(&[]), [true; 5]);
    assert_eq!(
        declared(&["--except", "stack,NestedContainer,NotYetExported", "--except", "VeiledState"]),
        [false, false, false, false, true]
    );
}

#[test]
fn the_rollback_is_one_more_file_which_goes_when_it_is_no_longer_asked_for() {
    let (older, out) = (crate::migrate::first_release(), tempfile::tempdir().unwrap());
    let arguments = ["gen", "sql", "--out", out.path().to_str().unwrap()];
    let rollback = ["--rollback-to", older.path().to_str().unwrap()];
    let file = out.path().join("6_rollback.sql");
    assert_eq!(crate::items(&[&arguments[..], &rollback].concat(), "").status, 0);
    assert!(std::fs::read_to_string(&file).unwrap().contains("PROCEDURE items_rollback("));
    assert_eq!((crate::items(&arguments, "").status, file.exists()), (0, false));
}

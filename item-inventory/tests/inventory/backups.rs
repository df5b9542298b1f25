//! A folder of saves that a backup is copied over.

use std::fs;
use std::path::Path;

use item_core::Handle;
use item_inventory::*;
use tempfile::TempDir;

use crate::common::*;
use crate::history::keeper_in;

/// As `cp -r from/* to` does.
fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            copy(&from, &to);
        } else if !entry.file_name().to_string_lossy().starts_with('.') {
            fs::copy(from, to).unwrap();
        }
    }
}

/// A folder in which Ann has a sword, and its backup.
fn backed_up() -> (TempDir, TempDir, Handle) {
    let (path, backup) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let sword = create(&mut keeper_in(path.path(), &[ANN]), "sword", 1, ANN);
    copy(path.path(), backup.path());
    (path, backup, sword)
}

fn assert_mixed(path: &TempDir) {
    let error = SaveFolder::open(path).unwrap_err().to_string();
    assert!(error.starts_with(&path.path().display().to_string()), "{error}");
    assert!(error.contains("one copy of it was put over another"), "{error}");
}

#[test]
fn a_backup_over_a_newer_owner_is_refused_and_opens_by_itself() {
    let (path, backup, sword) = backed_up();
    keeper_in(path.path(), &[ANN, BOB]).transact(|tx| tx.move_to(sword, BOB)).unwrap();
    copy(backup.path(), path.path());
    assert_mixed(&path);
    assert_eq!(keeper_in(backup.path(), &[ANN, BOB]).total(ANN, "sword"), 1);
}

#[test]
fn a_backup_over_a_newer_delivery_is_refused() {
    let (path, backup, sword) = backed_up();
    keeper_in(path.path(), &[ANN]).transact(|tx| tx.send(sword, BOB)).unwrap();
    copy(backup.path(), path.path());
    assert_mixed(&path);
}

#[test]
fn a_mirror_that_keeps_a_delivery_after_it_has_arrived_is_refused() {
    let (path, _, sword) = backed_up();
    let mirror = TempDir::new().unwrap();
    drop(keeper_in(path.path(), &[BOB]));
    keeper_in(path.path(), &[ANN]).transact(|tx| tx.send(sword, BOB)).unwrap();
    copy(path.path(), mirror.path());
    assert_eq!(keeper_in(path.path(), &[BOB]).total(BOB, "sword"), 1);
    copy(path.path(), mirror.path());
    assert_mixed(&mirror);
}

#[test]
fn a_backup_that_replaces_every_save_is_taken() {
    let (path, backup, sword) = backed_up();
    keeper_in(path.path(), &[ANN]).transact(|tx| tx.destroy(sword)).unwrap();
    copy(backup.path(), path.path());
    assert_eq!(keeper_in(path.path(), &[ANN]).total(ANN, "sword"), 1);
}

#[test]
fn saves_go_on_when_the_generation_is_deleted() {
    let (path, _, sword) = backed_up();
    let mut keeper = keeper_in(path.path(), &[ANN, BOB]);
    let files = fs::read_dir(&path).unwrap().map(Result::unwrap);
    let mut generations =
        files.filter(|file| file.file_name().to_string_lossy().starts_with("generation-"));
    fs::remove_file(generations.next().unwrap().path()).unwrap();
    keeper.transact(|tx| tx.move_to(sword, BOB)).unwrap();
    drop(keeper);
    assert_eq!(keeper_in(path.path(), &[BOB]).total(BOB, "sword"), 1);
}

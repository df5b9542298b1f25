//! A save replaces only the stored state that it follows.

use std::fs;
use std::path::{Path, PathBuf};

use item_inventory::*;
use tempfile::TempDir;

use crate::common::*;

/// Ann with 100 coins and Bob with none, both stored.
fn stored_pair() -> (Inventory, item_core::Handle, SaveFolder, TempDir) {
    let (mut world, path) = (world(), tempfile::tempdir().unwrap());
    let mut folder = SaveFolder::open(&path).unwrap();
    for owner in [ANN, BOB] {
        world.add_container(ContainerSpec::list(4).owner(owner)).unwrap();
    }
    let coins = create(&mut world, "coin", 100, ANN);
    for owner in [ANN, BOB] {
        folder.write(&world.save_group(owner).unwrap()).unwrap();
    }
    (world, coins, folder, path)
}

fn file(path: &TempDir, name: &str) -> PathBuf {
    path.path().join(name)
}

fn coins_in(file: &Path) -> u32 {
    let mut world = world();
    world.load(&Save::read(file).unwrap()).unwrap();
    world.items().map(|item| item.count()).sum()
}

fn stored_coins(path: &TempDir) -> [u32; 2] {
    ["1.json", "2.json"].map(|name| coins_in(&file(path, name)))
}

#[track_caller]
fn assert_conflict(outcome: Result<(), SaveFileError>) {
    assert!(matches!(outcome, Err(SaveFileError::Conflict { .. })), "{outcome:?}");
}

#[test]
fn an_owner_who_has_left_or_was_never_loaded_wipes_nothing() {
    let (mut left, _, mut folder, path) = stored_pair();
    left.unload(ANN).unwrap().write(file(&path, "1.json")).unwrap();
    for mut world in [left, world().with_handles(Counter::starting_at(50))] {
        let error = world.save_owner(ANN).unwrap_err().to_string();
        assert_eq!(error, "owner 1: it is not loaded, so its save would be empty");

        world.add_container(ContainerSpec::list(4).owner(ANN).tag("Mailbox")).unwrap();
        assert_conflict(folder.write(&world.save_group(ANN).unwrap()));
        assert_conflict(world.save_owner(ANN).unwrap().write(file(&path, "1.json")));
        assert_conflict(world.save().unwrap().write(file(&path, "1.json")));
        assert_eq!(stored_coins(&path), [100, 0]);

        world.load(&folder.read(ANN).unwrap().unwrap()).unwrap();
        assert!(world.save_owner(ANN).unwrap().to_json().contains("Mailbox"));
    }
}

#[test]
fn a_write_that_was_on_its_way_during_a_revert_is_refused() {
    let (mut world, coins, mut folder, path) = stored_pair();
    world.transact(|tx| tx.move_part(coins, 99, BOB)).unwrap();
    let on_its_way = world.save_group(ANN).unwrap();
    for owner in world.discard_group(ANN).unwrap().owners() {
        world.load(&folder.read(*owner).unwrap().unwrap()).unwrap();
    }
    assert!(matches!(folder.write(&on_its_way), Err(SaveFileError::Outdated { .. })));
    folder.write(&world.save_group(ANN).unwrap()).unwrap();
    assert_eq!(stored_coins(&path), [100, 0]);
}

#[test]
fn of_two_inventories_that_loaded_an_owner_only_the_first_to_save_goes_on() {
    let (mut first, coins, mut folder, path) = stored_pair();
    let (read, mut second) = (folder.read(ANN).unwrap().unwrap(), world());
    second.load(&read).unwrap();
    first.transact(|tx| tx.move_part(coins, 99, BOB)).unwrap();
    folder.write(&first.save_group(ANN).unwrap()).unwrap();

    assert_conflict(folder.write(&second.save_group(ANN).unwrap()));
    assert_conflict(read.write(file(&path, "1.json")));
    assert_eq!(stored_coins(&path), [1, 99]);
}

#[test]
fn an_owner_goes_on_in_a_folder_that_is_opened_again_and_in_another_inventory() {
    let (mut world, coins, folder, path) = stored_pair();
    drop(folder);
    world.transact(|tx| tx.consume(coins, 1)).unwrap();
    let (mut next_zone, unloaded) = (crate::common::world(), world.unload(ANN).unwrap());
    next_zone.load(&unloaded).unwrap();
    next_zone.transact(|tx| tx.consume(coins, 1)).unwrap();
    SaveFolder::open(&path).unwrap().write(&next_zone.save_group(ANN).unwrap()).unwrap();

    // Only the first to load it takes over.
    world.load(&unloaded).unwrap();
    assert_conflict(world.save_owner(ANN).unwrap().write(file(&path, "1.json")));
    assert_eq!(stored_coins(&path), [98, 0]);
}

#[test]
fn a_copy_in_another_file_does_not_count_as_stored() {
    let (mut world, coins, mut folder, path) = stored_pair();
    let ground = world.add_container(ContainerSpec::ground()).unwrap();
    for left in [90, 80] {
        world.transact(|tx| tx.move_part(coins, 10, ground)).unwrap();
        world.save_owner(ANN).unwrap().write(file(&path, "backup.json")).unwrap();
        assert_eq!(coins_in(&file(&path, "backup.json")), left);
    }
    assert!(!world.group_of(ANN).is_alone());
    folder.write(&world.save_group(ANN).unwrap()).unwrap();
    assert_eq!(stored_coins(&path), [80, 0]);
}

#[test]
fn a_world_replaces_the_files_that_it_has_loaded_or_written_and_no_other() {
    let (mut world, coins, _, path) = stored_pair();
    let [one, two] = ["slot 1.json", "slot 2.json"].map(|name| file(&path, name));
    let earlier = world.save().unwrap();
    for _ in 0..2 {
        world.transact(|tx| tx.consume(coins, 1)).unwrap();
        [&one, &two].into_iter().for_each(|slot| world.save().unwrap().write(slot).unwrap());
    }
    assert!(matches!(earlier.write(&one), Err(SaveFileError::Outdated { .. })));

    let mut next_day = crate::common::world();
    let before_the_load = next_day.save().unwrap();
    assert_conflict(before_the_load.write(&one));
    next_day.load(&Save::read(&one).unwrap()).unwrap();
    assert!(before_the_load.write(&one).is_err());
    for _ in 0..2 {
        next_day.transact(|tx| tx.consume(coins, 1)).unwrap();
        next_day.save().unwrap().write(&one).unwrap();
    }
    assert_eq!([coins_in(&one), coins_in(&two)], [96, 98]);

    fs::write(&two, "{\"damaged").unwrap();
    assert_conflict(next_day.save().unwrap().write(&two));
    next_day.save().unwrap().overwrite(&two).unwrap();
    next_day.transact(|tx| tx.consume(coins, 1)).unwrap();
    next_day.save().unwrap().write(&two).unwrap();
    assert_eq!(coins_in(&two), 95);
}

#[test]
fn a_copy_with_the_same_bytes_is_not_where_an_owner_is_stored() {
    let (mut world, coins, mut folder, path) = stored_pair();
    fs::copy(file(&path, "1.json"), file(&path, "backup.json")).unwrap();
    let ground = world.add_container(ContainerSpec::ground()).unwrap();
    let dropped = world.transact(|tx| tx.move_part(coins, 99, ground)).unwrap();
    assert_conflict(world.save_owner(ANN).unwrap().write(file(&path, "backup.json")));
    world.save_owner(ANN).unwrap().overwrite(file(&path, "backup.json")).unwrap();

    world.transact(|tx| tx.move_to(dropped, BOB)).unwrap();
    folder.write(&world.save_group(BOB).unwrap()).unwrap();
    assert_eq!(stored_coins(&path), [1, 99]);
}

#[test]
fn a_save_of_the_world_keeps_the_links_of_stored_owners() {
    for by_way_of_the_ground in [false, true] {
        let (mut first, coins, mut folder, path) = stored_pair();
        assert!(first.save().unwrap().to_json().starts_with(r#"{"format":1,"#));
        let newcomer = OwnerId::new(3);
        let spec = ContainerSpec::list(4).owner(newcomer);
        let spec = if by_way_of_the_ground { ContainerSpec::ground() } else { spec };
        let to = first.add_container(spec).unwrap();
        let part = first.transact(|tx| tx.move_part(coins, 99, to)).unwrap();

        let mut second = world();
        second.load(&Save::from_json(first.save().unwrap().to_json()).unwrap()).unwrap();
        if by_way_of_the_ground {
            second.add_container(ContainerSpec::list(4).owner(newcomer)).unwrap();
            second.transact(|tx| tx.move_to(part, newcomer)).unwrap();
        }
        assert_eq!(second.group_of(newcomer).owners(), [ANN, newcomer]);
        assert_conflict(folder.write(&second.save_group(newcomer).unwrap()));
        assert_eq!((stored_coins(&path), file(&path, "3.json").exists()), ([100, 0], false));
    }
}

#[test]
fn a_discard_is_refused_where_a_worlds_save_may_have_a_stored_owners_items_elsewhere() {
    let (mut first, coins, ..) = stored_pair();
    let chest = first.add_container(ContainerSpec::list(4)).unwrap();
    first.transact(|tx| tx.move_part(coins, 99, chest)).unwrap();

    let mut saved = first.save().unwrap().to_json();
    for _ in 0..2 {
        let mut next = world();
        next.load(&Save::from_json(&saved).unwrap()).unwrap();
        let error = next.discard_group(ANN).unwrap_err().to_string();
        assert!(error.contains("could double items") && next.total(ANN, "coin") == 1, "{error}");
        next.discard_group(BOB).unwrap();
        saved = next.save().unwrap().to_json();
    }
}

#[test]
fn a_folder_that_has_gone_makes_nobody_new() {
    let (mut world, coins, mut folder, path) = stored_pair();
    world.transact(|tx| tx.consume(coins, 1)).unwrap();
    let elsewhere = tempfile::tempdir().unwrap();
    let moved = elsewhere.path().join("saves");
    fs::rename(&path, &moved).unwrap();
    // What an unmount leaves.
    fs::create_dir(&path).unwrap();
    let error = folder.read(BOB).unwrap_err().to_string();
    assert!(error.ends_with("has gone since it was opened"), "{error}");
    let outcome = folder.write(&world.save_group(ANN).unwrap());
    assert!(matches!(outcome, Err(SaveFileError::Io { .. })), "{outcome:?}");

    fs::remove_dir(&path).unwrap();
    fs::rename(&moved, &path).unwrap();
    folder.write(&world.save_group(ANN).unwrap()).unwrap();
    assert_eq!(stored_coins(&path), [99, 0]);
}

//! Records, stories, audits and repairs, in a folder.

use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use item_core::{Catalog, Handle};
use item_inventory::history::{Archive, Audit, Detail, Record};
use item_inventory::replication::{Access, Request};
use item_inventory::*;
use tempfile::TempDir;

use crate::common::*;

/// Each new owner has a list of four slots.
pub fn keeper_with(world: Inventory, path: &Path, owners: &[OwnerId]) -> Keeper {
    let mut keeper =
        Keeper::new(world, SaveFolder::open(path).unwrap()).unwrap().with_interval(Duration::MAX);
    owners.iter().for_each(|owner| keeper.join(*owner));
    keeper.flush().unwrap();
    for owner in owners {
        if keeper.containers_of(*owner).next().is_none() {
            keeper.add_container(ContainerSpec::list(4).owner(*owner)).unwrap();
        }
    }
    keeper
}

pub fn keeper_in(path: &Path, owners: &[OwnerId]) -> Keeper {
    keeper_with(world(), path, owners)
}

pub fn ask<T: Send + 'static>(
    keeper: &mut Keeper,
    question: impl FnOnce(&mut dyn Archive) -> Result<T, StorageError> + Send + 'static,
) -> Result<T, StorageError> {
    keeper.flush().unwrap();
    keeper.ask(question).recv().unwrap()
}

#[track_caller]
pub fn balanced(keeper: &mut Keeper) -> Audit {
    let audit = ask(keeper, |archive| archive.audit()).unwrap();
    assert!(audit.is_balanced(), "{audit:#?}");
    audit
}

/// Without the times.
fn lines(records: &[Record]) -> Vec<String> {
    records
        .iter()
        .flat_map(|record| {
            Vec::from_iter(record.to_string().lines().map(|line| line[21..].to_owned()))
        })
        .collect()
}

fn story(keeper: &mut Keeper, item: Handle) -> Vec<String> {
    lines(&ask(keeper, move |archive| archive.story(item)).unwrap())
}

#[test]
fn a_commit_gives_a_record_that_serializes() {
    let (mut world, [ann]) = with([ContainerSpec::list(4)]);
    let bob = world.add_container(ContainerSpec::list(4).owner(BOB)).unwrap();
    let bag = create(&mut world, "bag", 1, ann);
    let coins = create(&mut world, "coin", 9, inside(bag));
    let (_, record) = world
        .transact_with_record(|tx| tx.by(ANN).because("Gift").note("birthday").move_to(bag, bob))
        .unwrap();
    let expected = [("bag", bag), ("coin", coins)]
        .map(|(id, item)| format!("{id} {item}: from owner 1 to owner 2 (Gift by 1 \"birthday\")"));
    assert_eq!(lines(std::slice::from_ref(&record)), expected);
    assert_eq!(
        serde_json::from_str::<Record>(&serde_json::to_string(&record).unwrap()).unwrap(),
        record
    );
}

#[test]
fn a_story_goes_through_splits_and_merges() {
    let path = TempDir::new().unwrap();
    let mut keeper = keeper_in(path.path(), &[ANN, BOB]);
    let [purse, other] = [ANN, BOB].map(|owner| create(&mut keeper, "coin", 50, owner));
    let part = keeper.transact(|tx| tx.split(purse, 5, ANN)).unwrap();
    keeper.transact(|tx| tx.consume(purse, 1)).unwrap();
    Link::new(&mut keeper)
        .ask(&mut keeper, Request::Split { item: part, count: 1, to: ANN.into() })
        .unwrap();
    keeper.transact(|tx| tx.move_to(part, BOB)).unwrap();
    keeper.transact(|tx| tx.because("Toll").consume(other, 54)).unwrap();
    let expected = [
        format!("coin {purse}: 50 created for owner 1"),
        format!("coin {purse}: count 50 to 45, giving to {part}"),
        format!("coin {part}: 5 split from {purse} for owner 1"),
        format!("coin {part}: count 5 to 4, giving to {} (Split by 1)", part.get() + 1),
        format!("coin {other}: count 50 to 54, taking from {part}"),
        format!("coin {part}: 4 of owner 1 merged into {other}"),
        format!("coin {other}: 54 of owner 2 destroyed (Toll)"),
    ];
    assert_eq!(story(&mut keeper, part), expected);
    let flows = Vec::from_iter(
        balanced(&mut keeper)
            .flows
            .into_iter()
            .map(|flow| (flow.cause, flow.created, flow.destroyed)),
    );
    assert_eq!(flows, [(String::new(), 100, 1), ("Toll".to_owned(), 0, 54)]);
    let of_bob = |time| move |archive: &mut dyn Archive| archive.history(BOB, UNIX_EPOCH..time);
    assert_eq!(
        ask(&mut keeper, of_bob(SystemTime::now() + Duration::from_secs(1))).unwrap().len(),
        3
    );
    assert_eq!(
        ask(&mut keeper, of_bob(SystemTime::now() - Duration::from_secs(3600))).unwrap(),
        []
    );
}

#[test]
fn the_detail_decides_what_is_kept_and_the_audit_balances_with_each() {
    let path = TempDir::new().unwrap();
    for (detail, count) in [(Detail::Economy, 2), (Detail::Nothing, 0), (Detail::Everything, 4)] {
        let mut keeper = keeper_in(path.path(), &[ANN]).with_history(detail, Duration::MAX);
        let sword = create(&mut keeper, "sword", 1, ANN);
        let spare = keeper.add_container(ContainerSpec::list(1).owner(ANN)).unwrap();
        keeper.transact(|tx| tx.move_to(sword, spare)).unwrap();
        keeper.transact(|tx| tx.set_module(sword, Curse { power: 1.0 })).unwrap();
        keeper.transact(|tx| tx.because("Altar").set_module(sword, Curse { power: 2.0 })).unwrap();
        let records = ask(&mut keeper, move |archive| archive.story(sword)).unwrap();
        assert_eq!(records.len(), count, "{detail:?}");
        let power = |record: &Record| {
            record.entries[0]
                .before
                .as_ref()
                .unwrap()
                .modules()
                .unwrap()
                .get::<Curse>()
                .unwrap()
                .power
        };
        assert!(records.last().is_none_or(|last| power(last) == 1.0));
        balanced(&mut keeper);
    }
}

#[test]
fn what_was_refused_or_reverted_is_not_in_the_history() {
    let path = TempDir::new().unwrap();
    let mut keeper = keeper_in(path.path(), &[ANN]);
    let sword = create(&mut keeper, "sword", 1, ANN);
    keeper.flush().unwrap();
    refused(&mut keeper, |tx| tx.destroy(sword).and_then(|()| tx.destroy(sword)));
    keeper.transact(|tx| tx.destroy(sword)).unwrap();
    keeper.revert(ANN);
    keeper.flush().unwrap();
    create(&mut keeper, "rock", 1, ANN);
    assert_eq!(story(&mut keeper, sword).len(), 1);
    balanced(&mut keeper);
}

#[test]
fn a_rename_and_a_lower_limit_are_on_the_record() {
    let path = TempDir::new().unwrap();
    let old = Catalog::from_files([("items.toml", "penny.fragments.Stack.max = 9")]).unwrap();
    let new =
        |max| catalog_of(&format!("[coin]\naliases = ['penny']\nfragments.Stack.max = {max}"));
    create(&mut keeper_with(world_of(old), path.path(), &[ANN]), "penny", 9, ANN);
    let mut keeper = keeper_with(world_of(new(5)), path.path(), &[ANN]);
    balanced(&mut keeper);
    keeper.set_catalog(new(4)).unwrap();
    keeper.transact(|tx| tx.consume_from(ANN, "coin", 1)).unwrap();
    assert!(balanced(&mut keeper).flows.iter().any(|flow| (
        flow.definition.as_str(),
        &*flow.cause,
        flow.created
    ) == ("coin", "Catalog", 9)));
}

#[test]
fn a_destroyed_bag_is_restored_once_with_its_handle_state_and_contents() {
    let path = TempDir::new().unwrap();
    let mut keeper = keeper_in(path.path(), &[ANN]);
    let bag = create(&mut keeper, "bag", 1, ANN);
    let [sword, rock] = ["sword", "rock"].map(|id| create(&mut keeper, id, 1, inside(bag)));
    keeper.transact(|tx| tx.set_module(sword, Curse { power: 0.1 })).unwrap();
    let (before, restore) = (keeper.item(sword).cloned(), |item| {
        move |archive: &mut dyn Archive| archive.restore(item, Some(BOB), "ticket")
    });
    assert!(ask(&mut keeper, restore(bag)).is_err());
    keeper.transact(|tx| tx.destroy(bag)).unwrap();

    assert_eq!(
        [rock, bag, bag, sword, rock].map(|item| ask(&mut keeper, restore(item)).ok()),
        [Some(ANN), Some(ANN), None, None, None]
    );
    assert_eq!(
        (
            keeper.item(sword).cloned(),
            keeper.total(ANN, "rock"),
            keeper.items_in(inside(bag)).len()
        ),
        (before, 1, 1)
    );
    assert!(story(&mut keeper, sword)[2].ends_with("(Restore by 2 \"ticket\")"));
    balanced(&mut keeper);
}

#[test]
fn a_file_from_a_backup_is_found_and_its_copy_is_set_aside_and_removed() {
    let path = TempDir::new().unwrap();
    let (file, mut keeper) = (path.path().join("1.json"), keeper_in(path.path(), &[ANN, BOB]));
    let [sword, rock] = ["sword", "rock"].map(|id| create(&mut keeper, id, 1, ANN));
    keeper.flush().unwrap();
    let backup = fs::read_to_string(&file).unwrap();
    keeper.transact(|tx| tx.move_to(sword, BOB)).unwrap();
    drop(keeper);
    fs::write(&file, &backup).unwrap();

    let mut keeper = keeper_in(path.path(), &[BOB, ANN]);
    let doubled = keeper.poll().into_iter().flat_map(|notice| {
        if let Notice::Joined { loaded, .. } = notice {
            loaded.doubled().to_vec()
        } else {
            Vec::new()
        }
    });
    assert_eq!(Vec::from_iter(doubled.map(|own| (own.item, own.holder))), [(sword, Some(BOB))]);
    assert!(refused(&mut keeper, |tx| tx.move_to(sword, ANN)).to_string().contains("set aside"));
    keeper.transact(|tx| tx.destroy(rock)).unwrap();
    let audit = ask(&mut keeper, |archive| archive.audit()).unwrap();
    assert_eq!(
        Vec::from_iter(audit.differences.iter().map(|own| (own.owner, own.stored, own.expected))),
        [(ANN, 1, 0)]
    );
    assert_eq!(Vec::from_iter(audit.doubled[&sword].iter().map(|holder| holder.owner)), [ANN, BOB]);
    drop(keeper);
    let items =
        |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap()["items"][0].clone();
    assert_eq!(items(&fs::read_to_string(&file).unwrap()), items(&backup));

    let mut folder = SaveFolder::open(&path).unwrap();
    folder.remove_copy(sword, ANN, None, "ticket").unwrap();
    assert!(
        folder.remove_copy(sword, BOB, None, "ticket").is_err()
            && folder.restore(sword, None, "ticket").is_err()
    );
    assert!(folder.audit().unwrap().is_balanced());
}

#[test]
fn old_records_go_and_still_count() {
    let path = TempDir::new().unwrap();
    let [old, kept] = [0, 1].map(|day| {
        let sword = create(&mut keeper_in(path.path(), &[ANN]), "sword", 1, ANN);
        // A file is named by when it was begun, so this one is long past.
        let history = path.path().join("history");
        let newest = fs::read_dir(&history)
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .max_by_key(|file| file.as_os_str().len())
            .unwrap();
        fs::rename(newest, history.join(format!("{}.jsonl", day + 1))).unwrap();
        sword
    });
    let mut keeper = keeper_in(path.path(), &[ANN]);
    create(&mut keeper, "rock", 1, ANN);
    assert_eq!([old, kept].map(|item| story(&mut keeper, item).len()), [0, 1]);
    assert!(path.path().join("history/2.index").exists());
    assert!(balanced(&mut keeper).flows.iter().any(|flow| flow.created == 2));
}

/// A crash can come after the log is flushed and before the save is, or after both.
#[test]
fn a_line_that_was_cut_short_counts_only_if_its_save_was_stored() {
    for (is_saved, cut, more) in
        [(true, 1, ""), (true, 1, "\0\0{\"form"), (false, 1, ""), (false, 40, "")]
    {
        let path = TempDir::new().unwrap();
        let (file, mut keeper) = (path.path().join("1.json"), keeper_in(path.path(), &[ANN]));
        let sword = create(&mut keeper, "sword", 1, ANN);
        keeper.flush().unwrap();
        let before = fs::read(&file).unwrap();
        keeper.transact(|tx| tx.send(sword, BOB)).unwrap();
        drop(keeper);
        let log =
            fs::read_dir(path.path().join("history")).unwrap().next().unwrap().unwrap().path();
        let text = fs::read_to_string(&log).unwrap();
        fs::write(&log, text[..text.len() - cut].to_owned() + more).unwrap();
        fs::remove_dir_all(path.path().join("deliveries")).unwrap();
        if !is_saved {
            fs::write(&file, before).unwrap();
        }
        let mut keeper = keeper_in(path.path(), &[ANN, BOB]);
        balanced(&mut keeper);
        assert_eq!(
            [ANN, BOB].map(|owner| keeper.total(owner, "sword")),
            [u64::from(!is_saved), u64::from(is_saved)]
        );
    }
}

#[test]
fn the_rest_of_a_stack_that_gave_some_away_is_destroyed_and_can_be_restored() {
    let path = TempDir::new().unwrap();
    let mut keeper = keeper_in(path.path(), &[ANN, BOB]);
    let purse = create(&mut keeper, "coin", 50, ANN);
    keeper.transact(|tx| tx.move_part(purse, 1, BOB).and_then(|_| tx.destroy(purse))).unwrap();
    assert_eq!(story(&mut keeper, purse)[2], format!("coin {purse}: 49 of owner 1 destroyed"));
    ask(&mut keeper, move |archive| archive.restore(purse, None, "")).unwrap();
    balanced(&mut keeper);
    assert_eq!([ANN, BOB].map(|owner| keeper.total(owner, "coin")), [49, 1]);
}

#[test]
fn a_line_feed_in_a_list_of_modules_does_not_end_a_line_of_the_history() {
    let path = TempDir::new().unwrap();
    let mut keeper = keeper_in(path.path(), &[ANN]);
    let rock = create(&mut keeper, "rock", 1, ANN);
    set_modules(&mut keeper, rock, "[{\"StructName\":\"Later\",\"Data\":{\"a\":\n1}}]");
    keeper.transact(|tx| tx.ignoring_held_entries(|tx| tx.destroy(rock))).unwrap();
    balanced(&mut keeper);
    assert_eq!(story(&mut keeper, rock).len(), 2);
}

#[test]
fn what_a_removed_copy_held_stays_hidden_if_it_may_have_been() {
    for (of_bag, of_place) in
        [("Hidden", Access::Touch), ("Touch", Access::Hidden), ("Touch", Access::Touch)]
    {
        let items = format!(
            "[rock]\n[bag.fragments.NestedContainer]\nlayout.List.slots = 2\nrules.access = '{of_bag}'"
        );
        let path = TempDir::new().unwrap();
        let open = || keeper_with(world_of(catalog_of(&items)), path.path(), &[ANN, BOB]);
        let (file, mut keeper) = (path.path().join("1.json"), open());
        let place = keeper.add_container(ContainerSpec::grid(2, 2).owner(ANN).access(of_place));
        let bag = create(&mut keeper, "bag", 1, place.unwrap());
        let rocks = [(); 2].map(|()| create(&mut keeper, "rock", 1, inside(bag)));
        keeper.flush().unwrap();
        let backup = fs::read(&file).unwrap();
        rocks.iter().for_each(|rock| keeper.transact(|tx| tx.destroy(*rock)).unwrap());
        keeper.transact(|tx| tx.move_to(bag, BOB)).unwrap();
        drop(keeper);
        fs::write(&file, backup).unwrap();
        SaveFolder::open(&path).unwrap().remove_copy(bag, ANN, None, "").unwrap();

        let keeper = open();
        let is_open = (of_bag, of_place) == ("Touch", Access::Touch);
        let list = if is_open { keeper.recovery(ANN) } else { keeper.hidden_recovery(ANN) };
        assert_eq!(rocks.map(|rock| keeper.item(rock).map(Placed::container)), [list; 2]);
        assert!(list.is_some());
    }
}

//! Joining, autosaves, leaving and conflicts.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use item_core::Handle;
use item_inventory::*;

use crate::common::*;
use crate::memory::{Fault, Memory};

fn keeper_of(storage: impl Storage, owners: &[OwnerId]) -> Keeper {
    let mut keeper = Keeper::new(world(), storage).unwrap().with_interval(Duration::MAX);
    owners.iter().for_each(|owner| keeper.join(*owner));
    keeper.flush().unwrap();
    for notice in keeper.poll() {
        if let Notice::Joined { owner, is_new: true, .. } = notice {
            keeper.add_container(ContainerSpec::endless().owner(owner)).unwrap();
        }
    }
    keeper
}

/// Ann with 100 coins and Bob with none, both stored.
fn pair() -> (Keeper, Memory, Handle) {
    let memory = Memory::default();
    let mut keeper = keeper_of(memory.clone(), &[ANN, BOB]);
    let coins = create(&mut keeper, "coin", 100, ANN);
    keeper.flush().unwrap();
    memory.shelf().writes.clear();
    (keeper, memory, coins)
}

fn stored_coins(memory: &Memory) -> [u64; 2] {
    let other = keeper_of(memory.for_another_server(), &[ANN, BOB]);
    [ANN, BOB].map(|owner| other.total(owner, "coin"))
}

fn told(keeper: &mut Keeper) -> Vec<String> {
    let tell = |notice| match notice {
        Notice::Joined { owner, .. } => format!("joined {owner}"),
        Notice::NotJoined { owner, error, .. } => format!("not joined {owner}: {error}"),
        Notice::Left { owner, .. } => format!("left {owner}"),
        Notice::Reverted { owner, .. } => format!("reverted {owner}"),
        Notice::Failed { owners, error, .. } => format!("failed {}: {error}", owners.len()),
        other => panic!("{other:?}"),
    };
    keeper.poll().into_iter().map(tell).collect()
}

#[test]
fn a_game_that_only_joins_and_ends_keeps_everything_in_a_folder() {
    fn is_send_and_sync(_: &(impl Send + Sync)) {}
    let path = tempfile::tempdir().unwrap();
    for day in 1..=3 {
        // Its own handles would begin at 1 on each day.
        let newcomer = OwnerId::new(10 + day as i64);
        let mut keeper = keeper_of(SaveFolder::open(&path).unwrap(), &[newcomer]);
        keeper.flush().unwrap();
        drop(keeper);

        let mut keeper = keeper_of(SaveFolder::open(&path).unwrap(), &[ANN, BOB, newcomer]);
        is_send_and_sync(&keeper);
        let coins = create(&mut keeper, "coin", 10, ANN);
        keeper.transact(|tx| tx.move_part(coins, 3, BOB)).unwrap();
        assert_eq!([ANN, BOB].map(|owner| keeper.total(owner, "coin")), [7 * day, 3 * day]);
    }
}

#[test]
fn no_call_but_flush_waits_for_the_storage() {
    let (mut keeper, memory, coins) = pair();
    let stalled = memory.shelf();
    keeper.transact(|tx| tx.move_part(coins, 1, BOB)).unwrap();
    keeper.autosave();
    keeper.transact(|tx| tx.move_part(coins, 1, BOB)).unwrap();
    keeper.leave(BOB);
    keeper.join(OwnerId::new(3));
    assert_eq!((told(&mut keeper), keeper.is_stored(ANN)), (vec![], false));

    drop(stalled);
    keeper.flush().unwrap();
    assert_eq!(told(&mut keeper), ["joined 3", "left 2"]);
    assert_eq!((stored_coins(&memory), keeper.is_stored(ANN)), ([98, 2], true));
    assert_eq!(keeper.containers_of(BOB).count(), 0);
}

#[test]
fn polling_alone_autosaves_and_writes_only_what_has_changed() {
    let (keeper, memory, coins) = pair();
    let mut keeper = keeper.with_interval(Duration::ZERO);
    create(&mut keeper, "rock", 50, ANN);
    keeper.flush().unwrap();
    keeper.transact(|tx| tx.consume(coins, 1)).unwrap();
    while !keeper.is_stored(ANN) {
        assert_eq!(told(&mut keeper), [""; 0]);
        std::thread::yield_now();
    }
    keeper.leave(BOB);
    drop(keeper);
    assert_eq!(memory.shelf().writes, [(vec![ANN], 50), (vec![ANN], 1)]);
}

#[test]
fn what_could_not_be_stored_is_refused() {
    let (mut keeper, _, coins) = pair();
    let offline = OwnerId::new(3);
    let mailbox = ContainerSpec::list(4).owner(offline);
    let refusal = refused(&mut keeper, |tx| tx.add_container(mailbox.clone()));
    assert!(refusal.to_string().starts_with("owner 3 has not joined"), "{refusal}");

    assert!(keeper.dry_run(|tx| tx.add_container(ContainerSpec::list(4))).is_err());
    let refusal = refused(&mut keeper, |tx| tx.add_container(ContainerSpec::list(4)));
    assert!(refusal.to_string().contains("would not be stored"), "{refusal}");

    let vendor = keeper.add_container(mailbox.transient()).unwrap();
    keeper.transact(|tx| tx.move_part(coins, 1, vendor)).unwrap();
    keeper.leave(ANN);
    refused(&mut keeper, |tx| tx.move_part(coins, 1, BOB));
}

#[test]
fn only_the_keeper_loads_stores_and_discards_its_owners() {
    let path = tempfile::tempdir().unwrap();
    let mut keeper = keeper_of(SaveFolder::open(path.path().join("own")).unwrap(), &[ANN]);
    let copy = keeper.save_group(ANN).unwrap();
    assert!(SaveFolder::open(path.path().join("other")).unwrap().write(&copy).is_err());
    assert!(keeper.unload(ANN).is_err() && keeper.discard_group(ANN).is_err());
    assert!(keeper.load(&world().save().unwrap()).is_err());
    assert!(Keeper::new(with([hands()]).0, Memory::default()).is_err());
}

#[test]
fn a_failed_write_is_made_up_for_and_keeps_a_player_from_leaving_until_then() {
    for fault in [Fault::Down, Fault::LostReply] {
        let (mut keeper, memory, coins) = pair();
        memory.set_fault(Some(fault));
        keeper.transact(|tx| tx.move_part(coins, 99, BOB)).unwrap();
        keeper.leave(BOB);
        assert_eq!(keeper.flush().unwrap_err().to_string(), format!("{fault:?}"));
        assert_eq!(told(&mut keeper), vec![format!("failed 2: {fault:?}"); 2]);

        memory.set_fault(None);
        keeper.join(BOB);
        keeper.flush().unwrap();
        assert_eq!(told(&mut keeper), ["left 2", "joined 2"]);
        assert_eq!((stored_coins(&memory), keeper.total(BOB, "coin")), ([1, 99], 99));
    }
}

#[test]
fn one_who_cannot_be_read_is_not_taken_for_new() {
    let (_, memory, _) = pair();
    let own = memory.for_another_server();
    let mut keeper = keeper_of(own.clone(), &[]);
    own.set_fault(Some(Fault::Down));
    keeper.join(ANN);
    assert!(keeper.flush().is_err());
    assert_eq!(
        (told(&mut keeper), keeper.is_playing(ANN)),
        (vec!["not joined 1: Down".into()], false)
    );
}

#[test]
fn a_conflict_takes_the_whole_group_back_and_loads_it_again() {
    let (mut stale, memory, coins) = pair();
    keeper_of(memory.for_another_server(), &[ANN]).transact(|tx| tx.consume(coins, 40)).unwrap();
    let ground = stale.add_container(ContainerSpec::ground()).unwrap();
    stale.transact(|tx| tx.move_part(coins, 50, ground).and(tx.move_part(coins, 49, BOB))).unwrap();

    assert!(stale.flush().unwrap_err().is_conflict());
    assert_eq!(told(&mut stale), ["reverted 1", "reverted 2", "joined 1", "joined 2"]);
    assert_eq!(stale.items().map(|item| item.count()).collect::<Vec<_>>(), [60]);
    assert_eq!(stored_coins(&memory), [60, 0]);
}

#[test]
fn a_revert_during_a_write_doubles_nothing() {
    let (mut keeper, memory, coins) = pair();
    let stalled = memory.shelf();
    keeper.transact(|tx| tx.move_part(coins, 99, BOB)).unwrap();
    keeper.autosave();
    keeper.revert(ANN);
    drop(stalled);
    keeper.flush().unwrap();
    assert_eq!([ANN, BOB].map(|owner| keeper.total(owner, "coin")), [1, 99]);
    assert_eq!(stored_coins(&memory), [1, 99]);
}

#[test]
fn a_stale_owner_who_has_a_newcomers_item_makes_way() {
    let (mut elsewhere, memory, coins) = pair();
    let mut here = keeper_of(memory.for_another_server(), &[ANN]);
    elsewhere.transact(|tx| tx.move_to(coins, BOB)).unwrap();
    drop(elsewhere);

    here.join(BOB);
    _ = here.flush();
    assert_eq!(told(&mut here), ["reverted 1", "joined 2", "joined 1"]);
    assert_eq!([ANN, BOB].map(|owner| here.total(owner, "coin")), [0, 100]);
}

#[test]
fn a_newcomer_waits_while_the_holder_of_its_item_cannot_be_written() {
    let (mut elsewhere, memory, coins) = pair();
    let own = memory.for_another_server();
    let mut here = keeper_of(own.clone(), &[ANN]);
    elsewhere.transact(|tx| tx.move_to(coins, BOB)).unwrap();
    drop(elsewhere);

    own.set_fault(Some(Fault::ReadOnly));
    here.join(BOB);
    assert!(here.flush().is_err() && !here.is_playing(BOB));
    here.leave(BOB);
    here.join(BOB);
    assert!(here.flush().is_err() && told(&mut here).contains(&"left 2".to_owned()));

    own.set_fault(None);
    assert!(here.flush().unwrap_err().is_conflict());
    assert_eq!([ANN, BOB].map(|owner| here.total(owner, "coin")), [0, 100]);
}

#[test]
fn a_cooldown_that_has_run_out_is_not_there_at_the_next_join() {
    let (mut keeper, memory, _) = pair();
    let potions = create(&mut keeper, "potion", 2, ANN);
    keeper.transact(|tx| tx.use_item(potions)).unwrap();
    keeper.flush().unwrap();
    assert!(!keeper_of(memory.for_another_server(), &[ANN]).cooldown(ANN, "potion").is_zero());
    keeper.tick(Duration::from_secs(3600));
    drop(keeper);
    assert!(keeper_of(memory.for_another_server(), &[ANN]).cooldown(ANN, "potion").is_zero());
}

#[test]
fn a_listener_that_panics_stops_no_save() {
    let (mut keeper, memory, coins) = pair();
    keeper.transact(|tx| tx.consume(coins, 1)).unwrap();
    create(&mut keeper, "coin", 5, BOB);
    keeper.observe(|_, _| panic!("a fault in the game"));
    keeper.leave(ANN);
    assert!(catch_unwind(AssertUnwindSafe(|| drop(keeper))).is_err());
    assert_eq!(stored_coins(&memory), [99, 5]);
}

#[test]
fn a_transient_container_cannot_be_made_to_outlast_a_revert() {
    let (mut keeper, _, coins) = pair();
    let chest = keeper.add_container(ContainerSpec::list(4).transient()).unwrap();
    keeper.transact(|tx| tx.move_part(coins, 99, chest)).unwrap();
    let refusal = refused(&mut keeper, |tx| tx.change_container(chest, |_| ContainerSpec::list(8)));
    assert!(refusal.to_string().contains("would not be stored"), "{refusal}");
}

#[test]
fn the_game_hears_only_of_a_stay_that_goes_on() {
    let mut keeper = keeper_of(Memory::default(), &[]);
    for _ in 0..2 {
        keeper.join(ANN);
        keeper.join(BOB);
        keeper.flush().unwrap();
        keeper.leave(ANN);
        keeper.leave(BOB);
    }
    keeper.join(ANN);
    keeper.flush().unwrap();
    assert_eq!(told(&mut keeper), ["left 1", "left 2", "left 1", "left 2", "joined 1"]);
}

#[test]
fn a_full_vendor_cannot_undo_a_roll() {
    let (mut keeper, ..) = pair();
    let stall = ContainerSpec::list(1).transient().owner(OwnerId::new(9));
    let stall = keeper.add_container(stall).unwrap();
    create(&mut keeper, "rock", 1, stall);
    let prize = keeper.transact(|tx| {
        tx.consume_from(ANN, "coin", 1)?;
        tx.dice();
        tx.create("rock", 1, stall)
    });
    assert_eq!(Some(keeper.item(prize.unwrap()).unwrap().container()), keeper.recovery(None));
}

#[test]
fn a_keeper_that_is_dropped_waits_out_a_short_outage() {
    let (mut keeper, memory, coins) = pair();
    memory.set_fault(Some(Fault::Down));
    keeper.transact(|tx| tx.move_part(coins, 99, BOB)).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| drop(keeper));
        std::thread::sleep(Duration::from_millis(100));
        memory.set_fault(None);
    });
    assert_eq!(stored_coins(&memory), [1, 99]);
}

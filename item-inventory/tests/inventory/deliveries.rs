//! Items that are sent to an owner who need not be here.

use item_inventory::*;
use tempfile::TempDir;

use crate::common::*;
use crate::history::{balanced, keeper_in, keeper_with};

fn waits(keeper: &mut Keeper) -> Vec<Refusal> {
    keeper.flush().unwrap();
    keeper
        .poll()
        .into_iter()
        .filter_map(
            |notice| {
                if let Notice::Waiting { refusal, .. } = notice { Some(refusal) } else { None }
            },
        )
        .collect()
}

#[test]
fn what_is_sent_waits_for_its_owner_and_for_room() {
    let path = TempDir::new().unwrap();
    create(&mut keeper_in(path.path(), &[BOB]), "rock", 4, BOB);
    let mut keeper = keeper_in(path.path(), &[ANN]);
    keeper = keeper.with_interval(std::time::Duration::MAX);
    keeper.join(BOB);
    keeper.flush().unwrap();
    let (bag, events) = (create(&mut keeper, "bag", 1, ANN), keeper.event_queue());
    let sword = create(&mut keeper, "sword", 1, inside(bag));
    let before = keeper.item(sword).cloned();
    keeper.leave(BOB);
    keeper
        .transact(|tx| {
            tx.send(bag, BOB).and_then(|()| tx.because("Auction").send_new("coin", 7, ANN, BOB))
        })
        .unwrap();
    assert_eq!(
        events
            .drain()
            .iter()
            .filter(|event| matches!(event, Event::Removed { cause: DepartureCause::Sent, .. }))
            .count(),
        2
    );
    drop(keeper);

    let mut keeper = keeper_in(path.path(), &[BOB]);
    assert!(matches!(waits(&mut keeper)[..], [Refusal::NoRoom { .. }, Refusal::NoRoom { .. }]));
    assert_eq!(waits(&mut keeper), []);
    keeper.transact(|tx| tx.consume_from(BOB, "rock", 2)).unwrap();
    assert!(
        balanced(&mut keeper)
            .flows
            .iter()
            .any(|flow| (&*flow.cause, flow.created) == ("Auction", 7))
    );
    assert_eq!((keeper.item(sword).cloned(), keeper.total(BOB, "coin")), (before, 7));
    drop(keeper);
    assert_eq!(keeper_in(path.path(), &[BOB]).total(BOB, "coin"), 7);
}

#[test]
fn a_build_that_does_not_know_an_item_leaves_it_for_one_that_does() {
    let path = TempDir::new().unwrap();
    let mut keeper = keeper_in(path.path(), &[ANN, BOB]);
    let [sword, rock] = ["sword", "rock"].map(|id| create(&mut keeper, id, 1, ANN));
    keeper.transact(|tx| tx.set_module(rock, Curse { power: 1.0 })).unwrap();
    keeper.leave(BOB);
    keeper.transact(|tx| tx.send(sword, BOB).and_then(|()| tx.send(rock, BOB))).unwrap();
    drop(keeper);

    let registry = item_core::Registry::builder().build().unwrap();
    let older =
        world_of(catalog_of("[rock]")).with_extensions(Extensions::new().registry(registry));
    assert!(matches!(
        waits(&mut keeper_with(older, path.path(), &[BOB]))[..],
        [Refusal::NoSuchDefinition { .. }, Refusal::Held]
    ));
    assert_eq!(keeper_in(path.path(), &[BOB]).items().count(), 2);
}

#[test]
fn what_no_save_would_carry_is_not_sent() {
    let (mut world, [list]) = with([ContainerSpec::list(1).owner(ANN)]);
    let rock = create(&mut world, "rock", 1, list);
    assert!(refused(&mut world, |tx| tx.send(rock, BOB)).to_string().contains("only a `Keeper`"));

    let path = TempDir::new().unwrap();
    let mut keeper = keeper_in(path.path(), &[ANN]);
    let ground = keeper.add_container(ContainerSpec::ground()).unwrap();
    let rock = create(&mut keeper, "rock", 1, ground);
    assert!(refused(&mut keeper, |tx| tx.send(rock, ANN)).to_string().contains("changes none"));
    assert!(
        refused(&mut keeper, |tx| tx.send_new("rock", 1, BOB, ANN))
            .to_string()
            .contains("has not joined")
    );
}

#[test]
fn a_delivery_that_cannot_be_read_waits_with_a_notice() {
    let path = TempDir::new().unwrap();
    std::fs::create_dir(path.path().join("deliveries")).unwrap();
    std::fs::write(path.path().join("deliveries/1_send-9.json"), "{").unwrap();
    let refusals = waits(&mut keeper_in(path.path(), &[ANN]));
    assert!(
        refusals.len() == 1 && refusals[0].to_string().contains("1_send-9.json"),
        "{refusals:?}"
    );
}

#[test]
fn a_delivery_is_told_once_it_is_stored_and_only_then() {
    let path = TempDir::new().unwrap();
    let mut keeper = keeper_in(path.path(), &[ANN, BOB]);
    keeper.transact(|tx| tx.send_new("coin", 7, ANN, BOB)).unwrap();
    while !keeper.poll().iter().any(|notice| matches!(notice, Notice::Delivered { .. })) {
        keeper.autosave();
    }
    assert!(std::fs::read_to_string(path.path().join("2.json")).unwrap().contains("coin"));
    keeper.revert(BOB);
    keeper.flush().unwrap();
    assert!(!keeper.poll().iter().any(|notice| matches!(notice, Notice::Delivered { .. })));
    assert_eq!(keeper.total(BOB, "coin"), 7);
}

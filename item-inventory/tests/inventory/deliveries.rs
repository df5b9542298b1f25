//! Items that are sent to an owner who need not be here.

use item_inventory::history::Archive;
use item_inventory::replication::Access;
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
    let refusal = refused(&mut keeper, |tx| tx.send(rock, ANN));
    assert!(refusal.to_string().contains("changes none"));
    assert_eq!(keeper.dry_run(|tx| tx.send(rock, ANN)), Err(refusal));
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

#[test]
fn nothing_arrives_in_a_transient_container() {
    for has_pack in [true, false] {
        let path = TempDir::new().unwrap();
        let mut keeper = keeper_in(path.path(), &[ANN, BOB]);
        let pack = keeper.containers_of(BOB).next().unwrap().id();
        if has_pack {
            create(&mut keeper, "rock", 4, pack);
        } else {
            keeper.transact(|tx| tx.remove_container(pack)).unwrap();
        }
        let tray = keeper.add_container(ContainerSpec::list(4).owner(BOB).transient()).unwrap();
        ["coin", "quiver", "bag"].into_iter().for_each(|id| _ = create(&mut keeper, id, 1, tray));
        for id in ["coin", "arrow", "rock"] {
            let item = create(&mut keeper, id, 1, ANN);
            keeper.transact(|tx| tx.send(item, BOB).and(tx.send_new(id, 1, ANN, BOB))).unwrap();
        }
        assert_eq!(waits(&mut keeper).len(), 6);
    }
}

#[test]
fn goods_that_roll_wait_while_a_rule_refuses_them() {
    let path = TempDir::new().unwrap();
    let closed = extensions().world_rule(|_: &Arrival<'_>| Err(Refusal::new("Closed.")));
    let mut keeper = keeper_with(world().with_extensions(closed), path.path(), &[ANN, BOB]);
    keeper.transact(|tx| tx.send_new("sword", 3, ANN, BOB)).unwrap();
    assert_eq!((waits(&mut keeper), keeper.recovery(BOB)), (vec![Refusal::new("Closed.")], None));
}

/// Sends Bob a bag of two rocks and a coin out of Ann's escrow, and has him join under this catalog.
fn bag_arrives(path: &TempDir, catalog: &str) -> Keeper {
    let mut keeper = keeper_in(path.path(), &[ANN, BOB]);
    let escrow = ContainerSpec::list(1).owner(ANN).access(Access::Hidden);
    let escrow = keeper.add_container(escrow).unwrap();
    let bag = create(&mut keeper, "bag", 1, escrow);
    create(&mut keeper, "rock", 2, inside(bag));
    create(&mut keeper, "coin", 1, inside(bag));
    keeper.leave(BOB);
    keeper.transact(|tx| tx.send(bag, BOB)).unwrap();
    keeper.flush().unwrap();
    keeper.set_catalog(catalog_of(catalog)).unwrap();
    keeper.join(BOB);
    balanced(&mut keeper);
    keeper
}

#[test]
fn what_a_sent_bag_has_no_room_for_is_recovered_in_sight_wherever_the_bag_came_from() {
    let path = TempDir::new().unwrap();
    let keeper = bag_arrives(&path, &ITEMS.replace("slots = 4", "slots = 2"));
    assert_eq!(keeper.recovery(BOB).map(|list| keeper.total(list, "coin")), Some(1));
}

#[test]
fn an_unknown_item_in_a_sent_bag_is_recovered_and_the_rest_arrives() {
    let path = TempDir::new().unwrap();
    let keeper = bag_arrives(&path, &ITEMS.replace("[coin.", "[token."));
    assert_eq!(keeper.total(BOB, "rock"), 2);
    assert_eq!(keeper.recovery(BOB).map(|list| keeper.total(list, "coin")), Some(1));
}

#[test]
fn a_delivery_that_is_stored_is_told_after_a_revert() {
    for leaves in [false, true] {
        let path = TempDir::new().unwrap();
        let mut keeper = keeper_in(path.path(), &[ANN, BOB]);
        keeper.transact(|tx| tx.send_new("coin", 7, ANN, BOB)).unwrap();
        keeper.leave(BOB);
        keeper.flush().unwrap();
        keeper.join(BOB);
        // The poll in which it arrives begins its write, and the question waits for that to end.
        while keeper.total(BOB, "coin") == 0 {
            keeper.poll();
        }
        keeper.ask(|_| Ok(())).recv().unwrap().unwrap();
        if leaves {
            keeper.leave(BOB);
        }
        keeper.revert(BOB);
        keeper.flush().unwrap();
        let is_told =
            |notice: &&Notice| matches!(notice, Notice::Delivered { from: Some(ANN), .. });
        assert_eq!(keeper.poll().iter().filter(is_told).count(), 1);
    }
}

#[test]
fn a_flush_ends_though_a_delivery_is_due_and_each_write_conflicts() {
    /// Its writes conflict so many times.
    struct Fenced(SaveFolder, u32);
    impl Storage for Fenced {
        fn read(&mut self, owner: OwnerId) -> Result<Option<Save>, StorageError> {
            Storage::read(&mut self.0, owner)
        }

        fn write(&mut self, saves: &GroupSave) -> Result<(), StorageError> {
            let Some(left) = self.1.checked_sub(1) else {
                return Storage::write(&mut self.0, saves);
            };
            self.1 = left;
            Err(StorageError::conflict("fenced"))
        }

        fn archive(&mut self) -> Option<&mut dyn Archive> {
            Some(&mut self.0)
        }
    }
    let path = TempDir::new().unwrap();
    let mut keeper = keeper_in(path.path(), &[ANN, BOB]);
    keeper.leave(BOB);
    keeper.transact(|tx| tx.send_new("coin", 7, ANN, BOB)).unwrap();
    drop(keeper);

    let mut keeper = Keeper::new(world(), Fenced(SaveFolder::open(&path).unwrap(), 10)).unwrap();
    keeper.join(BOB);
    assert!(keeper.flush().unwrap_err().is_conflict());
    assert_eq!(keeper.total(BOB, "coin"), 0);
    while keeper.flush().is_err() {}
    assert_eq!(keeper.total(BOB, "coin"), 7);
}

#[test]
fn what_a_closed_bag_held_stays_hidden_under_a_catalog_without_closed_bags() {
    let path = TempDir::new().unwrap();
    let bag = "[rock]\n[bag.fragments]\nNestedContainer.layout.List = {}\n";
    let safe = "[safe.fragments]\nNestedContainer = { layout.List = {}, rules.access = 'Hidden' }";
    let mut keeper =
        keeper_with(world_of(catalog_of(&format!("{bag}{safe}"))), path.path(), &[ANN, BOB]);
    let outer = create(&mut keeper, "bag", 1, ANN);
    let inner = create(&mut keeper, "safe", 1, inside(outer));
    let rock = create(&mut keeper, "rock", 1, inside(inner));
    keeper.leave(BOB);
    keeper.transact(|tx| tx.send(outer, BOB)).unwrap();
    drop(keeper);

    let older = keeper_with(world_of(catalog_of(bag)), path.path(), &[BOB]);
    assert_eq!(older.item(rock).unwrap().container(), older.hidden_recovery(BOB).unwrap());
}

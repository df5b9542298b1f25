//! Who must be stored with whom.

use item_core::Handle;
use item_inventory::*;

use crate::common::*;

const CID: OwnerId = OwnerId::new(3);

/// Three owners with a list and 100 coins each, and the ground.
fn market() -> (Inventory, [Handle; 3], ContainerId) {
    let mut world = world();
    let coins = [ANN, BOB, CID].map(|owner| {
        world.add_container(ContainerSpec::list(9).owner(owner)).unwrap();
        create(&mut world, "coin", 100, owner)
    });
    let ground = world.add_container(ContainerSpec::ground()).unwrap();
    (world, coins, ground)
}

fn folder() -> (SaveFolder, tempfile::TempDir) {
    let path = tempfile::tempdir().unwrap();
    (SaveFolder::open(&path).unwrap(), path)
}

#[test]
fn every_way_of_passing_something_links_both_sides_and_nobody_else() {
    type Way = fn(&mut Transaction<'_>, [Handle; 4]) -> Result<(), Refusal>;
    let ways: [Way; 8] = [
        |tx, [ann, ..]| tx.move_to(ann, BOB).map(drop),
        |tx, [ann, ..]| tx.move_part(ann, 1, BOB).map(drop),
        |tx, [ann, bob, ..]| tx.swap(ann, bob),
        |tx, [_, bob, _, inner]| tx.merge(inner, bob),
        |tx, [.., bag, _]| tx.move_to(bag, BOB).map(drop),
        |tx, [_, bob, bag, inner]| tx.merge(inner, bob).and_then(|()| tx.destroy(bag)),
        |tx, [ann, ..]| tx.consume(ann, 5).and_then(|()| tx.create("rock", 1, BOB)).map(drop),
        |tx, [ann, ..]| {
            tx.change_container(tx.item(ann).unwrap().container(), |spec| spec.owner(BOB))
        },
    ];
    for (index, way) in ways.into_iter().enumerate() {
        let (mut world, [ann, bob, _], _) = market();
        world.transact(|tx| tx.consume(bob, 50)).unwrap();
        let bag = create(&mut world, "bag", 1, ANN);
        let items = [ann, bob, bag, create(&mut world, "coin", 5, inside(bag))];

        world.dry_run(|tx| way(tx, items)).unwrap();
        refused(&mut world, |tx| way(tx, items).and(Err::<(), _>(Refusal::new("No."))));
        assert!(world.group_of(ANN).is_alone(), "{index}");
        world.transact(|tx| way(tx, items)).unwrap();
        assert_eq!(world.save_group(BOB).unwrap().group().owners(), [ANN, BOB], "{index}");
    }
}

#[test]
fn loads_and_catalogs_link_no_owners() {
    let (world, ..) = market();
    let (mut later, _) = reloaded(&world, catalog());
    later.set_catalog(catalog_of("[other]")).unwrap();
    assert!(later.group_of(ANN).is_alone());
}

#[test]
fn the_ground_links_those_who_use_it_until_they_are_stored() {
    let (mut world, [ann, ..], ground) = market();
    let dropped = world.transact(|tx| tx.move_part(ann, 99, ground)).unwrap();
    world.transact(|tx| tx.move_part(dropped, 1, BOB)).unwrap();
    let group = world.group_of(BOB);
    assert_eq!((group.owners(), group.containers()), (&[ANN, BOB][..], &[ground][..]));

    folder().0.write(&world.save_group(BOB).unwrap()).unwrap();
    world.transact(|tx| tx.pick_up(dropped, CID)).unwrap();
    assert_eq!(world.group_of(CID).owners(), [CID]);
}

#[test]
fn an_exchange_during_a_write_outlasts_it() {
    let (mut world, [ann, bob, _], _) = market();
    world.transact(|tx| tx.move_part(ann, 1, BOB)).unwrap();
    let taken = world.save_group(ANN).unwrap();
    world.transact(|tx| tx.move_part(bob, 1, CID)).unwrap();
    assert_eq!(world.group_of(CID).owners(), [ANN, BOB, CID]);
    folder().0.write(&taken).unwrap();
    assert!(world.group_of(ANN).is_alone());
    assert_eq!(world.group_of(CID).owners(), [BOB, CID]);
}

#[test]
fn a_removed_container_is_forgotten_and_its_users_stay_linked() {
    let (mut world, [ann, ..], ground) = market();
    world.transact(|tx| tx.drop_item(ann, ground)).unwrap();
    world.transact(|tx| tx.pick_up(ann, BOB)).unwrap();
    world.transact(|tx| tx.remove_container(ground)).unwrap();
    let group = world.group_of(ANN);
    assert_eq!((group.owners(), group.containers()), (&[ANN, BOB][..], &[][..]));
}

#[test]
fn one_side_of_an_exchange_is_neither_saved_nor_unloaded() {
    let ((mut world, [ann, ..], ground), (mut folder, path)) = (market(), folder());
    world.transact(|tx| tx.move_part(ann, 99, BOB)).unwrap();
    let error = world.save_owner(BOB).unwrap_err().to_string();
    assert_eq!(error, "owner 2: it has exchanged items with owner 1; use `save_group`");
    assert!(world.unload(BOB).is_err());
    let taken = world.save_group(ANN).unwrap();
    for (_, part) in taken.saves() {
        let file = path.path().join("part.json");
        assert!(part.write(&file).is_err() && part.overwrite(&file).is_err() && !file.exists());
    }

    folder.write(&taken).unwrap();
    assert_eq!(world.unload(BOB).map(|_| world.total(BOB, "coin")).unwrap(), 0);
    world.transact(|tx| tx.drop_item(ann, ground)).unwrap();
    assert!(world.unload(ANN).is_err());
    world.save_owner(ANN).unwrap().write(path.path().join("1.json")).unwrap();
    _ = world.unload(ANN).unwrap();
}

#[test]
fn a_chest_that_no_save_would_have_stops_the_save_until_it_is_transient_or_owned() {
    let mend: [fn(ContainerSpec) -> ContainerSpec; 2] =
        [|own| own.transient(), |own| own.owner(CID)];
    for (mend, stored) in mend.into_iter().zip([200, 300]) {
        let (mut world, [ann, bob, _], _) = market();
        let chest = world.add_container(ContainerSpec::list(4)).unwrap();
        world.transact(|tx| tx.move_to(ann, chest).and(tx.move_part(bob, 1, ANN))).unwrap();
        let error = world.save_group(ANN).unwrap_err().to_string();
        assert!(error.starts_with(&format!("owner 1: its group has container {chest}")), "{error}");

        world.transact(|tx| tx.change_container(chest, mend)).unwrap();
        let (mut folder, _path) = folder();
        let mut later = crate::common::world();
        for owner in [ANN, BOB, CID] {
            folder.write(&world.save_group(owner).unwrap()).unwrap();
            later.load(&folder.read(owner).unwrap().unwrap()).unwrap();
        }
        assert_eq!(later.items().map(|item| item.count()).sum::<u32>(), stored);
    }
}

#[test]
fn a_discard_takes_nothing_from_a_chest_that_must_last() {
    for is_stored in [false, true] {
        let (mut world, [coins, ..], _) = market();
        if is_stored {
            folder().0.write(&world.save_group(ANN).unwrap()).unwrap();
        }
        let chest = world.add_container(ContainerSpec::list(40)).unwrap();
        create(&mut world, "sword", 30, chest);
        world.transact(|tx| tx.move_part(coins, 1, chest)).unwrap();
        // The coin is also in what is stored, so that would double it.
        assert_eq!(world.discard_group(ANN).is_err(), is_stored);
        assert_eq!((world.total(chest, "sword"), world.total(chest, "coin")), (30, 1));
        assert_eq!(world.total(ANN, "coin"), if is_stored { 99 } else { 0 });
    }
}

#[test]
fn a_pack_that_has_become_anyones_comes_back_with_its_owner() {
    for corpse in [ContainerSpec::list(9), ContainerSpec::list(9).transient().owner(ANN)] {
        let ((mut world, [coins, ..], _), (mut folder, _path)) = (market(), folder());
        folder.write(&world.save_group(ANN).unwrap()).unwrap();
        let pack = world.item(coins).unwrap().container();
        world.transact(|tx| tx.change_container(pack, |_| corpse)).unwrap();
        world.discard_group(ANN).unwrap();
        world.load(&folder.read(ANN).unwrap().unwrap()).unwrap();
        assert_eq!((world.total(ANN, "coin"), world.items().count()), (100, 3));
    }
}

#[test]
fn a_transient_container_is_in_a_worlds_save_and_in_no_owners() {
    let (mut world, ..) = market();
    assert!(saved(&world).starts_with(r#"{"format":1,"#));
    let shelf = world.add_container(ContainerSpec::list(4).owner(ANN).transient()).unwrap();
    create(&mut world, "rock", 1, shelf);
    let own = world.save_owner(ANN).unwrap().to_json();
    assert!(own.starts_with(r#"{"format":1,"#) && !own.contains("rock"), "{own}");
    assert!(saved(&world).starts_with(r#"{"format":2,"#));
    assert_eq!(saved(&reloaded(&world, catalog()).0), saved(&world));
}

#[test]
fn a_discarded_group_loads_again_with_nothing_doubled() {
    let (mut world, [coins, ..], ground) = market();
    let (sword, rock) = (create(&mut world, "sword", 1, ANN), create(&mut world, "rock", 1, ANN));
    let stored = [ANN, BOB].map(|owner| world.save_owner(owner).unwrap());
    world.transact(|tx| tx.drop_item(sword, ground).and(tx.drop_item(rock, ground))).unwrap();
    let dropped = world.transact(|tx| tx.move_part(coins, 99, ground)).unwrap();
    world.transact(|tx| tx.pick_up(dropped, BOB)).unwrap();
    // The rock goes on to the recovery list of the unowned.
    let others = catalog().iter().filter(|own| own.id().as_str() != "rock").cloned().collect();
    world.set_catalog(others).unwrap();

    assert_eq!(world.discard_group(ANN).unwrap().owners(), [ANN, BOB]);
    stored.iter().for_each(|save| _ = world.load(save).unwrap());
    assert_eq!([ANN, BOB, CID].map(|owner| world.total(owner, "coin")), [100; 3]);
    assert_eq!((world.total(ANN, "sword"), counts(&world, ground)), (1, vec![]));
    assert!(world.group_of(ANN).is_alone());
}

#[test]
fn a_new_catalog_passes_nothing_to_an_owner_and_gives_a_discard_nothing_of_a_chests() {
    let (mut world, ..) = market();
    let [chest, window] = [ContainerSpec::list(4), ContainerSpec::list(4).owner(BOB).transient()]
        .map(|spec| world.add_container(spec).unwrap());
    let [kept, offered] =
        [Destination::from(chest), ANN.into()].map(|to| create(&mut world, "rock", 1, to));
    world.transact(|tx| tx.move_to(offered, window)).unwrap();
    let others = catalog().iter().filter(|own| own.id().as_str() != "rock").cloned().collect();
    world.set_catalog(others).unwrap();
    assert_eq!(world.recovery(BOB), None);

    world.discard_group(ANN).unwrap();
    assert_eq!([kept, offered].map(|rock| world.item(rock).is_some()), [true, false]);
}

#[test]
fn a_stack_that_was_once_a_chests_is_not_spared_by_a_later_discard() {
    let without_coins =
        || catalog().iter().filter(|own| own.id().as_str() != "coin").cloned().collect();
    let (mut world, [coins, ..], ground) = market();
    world.transact(|tx| tx.consume(coins, 50)).unwrap();
    let stored = world.save_owner(ANN).unwrap();
    let chest = world.add_container(ContainerSpec::list(4)).unwrap();
    let found = create(&mut world, "coin", 1, chest);
    world.set_catalog(without_coins()).unwrap();
    world.set_catalog(catalog()).unwrap();

    // Ann's stored coins join the chest's coin, and go with it from the ground to the recovery list.
    world.transact(|tx| tx.drop_item(found, ground).and(tx.merge(coins, found))).unwrap();
    world.set_catalog(without_coins()).unwrap();
    world.discard_group(ANN).unwrap();
    world.load(&stored).unwrap();
    assert_eq!(
        [coins, found].map(|stack| world.item(stack).map(|own| own.count())),
        [Some(50), None]
    );
}

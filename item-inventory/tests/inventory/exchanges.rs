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

fn store(world: &mut Inventory, owner: OwnerId) {
    let taken = world.save_group(owner).unwrap();
    world.mark_stored(&taken);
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

    store(&mut world, BOB);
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
    world.mark_stored(&taken);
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
fn a_group_is_not_saved_without_one_who_was_unloaded() {
    let (mut world, [ann, ..], _) = market();
    world.transact(|tx| tx.move_part(ann, 1, BOB)).unwrap();
    let left = world.unload(ANN).unwrap();
    let error = world.save_group(BOB).unwrap_err().to_string();
    assert!(error.starts_with("owner 1: it is not loaded"), "{error}");
    world.load(&left).unwrap();
    assert_eq!(world.save_group(BOB).unwrap().saves().len(), 2);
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

    assert_eq!(world.discard_group(ANN).owners(), [ANN, BOB]);
    stored.iter().for_each(|save| _ = world.load(save).unwrap());
    assert_eq!([ANN, BOB, CID].map(|owner| world.total(owner, "coin")), [100; 3]);
    assert_eq!((world.total(ANN, "sword"), counts(&world, ground)), (1, vec![]));
    assert!(world.group_of(ANN).is_alone());
}

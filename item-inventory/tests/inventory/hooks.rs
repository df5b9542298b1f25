//! The game's rules inside a transaction.

use item_core::Handle;
use item_inventory::replication::{Replica, Request, Server};
use item_inventory::*;

use crate::common::*;

fn world_with(extensions: Extensions) -> (Inventory, [ContainerId; 4]) {
    let mut world = world().with_extensions(extensions);
    let specs = [
        ContainerSpec::list(4).owner(ANN),
        hands().owner(ANN),
        ContainerSpec::list(4).owner(BOB),
        ContainerSpec::ground(),
    ];
    let containers = specs.map(|spec| world.add_container(spec).unwrap());
    (world, containers)
}

fn bound(tx: &mut Transaction<'_>, item: Handle) -> Result<(), Refusal> {
    tx.set_module(Target::WholeStack(item), Curse { power: 1.0 })
}

fn binding() -> Extensions {
    let binds = extensions().before_commit(|tx, changes| {
        changes
            .iter()
            .filter(|change| change.equips())
            .try_for_each(|change| bound(tx, change.item))
    });
    binds.departure_rule(|departure| {
        if departure.item.has::<Curse>() && departure.changes_hands() {
            Err(Refusal::new("Bound."))
        } else {
            Ok(())
        }
    })
}

#[test]
fn no_way_out_passes_a_rule_on_departures() {
    let (mut world, [pack, _, theirs, ground]) = world_with(binding());
    let bag = create(&mut world, "bag", 1, pack);
    let (coins, other) =
        (create(&mut world, "coin", 10, inside(bag)), create(&mut world, "coin", 10, theirs));
    world.transact(|tx| bound(tx, coins).and_then(|()| bound(tx, other))).unwrap();
    type Way<'a> = &'a dyn Fn(&mut Transaction<'_>) -> Result<(), Refusal>;
    let ways: [Way<'_>; 8] = [
        &|tx| tx.move_to(coins, ground).map(drop),
        &|tx| tx.move_part(coins, 1, theirs).map(drop),
        &|tx| tx.merge(coins, other),
        &|tx| tx.swap(other, coins),
        &|tx| tx.move_to(bag, BOB).map(drop),
        &|tx| tx.change_container(pack, |spec| spec.owner(BOB)),
        &|tx| {
            tx.split(coins, 2, pack)
                .and_then(|part| tx.split(part, 1, pack))
                .and_then(|part| tx.merge(part, other))
        },
        &|tx| {
            tx.edit_item(Target::WholeStack(coins), |item| Ok(item.remove::<Curse>()))
                .and_then(|_| tx.move_to(coins, BOB))
                .map(drop)
        },
    ];
    for (index, way) in ways.into_iter().enumerate() {
        assert_eq!(
            (world.dry_run(way), refused(&mut world, way)),
            (Err(Refusal::new("Bound.")), Refusal::new("Bound.")),
            "way {index}"
        );
    }
    world.transact(|tx| tx.move_part(coins, 3, pack).and_then(|_| tx.consume(coins, 1))).unwrap();
}

#[test]
fn a_hooks_edit_is_part_of_the_commit_and_a_replica_foresees_the_rule() {
    let (mut world, [pack, ..]) = world_with(binding());
    let sword = create(&mut world, "sword", 1, pack);
    let (server, events) = (Server::new(&mut world), world.event_queue());
    let mut link =
        Link::between(server, Replica::new(catalog()).with_extensions(binding()), &mut world);
    link.ask(&mut world, Request::Equip { item: sword }).unwrap();
    assert!(
        events.drain().contains(&Event::ModulesChanged { item: sword })
            && world.item(sword).unwrap().has::<Curse>()
    );
    let chest = world.add_container(ContainerSpec::list(1)).unwrap();
    link.server.set_access(&world, link.client, chest, replication::Access::Touch);
    link.settle(&mut world);
    assert_eq!(link.replica.dry_run(&Request::move_to(sword, chest)), Err(Refusal::new("Bound.")));
}

#[test]
fn a_rule_for_the_whole_world_is_asked_with_the_slot_and_is_in_no_save() {
    let only_slot_two = |arrival: &Arrival<'_>| {
        if arrival.contents.owner_of(arrival.container.id()) == Some(BOB)
            && arrival.slot != Some(&Slot::Index(2))
        {
            Err(Refusal::new("No."))
        } else {
            Ok(())
        }
    };
    let (mut world, [_, _, theirs, _]) = world_with(extensions().world_rule(only_slot_two));
    assert_eq!(refused(&mut world, |tx| tx.create("rock", 1, theirs)), Refusal::new("No."));
    world.transact(|tx| tx.create("rock", 1, (theirs, Slot::Index(2)))).unwrap();
    assert!(reloaded(&world, catalog()).1.recovered().is_empty());
}

#[test]
fn giving_a_part_away_hides_no_destruction_from_a_rule_on_departures() {
    let (mut world, [pack, ..]) =
        world_with(extensions().departure_rule(|departure| {
            departure.to.map(drop).ok_or(Refusal::new("Indestructible."))
        }));
    let coins = create(&mut world, "coin", 10, pack);
    for count in [1, 9] {
        refused(&mut world, |tx| tx.split(coins, 1, pack).and_then(|_| tx.consume(coins, count)));
    }
    world.transact(|tx| tx.split(coins, 1, pack)).unwrap();
}

#[test]
fn a_refusal_before_the_commit_names_only_the_hidden_bag() {
    let rule = extensions().departure_rule(|departure| {
        let is_kept =
            departure.changes_hands() && departure.item.definition().id().as_str() == "rock";
        if is_kept { Err(Refusal::new("A rock.")) } else { Ok(()) }
    });
    let hook = extensions().before_commit(|_, changes| {
        let is_kept = |change: &Change| {
            change.before.as_ref().is_some_and(|item| item.definition().id().as_str() == "rock")
        };
        if changes.iter().any(is_kept) { Err(Refusal::new("A rock.")) } else { Ok(()) }
    });
    let hiding = catalog_of(&ITEMS.replace("maxWeight = 8", "access = \"Hidden\""));
    for extensions in [rule, hook] {
        let (mut world, [pack, .., ground]) = world_with(extensions);
        let chest = create(&mut world, "crate", 1, pack);
        let bag = create(&mut world, "bag", 1, inside(chest));
        create(&mut world, "rock", 1, inside(bag));
        assert_eq!(refused(&mut world, |tx| tx.move_to(chest, ground)), Refusal::new("A rock."));
        world.set_catalog(hiding.clone()).unwrap();
        let refusal = refused(&mut world, |tx| tx.move_to(chest, ground));
        assert_eq!(refusal.to_string(), "crate is not allowed in there.");
    }
}

//! The largest stack that a container takes in one slot.

use item_inventory::*;

use crate::common::*;

const GEMS: &str = r#"
[ruby.fragments]
Stack = { max = 10 }
Equipment = { slots = ["Socket"], modifiers = { Attack = 5 } }

[blade.fragments]
NestedContainer = { layout = { Slots = ["Socket.A", "Socket.B"] } }

[fine_blade]
extends = "blade"

[staff.fragments]
NestedContainer = { layout = { Slots = ["Socket.A"] }, rules = { maxStack = 3 } }
"#;

fn game(file: &str) -> (Inventory, ContainerId) {
    let mut world = world_of(catalog_of(file));
    let pack = world.add_container(ContainerSpec::list(4).owner(ANN)).unwrap();
    (world, pack)
}

#[test]
fn a_socket_takes_one_gem_by_every_way_in() {
    let (mut world, pack) = game(GEMS);
    let sockets = inside(create(&mut world, "blade", 1, pack));
    let (rubies, first) = (create(&mut world, "ruby", 5, pack), Slot::Named(tag("Socket.A")));
    refused(&mut world, |tx| tx.move_to(rubies, sockets));
    refused(&mut world, |tx| tx.split(rubies, 2, sockets));
    refused(&mut world, |tx| tx.equip(rubies));
    refused(&mut world, |tx| tx.move_part(rubies, 2, (sockets, first.clone())));

    let set = world.transact(|tx| tx.move_part(rubies, 1, sockets)).unwrap();
    refused(&mut world, |tx| tx.merge(rubies, set));
    refused(&mut world, |tx| tx.swap(rubies, set));
    refused(&mut world, |tx| tx.create("ruby", 1, (sockets, first.clone())));
    assert_eq!(world.transact(|tx| tx.move_up_to(rubies, 4, sockets)), Ok(1));
    assert_eq!((counts(&world, sockets), world.grants(ANN).count()), (vec![1, 1], 2));
}

#[test]
fn a_containers_rules_can_say_more_or_less() {
    let (mut world, pack) = game(GEMS);
    let sockets = inside(create(&mut world, "staff", 1, pack));
    assert_eq!(world.transact(|tx| tx.create_up_to("ruby", 9, sockets)), Ok(3));

    // So many stacks that the container has an index of them.
    let shelf = world.add_container(ContainerSpec::endless().max_stack(4)).unwrap();
    (0..101).for_each(|_| _ = create(&mut world, "ruby", 3, shelf));
    assert_eq!(counts(&world, shelf), [vec![4; 75], vec![3]].concat());
    refused(&mut world, |tx| tx.change_container(shelf, |spec| spec.max_stack(3)));

    let belt = world.add_container(ContainerSpec::slots(["Socket.Belt"])).unwrap();
    assert_eq!(world.transact(|tx| tx.create_up_to("ruby", 99, belt)), Ok(10));
}

#[test]
fn a_stack_that_was_stored_in_a_socket_stays_and_does_not_grow() {
    let roomy = GEMS.replace(r#""Socket.B"] }"#, r#""Socket.B"] }, rules = { maxStack = 9 }"#);
    let (mut earlier, pack) = game(&roomy);
    let blade = create(&mut earlier, "blade", 1, pack);
    let rubies = create(&mut earlier, "ruby", 3, inside(blade));

    let (mut world, loaded) = reloaded(&earlier, catalog_of(GEMS));
    assert_eq!(loaded.recovered(), []);
    let changed = world.transact(|tx| {
        tx.set_module(blade, Curse { power: 1.0 })?;
        tx.transform(blade, "fine_blade")?;
        tx.sort(inside(blade))?;
        tx.create("ruby", 1, inside(blade))
    });
    assert_ne!(changed.unwrap(), rubies);
    assert_eq!(counts(&world, inside(blade)), [3, 1]);
}

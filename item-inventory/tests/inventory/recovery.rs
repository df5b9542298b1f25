//! A catalog changes under stored items. A load and a swap while running must agree.

use item_core::{Catalog, Handle};
use item_inventory::*;

use crate::common::*;
use crate::operations::*;

fn changed(from: &str, to: &str) -> Catalog {
    assert!(ITEMS.contains(from));
    catalog_of(&ITEMS.replace(from, to))
}

fn without(id: &str) -> Catalog {
    catalog().iter().filter(|definition| definition.id().as_str() != id).cloned().collect()
}

fn swap(world: &mut Inventory, catalog: Catalog) -> Vec<(Handle, Misfit)> {
    let (later, loaded) = reloaded(world, catalog.clone());
    let (events, mut mirror) = (world.event_queue(), Mirror::of(world));
    assert_eq!(world.set_catalog(catalog).unwrap(), loaded);
    assert_eq!(saved(world), saved(&later));
    mirror.follow(&events.drain(), world);
    loaded.recovered().iter().map(|recovered| (recovered.item, recovered.misfit)).collect()
}

#[test]
fn a_reordered_catalog_changes_nothing() {
    let (mut world, [pack]) = with([ContainerSpec::list(9)]);
    ["arrow", "sword", "bag", "pet"]
        .into_iter()
        .for_each(|kind| _ = create(&mut world, kind, 2, pack));
    let (before, events) = (saved(&world), world.event_queue());
    assert_eq!(
        swap(&mut world, catalog_of(&ITEMS.rsplit("\n\n").collect::<Vec<_>>().join("\n\n"))),
        []
    );
    assert_eq!((saved(&world), events.drain()), (before, vec![Event::CatalogChanged]));
}

#[test]
fn an_item_waits_whole_for_its_definition_to_return() {
    let (mut world, [pack, worn]) = with([ContainerSpec::list(4), hands()]);
    let (sword, rock) = (create(&mut world, "sword", 1, worn), create(&mut world, "rock", 1, pack));
    set_modules(&mut world, sword, r#"[{"StructName":"Curse","Data":{"power":1}}]"#);
    let before = world.item(sword).unwrap().clone();

    assert_eq!(swap(&mut world, without("sword")), [(sword, Misfit::UnknownDefinition)]);
    let list = world.recovery(ANN).unwrap();
    assert_eq!(world.grants(ANN).count(), 0);
    assert!(matches!(
        refused(&mut world, |tx| tx.move_to(sword, pack)),
        Refusal::NoSuchDefinition { .. }
    ));
    assert_eq!(refused(&mut world, |tx| tx.move_to(rock, list)), Refusal::TakeOnly);

    assert_eq!(swap(&mut world, without("sword")), []);
    assert_eq!(swap(&mut world, catalog()), []);
    world.transact(|tx| tx.equip(sword)).unwrap();
    assert_eq!((world.item(sword), world.grants(ANN).count()), (Some(&before), 1));
}

#[test]
fn a_stack_over_a_lowered_limit_is_split_in_place() {
    let (mut world, [pack]) = with([ContainerSpec::list(4)]);
    let arrows = create(&mut world, "arrow", 50, pack);
    set_modules(&mut world, arrows, r#"[{"StructName":"Curse","Data":{"power":1}}]"#);
    let rock = create(&mut world, "rock", 1, pack);
    assert_eq!(swap(&mut world, changed("max = 64", "max = 20")), []);
    assert_eq!(counts(&world, pack), [20, 1, 20, 10]);
    assert_eq!(world.item_at(pack, &Slot::Index(0)).unwrap().handle(), arrows);
    assert!(world.items().all(|item| item.has::<Curse>() == (item.handle() != rock)));
}

#[test]
fn only_the_part_of_a_stack_that_has_no_slot_is_recovered_and_is_split_as_it_is_taken_out() {
    let (mut world, [pack, spare]) = with([ContainerSpec::list(2), ContainerSpec::list(4)]);
    let arrows = create(&mut world, "arrow", 55, pack);
    assert_eq!(
        swap(&mut world, changed("max = 64", "max = 10")),
        [(arrows, Misfit::StackTooLarge)]
    );
    assert_eq!((counts(&world, pack), world.item(arrows).unwrap().count()), (vec![10, 10], 35));
    world.transact(|tx| tx.move_to(arrows, ANN)).unwrap();
    assert_eq!(counts(&world, spare), [10, 10, 10, 5]);
}

#[test]
fn a_load_that_runs_out_of_handles_recovers_what_it_cannot_split() {
    struct Few(std::ops::Range<u64>);
    impl HandleSource for Few {
        fn next_handle(&mut self) -> Option<Handle> {
            Handle::new(self.0.next()?)
        }
    }
    let (mut world, [pack]) = with([ContainerSpec::list(9)]);
    create(&mut world, "arrow", 45, pack);
    let lowered = changed("max = 64", "max = 10");
    for (handles, recovered) in [(0, vec![45]), (2, vec![25]), (4, vec![])] {
        let mut later = world_of(lowered.clone()).with_handles(Few(100..100 + handles));
        later.load(&world.save().unwrap()).unwrap();
        let list = later.recovery(ANN).map(|list| counts(&later, list));
        assert_eq!(list.unwrap_or_default(), recovered);
        assert_eq!(later.items().map(|item| item.count()).sum::<u32>(), 45);
        assert!(reloaded(&later, lowered.clone()).0.items().eq(later.items()));
    }
}

#[test]
fn a_smaller_bag_keeps_what_it_has_room_for() {
    let (mut world, [pack]) = with([ContainerSpec::list(4)]);
    let bag = create(&mut world, "bag", 1, pack);
    let rocks =
        [1, 2, 3].map(|slot| create(&mut world, "rock", 1, (inside(bag), Slot::Index(slot))));
    assert_eq!(swap(&mut world, changed("slots = 4", "slots = 2")), [(rocks[2], Misfit::NoRoom)]);
    assert_eq!(
        world.items_in(inside(bag)).map(|rock| rock.handle()).collect::<Vec<_>>(),
        [rocks[1], rocks[0]]
    );
}

#[test]
fn what_was_in_a_lost_bag_can_be_taken_out_at_once() {
    let (mut world, [pack]) = with([ContainerSpec::list(4)]);
    let quiver = create(&mut world, "quiver", 1, pack);
    let arrows = create(&mut world, "arrow", 5, ANN);
    assert_eq!(
        swap(&mut world, without("quiver")),
        [(quiver, Misfit::UnknownDefinition), (arrows, Misfit::BagGone)]
    );
    assert_eq!(world.transact(|tx| tx.move_to(arrows, ANN)), Ok(arrows));
}

#[test]
fn a_stack_of_what_has_become_a_bag_comes_out_as_bags() {
    // With room it is split in place, and without, as it is taken out.
    for (slots, recovered) in [(3, 0), (1, 1)] {
        let (mut world, [pack, _]) = with([ContainerSpec::list(slots), ContainerSpec::list(2)]);
        let (coins, mut link) = (create(&mut world, "coin", 3, pack), Link::new(&mut world));
        let bags = changed("Stack = { max = 100 }", "NestedContainer = { layout = { List = {} } }");
        assert_eq!(swap(&mut world, bags).len(), recovered);
        link.settle(&mut world);
        world.transact(|tx| tx.move_to(coins, ANN)).unwrap();
        create(&mut world, "rock", 1, inside(coins));
        link.settle(&mut world);
        for contents in [&*world, &*link.replica] {
            let bags = contents.items_within(ANN).filter_map(Placed::inner_container);
            assert_eq!((bags.count(), contents.total(inside(coins), "rock")), (3, 1));
        }
    }
}

#[test]
fn no_series_of_catalogs_loses_an_item_or_its_state() {
    let catalogs = [
        catalog(),
        without("bag"),
        without("arrow"),
        changed("max = 64", "max = 2"),
        changed("slots = 4", "slots = 1"),
        changed("width = 3", "width = 1"),
        changed(r###"["##", "##"]"###, r####"["###", "###", "###"]"####),
        changed("Slot.MainHand", "Slot.Back"),
        changed("NestedContainer = { layout = { List = { slots = 4 } } }", ""),
        changed("Stack = { max = 100 }", "NestedContainer = { layout = { List = {} } }"),
    ];
    // A stack may be split, so each is counted with all that are like it.
    let total_like = |world: &Inventory, item: &Placed| {
        let alike = world.items().filter(|other| other.stacks_with(item));
        alike.map(|other| u64::from(other.count())).sum::<u64>()
    };
    let total = |world: &Inventory| world.items().map(|item| u64::from(item.count())).sum::<u64>();
    let (mut random, mut recovered) = (Random::new(0), 0);
    for _ in 0..10 {
        let mut world = town();
        for _ in 0..12 {
            for _ in 0..40 {
                let operation = Operation::random(&mut random, &world);
                _ = world.transact(|tx| operation.run(tx));
            }
            let before = world.items().map(|item| (item.clone(), total_like(&world, item)));
            let (before, all) = (Vec::from_iter(before), total(&world));
            recovered += swap(&mut world, random.pick(&catalogs)).len();
            for (item, alike) in before {
                assert!(world.item(item.handle()).unwrap().stacks_with(&item));
                assert_eq!(total_like(&world, &item), alike);
            }
            assert_eq!(total(&world), all);
        }
    }
    assert!(recovered > 50, "{recovered}");
}

#[test]
fn a_loaded_recovery_list_joins_the_one_that_is_there() {
    let (mut world, mut saves) = (world(), Vec::new());
    for _ in 0..2 {
        world.set_catalog(catalog()).unwrap();
        let chest = world.add_container(ContainerSpec::list(1).owner(ANN)).unwrap();
        create(&mut world, "rock", 1, chest);
        world.set_catalog(catalog_of("[other]")).unwrap();
        saves.push(world.unload(ANN).unwrap());
    }
    saves.iter().for_each(|save| _ = world.load(save).unwrap());
    assert_eq!(counts(&world, world.recovery(ANN).unwrap()), [1, 1]);
    assert!(world.load(&saves[1]).is_err());
}

#[test]
fn what_was_in_a_lost_bag_is_hidden_if_the_bag_was_closed() {
    let hiding = "NestedContainer = { layout = { List = {} }, rules = { access = \"Hidden\" } }";
    let open = "NestedContainer = { layout = { List = {} } }";
    for (first, was_closed) in [(open, false), (hiding, true)] {
        for next in [String::new(), "[bag]".to_owned(), format!("[box.fragments]\n{hiding}")] {
            let mut world = world_of(catalog_of(&format!("[rock]\n[bag.fragments]\n{first}")));
            let next = catalog_of(&format!("[rock]\n{next}"));
            world.add_container(ContainerSpec::list(1).owner(ANN)).unwrap();
            let bag = create(&mut world, "bag", 1, ANN);
            let rock = create(&mut world, "rock", 1, inside(bag));
            let is_hidden = |world: &Inventory| {
                world.hidden_recovery(ANN) == Some(world.item(rock).unwrap().container())
            };
            assert_eq!(saved(&world).contains(r#""format":2"#), was_closed);
            assert_eq!(reloaded(&world, world.catalog().clone()).0.item(bag), world.item(bag));
            assert_eq!(is_hidden(&reloaded(&world, next.clone()).0), was_closed);
            world.set_catalog(next).unwrap();
            assert_eq!(is_hidden(&world), was_closed);
        }
    }
}

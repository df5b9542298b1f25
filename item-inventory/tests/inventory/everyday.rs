//! Setting a module, choosing a slot, changing a definition, and dice.

use item_core::Item;
use item_inventory::fragments::PromotionFragment;
use item_inventory::replication::Request;
use item_inventory::*;

use crate::common::*;

#[test]
fn set_module_adds_or_replaces_but_never_overwrites_what_is_held() {
    let (mut world, [pack]) = with([ContainerSpec::list(1)]);
    let rock = create(&mut world, "rock", 1, pack);
    for power in [1.0, 2.0] {
        world.transact(|tx| tx.set_module(rock, Curse { power })).unwrap();
        assert_eq!(world.item(rock).unwrap().get(), Some(&Curse { power }));
    }
    set_modules(&mut world, rock, r#"[{"StructName":"Curse","Data":{"schemaVersion":9}}]"#);
    let refusal = refused(&mut world, |tx| tx.set_module(rock, Curse { power: 1.0 }));
    assert_eq!(refusal, Refusal::Held);
}

#[test]
fn equip_at_displaces_all_that_is_in_the_way_or_nothing() {
    let (mut world, [pack, worn]) = with([ContainerSpec::list(2), hands()]);
    world.set_attribute(ANN, tag("Attribute.Strength"), 15.0);
    ["sword", "shield"].iter().for_each(|id| _ = create(&mut world, id, 1, worn));
    let [item, rock] = ["greatsword", "rock"].map(|id| create(&mut world, id, 1, pack));
    let slot = Slot::Named(tag("Slot.MainHand"));
    let refusal = refused(&mut world, |tx| tx.equip_at(item, worn, slot.clone()));
    assert!(matches!(refusal, Refusal::NoRoom { .. }));

    world.transact(|tx| tx.destroy(rock)).unwrap();
    Link::new(&mut world)
        .ask(&mut world, Request::EquipAt { item, container: worn, slot })
        .unwrap();
    assert_eq!((world.item(item).unwrap().container(), counts(&world, pack)), (worn, vec![1, 1]));
}

#[test]
fn a_transformed_item_keeps_its_handle_and_state_and_passes_the_gate() {
    let (mut world, [pack]) = with([ContainerSpec::list(3).max_weight(4)]);
    let (item, coins) = (create(&mut world, "charm", 1, pack), create(&mut world, "coin", 9, pack));
    world.transact(|tx| tx.set_module(item, Curse { power: 3.0 })).unwrap();
    let (mut link, events) = (Link::new(&mut world), world.event_queue());

    world.transact(|tx| tx.transform(item, "bag")).unwrap();
    let events = events.drain();
    assert!(events.contains(&Event::Transformed { item }), "{events:?}");
    assert!(events.iter().any(|event| matches!(event, Event::Revoked { .. })));
    assert!(!events.iter().any(|own| matches!(own, Event::Added { .. } | Event::Removed { .. })));
    assert_eq!(world.item(item).unwrap().get(), Some(&Curse { power: 3.0 }));

    let rock = create(&mut world, "rock", 1, inside(item));
    assert_eq!(refused(&mut world, |tx| tx.transform(item, "charm")), Refusal::NotEmpty);
    let ammo_only = refused(&mut world, |tx| tx.transform(item, "quiver"));
    assert!(matches!(ammo_only, Refusal::NotAllowed { .. }));
    assert!(matches!(
        refused(&mut world, |tx| tx.transform(Target::WholeStack(coins), "rock")),
        Refusal::StackFull { .. }
    ));

    for (id, is_bag) in [("crate", true), ("pet", false)] {
        world.transact(|tx| if is_bag { Ok(()) } else { tx.destroy(rock) }).unwrap();
        world.transact(|tx| tx.transform(item, id)).unwrap();
        link.settle(&mut world);
        for contents in [&*link.replica, &*reloaded(&world, catalog()).0] {
            assert_eq!(contents.view(pack).to_string(), world.view(pack).to_string());
            assert_eq!(contents.item(item), world.item(item));
            assert_eq!(contents.container(inside(item)).is_some(), is_bag);
        }
    }
}

#[test]
fn dice_choose_by_weight() {
    let mut world = world();
    let (mut dice, mut counts) = (world.transact(|tx| Ok(tx.dice())).unwrap(), [0; 4]);
    (0..4000).for_each(|_| counts[*dice.choose(&[0, 1, 3], |own| *own).unwrap() as usize] += 1);
    assert!(counts[0] == 0 && (900..1100).contains(&counts[1]), "{counts:?}");
    assert_eq!((dice.choose(&[0], |own| *own), dice.choose(&[], |own| *own)), (None, None));
}

#[test]
fn a_hook_is_told_the_innermost_context_of_its_type() {
    let hooked =
        extensions().creation_hook(|item: &mut Item, _: &mut Dice, creation: &Creation<'_>| {
            Ok(item.set_number(tag("Level"), creation.context().copied().unwrap_or(0.0))?)
        });
    let (world, [pack]) = with([ContainerSpec::list(3)]);
    let mut world = world.with_extensions(hooked);
    let made = world.transact(|tx| {
        let make = |tx: &mut Transaction<'_>| tx.attempt(|tx| tx.create("rock", 1, pack));
        let inner = tx.with_context(&1.0, |tx| tx.with_context(&2.0, make))?;
        let other = tx.with_context(&1.0, |tx| tx.with_context(&"text", make))?;
        Ok([inner, other, make(tx)?])
    });
    let levels = made.unwrap().map(|item| world.item(item).unwrap().number(&tag("Level")));
    assert_eq!(levels, [2.0, 1.0, 0.0].map(Some));
}

#[test]
fn no_item_is_made_of_data() {
    let file = "[rock]\n[table]\ndata = true\naliases = ['old_table']\n[heir]\nextends = 'table'\n\
        [relic]\nextends = 'table'\ndata = false\n\
        [pet]\naliases = ['old_pet']\nfragments.Promotion.behaviour = 'Pet'";
    let mut world = world_of(catalog_of(file).assume_data::<PromotionFragment>());
    let pack = world.add_container(ContainerSpec::list(3)).unwrap();
    let [rock, _] = ["rock", "relic"].map(|id| create(&mut world, id, 1, pack));
    for id in ["table", "old_table", "heir", "pet", "old_pet"] {
        let refusal = refused(&mut world, |tx| tx.create(id, 1, pack));
        assert!(matches!(refusal, Refusal::NoSuchDefinition { .. }), "{id}");
        assert_eq!(refused(&mut world, |tx| tx.transform(rock, id)), refusal);
    }
}

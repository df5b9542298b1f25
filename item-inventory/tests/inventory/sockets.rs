//! Equipment inside equipment, and containers that are set apart.

use item_core::{Handle, Item};
use item_inventory::*;

use crate::common::*;
use crate::operations::Mirror;

#[test]
fn a_gem_counts_as_worn_only_while_its_host_is_worn_and_whole() {
    let (mut world, [stash, _]) = with([ContainerSpec::list(4), hands()]);
    let buckler = create(&mut world, "buckler", 1, stash);
    let gem = create(&mut world, "gem", 1, inside(buckler));
    let (events, mut mirror, mut link) =
        (world.event_queue(), Mirror::of(&world), Link::new(&mut world));

    type Step<'a> = &'a dyn Fn(&mut Transaction<'_>) -> Result<(), Refusal>;
    let steps: [(Step<'_>, bool); 7] = [
        (&|_| Ok(()), false),
        (&|tx| tx.equip(buckler), true),
        (&|tx| tx.wear(buckler, 9.0).map(drop), false),
        (&|tx| tx.repair(buckler, 1.0).map(drop), true),
        (&|tx| tx.set_equipment_state(buckler, EquipmentState::Holstered), false),
        (&|tx| tx.set_equipment_state(buckler, EquipmentState::Worn), true),
        (&|tx| tx.unequip(buckler).map(drop), false),
    ];
    for (step, is_worn) in steps {
        world.transact(step).unwrap();
        mirror.follow(&events.drain(), &world);
        link.settle(&mut world);
        for contents in [&*world, &*link.replica] {
            let grants = contents.grants(ANN).filter(|(item, _)| *item == gem);
            assert_eq!(grants.count(), if is_worn { 4 } else { 1 });
        }
    }
}

/// A socket for each letter of the host's Veil.
struct Lettered;

fn letters(host: Option<&Placed>) -> &[u8] {
    host.and_then(|host| host.get::<Veil>()).map_or(b"", |veil| veil.secret.as_bytes())
}

impl Layout for Lettered {
    fn slots(&self, _: &Item, site: Site<'_>) -> Vec<Slot> {
        (0..letters(site.host).len() as u32).map(Slot::Index).collect()
    }

    fn equips(&self) -> bool {
        true
    }
}

/// A socket takes what starts with its letter.
fn by_initial(arrival: &Arrival<'_>) -> Result<(), Refusal> {
    let Some(Slot::Index(index)) = arrival.slot else { return Ok(()) };
    let initial = arrival.item.definition().id().as_str().as_bytes()[0];
    (letters(arrival.host)[*index as usize] == initial).then_some(()).ok_or(Refusal::new("Colour."))
}

fn veil(letters: &str) -> Veil {
    Veil { secret: letters.into() }
}

/// Ann has a staff in a pack of one slot, a hand and a stash.
fn smithy(more: Extensions) -> (Inventory, Handle, ContainerId) {
    let staff = r#"[staff.fragments]
        Equipment = { slots = ["Slot.MainHand"] }
        NestedContainer = { layout = { Custom = "Lettered" }, rules = { custom = ["Initial"] } }"#;
    let all = more.layout("Lettered", Lettered).rule("Initial", by_initial);
    let mut world = world_of(catalog_of(&format!("{ITEMS}\n{staff}"))).with_extensions(all);
    let specs = [ContainerSpec::list(4).set_apart(), ContainerSpec::list(1), hands()];
    let [stash, pack, _] = specs.map(|spec| world.add_container(spec.owner(ANN)).unwrap());
    let staff = create(&mut world, "staff", 1, pack);
    world.transact(|tx| tx.set_module(staff, veil("rgg"))).unwrap();
    (world, staff, stash)
}

#[test]
fn a_host_decides_its_sockets_and_cannot_be_edited_from_under_its_gems() {
    let (mut world, staff, _) = smithy(extensions());
    let gem = create(&mut world, "gem", 1, inside(staff));
    assert_eq!(world.item(gem).unwrap().slot(), &Slot::Index(1));
    let colour = Refusal::new("Colour.");
    assert_eq!(refused(&mut world, |tx| tx.move_to(gem, (inside(staff), Slot::Index(0)))), colour);
    refused(&mut world, |tx| tx.move_to(gem, (inside(staff), Slot::Index(3))));

    assert_eq!(refused(&mut world, |tx| tx.set_module(staff, veil("grg"))), colour);
    let too_few = refused(&mut world, |tx| tx.set_module(staff, veil("g")));
    assert!(matches!(too_few, Refusal::DoesNotFit { .. }));
    world.transact(|tx| tx.set_module(staff, veil("rgrrg")).and(tx.sort(inside(staff)))).unwrap();
    create(&mut world, "gem", 1, (inside(staff), Slot::Index(4)));

    let mut later = smithy(extensions()).0;
    _ = later.unload(ANN).unwrap();
    assert!(later.load(&world.save().unwrap()).unwrap().recovered().is_empty());
    assert_eq!(later.item(gem), world.item(gem));
}

#[test]
fn a_source_of_grants_follows_the_host_and_the_contents() {
    let (mut world, staff, stash) =
        smithy(extensions().grant_source(|item: &Placed, site: Site<'_>, contents: &Contents| {
            let gems = item.inner_container().map_or(0, |inner| contents.items_in(inner).count());
            vec![Grant::Attribute(tag("Seen"), (10 * gems + letters(site.host).len()) as f64)]
        }));
    let seen = |world: &Inventory| -> f64 {
        let amount = |(_, grant): (_, &Grant)| match grant {
            Grant::Attribute(name, amount) if *name == tag("Seen") => *amount,
            _ => 0.0,
        };
        world.grants(ANN).map(amount).sum()
    };
    let gem = create(&mut world, "gem", 1, inside(staff));
    assert_eq!(seen(&world), 13.0);
    world.transact(|tx| tx.set_module(staff, veil("rg"))).unwrap();
    assert_eq!(seen(&world), 12.0);
    world.transact(|tx| tx.move_to(gem, stash)).unwrap();
    assert_eq!(seen(&world), 0.0);
}

#[test]
fn what_is_set_apart_is_reached_only_by_its_id() {
    let (mut world, staff, stash) = smithy(extensions());
    let no_room = |refusal| assert!(matches!(refusal, Refusal::NoRoom { .. }), "{refusal}");
    no_room(refused(&mut world, |tx| tx.create("gem", 1, ANN)));

    let bag = create(&mut world, "bag", 1, stash);
    [inside(staff), stash, inside(bag)].iter().for_each(|to| _ = create(&mut world, "gem", 1, *to));
    let refusal = refused(&mut world, |tx| tx.consume_from(ANN, "gem", 1));
    assert!(matches!(refusal, Refusal::NotEnough { held: 0, .. }));
    assert_eq!((world.total(ANN, "gem"), world.at_hand(ANN).count()), (3, 1));
    world.transact(|tx| tx.consume_from(stash, "gem", 2)).unwrap();

    world.transact(|tx| tx.equip(staff).and(tx.create("rock", 1, ANN))).unwrap();
    no_room(refused(&mut world, |tx| tx.unequip(staff)));
}

#[test]
fn a_save_and_a_replica_know_what_is_set_apart() {
    let (mut world, [stash, _]) =
        with([ContainerSpec::list(1).set_apart(), ContainerSpec::list(1)]);
    create(&mut world, "gem", 1, stash);
    assert!(saved(&world).starts_with(r#"{"format":2,"#));
    let link = Link::new(&mut world);
    for contents in [&*link.replica, &*reloaded(&world, catalog()).0] {
        assert_eq!((contents.total(ANN, "gem"), contents.at_hand(ANN).count()), (1, 0));
    }
}

#[test]
fn a_save_and_a_definition_without_the_rule_get_the_one_that_the_game_assumes() {
    let file = "[gem]\n[ring.fragments.NestedContainer]\nlayout.List = {}\ntag = 'Apart.Sockets'";
    let (mut old, stash) = (world_of(catalog_of(file)), ContainerSpec::list(2).tag("Apart.Stash"));
    let [in_stash, pack] = [stash.clone(), ContainerSpec::list(2)]
        .map(|spec| old.add_container(spec.owner(ANN)).unwrap());
    let ring = create(&mut old, "ring", 1, pack);
    [in_stash, inside(ring)].iter().for_each(|to| _ = create(&mut old, "gem", 1, *to));
    assert!(saved(&old).starts_with(r#"{"format":1,"#));

    let mut world =
        world_of(catalog_of(file)).with_extensions(extensions().assume_set_apart("Apart"));
    world.load(&old.save().unwrap()).unwrap();
    let link = Link::new(&mut world);
    for contents in [&*world, &*link.replica] {
        assert_eq!((contents.total(ANN, "gem"), contents.at_hand(ANN).count()), (2, 1));
    }
    let refusal = refused(&mut world, |tx| tx.add_container(stash.clone()));
    assert!(refusal.to_string().contains("`.set_apart()`"), "{refusal}");
    world.add_container(stash.set_apart()).unwrap();
}

//! Each shipped fragment, with the system that acts on it. Stack, Size, Weight and NestedContainer
//! are in `stacks` and `containers`.

use std::time::Duration;

use item_core::Handle;
use item_inventory::*;

use crate::common::*;

fn names(contents: &Contents, container: ContainerId) -> Vec<&str> {
    contents.items_in(container).map(|item| item.display_name()).collect()
}

fn grants(world: &Inventory) -> Vec<Grant> {
    world.grants(ANN).map(|(_, grant)| grant.clone()).collect()
}

fn rolls(world: &Inventory, item: Handle) -> Vec<f64> {
    world.item(item).unwrap().numbers().map(|(_, value)| value).collect()
}

#[test]
fn display_names_an_item_in_views_and_refusals() {
    let (mut world, [pack]) = with([ContainerSpec::list(1).tag("Pack")]);
    create(&mut world, "arrow", 2, pack);
    assert_eq!(world.view(pack).to_string(), "Pack\n  0: Arrow x2\n");
    assert_eq!(
        refused(&mut world, |tx| tx.create("sword", 1, pack)).to_string(),
        "There is no room for Sword."
    );
}

#[test]
fn rarity_sorts_and_is_matched_by_rules() {
    let (mut world, [pack, vault]) =
        with([ContainerSpec::list(4), ContainerSpec::list(4).allow("Rarity.Rare")]);
    let [rock, _, _, sword] =
        ["rock", "coin", "arrow", "sword"].map(|kind| create(&mut world, kind, 1, pack));
    world.transact(|tx| tx.sort(pack)).unwrap();
    assert_eq!(names(&world, pack), ["Sword", "Arrow", "coin", "rock"]);
    refused(&mut world, |tx| tx.move_to(rock, vault));
    world.transact(|tx| tx.move_to(sword, vault)).unwrap();
}

#[test]
fn container_placement_fills_the_preferred_container_first() {
    let (mut world, [pack]) = with([ContainerSpec::list(4)]);
    let quiver = create(&mut world, "quiver", 1, pack);
    create(&mut world, "arrow", 130, ANN);
    assert_eq!((counts(&world, inside(quiver)), counts(&world, pack)), (vec![64, 64], vec![1, 2]));
}

#[test]
fn equipment_has_a_look_and_grants_for_each_state() {
    let (mut world, [pack, _]) = with([ContainerSpec::list(4), hands()]);
    let [sword, rock] = ["sword", "rock"].map(|kind| create(&mut world, kind, 1, pack));
    assert_eq!(refused(&mut world, |tx| tx.equip(rock)).to_string(), "rock cannot be equipped.");
    let state = |world: &Inventory| {
        (world.item(sword).unwrap().stance().map(|stance| stance.socket.clone()), grants(world))
    };

    world.transact(|tx| tx.equip(sword)).unwrap();
    assert_eq!(
        state(&world),
        (Some("hand".to_owned()), vec![Grant::Attribute(tag("Attack"), 5.0)])
    );
    world.transact(|tx| tx.set_equipment_state(sword, EquipmentState::Holstered)).unwrap();
    assert_eq!(state(&world), (Some("hip".to_owned()), vec![Grant::Effect(tag("Calm"))]));
    world.transact(|tx| tx.unequip(sword)).unwrap();
    assert_eq!(state(&world), (None, vec![]));
}

#[test]
fn two_handed_equipment_displaces_both_hands_or_nothing() {
    let (mut world, [pack, worn]) = with([ContainerSpec::list(2), hands()]);
    world.set_attribute(ANN, tag("Attribute.Strength"), 15.0);
    ["sword", "shield"].into_iter().for_each(|kind| _ = create(&mut world, kind, 1, worn));
    let [greatsword, rock] = ["greatsword", "rock"].map(|kind| create(&mut world, kind, 1, pack));
    refused(&mut world, |tx| tx.equip(greatsword));
    world.transact(|tx| tx.destroy(rock).and_then(|()| tx.equip(greatsword))).unwrap();
    assert_eq!(
        (names(&world, worn), names(&world, pack)),
        (vec!["greatsword"], vec!["Sword", "shield"])
    );
}

#[test]
fn value_is_totalled_through_bags() {
    let (mut world, [pack]) = with([ContainerSpec::list(4)]);
    let bag = create(&mut world, "bag", 1, pack);
    create(&mut world, "sword", 1, pack);
    create(&mut world, "arrow", 5, inside(bag));
    assert_eq!(world.value(ANN, &tag("Gold")).unwrap().to_string(), "12.5");
}

#[test]
fn usable_consumes_cools_down_and_runs_its_action() {
    let heal = |tx: &mut Transaction<'_>, used: &Usage<'_>| {
        tx.create("rock", 1, used.item.container()).map(drop)
    };
    let mut world = world().with_extensions(Extensions::new().action("Heal", heal));
    let pack = world.add_container(ContainerSpec::list(2).owner(ANN)).unwrap();
    let (potions, events) = (create(&mut world, "potion", 3, pack), world.event_queue());
    world.transact(|tx| tx.use_item(potions)).unwrap();
    assert_eq!(counts(&world, pack), [2, 1]);
    assert!(events.drain().contains(&Event::Used {
        item: potions,
        owner: Some(ANN),
        action: tag("Heal")
    }));

    world.tick(Duration::from_millis(1500));
    assert_eq!(
        refused(&mut world, |tx| tx.use_item(potions)).to_string(),
        "potion is ready in 1 s."
    );
    world.tick(Duration::from_millis(500));
    assert!(
        matches!(refused(&mut world, |tx| tx.use_item(potions)), Refusal::NoRoom { .. }),
        "a refused action undoes the use"
    );
}

#[test]
fn a_charge_is_spent_from_one_item_of_a_stack() {
    let (mut world, [pack]) = with([ContainerSpec::list(2)]);
    let wands = create(&mut world, "wand", 2, pack);
    (0..3).for_each(|_| _ = world.transact(|tx| tx.use_item(wands)).unwrap());
    assert_eq!(
        world.items_in(pack).map(|wand| wand.charges_left().unwrap()).collect::<Vec<_>>(),
        [0, 1]
    );
    assert_eq!(
        refused(&mut world, |tx| tx.use_item(wands)).to_string(),
        "wand has no charges left."
    );
}

#[test]
fn durability_breaks_or_destroys_and_repair_stops_at_new() {
    let (mut world, [pack]) = with([ContainerSpec::list(2)]);
    let [charm, knife] = ["charm", "knife"].map(|kind| create(&mut world, kind, 1, pack));
    let events = world.event_queue();
    for item in [charm, knife] {
        assert_eq!(world.transact(|tx| tx.wear(item, 99.0)), Ok(0.0));
        assert!(events.drain().contains(&Event::Broke { item }));
    }
    assert!(world.item(charm).unwrap().is_broken() && world.item(knife).is_none());
    refused(&mut world, |tx| tx.repair(charm, f64::NAN));
    assert_eq!(world.transact(|tx| tx.repair(charm, 99.0)), Ok(2.0));
    assert_eq!(grants(&world), [Grant::Effect(tag("Luck"))]);
}

#[test]
fn a_grant_is_revoked_exactly_once_however_its_item_goes() {
    type Exit = fn(&mut Transaction<'_>, Handle, Handle, ContainerId) -> Result<(), Refusal>;
    let exits: [Exit; 6] = [
        |tx, charm, _, ground| tx.drop_item(charm, ground),
        |tx, _, bag, ground| tx.drop_item(bag, ground),
        |tx, charm, _, _| tx.destroy(charm),
        |tx, _, bag, _| tx.destroy(bag),
        |tx, charm, _, _| tx.wear(charm, 2.0).map(drop),
        |tx, charm, bag, _| tx.wear(charm, 2.0).and_then(|_| tx.destroy(bag)),
    ];
    for exit in exits {
        let (mut world, [pack]) = with([ContainerSpec::list(2)]);
        let (ground, events) =
            (world.add_container(ContainerSpec::ground()).unwrap(), world.event_queue());
        let bag = create(&mut world, "bag", 1, pack);
        let item = create(&mut world, "charm", 1, pack);
        world.transact(|tx| tx.move_to(item, inside(bag))).unwrap();
        world.transact(|tx| exit(tx, item, bag, ground)).unwrap();
        _ = world.transact(|tx| tx.destroy(bag));

        let mut told = events.drain();
        told.retain(|event| matches!(event, Event::Granted { .. } | Event::Revoked { .. }));
        let grant = Grant::Effect(tag("Luck"));
        assert_eq!(
            told,
            [
                Event::Granted { item, owner: ANN, grant: grant.clone() },
                Event::Revoked { item, owner: ANN, grant }
            ]
        );
    }
}

#[test]
fn prerequisites_hold_on_every_way_in() {
    let (mut world, [pack, worn]) = with([ContainerSpec::list(4), hands()]);
    world.set_attribute(ANN, tag("Attribute.Strength"), 12.0);
    let (greatsword, sword) =
        (create(&mut world, "greatsword", 1, pack), create(&mut world, "sword", 1, worn));
    let text = "Needs 15 Strength; you have 12.";
    assert_eq!(refused(&mut world, |tx| tx.equip(greatsword)).to_string(), text);
    assert_eq!(refused(&mut world, |tx| tx.move_to(greatsword, worn)).to_string(), text);
    assert_eq!(refused(&mut world, |tx| tx.swap(sword, greatsword)).to_string(), text);
    assert_eq!(refused(&mut world, |tx| tx.create("greatsword", 1, worn)).to_string(), text);
}

#[test]
fn prerequisites_can_require_and_forbid_items_also_for_what_comes_in_a_bag() {
    let (mut world, [pack]) = with([ContainerSpec::list(4)]);
    let ground = world.add_container(ContainerSpec::ground()).unwrap();
    let bag = create(&mut world, "bag", 1, ground);
    create(&mut world, "key", 1, inside(bag));
    assert_eq!(refused(&mut world, |tx| tx.pick_up(bag, ANN)).to_string(), "Needs charm.");
    let [_, rock] = ["charm", "rock"].map(|kind| create(&mut world, kind, 1, pack));
    assert_eq!(
        refused(&mut world, |tx| tx.pick_up(bag, ANN)).to_string(),
        "Not while you have rock."
    );
    world.transact(|tx| tx.destroy(rock).and_then(|()| tx.pick_up(bag, ANN))).unwrap();
}

#[test]
fn a_seed_gives_these_rolls_on_every_platform_whatever_did_not_roll_between() {
    let (mut world, [a, b]) = with([ContainerSpec::list(4), ContainerSpec::list(4)]);
    let first = create(&mut world, "sword", 1, a);
    world.dry_run(|tx| tx.create("sword", 1, a)).unwrap();
    refused(&mut world, |tx| tx.create("rock", 9, a));
    world.transact(|tx| tx.move_to(first, b).and_then(|_| tx.split(first, 1, a))).unwrap();
    let second = create(&mut world, "sword", 1, a);
    assert_eq!([rolls(&world, first), rolls(&world, second)], [[943.0, 1.5], [939.0, 1.5]]);
}

#[test]
fn rolls_cover_their_range_in_steps() {
    let (mut world, [pile]) = with([ContainerSpec::endless()]);
    create(&mut world, "sword", 100, pile);
    let mut speeds: Vec<f64> =
        world.items().map(|sword| sword.number(&tag("Speed")).unwrap()).collect();
    speeds.sort_by(f64::total_cmp);
    speeds.dedup();
    assert_eq!(speeds, [1.0, 1.25, 1.5, 1.75, 2.0]);
}

#[test]
fn world_model_says_what_can_be_dropped_and_what_is_picked_up_from_how_far() {
    let (mut world, [pack]) = with([ContainerSpec::list(4)]);
    let ground = world.add_container(ContainerSpec::ground()).unwrap();
    let bag = create(&mut world, "bag", 1, pack);
    create(&mut world, "heirloom", 1, inside(bag));
    assert_eq!(
        refused(&mut world, |tx| tx.drop_item(bag, ground)).to_string(),
        "heirloom cannot be dropped."
    );

    [("arrow", 2), ("arrow", 3), ("coin", 1)]
        .into_iter()
        .for_each(|(kind, count)| _ = create(&mut world, kind, count, ground));
    assert_eq!(
        world.transact(|tx| tx.pick_up_nearby(ground, ANN, |item| item.count().into())),
        Ok(2)
    );
    assert_eq!(counts(&world, ground), [3, 1]);
}

#[test]
fn the_games_check_finds_what_files_alone_cannot_show() {
    assert_eq!(world().check_catalog(), [""; 0]);
    let file = r#"
        a.fragments.Promotion = { behaviour = "Missing" }
        b.fragments.StatRolls = { stats = { Damage = { min = 2, max = 1 } } }
        c.fragments.Size = { shape = ["x"] }
        d.fragments = { Stack = { max = 2 }, NestedContainer = { layout = { List = {} } } }
    "#;
    let problems = world_of(catalog_of(file)).check_catalog();
    assert_eq!(
        problems.iter().map(|problem| &problem[..2]).collect::<Vec<_>>(),
        ["a:", "b:", "c:", "d:"]
    );
}

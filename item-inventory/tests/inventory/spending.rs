//! Making, using and using up items harms no other item.

use item_core::Item;
use item_inventory::*;

use crate::common::*;

const MORE: &str = r#"
[gift.fragments]
NestedContainer = { layout = { List = { slots = 2 } } }
Usable = { action = "Open" }
Durability = { max = 1, atZero = "Destroy" }

[dart.fragments]
Stack = { max = 5 }
Equipment = { slots = ["Slot"] }

[crown.fragments]
Stack = { max = 5 }
Prerequisites = { to = "Hold", forbidden = ["crown"] }
"#;

fn game(extensions: Extensions) -> (Inventory, ContainerId) {
    let mut world = world_of(catalog_of(&format!("{ITEMS}{MORE}"))).with_extensions(extensions);
    let pack = world.add_container(ContainerSpec::list(4).owner(ANN)).unwrap();
    (world, pack)
}

fn curse(item: &mut Item) -> Result<(), Refusal> {
    Ok(item.add(Curse { power: 1.0 }).map(drop)?)
}

#[test]
fn only_destroy_ends_what_is_in_a_bag() {
    let (mut world, pack) = game(Extensions::new().event_action("Open"));
    let gift = create(&mut world, "gift", 1, pack);
    create(&mut world, "coin", 50, inside(gift));
    assert_eq!(refused(&mut world, |tx| tx.use_item(gift)), Refusal::NotEmpty);
    assert_eq!(refused(&mut world, |tx| tx.consume(gift, 1)), Refusal::NotEmpty);
    world.transact(|tx| tx.wear(gift, 1.0)).unwrap();
    assert!(world.item(gift).unwrap().is_broken());
    assert_eq!(world.total(ANN, "coin"), 50);
}

#[test]
fn an_action_can_unpack_the_bag_that_it_consumes() {
    let open = |tx: &mut Transaction<'_>, usage: &Usage<'_>| {
        let inner = inside(usage.item.handle());
        let all: Vec<_> = tx.items_in(inner).map(|item| item.handle()).collect();
        all.into_iter().try_for_each(|item| tx.move_to(item, usage.item.container()).map(drop))
    };
    let (mut world, pack) = game(Extensions::new().action("Open", open));
    let gift = create(&mut world, "gift", 1, pack);
    create(&mut world, "coin", 50, inside(gift));
    world.transact(|tx| tx.use_item(gift)).unwrap();
    assert_eq!((world.item(gift), counts(&world, pack)), (None, vec![50]));
}

#[test]
fn of_a_stack_with_charges_the_one_that_paid_is_the_one_that_was_used() {
    let zap =
        |tx: &mut Transaction<'_>, usage: &Usage<'_>| tx.edit_item(usage.item.handle(), curse);
    let (mut world, pack) = game(Extensions::new().action("Zap", zap));
    let (wands, events) = (create(&mut world, "wand", 3, pack), world.event_queue());
    let used = world.transact(|tx| tx.use_item(wands)).unwrap();
    let state =
        |item| world.item(item).map(|own| (own.count(), own.charges_left(), own.has::<Curse>()));
    assert_eq!([state(used), state(wands)], [Some((1, Some(1), true)), Some((2, Some(2), false))]);
    assert_eq!(events.drain()[0], Event::Used { item: used, owner: Some(ANN), action: tag("Zap") });
}

#[test]
fn to_single_one_out_equips_nothing() {
    let (mut world, pack) = game(Extensions::new());
    let hands = world.add_container(hands().owner(ANN)).unwrap();
    let darts = create(&mut world, "dart", 5, hands);
    world.transact(|tx| tx.single_out(darts)).unwrap();
    assert_eq!([counts(&world, hands), counts(&world, pack)], [[4], [1]]);
}

#[test]
fn a_recipe_takes_the_plainest_first_and_nothing_equipped_or_with_a_module_unless_asked() {
    let (mut world, pack) = game(Extensions::new());
    let hands = world.add_container(hands().owner(ANN)).unwrap();
    let stolen = |item: &mut Item| Ok(_ = item.add_tag(tag("Stolen")));
    let order = world.transact(|tx| {
        Ok([
            tx.create("dart", 1, pack)?,
            tx.create_with("dart", 1, pack, stolen)?,
            tx.create_with("dart", 1, pack, curse)?,
            tx.create("dart", 1, hands)?,
        ])
    });
    let order = order.unwrap();
    let refusal = refused(&mut world, |tx| tx.consume_from(ANN, "dart", 3));
    assert_eq!(refusal.to_string(), "Needs 3 dart; you have 2.");
    let left = |contents: &Contents| order.map(|item| contents.item(item).is_some());
    for count in 1..=4 {
        let due = [0, 1, 2, 3].map(|place| place >= count);
        let asked =
            world.dry_run(|tx| tx.consume_where(ANN, "dart", count, |_| true).map(|()| left(tx)));
        let plain = world.dry_run(|tx| tx.consume_from(ANN, "dart", count).map(|()| left(tx)));
        assert_eq!((asked, plain.ok()), (Ok(due), (count <= 2).then_some(due)));
    }
}

#[test]
fn an_action_that_is_not_registered_costs_nothing_and_the_catalog_check_finds_it() {
    let (mut world, pack) = game(extensions());
    let gift = create(&mut world, "gift", 1, pack);
    let cause = "no action is registered as Open; add it with `Extensions::action`";
    assert_eq!(refused(&mut world, |tx| tx.use_item(gift)).to_string(), cause);
    assert_eq!(world.check_catalog(), [format!("gift: {cause}")]);
}

#[test]
fn wear_adds_up_exactly() {
    for (amount, times) in
        [(0.01, 1000), (0.1, 100), (0.07, 143), (1.0 / 3.0, 30), (0.1_f32.into(), 100)]
    {
        let (mut world, pack) = game(extensions());
        let sword = create(&mut world, "sword", 1, pack);
        let mut wear = || world.transact(|tx| tx.wear(sword, amount)).unwrap();
        assert_eq!((1..2000).find(|_| wear() == 0.0), Some(times), "{amount}");
        assert!(world.item(sword).unwrap().is_broken());

        let mut repair = || world.transact(|tx| tx.repair(sword, amount)).unwrap();
        assert_eq!((1..2000).find(|_| repair() == 10.0), Some(times), "{amount}");
        assert_eq!(world.transact(|tx| tx.wear(sword, 0.07)), Ok(9.93));
        assert_eq!(world.transact(|tx| tx.wear(sword, 1e-9)), Ok(9.929999));
        assert_eq!(world.transact(|tx| tx.wear(sword, f64::INFINITY)), Ok(0.0));
    }
}

#[test]
fn state_that_is_given_at_creation_stays_off_the_stack_that_was_there() {
    let (mut world, pack) = game(Extensions::new());
    let plain = create(&mut world, "potion", 3, pack);
    world.transact(|tx| tx.create_with("potion", 12, pack, curse)).unwrap();
    world.transact(|tx| tx.create_with("potion", 1, pack, curse)).unwrap();
    assert_eq!(counts(&world, pack), [3, 10, 3]);
    assert!(world.items().all(|item| item.has::<Curse>() == (item.handle() != plain)));

    let unsavable = |item: &mut Item| Ok(item.add(Curse { power: f64::NAN }).map(drop)?);
    refused(&mut world, |tx| tx.create_with("potion", 1, pack, unsavable));
}

#[test]
fn an_item_that_forbids_itself_is_held_once_even_if_it_stacks() {
    let (mut world, pack) = game(Extensions::new());
    refused(&mut world, |tx| tx.create("crown", 3, pack));
    assert_eq!(world.transact(|tx| tx.create_up_to("crown", 3, pack)), Ok(1));
    refused(&mut world, |tx| tx.create("crown", 1, pack));
}

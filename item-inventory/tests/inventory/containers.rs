use item_core::Decimal;
use item_inventory::*;

use crate::common::*;

fn decimal(text: &str) -> Decimal {
    text.parse().unwrap()
}

#[test]
fn a_bag_cannot_go_into_itself_or_a_bag_inside_it() {
    let (mut world, [pack]) = with([ContainerSpec::list(2)]);
    let outer = create(&mut world, "bag", 1, pack);
    let inner = create(&mut world, "bag", 1, inside(outer));
    let rock = create(&mut world, "rock", 1, inside(inner));
    for to in [outer, inner] {
        assert!(matches!(
            refused(&mut world, |tx| tx.move_to(outer, inside(to))),
            Refusal::InsideItself { .. }
        ));
    }
    for (a, b) in [(outer, inner), (inner, outer), (outer, rock), (rock, outer)] {
        refused(&mut world, |tx| tx.swap(a, b));
    }
}

#[test]
fn bags_go_16_deep_and_that_saves_and_replicates() {
    let (mut world, [pack]) = with([ContainerSpec::list(2)]);
    let first = create(&mut world, "bag", 1, pack);
    let last = (1..16).fold(first, |bag, _| create(&mut world, "bag", 1, inside(bag)));
    create(&mut world, "rock", 1, inside(last));
    assert_eq!(refused(&mut world, |tx| tx.create("bag", 1, inside(last))), Refusal::NestedTooDeep);
    let other = create(&mut world, "bag", 1, pack);
    assert_eq!(refused(&mut world, |tx| tx.move_to(first, inside(other))), Refusal::NestedTooDeep);

    assert_eq!(saved(&reloaded(&world, catalog()).0), saved(&world));
    assert_eq!(Link::new(&mut world).replica.total(ANN, "rock"), 1);
}

#[test]
fn automatic_placement_obeys_an_inner_bags_rules_and_an_outer_ones_weight() {
    let (mut world, [pack]) = with([ContainerSpec::list(1).max_weight(1)]);
    let quiver = create(&mut world, "quiver", 1, pack);
    refused(&mut world, |tx| tx.create("coin", 1, ANN));
    create(&mut world, "arrow", 6, ANN);
    assert!(matches!(
        refused(&mut world, |tx| tx.create("arrow", 5, ANN)),
        Refusal::TooHeavy { .. }
    ));
    assert!(matches!(
        refused(&mut world, |tx| tx.create("arrow", 5, (inside(quiver), Slot::Index(0)))),
        Refusal::TooHeavy { .. }
    ));
    assert_eq!(world.transact(|tx| tx.create_up_to("arrow", 5, ANN)), Ok(4));
    assert_eq!(counts(&world, inside(quiver)), [10]);
}

#[test]
fn a_bag_does_not_smuggle_what_a_container_denies() {
    let (mut world, [pack, temple]) =
        with([ContainerSpec::list(1), ContainerSpec::list(1).deny("Weapon")]);
    let bag = create(&mut world, "bag", 1, pack);
    create(&mut world, "sword", 1, inside(bag));
    assert_eq!(
        refused(&mut world, |tx| tx.move_to(bag, temple)).to_string(),
        "Sword is not allowed in there."
    );
}

#[test]
fn twelve_of_a_tenth_fit_a_limit_of_1_point_2_and_a_thirteenth_does_not() {
    let (mut world, [pack]) = with([ContainerSpec::endless().max_weight(decimal("1.2"))]);
    (0..12).for_each(|_| _ = create(&mut world, "arrow", 1, pack));
    assert_eq!(world.container(pack).unwrap().weight(), decimal("1.2"));
    assert_eq!(
        refused(&mut world, |tx| tx.create("arrow", 1, pack)).to_string(),
        "Arrow is too heavy; the limit is 1.2."
    );
}

#[test]
fn two_l_shapes_interlock() {
    let (mut world, [grid]) = with([ContainerSpec::grid(2, 4).tag("Case")]);
    create(&mut world, "hook", 1, (grid, Slot::cell(0, 1)));
    let turned = create(&mut world, "hook", 1, grid);
    assert_eq!(
        world.view(grid).to_string(),
        "Case\n  A A\n  B A\n  B A\n  B B\n  A: hook\n  B: hook\n"
    );
    assert_eq!(world.item_at(grid, &Slot::cell(1, 2)).map(|item| item.handle()), Some(turned));
    assert!(matches!(refused(&mut world, |tx| tx.create("coin", 1, grid)), Refusal::NoRoom { .. }));
}

#[test]
fn a_swap_of_different_sizes_happens_whole_or_not_at_all() {
    let (mut world, [grid]) = with([ContainerSpec::grid(4, 2)]);
    let shield = create(&mut world, "shield", 1, grid);
    let [fits, at_the_edge] =
        [(2, 0), (3, 1)].map(|(x, y)| create(&mut world, "rock", 1, (grid, Slot::cell(x, y))));
    refused(&mut world, |tx| tx.swap(shield, at_the_edge));
    refused(&mut world, |tx| tx.swap(fits, shield));
    world.transact(|tx| tx.destroy(at_the_edge).and_then(|()| tx.swap(fits, shield))).unwrap();
    assert_eq!(
        [shield, fits].map(|item| world.item(item).unwrap().slot().clone()),
        [Slot::cell(2, 0), Slot::cell(0, 0)]
    );
}

#[test]
fn an_item_turns_only_if_it_may() {
    let (mut world, [grid]) = with([ContainerSpec::grid(3, 2)]);
    let turned = Slot::Cell { x: 0, y: 0, rotation: Rotation::Quarter };
    assert!(matches!(
        refused(&mut world, |tx| tx.create("shield", 1, (grid, turned.clone()))),
        Refusal::DoesNotFit { .. }
    ));
    let sword = create(&mut world, "sword", 1, grid);
    assert_eq!(world.item(sword).unwrap().slot(), &turned);
}

#[test]
fn a_container_grows_in_place_and_does_not_shrink_past_its_items() {
    let resized = |slots| {
        move |spec: ContainerSpec| spec.layout(ContainerLayout::List { slots: Some(slots) })
    };
    let (mut world, [stash]) = with([ContainerSpec::list(3)]);
    let rock = create(&mut world, "rock", 1, (stash, Slot::Index(2)));
    create(&mut world, "rock", 1, stash);
    world.transact(|tx| tx.change_container(stash, resized(9))).unwrap();
    assert_eq!(world.item(rock).unwrap().slot(), &Slot::Index(2));
    refused(&mut world, |tx| tx.change_container(stash, resized(1)));
    assert_eq!(refused(&mut world, |tx| tx.remove_container(stash)), Refusal::NotEmpty);
    world.transact(|tx| tx.change_container(stash, resized(2))).unwrap();
    assert_eq!(world.item(rock).unwrap().slot(), &Slot::Index(1));
    assert_eq!(world.owner_of(stash), Some(ANN));
}

#[test]
fn prerequisites_are_asked_again_only_of_a_new_owner() {
    let (mut world, [hands]) = with([hands()]);
    world.set_attribute(ANN, tag("Attribute.Strength"), 15.0);
    create(&mut world, "greatsword", 1, hands);
    world.set_attribute(ANN, tag("Attribute.Strength"), 3.0);
    world.transact(|tx| tx.change_container(hands, |spec| spec.tag("Hands"))).unwrap();
    let refusal = refused(&mut world, |tx| tx.change_container(hands, |spec| spec.owner(BOB)));
    assert_eq!(refusal.to_string(), "Needs 15 Strength; you have 0.");
}

#[test]
fn a_container_that_could_not_work_is_refused_with_the_cause() {
    let specs = [
        (ContainerSpec::grid(0, 1), "width"),
        (ContainerSpec::list(1).tag("two words"), "two words"),
        (ContainerSpec::list(1).rule("Missing"), "Extensions::rule"),
        (ContainerSpec::custom("Missing"), "Extensions::layout"),
    ];
    for (spec, cause) in specs {
        let refusal = refused(&mut world(), |tx| tx.add_container(spec));
        assert!(refusal.to_string().contains(cause), "{refusal}");
    }
}

#[test]
fn all_that_a_game_keeps_can_go_to_another_thread() {
    fn is_shared<T: Send + Sync>(_: &T) {}
    let mut world = world();
    let link = Link::new(&mut world);
    is_shared(&(world.event_queue(), link.server, link.replica));
    assert!(std::thread::spawn(move || world.save()).join().unwrap().is_ok());
}

#[test]
fn an_owner_is_given_items_in_a_transient_container_only_if_it_has_no_other_to_take_them() {
    let (mut world, [shelf, _, _]) = with([
        ContainerSpec::list(4).transient(),
        hands().transient(),
        ContainerSpec::list(4).set_apart(),
    ]);
    create(&mut world, "coin", 1, ANN);
    let pack = world.add_container(ContainerSpec::list(2).owner(ANN)).unwrap();
    let [_, sword] = ["coin", "sword"].map(|id| create(&mut world, id, 1, ANN));
    assert_eq!([shelf, pack].map(|container| world.total(container, "coin")), [1, 1]);
    assert!(matches!(refused(&mut world, |tx| tx.create("rock", 1, ANN)), Refusal::NoRoom { .. }));
    assert!(matches!(refused(&mut world, |tx| tx.equip(sword)), Refusal::NotEquippable { .. }));
}

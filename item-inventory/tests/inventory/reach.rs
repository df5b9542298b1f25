//! Containers that limit their own access, and the check of what a request has changed.

use item_core::{Catalog, Handle, ItemData};
use item_inventory::replication::*;
use item_inventory::*;
use serde::{Deserialize, Serialize};

use crate::common::*;
use crate::operations::*;

const SEALED: &str = r#"
[lootbox.fragments]
NestedContainer = { layout = { List = { slots = 4 } }, rules = { access = "Hidden" } }
Equipment = { slots = ["Slot.OffHand"] }
Usable = { action = "Open" }

[locket.fragments]
NestedContainer = { layout = { List = { slots = 4 } }, rules = { access = "Look" } }

[amulet.fragments]
NestedContainer = { layout = { List = { slots = 5 } }, rules = { access = "Look" } }
"#;

/// The common catalog, in which a crate hides its contents and a quiver only shows them.
pub fn sealed_catalog() -> Catalog {
    static CATALOG: std::sync::LazyLock<Catalog> = std::sync::LazyLock::new(|| {
        let items =
            ITEMS.replace("rules = { maxWeight", r#"rules = { access = "Hidden", maxWeight"#);
        catalog_of(
            &(items.replace("rules = { allow", r#"rules = { access = "Look", allow"#) + SEALED),
        )
    });
    CATALOG.clone()
}

type Body = dyn Fn(&mut Transaction<'_>) -> Result<(), Refusal>;

thread_local! {
    static BODY: std::cell::Cell<Option<Box<Body>>> = const { std::cell::Cell::new(None) };
}

/// A command that checks nothing and names nothing. It does what the test has put in `BODY`.
#[derive(ItemData)]
struct Reckless;

impl Command for Reckless {
    fn run(self, tx: &mut Transaction<'_>, _: &Asker<'_>) -> Result<(), Refusal> {
        BODY.take().expect("a command runs once")(tx)
    }
}

fn run<T>(
    link: &mut Link,
    world: &mut Inventory,
    body: impl Fn(&mut Transaction<'_>) -> Result<T, Refusal> + 'static,
) -> Result<(), Refusal> {
    BODY.set(Some(Box::new(move |tx| body(tx).map(drop))));
    link.ask(world, Request::command(&Reckless).unwrap())
}

#[derive(Serialize, Deserialize)]
struct Aim(Handle);

impl schemars::JsonSchema for Aim {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Aim".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"type": "string"})
    }
}

#[derive(ItemData)]
struct Grab {
    #[item(foreign)]
    aim: Aim,
}

impl Command for Grab {
    fn run(self, tx: &mut Transaction<'_>, asker: &Asker<'_>) -> Result<(), Refusal> {
        tx.move_to(self.aim.0, asker.owner()).map(drop)
    }
}

#[derive(ItemData)]
struct Stow {
    item: Handle,
    to: ContainerId,
}

impl Command for Stow {
    fn run(self, tx: &mut Transaction<'_>, _: &Asker<'_>) -> Result<(), Refusal> {
        tx.move_to(self.item, (self.to, Slot::Index(0))).map(drop)
    }
}

fn open(tx: &mut Transaction<'_>, usage: &Usage<'_>) -> Result<(), Refusal> {
    let inner = inside(usage.item.handle());
    let prizes: Vec<Handle> = tx.items_in(inner).map(|item| item.handle()).collect();
    tx.acting_for(inner, |tx| prizes.iter().try_for_each(|own| tx.move_to(*own, ANN).map(drop)))
}

fn connect(world: &mut Inventory) -> Link {
    let replica = Replica::new(sealed_catalog()).with_extensions(extensions());
    Link::between(Server::new(world), replica, world)
}

fn sealed(world: Inventory) -> (Inventory, Link) {
    let all =
        extensions().command::<Reckless>().command::<Grab>().command::<Stow>().action("Open", open);
    let mut world = world.with_extensions(all);
    world.set_catalog(sealed_catalog()).unwrap();
    let link = connect(&mut world);
    (world, link)
}

fn anns<const N: usize>(specs: [ContainerSpec; N]) -> (Inventory, Link, [ContainerId; N]) {
    let (world, ids) = with(specs);
    let (world, link) = sealed(world);
    (world, link, ids)
}

const OUT: Result<(), Refusal> = Err(Refusal::OutOfReach);

#[test]
fn a_hidden_bag_moves_as_a_whole_and_keeps_its_contents_from_sight_and_reach() {
    let (mut world, mut link, [pack, _]) = anns([ContainerSpec::list(4), hands()]);
    let [lootbox, coin] = ["lootbox", "coin"].map(|kind| create(&mut world, kind, 1, pack));
    let bag = create(&mut world, "bag", 1, inside(lootbox));
    let prize = create(&mut world, "heirloom", 1, inside(bag));
    for request in [
        Request::move_to(prize, pack),
        Request::move_to(bag, pack),
        Request::move_to(coin, inside(lootbox)),
        Request::move_to(coin, (inside(lootbox), Slot::Index(0))),
        Request::command(&Stow { item: coin, to: inside(lootbox) }).unwrap(),
        Request::Swap { a: coin, b: bag },
        Request::Sort { container: inside(lootbox) },
        Request::Destroy { item: prize },
        Request::Destroy { item: lootbox },
    ] {
        assert_eq!(link.ask(&mut world, request.clone()), OUT, "{request:?}");
    }
    for request in [
        Request::Sort { container: pack },
        Request::Equip { item: lootbox },
        Request::Unequip { item: lootbox },
    ] {
        assert_eq!(link.ask(&mut world, request), Ok(()));
    }
    assert_eq!(link.replica.items().count(), 2);
    assert!(!link.has_sent("heirloom") && !connect(&mut world).has_sent("heirloom"));

    assert_eq!(link.ask(&mut world, Request::Use { item: lootbox }), Ok(()));
    assert_eq!(link.replica.item(prize), world.item(prize));
    assert!(link.replica.item(prize).is_some() && world.item(lootbox).is_none());
}

#[test]
fn a_refusal_names_a_hidden_bag_and_not_what_is_in_it() {
    let (mut world, mut link, [pack]) = anns([ContainerSpec::list(4)]);
    let ground = world.add_container(ContainerSpec::ground()).unwrap();
    link.server.set_access(&world, link.client, ground, Access::Touch);
    let lootbox = create(&mut world, "lootbox", 1, pack);
    create(&mut world, "heirloom", 1, inside(lootbox));
    let refusal = link.ask(&mut world, Request::move_to(lootbox, ground)).unwrap_err();
    assert_eq!(refusal.to_string(), "lootbox is not allowed in there.");
}

#[test]
fn what_an_owner_is_given_or_pays_passes_over_a_container_that_limits_access() {
    let escrow = ContainerSpec::list(4).access(Access::Hidden);
    let (mut world, _, [escrow, _]) = anns([escrow, ContainerSpec::list(1)]);
    let lootbox = create(&mut world, "lootbox", 1, ANN);
    for container in [escrow, inside(lootbox)] {
        create(&mut world, "coin", 1, container);
    }
    let given = refused(&mut world, |tx| tx.create("coin", 1, ANN));
    let paid = refused(&mut world, |tx| tx.consume_from(ANN, "coin", 1));
    assert!(matches!((given, paid), (Refusal::NoRoom { .. }, Refusal::NotEnough { held: 0, .. })));
}

#[test]
fn a_transformed_bag_shows_or_hides_its_contents() {
    let (mut world, mut link, [pack]) = anns([ContainerSpec::list(4)]);
    let bag = create(&mut world, "locket", 1, pack);
    let rock = create(&mut world, "rock", 1, inside(bag));
    assert_eq!(run(&mut link, &mut world, move |tx| tx.transform(bag, "amulet")), Ok(()));
    assert_eq!(run(&mut link, &mut world, move |tx| tx.transform(bag, "bag")), OUT);
    for (kind, is_seen) in [("lootbox", false), ("bag", true)] {
        let unlock = move |tx: &mut Transaction<'_>| tx.transform(bag, kind);
        run(&mut link, &mut world, move |tx| tx.acting_for(inside(bag), unlock)).unwrap();
        assert_eq!(link.replica.item(rock).is_some(), is_seen);
    }
}

#[test]
fn a_players_own_container_stays_hidden_through_a_reconnection_and_a_load() {
    let (mut world, _, [escrow]) = anns([ContainerSpec::list(4).access(Access::Hidden)]);
    let item = create(&mut world, "heirloom", 1, escrow);
    for mut world in [reloaded(&world, sealed_catalog()).0, world] {
        let mut link = connect(&mut world);
        link.server.set_access(&world, link.client, escrow, Access::Touch);
        assert_eq!(link.ask(&mut world, Request::Destroy { item }), OUT);
        assert_eq!(link.replica.containers().count(), 0);

        world.transact(|tx| tx.change_container(escrow, |own| own.access(Access::Look))).unwrap();
        assert_eq!(link.ask(&mut world, Request::Destroy { item }), OUT);
        assert_eq!(link.replica.dry_run(&Request::Destroy { item }), OUT);
        assert_eq!(link.replica.item(item), world.item(item));
    }
}

#[test]
fn set_access_panics_at_a_limit_that_would_not_hold() {
    let (mut world, mut link, [pack]) = anns([ContainerSpec::list(4)]);
    let bag = inside(create(&mut world, "bag", 1, pack));
    for access in [Access::Hidden, Access::Look] {
        let texts = [pack, bag].map(|container| {
            link.server.set_access(&world, link.client, container, Access::Touch);
            let limit = || link.server.set_access(&world, link.client, container, access);
            let panic = std::panic::catch_unwind(std::panic::AssertUnwindSafe(limit)).unwrap_err();
            *panic.downcast::<&str>().unwrap()
        });
        assert!(texts[0].contains("ContainerSpec::access") && texts[1].contains("NestedContainer"));
    }
}

#[test]
fn a_command_that_checks_nothing_changes_nothing_of_anothers() {
    let (mut world, mut link, [pack]) = anns([ContainerSpec::list(9)]);
    let [stall, empty] =
        [(); 2].map(|()| world.add_container(ContainerSpec::list(9).owner(BOB)).unwrap());
    let [sword, potion] =
        [("sword", 1), ("potion", 5)].map(|(id, n)| create(&mut world, id, n, stall));
    let (own, before) = (create(&mut world, "rock", 1, pack), |world: &Inventory| {
        (world.items().cloned().collect::<Vec<_>>(), world.containers().count())
    });
    let at_first = before(&world);
    for access in [Access::Hidden, Access::Look] {
        link.server.set_access(&world, link.client, stall, access);
        let (link, world) = (&mut link, &mut world);
        let outcomes = [
            run(link, world, move |tx| tx.destroy(sword)),
            run(link, world, move |tx| tx.consume(potion, 1)),
            run(link, world, move |tx| tx.move_to(sword, pack)),
            run(link, world, move |tx| tx.move_part(potion, 1, pack)),
            run(link, world, move |tx| tx.move_to(own, BOB)),
            run(link, world, move |tx| tx.set_module(sword, Curse { power: 1.0 })),
            run(link, world, move |tx| tx.use_item(potion)),
            run(link, world, move |tx| tx.create("rock", 1, stall)),
            run(link, world, move |tx| tx.change_container(stall, |spec| spec.owner(ANN))),
            run(link, world, move |tx| tx.change_container(pack, |spec| spec.owner(BOB))),
            run(link, world, move |tx| tx.remove_container(empty)),
            run(link, world, move |tx| tx.add_container(ContainerSpec::list(1).owner(BOB))),
        ];
        assert_eq!(outcomes, [OUT; 12]);
    }
    assert_eq!(before(&world), at_first);

    link.server.set_access(&world, link.client, stall, Access::Touch);
    let seize = move |tx: &mut Transaction<'_>| tx.change_container(stall, |spec| spec.owner(ANN));
    assert_eq!(run(&mut link, &mut world, seize), OUT);
    assert_eq!(run(&mut link, &mut world, move |tx| tx.move_to(sword, pack)), Ok(()));
}

#[test]
fn a_handle_in_a_foreign_value_is_checked_before_a_refusal_can_name_its_item() {
    let (mut world, mut link, _) = anns([ContainerSpec::list(0)]);
    let vault = world.add_container(ContainerSpec::list(1).owner(BOB)).unwrap();
    let aim = Aim(create(&mut world, "heirloom", 1, vault));
    assert_eq!(link.ask(&mut world, Request::command(&Grab { aim }).unwrap()), OUT);
}

#[test]
fn a_mandate_covers_only_its_own_scope_and_its_own_body() {
    let (mut world, mut link, [pack]) = anns([ContainerSpec::list(9)]);
    let vendor = OwnerId::new(-1);
    let [shelf, stall] =
        [vendor, BOB].map(|own| world.add_container(ContainerSpec::list(9).owner(own)).unwrap());
    let [bag, bobs] = [shelf, stall].map(|to| create(&mut world, "bag", 1, to));
    let gift = create(&mut world, "rock", 1, inside(bag));
    let (link, world) = (&mut link, &mut world);

    assert_eq!(run(link, world, move |tx| tx.acting_for(vendor, |tx| tx.destroy(bobs))), OUT);
    let too_late = move |tx: &mut Transaction<'_>| {
        tx.acting_for(vendor, |tx| tx.create("coin", 1, vendor))?;
        _ = tx.acting_for(vendor, |tx| tx.create("nothing", 1, vendor));
        tx.destroy(gift)
    };
    assert_eq!(run(link, world, too_late), OUT);
    let buy = move |tx: &mut Transaction<'_>| tx.acting_for(vendor, |tx| tx.move_to(bag, pack));
    // The gift is judged by where its bag was when it was taken.
    assert_eq!(run(link, world, move |tx| tx.destroy(gift).and_then(|()| buy(tx))), OUT);
    assert_eq!(run(link, world, move |tx| buy(tx).and_then(|_| tx.destroy(gift))), Ok(()));
}

#[test]
fn a_command_may_fill_the_containers_that_it_makes() {
    let (mut world, mut link, [pack]) = anns([ContainerSpec::list(9)]);
    let specs = [ContainerSpec::list(1), ContainerSpec::list(1).owner(ANN).access(Access::Hidden)];
    let outcome = run(&mut link, &mut world, move |tx| {
        let lootbox = tx.create("lootbox", 1, pack)?;
        for spec in specs.clone() {
            let container = tx.add_container(spec)?;
            tx.create("heirloom", 1, container)?;
        }
        tx.create("heirloom", 1, inside(lootbox))
    });
    assert_eq!((outcome, world.items().count()), (Ok(()), 4));
    assert!(!link.has_sent("heirloom"));
}

/// Passes over each operation that is refused.
fn try_each(tx: &mut Transaction<'_>, operations: &[Operation]) -> Result<(), Refusal> {
    operations.iter().for_each(|operation| _ = tx.attempt(|tx| operation.run(tx)));
    Ok(())
}

/// The items that Ann may not touch, by a rule that knows nothing of the log.
fn out_of_reach(world: &Inventory, opened: ContainerId) -> Vec<Placed> {
    let is_touchable = |item: &Placed| {
        let mut container = world.container(item.container()).unwrap();
        while let (Some(bag), None) = (container.bag(), container.rules().access) {
            container = world.container(world.item(bag).unwrap().container()).unwrap();
        }
        container.rules().access.is_none()
            && (world.owner_of(container.id()) == Some(ANN) || container.id() == opened)
    };
    let mut items: Vec<Placed> =
        world.items().filter(|item| !is_touchable(item)).cloned().collect();
    items.sort_by_key(|item| item.handle());
    items
}

#[test]
fn no_sequence_of_operations_within_reach_is_refused() {
    let (mut random, (mut world, mut link)) = (Random::new(9), sealed(town()));
    world.set_catalog(catalog()).unwrap();
    for _ in 0..1500 {
        // A roll can make a recovery list.
        for container in world.containers() {
            link.server.set_access(&world, link.client, container.id(), Access::Touch);
        }
        let operations = [(); 4].map(|()| Operation::random(&mut random, &world));
        let context = format!("{operations:?}");
        assert_eq!(
            run(&mut link, &mut world, move |tx| try_each(tx, &operations)),
            Ok(()),
            "{context}"
        );
        world.tick(std::time::Duration::from_secs(1));
    }
}

#[test]
fn no_sequence_of_operations_in_a_command_changes_what_the_asker_may_not_touch() {
    let mut counts = [0; 2];
    for seed in 0..6 {
        let (mut random, (mut world, mut link)) = (Random::new(seed), sealed(town()));
        let [opened, shown] = [0, 1].map(|n| world.containers_of(BOB).nth(n).unwrap().id());
        link.server.set_access(&world, link.client, opened, Access::Touch);
        link.server.set_access(&world, link.client, shown, Access::Look);
        for _ in 0..500 {
            let operation = Operation::random(&mut random, &world);
            _ = world.transact(|tx| operation.run(tx));
            let before = out_of_reach(&world, opened);
            let operations: Vec<_> =
                (0..=random.below(3)).map(|_| Operation::random(&mut random, &world)).collect();
            let context = format!("seed {seed}: {operations:?}");
            let outcome = run(&mut link, &mut world, move |tx| try_each(tx, &operations));
            counts[usize::from(outcome.is_ok())] += 1;
            assert_eq!(out_of_reach(&world, opened), before, "{context}");
        }
    }
    assert!(counts.iter().all(|count| *count > 300), "{counts:?}");
}

#[test]
fn what_has_no_place_in_an_escrow_or_a_loot_box_stays_out_of_sight() {
    let escrow = ContainerSpec::list(1).access(Access::Hidden);
    let (mut world, mut link, [pack, escrow]) = anns([ContainerSpec::list(4), escrow]);
    let lootbox = create(&mut world, "lootbox", 1, pack);
    let rock = create(&mut world, "rock", 1, pack);
    let [held, prize] = [escrow, inside(lootbox)].map(|to| create(&mut world, "heirloom", 1, to));
    let roll = move |tx: &mut Transaction<'_>| {
        tx.dice();
        tx.acting_for(escrow, |tx| tx.create("heirloom", 1, escrow))
    };
    assert_eq!(run(&mut link, &mut world, roll), Ok(()));

    let is_kept = |own: &&item_core::Definition| !["heirloom", "rock"].contains(&own.id().as_str());
    let without: Catalog = sealed_catalog().iter().filter(is_kept).cloned().collect();
    let mut loaded = world_of(without.clone());
    loaded.load(&world.save().unwrap()).unwrap();
    world.set_catalog(without).unwrap();
    for world in [&world, &loaded] {
        let (hidden, place) =
            (world.hidden_recovery(ANN), |item| world.item(item).unwrap().container());
        assert_eq!(
            [held, prize, rock].map(|item| Some(place(item))),
            [hidden, hidden, world.recovery(ANN)]
        );
        assert_eq!(world.items_in(hidden.unwrap()).count(), 3);
    }
    assert_eq!(link.ask(&mut world, Request::move_to(held, pack)), OUT);
    assert!(!link.has_sent("heirloom"));
}

#[test]
fn a_refusal_quotes_no_attribute_of_another_owner() {
    let (mut world, mut link, [pack, own]) = anns([ContainerSpec::list(4), hands()]);
    let bobs = world.add_container(hands().owner(BOB)).unwrap();
    world.set_attribute(ANN, tag("Attribute.Strength"), 3.0);
    world.set_attribute(BOB, tag("Attribute.Strength"), 7.0);
    link.server.set_access(&world, link.client, bobs, Access::Touch);
    let sword = create(&mut world, "greatsword", 1, pack);
    assert_eq!(link.ask(&mut world, Request::move_to(sword, bobs)), OUT);
    let refusal = link.ask(&mut world, Request::move_to(sword, own)).unwrap_err();
    assert_eq!(refusal.to_string(), "Needs 15 Strength; you have 3.");
}

#[test]
fn access_to_a_container_ends_when_it_changes_its_owner() {
    let (mut world, mut link, [pack]) = anns([ContainerSpec::list(9)]);
    let chest = world.add_container(ContainerSpec::list(9)).unwrap();
    let rock = create(&mut world, "rock", 1, chest);
    link.server.set_access(&world, link.client, chest, Access::Touch);
    link.settle(&mut world);

    let taking = link.replica.request(Request::move_to(rock, pack));
    let packet = link.replica.packet().unwrap();
    world.transact(|tx| tx.change_container(chest, |spec| spec.owner(BOB))).unwrap();
    link.server.receive(&mut world, link.client, &packet).unwrap();
    link.settle(&mut world);
    assert_eq!(link.replica.answers(), [(taking, Answer::Refused(Refusal::OutOfReach))]);
    assert_eq!((world.total(BOB, "rock"), link.replica.item(rock)), (1, None));

    link.server.set_access(&world, link.client, chest, Access::Touch);
    assert_eq!(link.ask(&mut world, Request::move_to(rock, pack)), Ok(()));
}

#[test]
fn a_command_sends_only_in_the_name_of_one_whom_it_acts_for() {
    let path = tempfile::TempDir::new().unwrap();
    let (world, ..) = anns([]);
    let mut keeper = crate::history::keeper_with(world, path.path(), &[ANN, BOB]);
    let (lootbox, mut link) = (create(&mut keeper, "crate", 1, ANN), Link::new(&mut keeper));
    create(&mut keeper, "gem", 1, inside(lootbox));
    let (link, world) = (&mut link, &mut *keeper);
    let outcomes = [
        run(link, world, |tx| tx.send_new("coin", 1, BOB, ANN)),
        run(link, world, |tx| tx.acting_for(BOB, |tx| tx.send_new("coin", 1, BOB, ANN))),
        run(link, world, |tx| tx.send_new("coin", 1, ANN, BOB)),
        run(link, world, move |tx| tx.send(lootbox, BOB)),
    ];
    assert_eq!(outcomes, [OUT, Ok(()), Ok(()), Ok(())]);
}

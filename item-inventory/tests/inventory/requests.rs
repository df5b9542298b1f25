use item_core::Handle;
use item_inventory::replication::*;
use item_inventory::*;

use crate::common::*;

/// With the text of a refusal.
fn ask(link: &mut Link, world: &mut Inventory, request: Request) -> Result<(), String> {
    link.ask(world, request).map_err(|refusal| refusal.to_string())
}

fn refusal(text: &str) -> Result<(), String> {
    Err(text.to_owned())
}

#[test]
fn a_request_is_applied_once_however_often_it_arrives() {
    let (mut world, [pack]) = with([ContainerSpec::list(9)]);
    let (item, mut link) = (create(&mut world, "coin", 50, pack), Link::new(&mut world));
    link.replica.request(Request::Split { item, count: 1, to: pack.into() });
    let packet = link.replica.packet().unwrap();
    for _ in 0..3 {
        link.server.receive(&mut world, link.client, &packet).unwrap();
        link.settle(&mut world);
    }
    assert_eq!((counts(&world, pack), link.replica.answers().len()), (vec![49, 1], 1));
}

#[test]
fn more_requests_than_a_packet_holds_are_all_answered_in_order() {
    let (mut world, [pile]) = with([ContainerSpec::endless()]);
    let (item, mut link) = (create(&mut world, "dust", 1000, pile), Link::new(&mut world));
    let asked: Vec<_> = (0..500)
        .map(|_| {
            (link.replica.request(Request::Split { item, count: 1, to: pile.into() }), Answer::Done)
        })
        .collect();
    link.settle(&mut world);
    assert_eq!((link.replica.answers(), link.replica.items().count()), (asked, 501));
}

#[test]
fn a_request_passes_the_gate_and_the_games_guard() {
    let (mut world, [pack, _]) = with([ContainerSpec::list(9), hands()]);
    let item = create(&mut world, "greatsword", 1, pack);
    let guard = |_, request: &Request, _: &Contents| {
        if matches!(request, Request::Destroy { .. }) {
            Err(Refusal::new("Not here."))
        } else {
            Ok(())
        }
    };
    let mut link = Link::to(Server::new(&mut world).with_guard(guard), &mut world);
    assert_eq!(
        ask(&mut link, &mut world, Request::Equip { item }),
        refusal("Needs 15 Strength; you have 0.")
    );
    assert_eq!(ask(&mut link, &mut world, Request::Destroy { item }), refusal("Not here."));
}

#[test]
fn a_request_reaches_only_what_its_client_owns_or_has_open() {
    let (mut world, [pack]) = with([ContainerSpec::list(9)]);
    let chest = world.add_container(ContainerSpec::list(9).owner(BOB)).unwrap();
    let bag = create(&mut world, "bag", 1, chest);
    let [own, theirs] = [pack, inside(bag)].map(|to| create(&mut world, "potion", 2, to));
    let mut link = Link::new(&mut world);
    let takings = [
        Request::move_to(theirs, pack),
        Request::move_to(own, chest),
        Request::move_to(own, (inside(bag), Slot::Index(3))),
        Request::Split { item: theirs, count: 1, to: pack.into() },
        Request::Split { item: own, count: 1, to: chest.into() },
        Request::Merge { item: theirs, into: own },
        Request::Merge { item: own, into: theirs },
        Request::Swap { a: own, b: theirs },
        Request::Swap { a: theirs, b: own },
        Request::Sort { container: chest },
    ];
    let never = [
        Request::move_to(own, BOB),
        Request::move_to(Handle::new(999).unwrap(), pack),
        Request::Use { item: theirs },
        Request::Equip { item: theirs },
        Request::Unequip { item: theirs },
        Request::SetEquipmentState { item: theirs, state: EquipmentState::Worn },
        Request::Destroy { item: theirs },
    ];
    let before = saved(&world);
    for access in [Access::Hidden, Access::Look, Access::Touch] {
        link.server.set_access(&world, link.client, chest, access);
        for request in never.iter().chain(takings.iter().filter(|_| access != Access::Touch)) {
            assert_eq!(
                ask(&mut link, &mut world, request.clone()),
                refusal("You cannot reach that."),
                "{request:?}"
            );
        }
    }
    assert_eq!(saved(&world), before);
    assert_eq!(ask(&mut link, &mut world, takings[0].clone()), Ok(()));
}

#[test]
fn automatic_placement_passes_over_a_bank_that_is_closed() {
    let (mut world, [_, worn, bank]) =
        with([ContainerSpec::list(0), hands(), ContainerSpec::list(9)]);
    let (item, mut link) = (create(&mut world, "sword", 1, worn), Link::new(&mut world));
    world.transact(|tx| tx.change_container(bank, |own| own.access(Access::Look))).unwrap();
    for request in [Request::Unequip { item }, Request::move_to(item, ANN)] {
        assert_eq!(ask(&mut link, &mut world, request), refusal("There is no room for Sword."));
    }
}

#[test]
fn a_request_from_before_a_restart_is_reported_lost_and_never_applied() {
    let (mut world, [pack]) = with([ContainerSpec::list(9)]);
    let (item, mut link) = (create(&mut world, "rock", 1, pack), Link::new(&mut world));
    let id = link.replica.request(Request::Destroy { item });
    let delayed = link.replica.packet().unwrap();
    link.server = Server::new(&mut world);
    link.client = link.server.connect(&world, ANN);
    link.settle(&mut world);
    link.server.receive(&mut world, link.client, &delayed).unwrap();
    assert_eq!((link.replica.answers(), world.total(ANN, "rock")), (vec![(id, Answer::Lost)], 1));
    assert_eq!(ask(&mut link, &mut world, Request::Destroy { item }), Ok(()));
}

#[test]
fn one_packet_gets_only_so_much_work_done_and_the_rest_waits() {
    let (mut world, [pile]) = with([ContainerSpec::endless()]);
    let hidden = world.add_container(ContainerSpec::endless()).unwrap();
    for container in [pile, hidden] {
        create(&mut world, "rock", 600, container);
    }
    let mut link = Link::new(&mut world);
    for container in [[hidden; 5], [pile; 5]].concat() {
        link.replica.request(Request::Sort { container });
    }
    let answered = [(); 3].map(|()| {
        link.server.receive(&mut world, link.client, &link.replica.packet().unwrap()).unwrap();
        let packet = link.packet(&world);
        link.replica.receive(&packet).unwrap();
        link.replica.answers().len()
    });
    // What is out of reach costs nothing, whatever it holds.
    assert_eq!(answered, [5 + 2, 2, 1]);
}

#[test]
fn unacknowledged_refusals_do_not_make_packets_grow_without_end() {
    let (mut world, [pack]) = with([ContainerSpec::list(1)]);
    let guard = |_, _: &Request, _: &Contents| Err(Refusal::new("No. ".repeat(5000)));
    let mut link = Link::to(Server::new(&mut world).with_guard(guard), &mut world);
    for _ in 0..50 {
        link.replica.request(Request::Sort { container: pack });
    }
    link.server.receive(&mut world, link.client, &link.replica.packet().unwrap()).unwrap();
    assert!(link.packet(&world).len() < 41_000);
    link.settle(&mut world);
    assert_eq!(link.replica.answers().len(), 50);
}

#[test]
fn each_refusal_arrives_as_it_was_given() {
    let plain = "ZeroCount TooManyStacks NotAlike Changed NestedTooDeep TakeOnly NotEmpty NotGround OutOfReach OutOfHandles Held";
    let named = "NoRoom SlotTaken DoesNotFit NotAllowed InsideItself NeedsItem ForbiddenItem NoOwner \
        NotEquippable NotEquipped NotUsable NoCharges Broken NoDurability NotDroppable BadModules";
    let others = [
        r#"{"NoSuchDefinition":{"id":"x"}}"#,
        r#"{"NotEnough":{"name":"x","needed":2,"held":1}}"#,
        r#"{"StackFull":{"name":"x","limit":2}}"#,
        r#"{"TooHeavy":{"name":"x","limit":0.000001}}"#,
        r#"{"NotSingle":{"name":"x","count":2}}"#,
        r#"{"TooMany":{"limit":2}}"#,
        r#"{"NeedsAttribute":{"attribute":"A.B","needed":0.30000000000000004,"held":0.1}}"#,
        r#"{"CoolingDown":{"name":"x","left":{"secs":1,"nanos":1}}}"#,
        r#"{"NoModule":{"name":"x","module":"Curse"}}"#,
        r#"{"Game":{"text":"x","reason":null}}"#,
        r#"{"Game":{"text":"x","reason":"Why 1"}}"#,
        r#"{"UnknownCommand":{"command":"x"}}"#,
        r#"{"BadRequest":{"cause":"x"}}"#,
    ];
    let texts = (plain.split_whitespace().map(|kind| format!(r#""{kind}""#)))
        .chain(named.split_whitespace().map(|kind| format!(r#"{{"{kind}":{{"name":"x"}}}}"#)))
        .chain(others.map(str::to_owned));
    for text in texts {
        let given: Refusal =
            serde_json::from_str(&text.replace(r#"{"name""#, r#"{"definition":"y","name""#))
                .unwrap();
        let (due, (mut world, [container])) = (given.clone(), with([ContainerSpec::list(1)]));
        let server = Server::new(&mut world).with_guard(move |_, _, _| Err(given.clone()));
        let mut link = Link::to(server, &mut world);
        assert_eq!(link.ask(&mut world, Request::Sort { container }), Err(due));
    }
}

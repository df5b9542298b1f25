use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use item_core::Registry;
use item_inventory::replication::*;
use item_inventory::*;

use crate::common::*;
use crate::events::mark_dirty;
use crate::operations::*;

#[test]
fn a_count_that_goes_5_4_5_around_a_lost_acknowledgement_ends_at_5() {
    let (mut world, [pack]) = with([ContainerSpec::list(1)]);
    let (coins, mut link) = (create(&mut world, "coin", 5, pack), Link::new(&mut world));
    world.transact(|tx| tx.consume(coins, 1)).unwrap();
    let four = link.packet(&world);
    link.replica.receive(&four).unwrap();
    assert!(link.replica.packet().is_some());

    create(&mut world, "coin", 1, pack);
    link.settle(&mut world);
    link.replica.receive(&four).unwrap();
    assert_eq!(counts(&link.replica, pack), [5]);
}

#[test]
fn a_replica_raises_the_events_that_the_server_did() {
    let mut world = town();
    let (mut random, mut link) = (Random::new(3), Link::new(&mut world));
    for container in world.containers() {
        link.server.set_access(&world, link.client, container.id(), Access::Touch);
    }
    link.settle(&mut world);
    let queues = [world.event_queue(), link.replica.event_queue()];
    for _ in 0..2000 {
        let operation = Operation::random(&mut random, &world);
        _ = world.transact(|tx| operation.run(tx));
        world.tick(Duration::from_secs(1));
        link.settle(&mut world);
        assert_eq!(queues[1].drain(), queues[0].drain(), "{operation:?}");
    }
}

#[test]
fn a_dirty_mark_and_the_removal_of_the_last_module_each_arrive_once() {
    let (mut world, [pack]) = with([ContainerSpec::list(2)]);
    let item = create(&mut world, "rock", 1, pack);
    set_modules(&mut world, item, r#"[{"StructName":"Curse","Data":{"power":1}}]"#);
    let mut link = Link::new(&mut world);
    let events = link.replica.event_queue();

    world.transact(|tx| tx.edit_item(item, mark_dirty)).unwrap();
    let unacknowledged = link.packet(&world);
    link.replica.receive(&unacknowledged).unwrap();
    let coin = create(&mut world, "coin", 1, pack);
    let again = link.packet(&world);
    link.replica.receive(&again).unwrap();
    assert_eq!(
        events.drain(),
        [Event::ModulesChanged { item }, Event::Added { item: coin, container: pack }]
    );

    set_modules(&mut world, item, "[]");
    link.settle(&mut world);
    assert_eq!(events.drain(), [Event::ModulesChanged { item }]);
    assert!(link.replica.item(item).unwrap().modules().is_empty());
}

#[test]
fn a_client_that_is_too_far_behind_gets_one_reset_and_keeps_its_instances() {
    let (mut world, [pile]) = with([ContainerSpec::endless()]);
    let [pet, gone] = ["pet", "rock"].map(|kind| create(&mut world, kind, 1, pile));
    let mut link = Link::new(&mut world);
    link.replica.tick(Duration::ZERO);
    let events = link.replica.event_queue();
    world.transact(|tx| tx.destroy(gone).and_then(|()| tx.create("rock", 5000, pile))).unwrap();
    link.settle(&mut world);
    assert_eq!(events.drain(), [Event::Reset]);
    assert!(link.replica.items().eq(world.items()));
    assert_eq!(link.replica.instance::<Pet>(pet).unwrap().0, ["created", "ticked"]);
}

#[test]
fn secrets_are_never_sent() {
    let (mut world, [pack]) = with([ContainerSpec::list(4)]);
    let chest = world.add_container(ContainerSpec::list(4).owner(BOB).tag("Strongbox")).unwrap();
    let server = Server::new(&mut world)
        .with_filter(|_: Veil, _| Some(Veil { secret: "masked".to_owned() }));
    let mut link = Link::to(server, &mut world);
    let (rock, _) = (create(&mut world, "rock", 1, pack), create(&mut world, "heirloom", 1, chest));
    let list = r#"[{"StructName":"Veil","Data":{"secret":"swordfish","laterKey":1}},{"StructName":"Unknown","Data":{}},"nameless"]"#;
    set_modules(&mut world, rock, list);
    link.settle(&mut world);
    world.set_catalog(catalog()).unwrap();
    link.settle(&mut world);

    assert!(link.has_sent("masked") && link.has_sent("rock"));
    for secret in ["swordfish", "laterKey", "Unknown", "nameless", "Strongbox", "heirloom"] {
        assert!(!link.has_sent(secret), "{secret}");
    }
    link.server.set_access(&world, link.client, chest, Access::Look);
    link.settle(&mut world);
    assert!(link.has_sent("Strongbox") && link.has_sent("heirloom"));
}

#[test]
fn a_filtered_module_that_cannot_be_saved_is_left_out_and_the_rest_is_sent() {
    let (mut world, [pack]) = with([ContainerSpec::list(4)]);
    let server = Server::new(&mut world)
        .with_filter(|curse: Curse, _| Some(Curse { power: 1.0 / curse.power }));
    let mut link = Link::to(server, &mut world);
    let rock = create(&mut world, "rock", 1, pack);
    let list =
        r#"[{"StructName":"Curse","Data":{"power":2}},{"StructName":"Veil","Data":{"secret":""}}]"#;
    set_modules(&mut world, rock, list);
    link.settle(&mut world);
    assert_eq!(link.replica.item(rock).unwrap().curse(), Some(&Curse { power: 0.5 }));

    world.transact(|tx| tx.edit(rock, |curse: &mut Curse| curse.power = 0.0)).unwrap();
    create(&mut world, "coin", 3, pack);
    link.settle(&mut world);
    let shown = link.replica.item(rock).unwrap();
    assert!(shown.curse().is_none() && shown.veil().is_some());
    assert_eq!(link.replica.total(ANN, "coin"), 3);
}

#[test]
fn an_older_client_holds_a_module_and_shows_an_item_that_it_does_not_know() {
    let (mut world, [pack]) = with([ContainerSpec::list(4)]);
    let bag = create(&mut world, "bag", 1, pack);
    let arrows = create(&mut world, "arrow", 3, inside(bag));
    set_modules(&mut world, arrows, r#"[{"StructName":"Curse","Data":{"power":1}}]"#);
    let mut link = Link::new(&mut world);
    let older = Extensions::new().registry(Registry::builder().module::<Veil>().build().unwrap());
    (link.client, link.replica) = (
        link.server.connect(&world, ANN),
        Replica::new(catalog_of("[rock]")).with_extensions(older),
    );
    link.settle(&mut world);
    let item = link.replica.item(arrows).unwrap();
    assert_eq!(
        (item.display_name(), item.container(), item.modules().held().count()),
        ("arrow", inside(bag), 1)
    );

    link.replica.set_catalog(catalog());
    assert_eq!(
        link.replica.container(pack).unwrap().weight(),
        world.container(pack).unwrap().weight()
    );
}

#[test]
fn cooldowns_reach_their_owner() {
    let (mut world, [pack]) = with([ContainerSpec::list(4)]);
    let (item, mut link) = (create(&mut world, "potion", 1, pack), Link::new(&mut world));
    link.replica.request(Request::Use { item });
    link.settle(&mut world);
    link.replica.tick(Duration::from_millis(500));
    assert_eq!(link.replica.cooldown(ANN, "potion"), Duration::from_millis(1500));
}

#[test]
fn a_replica_follows_a_server_whose_clock_is_behind_its_last_ones() {
    let (mut world, [pack]) = with([ContainerSpec::list(4)]);
    let mut behind = Server::new(&mut world);
    let client = behind.connect(&world, ANN);
    let mut link = Link::new(&mut world);
    (link.server, link.client) = (behind, client);
    create(&mut world, "rock", 1, pack);
    link.settle(&mut world);
    assert_eq!(link.replica.total(ANN, "rock"), 1);
}

#[test]
fn a_disconnected_client_gets_nothing_and_its_neighbour_all() {
    let (mut world, [pack]) = with([ContainerSpec::list(4)]);
    let (coins, mut link) = (create(&mut world, "coin", 1, pack), Link::new(&mut world));
    let other = link.server.connect(&world, ANN);
    link.server.disconnect(&world, other);
    world.transact(|tx| tx.destroy(coins)).unwrap();
    assert_eq!(link.server.packet(&world, other), None);
    link.settle(&mut world);
    assert_eq!(link.replica.items().count(), 0);
}

#[test]
fn a_client_that_joins_a_busy_world_over_six_frames_of_latency_gets_one_reset() {
    let (mut world, [pack]) = with([ContainerSpec::list(4)]);
    let (mut server, mut replica) = (Server::new(&mut world), Replica::new(catalog()));
    let (client, events) = (server.connect(&world, ANN), replica.event_queue());
    let [mut down, mut up] = [(); 2].map(|()| VecDeque::from(vec![None; 6]));
    for frame in 0..60 {
        if frame < 40 {
            create(&mut world, "dust", 1, pack);
        }
        down.push_back(server.packet(&world, client));
        down.pop_front().flatten().inspect(|packet| replica.receive(packet).unwrap());
        up.push_back(replica.packet());
        up.pop_front()
            .flatten()
            .inspect(|reply| server.receive(&mut world, client, reply).unwrap());
    }
    assert_eq!(events.drain().iter().filter(|event| **event == Event::Reset).count(), 1);
    assert_eq!(counts(&replica, pack), [40]);
}

#[test]
fn a_silent_clients_snapshot_is_built_once_and_what_it_missed_follows() {
    let (mut world, [pack]) = with([ContainerSpec::list(4)]);
    let [rock, potion] = ["rock", "potion"].map(|kind| create(&mut world, kind, 1, pack));
    set_modules(&mut world, rock, r#"[{"StructName":"Curse","Data":{"power":1}}]"#);
    let built = Arc::new(AtomicU32::new(0));
    let counter = built.clone();
    let server = Server::new(&mut world).with_filter(move |curse: Curse, _| {
        counter.fetch_add(1, Relaxed);
        Some(curse)
    });
    let mut link = Link::to(server, &mut world);
    world.transact(|tx| tx.use_item(potion)).unwrap();
    world.set_catalog(catalog()).unwrap();

    built.store(0, Relaxed);
    for _ in 0..10 {
        link.packet(&world);
        create(&mut world, "dust", 1, pack);
        world.tick(Duration::from_millis(100));
    }
    link.settle(&mut world);
    assert_eq!(built.load(Relaxed), 1);
    assert!(link.replica.items().eq(world.items()));
    assert_eq!(link.replica.cooldown(ANN, "potion"), Duration::from_secs(1));
}

#[test]
fn a_snapshot_is_not_repeated_once_it_shows_what_is_hidden() {
    let (mut world, [pack]) = with([ContainerSpec::list(4)]);
    let mut link = Link::new(&mut world);
    create(&mut world, "heirloom", 1, pack);
    world.set_catalog(catalog()).unwrap();
    let _lost = link.packet(&world);
    world.transact(|tx| tx.change_container(pack, |own| own.access(Access::Hidden))).unwrap();
    link.settle(&mut world);
    assert!(!link.has_sent("heirloom"));
}

#[test]
fn a_closed_bank_stays_closed_however_many_chests_go_while_it_is_unloaded() {
    let (mut world, [pack, bank]) = with([ContainerSpec::list(4), ContainerSpec::list(4)]);
    let mut link = Link::new(&mut world);
    world.transact(|tx| tx.change_container(bank, |own| own.access(Access::Hidden))).unwrap();
    let away = world.unload(ANN).unwrap();
    for _ in 0..2000 {
        let chest = world.add_container(ContainerSpec::list(1)).unwrap();
        link.server.set_access(&world, link.client, chest, Access::Touch);
        world.transact(|tx| tx.remove_container(chest)).unwrap();
    }
    world.load(&away).unwrap();
    link.settle(&mut world);
    assert_eq!(link.replica.containers().map(Container::id).collect::<Vec<_>>(), [pack]);
}

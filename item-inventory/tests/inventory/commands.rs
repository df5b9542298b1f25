//! Requests of the game's own, dry runs on a replica, and refusals as data.

use std::collections::BTreeMap;

use item_core::{Handle, ItemData};
use item_inventory::replication::*;
use item_inventory::*;

use crate::common::*;

#[derive(Debug, PartialEq, ItemData, thiserror::Error)]
#[error("Needs level {0}.")]
struct TooLow(u8);

#[derive(ItemData)]
enum Do {
    /// Only names them.
    Admire {
        items: Vec<Option<Handle>>,
        by: BTreeMap<ContainerId, u8>,
    },
    Touch(Handle),
    Own(Handle),
    Mint {
        #[item(max = 5)]
        count: u32,
    },
    Pay,
    MintAndRefuse,
    Roll,
}

impl Command for Do {
    fn run(self, tx: &mut Transaction<'_>, asker: &Asker<'_>) -> Result<(), Refusal> {
        match self {
            Do::Admire { .. } => Ok(()),
            Do::Touch(what) => asker.must_touch(tx, what),
            Do::Own(what) => asker.must_own(tx, what),
            Do::Mint { count } => tx.create("coin", count, asker.owner()).map(drop),
            Do::Pay => tx.consume_from(asker.owner(), "coin", 1),
            Do::MintAndRefuse => {
                tx.create("coin", 1, asker.owner()).and(Err(Refusal::because(TooLow(30))))
            }
            Do::Roll => Err(Refusal::new(tx.dice().bits())),
        }
    }
}

/// What a changed client could send under the same name.
#[derive(ItemData)]
#[item(name = "Do")]
enum Forged {
    Mint { count: u32 },
    Steal,
}

#[derive(ItemData)]
struct Chant {
    words: String,
}

macro_rules! harmless {
    ($($type:ty),*) => {$(
        impl Command for $type {
            fn run(self, _: &mut Transaction<'_>, _: &Asker<'_>) -> Result<(), Refusal> {
                Ok(())
            }
        }
    )*};
}
harmless!(Forged, Chant);

fn command(command: impl Command) -> Request {
    Request::command(&command).unwrap()
}

fn linked(world: Inventory, serve: impl FnOnce(Server) -> Server) -> (Inventory, Link) {
    let mut world = world.with_extensions(extensions().command::<Do>());
    let replica = Replica::new(catalog()).with_extensions(extensions().command::<Do>());
    let link = Link::between(serve(Server::new(&mut world)), replica, &mut world);
    (world, link)
}

fn with_a_pack() -> (Inventory, Link, ContainerId) {
    let (world, [pack]) = with([ContainerSpec::list(2)]);
    let (world, link) = linked(world, |server| server);
    (world, link, pack)
}

#[test]
fn a_command_names_only_what_is_seen_and_one_call_asks_for_more() {
    let (mut world, mut link, pack) = with_a_pack();
    let others = [Access::Touch, Access::Look, Access::Hidden].map(|access| {
        let chest = world.add_container(ContainerSpec::list(1).owner(BOB)).unwrap();
        link.server.set_access(&world, link.client, chest, access);
        chest
    });
    // How many of seeing, touching and owning each allows.
    for (container, reach) in [(pack, 3), (others[0], 2), (others[1], 1), (others[2], 0)] {
        let bag = create(&mut world, "bag", 1, container);
        let rock = create(&mut world, "rock", 1, inside(bag));
        link.settle(&mut world);
        let asks = [
            (1, Do::Admire { items: vec![None, Some(rock)], by: BTreeMap::new() }),
            (1, Do::Admire { items: Vec::new(), by: BTreeMap::from([(container, 1)]) }),
            (2, Do::Touch(rock)),
            (2, Do::Touch(container.handle())),
            (3, Do::Own(rock)),
        ];
        for (needed, ask) in asks {
            let (request, due) = (command(ask), (needed <= reach).then_some(()));
            assert_eq!(link.replica.dry_run(&request), due.ok_or(Refusal::OutOfReach));
            assert_eq!(link.ask(&mut world, request), due.ok_or(Refusal::OutOfReach));
        }
    }
    let nothing = Do::Admire { items: vec![Handle::new(999)], by: BTreeMap::new() };
    assert_eq!(link.ask(&mut world, command(nothing)), Err(Refusal::OutOfReach));
}

#[test]
fn a_bad_command_is_refused_alone_and_a_repeated_packet_runs_nothing_twice() {
    let (mut world, mut link, _) = with_a_pack();
    assert!(Request::command(&Do::Mint { count: 6 }).is_err());
    let ids = [
        command(Do::Mint { count: 1 }),
        command(Forged::Mint { count: 6 }),
        command(Forged::Steal),
        command(Chant { words: String::new() }),
        command(Do::MintAndRefuse),
        command(Do::Mint { count: 2 }),
    ]
    .map(|request| link.replica.request(request));
    let packet = link.replica.packet().unwrap();
    (0..2).for_each(|_| link.server.receive(&mut world, link.client, &packet).unwrap());
    let update = link.packet(&world);
    link.replica.receive(&update).unwrap();

    assert_eq!(link.replica.total(ANN, "coin"), 3);
    let (answered, answers): (Vec<_>, Vec<_>) = link.replica.answers().into_iter().unzip();
    assert_eq!(answered, ids);
    use Answer::{Done, Refused};
    let [Done, Refused(bounds), Refused(shape), Refused(unknown), Refused(own), Done] =
        &answers[..]
    else {
        panic!("other answers")
    };
    assert!(matches!(bounds, Refusal::BadRequest { cause, .. } if cause.contains("count")));
    assert!(matches!(shape, Refusal::BadRequest { .. }));
    assert!(matches!(unknown, Refusal::UnknownCommand { command, .. } if command == "Chant"));
    assert_eq!((own.reason(), own.to_string()), (Some(TooLow(30)), "Needs level 30.".into()));
}

#[test]
fn a_guard_can_read_a_command() {
    let (mut world, mut link) = linked(with([ContainerSpec::list(1)]).0, |server| {
        server.with_guard(|_, request, _| match request {
            Request::Command(own) if matches!(own.get(), Some(Do::Pay)) => Err(Refusal::new("No.")),
            _ => Ok(()),
        })
    });
    assert_eq!(link.ask(&mut world, command(Do::Mint { count: 1 })), Ok(()));
    assert_eq!(link.ask(&mut world, command(Do::Pay)), Err(Refusal::new("No.")));
}

#[test]
fn a_command_neither_gives_to_nor_takes_from_a_container_that_is_locked() {
    let (mut world, mut link, pack) = with_a_pack();
    create(&mut world, "coin", 1, pack);
    world.transact(|tx| tx.change_container(pack, |own| own.access(Access::Look))).unwrap();
    link.settle(&mut world);
    for request in [command(Do::Pay), command(Do::Mint { count: 1 })] {
        let refusal = link.replica.dry_run(&request).unwrap_err();
        assert_eq!(link.ask(&mut world, request), Err(refusal));
    }
}

#[test]
fn a_dry_run_leaves_no_trace_and_tells_no_roll() {
    let (mut world, mut link, _) = with_a_pack();
    let events = link.replica.event_queue();
    assert_eq!(link.replica.dry_run(&command(Do::Mint { count: 1 })), Ok(()));
    assert_eq!((link.replica.items().count(), events.drain()), (0, vec![]));
    assert_eq!(link.replica.packet(), None);
    let guess = link.replica.dry_run(&command(Do::Roll));
    assert_ne!(guess, link.ask(&mut world, command(Do::Roll)));
}

#[test]
fn a_dry_run_of_any_request_agrees_with_the_server() {
    use crate::operations::{Operation, Random, town};

    let (mut random, mut world, mut counts) = (Random::new(3), town(), [0; 2]);
    let mut link = Link::new(&mut world);
    let strength = tag("Attribute.Strength");
    link.replica.set_attribute(ANN, strength.clone(), world.attribute(ANN, &strength));
    for _ in 0..1500 {
        let operation = Operation::random(&mut random, &world);
        _ = world.transact(|tx| operation.run(tx));
        link.settle(&mut world);
        let request = match Operation::random(&mut random, &link.replica) {
            Operation::Move(item, to) => Request::move_to(item, to),
            Operation::Split(item, count, to) => Request::Split { item, count, to },
            Operation::Swap(a, b) => Request::Swap { a, b },
            Operation::Equip(item) => Request::Equip { item },
            Operation::Sort(container) => Request::Sort { container },
            _ => continue,
        };
        let guess = link.replica.dry_run(&request);
        counts[usize::from(guess.is_ok())] += 1;
        assert_eq!(guess, link.ask(&mut world, request.clone()), "{request:?}");
    }
    assert!(counts.iter().all(|count| *count > 40), "{counts:?}");
}

#[test]
fn a_request_that_no_packet_holds_is_refused_in_its_turn() {
    let (mut world, mut link, _) = with_a_pack();
    let refusal = link.ask(&mut world, command(Chant { words: "om".repeat(20_000) })).unwrap_err();
    assert_eq!(refusal.to_string(), "That request is not valid: it is larger than a packet");
    assert_eq!(link.ask(&mut world, command(Do::Mint { count: 1 })), Ok(()));
}

#[test]
#[should_panic = "two commands are named Do"]
fn two_commands_cannot_share_a_name() {
    _ = Extensions::new().command::<Do>().command::<Forged>();
}

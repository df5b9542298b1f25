//! What a removed item was, and why it went.

use item_inventory::DepartureCause::*;
use item_inventory::*;

use crate::common::*;

fn departed(events: &EventQueue) -> Vec<(String, DepartureCause)> {
    let departures = events.drain().into_iter().filter_map(|event| match event {
        Event::Removed { last, cause, .. } => Some((last.definition().id().to_string(), cause)),
        _ => None,
    });
    departures.collect()
}

#[test]
fn a_server_and_a_replica_tell_what_went_and_why() {
    let (mut world, [pack, belt]) = with([ContainerSpec::list(4), ContainerSpec::list(4)]);
    let vault = world.add_container(ContainerSpec::list(4)).unwrap();
    let [potion, rock, coin] = ["potion", "rock", "coin"].map(|id| create(&mut world, id, 1, pack));
    let purse = create(&mut world, "coin", 1, belt);
    let mut link = Link::new(&mut world);
    let (here, there) = (world.event_queue(), link.replica.event_queue());

    let mut step = |change: &dyn Fn(&mut Inventory), id: &str, causes: [Option<_>; 2]| {
        change(&mut world);
        link.settle(&mut world);
        let due = causes.map(|cause| Vec::from_iter(cause.map(|cause| (id.to_owned(), cause))));
        assert_eq!([departed(&here), departed(&there)], due);
    };
    step(&|world| _ = world.transact(|tx| tx.use_item(potion)), "potion", [Some(Destroyed); 2]);
    step(&|world| _ = world.transact(|tx| tx.merge(coin, purse)), "coin", [Some(Merged); 2]);
    step(
        &|world| _ = world.transact(|tx| tx.move_to(rock, vault)),
        "rock",
        [None, Some(OutOfView)],
    );
    step(&|world| _ = world.transact(|tx| tx.destroy(rock)), "rock", [Some(Destroyed), None]);
    step(&|world| _ = world.discard_group(ANN).unwrap(), "coin", [Some(Discarded); 2]);
    let rejoin = |world: &mut Inventory| {
        world.add_container(ContainerSpec::list(1).owner(ANN)).unwrap();
        create(world, "coin", 1, ANN);
    };
    step(&rejoin, "coin", [None; 2]);
    step(&|world| _ = world.unload(ANN).unwrap(), "coin", [Some(Unloaded); 2]);
}

#[test]
fn only_what_a_save_has_is_unloaded() {
    let folder = tempfile::tempdir().unwrap();
    let mut world = Keeper::new(world(), SaveFolder::open(&folder).unwrap()).unwrap();
    world.join(ANN);
    world.flush().unwrap();
    let specs = [
        ContainerSpec::list(2).owner(ANN),
        ContainerSpec::list(1).owner(ANN).transient(),
        ContainerSpec::ground(),
    ];
    let [pack, tray, ground] = specs.map(|spec| world.add_container(spec).unwrap());
    create(&mut world, "coin", 1, pack);
    create(&mut world, "rock", 1, tray);
    let events = world.event_queue();
    world.leave(ANN);
    world.join(ANN);
    world.flush().unwrap();
    assert_eq!(departed(&events), [("coin".into(), Unloaded), ("rock".into(), Discarded)]);

    let rock = create(&mut world, "rock", 1, pack);
    world.transact(|tx| tx.drop_item(rock, ground)).unwrap();
    world.revert(ANN);
    assert_eq!(departed(&events), [("coin".into(), Discarded), ("rock".into(), Discarded)]);
}

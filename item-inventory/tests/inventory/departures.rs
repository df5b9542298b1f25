//! What a removed item was, and why it went.

use item_inventory::DepartureCause::*;
use item_inventory::replication::*;
use item_inventory::*;

use crate::common::*;

fn departed(events: &EventQueue) -> Vec<(String, DepartureCause)> {
    let departures = events.drain().into_iter().filter_map(|event| match event {
        Event::Departed(gone) => Some((gone.item.definition().id().to_string(), gone.cause)),
        _ => None,
    });
    departures.collect()
}

#[test]
fn a_server_and_a_replica_tell_what_went_and_why() {
    let (world, [pack, belt]) = with([ContainerSpec::list(4), ContainerSpec::list(4)]);
    let mut world = world.with_extensions(extensions().report_departures());
    let vault = world.add_container(ContainerSpec::list(4)).unwrap();
    let [potion, rock, coin] = ["potion", "rock", "coin"].map(|id| create(&mut world, id, 1, pack));
    let purse = create(&mut world, "coin", 1, belt);
    let replica = Replica::new(catalog()).with_extensions(extensions().report_departures());
    let mut link = Link::between(Server::new(&mut world), replica, &mut world);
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
    step(&|world| _ = world.discard_group(ANN), "coin", [Some(Unloaded); 2]);
}

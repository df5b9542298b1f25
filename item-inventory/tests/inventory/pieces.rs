//! Packets that keep to a size.

use item_inventory::replication::*;
use item_inventory::*;

use crate::common::*;

fn hoard(rocks: u32) -> (Inventory, Server, ClientId) {
    let (mut world, [pile]) = with([ContainerSpec::endless()]);
    create(&mut world, "rock", rocks, pile);
    let mut server = Server::new(&mut world).with_packet_limit(256);
    let client = server.connect(&world, ANN);
    (world, server, client)
}

#[test]
fn a_snapshot_and_a_large_update_each_show_whole_or_not_at_all() {
    let (mut world, mut server, client) = hoard(3000);
    let (mut replica, mut sent) = (Replica::new(catalog()).with_packet_limit(256), 0);
    for before in [0, 3000] {
        while let Some(packet) = server.packet(&world, client).unwrap() {
            sent += 1;
            assert!(packet.len() <= 256 && sent < 5000);
            if sent % 3 != 0 {
                replica.receive(&packet).unwrap();
            }
            assert!([before, world.total(ANN, "rock")].contains(&replica.total(ANN, "rock")));
            if !server.has_more(client)
                && let Some(reply) = replica.packet()
            {
                server.receive(&mut world, client, &reply).unwrap();
            }
        }
        assert_eq!(replica.total(ANN, "rock"), world.total(ANN, "rock"));
        create(&mut world, "rock", 500, ANN);
    }
    assert!(sent > 300, "more pieces than one receipt tells of");
}

#[test]
fn many_requests_take_several_packets() {
    let (mut world, server, _) = hoard(100);
    let replica = Replica::new(catalog()).with_packet_limit(256);
    let mut link = Link::between(server, replica, &mut world);
    world
        .items()
        .for_each(|rock| _ = link.replica.request(Request::Destroy { item: rock.handle() }));
    assert!(link.replica.packet().unwrap().len() <= 256);
    link.settle(&mut world);
    assert_eq!((link.replica.answers().len(), world.items().count()), (100, 0));
}

#[test]
fn a_replica_of_the_first_release_gets_whole_updates() {
    let (mut world, mut server, client) = hoard(100);
    assert!(server.packet(&world, client).unwrap().unwrap().len() <= 256);
    // Its answer to a piece: it has no snapshot yet, and its replies have no trailer.
    server.receive(&mut world, client, &sealed(&[1, b'C', 0, 0, 0, 0])).unwrap();
    let mut replica = Replica::new(catalog());
    replica.receive(&server.packet(&world, client).unwrap().unwrap()).unwrap();
    assert_eq!((replica.total(ANN, "rock"), server.has_more(client)), (100, false));
}

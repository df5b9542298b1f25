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
        while let Some(packet) = server.packet(&world, client) {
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
fn no_reply_makes_the_server_pass_its_limit() {
    let (mut world, mut server, client) = hoard(100);
    // Replies of a client that has no snapshot: without the field for a receipt, and without a receipt.
    for (reply, is_taken) in
        [(&[2, b'C', 0, 0, 0, 0][..], false), (&[2, b'C', 0, 0, 0, 0, 0], true)]
    {
        assert_eq!(server.receive(&mut world, client, &sealed(reply)).is_ok(), is_taken);
        assert!(server.packet(&world, client).unwrap().len() <= 256);
    }
}

#[test]
fn a_replica_refuses_an_update_past_its_limit_whole_or_from_its_first_piece() {
    let (world, mut server, client) = hoard(1000);
    for limit in [256, usize::MAX] {
        server = server.with_packet_limit(limit);
        let mut replica = Replica::new(catalog()).with_update_limit(4096);
        let error = replica.receive(&server.packet(&world, client).unwrap()).unwrap_err();
        assert!(matches!(error, PacketError::TooLarge { limit: 4096, .. }));
    }
    // With the default limit, an empty piece that claims to be one of four billion.
    let piece = sealed(&[2, b'P', 1, 1, 0, 0xFF, 0xFF, 0xFF, 0xFF, 0x0F, 0]);
    assert!(matches!(Replica::new(catalog()).receive(&piece), Err(PacketError::TooLarge { .. })));
}

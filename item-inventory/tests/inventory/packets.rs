use item_inventory::replication::*;
use item_inventory::*;

use crate::common::*;
use crate::operations::*;

#[test]
fn one_changed_count_is_at_most_48_bytes_whatever_else_there_is() {
    // With the default source, handles are as long as they get.
    let mut world = Inventory::new(catalog());
    let pile = world.add_container(ContainerSpec::endless().owner(ANN)).unwrap();
    create(&mut world, "rock", 1000, pile);
    let (dust, mut link) = (create(&mut world, "dust", u32::MAX, pile), Link::new(&mut world));
    world.transact(|tx| tx.consume(dust, 1)).unwrap();
    assert!(link.packet(&world).len() <= 48);
}

#[test]
fn an_item_without_modules_spends_no_byte_on_them() {
    let sent = |list: &str| {
        let (mut world, [pack]) = with([ContainerSpec::list(1)]);
        let rock = create(&mut world, "rock", 1, pack);
        set_modules(&mut world, rock, list);
        Link::new(&mut world).sent.len()
    };
    let list = r#"[{"StructName":"Veil","Data":{"schemaVersion":1,"secret":""}}]"#;
    // A list costs its text, a byte for its length and one that names it. Without one, all three go.
    assert_eq!(sent(list) - sent("[]"), list.len() + 2);
}

#[test]
fn a_damaged_packet_is_refused() {
    let (mut world, [pack]) = with([ContainerSpec::list(2)]);
    let mut link = Link::new(&mut world);
    create(&mut world, "rock", 1, pack);
    let packet = link.packet(&world);
    for index in 0..packet.len() {
        let mut flipped = packet.clone();
        flipped[index] ^= 1;
        assert!(
            link.replica.receive(&flipped).is_err()
                && link.replica.receive(&packet[..index]).is_err()
        );
    }
    assert!(
        link.server
            .receive(&mut world, link.client, &packet)
            .unwrap_err()
            .to_string()
            .contains("not for this side")
    );
    assert!(
        link.server
            .receive(&mut world, link.client, &[0; 40_000])
            .unwrap_err()
            .to_string()
            .contains("at most 32768 bytes")
    );
    let longer = sealed(&[&packet[..packet.len() - 4], &[0]].concat());
    assert!(link.replica.receive(&longer).unwrap_err().to_string().contains("goes on after"));
    link.replica.receive(&packet).unwrap();
    assert_eq!(link.replica.total(ANN, "rock"), 1);
}

#[test]
fn a_packet_that_claims_a_trillion_entries_is_refused() {
    let mut world = world();
    let mut link = Link::new(&mut world);
    let claim = |direction| sealed(&[2, direction, 1, 1, 0, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0x7F]);
    assert!(link.replica.receive(&claim(b'S')).is_err());
    assert!(link.server.receive(&mut world, link.client, &claim(b'C')).is_err());
}

#[test]
fn nonsense_with_a_right_checksum_is_refused_whole_or_leaves_a_sound_replica() {
    let (mut random, mut world) = (Random::new(5), town());
    let mut link = Link::new(&mut world);
    let (mut packets, mut refusals) = (vec![link.sent.clone()], 0);
    for _ in 0..12 {
        for _ in 0..20 {
            let operation = Operation::random(&mut random, &world);
            _ = world.transact(|tx| operation.run(tx));
        }
        packets.push(link.packet(&world));
        link.settle(&mut world);
    }
    for _ in 0..600 {
        let (mut replica, last) = (Replica::new(catalog()), random.below(packets.len()));
        packets[..last].iter().for_each(|packet| replica.receive(packet).unwrap());
        let (events, mut mirror) = (replica.event_queue(), Mirror::of(&replica));
        let mut body = packets[last][..packets[last].len() - 4].to_vec();
        let at = random.below(body.len());
        body[at] = random.below(40) as u8;
        refusals += usize::from(replica.receive(&sealed(&body)).is_err());
        mirror.follow(&events.drain(), &replica);
        replica.containers().for_each(|container| _ = replica.view(container.id()).to_string());
    }
    assert!((100..590).contains(&refusals), "{refusals}");
}

#[test]
fn a_client_cannot_ask_for_snapshots_without_end() {
    let (mut world, [_]) = with([ContainerSpec::list(1)]);
    let mut link = Link::new(&mut world);
    let is_taken = |step: &u8| {
        // An epoch above 2^63, and each time later than the server's last.
        let epoch = [&[0x80 + 2 * step][..], &[0x80; 8], &[1]].concat();
        let packet = sealed(&[&[2, b'C'], &epoch[..], &[0, 0, 0, 0]].concat());
        link.server.receive(&mut world, link.client, &packet).is_ok()
    };
    assert_eq!((0..50).filter(is_taken).count(), 8);
}

#[test]
fn each_side_tells_another_version_of_the_protocol() {
    let mut world = world();
    let mut link = Link::new(&mut world);
    // The first byte and the checksum are all that a build of version 1 reads before it says so.
    assert_eq!(link.sent, sealed(&[&[2], &link.sent[1..link.sent.len() - 4]].concat()));
    for version in [1, 3] {
        let errors = [
            link.replica.receive(&sealed(&[version, b'S', 1, 1, 0, 0])),
            link.server.receive(&mut world, link.client, &sealed(&[version, b'C', 0, 0, 0, 0])),
        ];
        for error in errors.map(Result::unwrap_err) {
            assert!(
                matches!(error, PacketError::OtherVersion { version: own, .. } if own == version)
            );
        }
    }
}

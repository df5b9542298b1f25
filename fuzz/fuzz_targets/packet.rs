#![no_main]

use item_core::{Handle, ItemData};
use item_fuzz::{CATALOG, HERO, assert_survives_a_save, furnished_world, picture};
use item_inventory::replication::{Asker, ClientId, Command, Replica, Request, Server};
use item_inventory::{
    Container, ContainerId, EquipmentState, Inventory, Refusal, Slot, Transaction,
};
use remnant::game;

#[derive(ItemData)]
struct Stow {
    items: Vec<Handle>,
    #[item(min = 1, max = 20)]
    count: u32,
    to: ContainerId,
}

impl Command for Stow {
    fn run(self, tx: &mut Transaction<'_>, _: &Asker<'_>) -> Result<(), Refusal> {
        self.items.iter().try_for_each(|item| tx.move_part(*item, self.count, self.to).map(drop))
    }
}

/// A server and a client that agree.
struct Pair {
    world: Inventory,
    server: Server,
    client: ClientId,
    replica: Replica,
}

fn sealed(body: &[u8]) -> Vec<u8> {
    [body, &crc32fast::hash(body).to_le_bytes()].concat()
}

impl Pair {
    /// Also gives the first snapshot.
    fn new() -> (Pair, Vec<u8>) {
        let mut world = furnished_world().with_extensions(game::extensions().command::<Stow>());
        let mut server = Server::new(&mut world);
        let client = server.connect(&world, HERO);

        // An epoch comes from the clock, unless a client names a later one. Inputs need a fixed one.
        let from_the_future = postcard::to_stdvec(&(2_u8, b'C', 1_u64 << 62, [0_u8; 4])).unwrap();
        server.receive(&mut world, client, &sealed(&from_the_future)).unwrap();

        let replica = Replica::new(CATALOG.clone()).with_extensions(game::extensions());
        let mut pair = Pair { world, server, client, replica };
        let snapshot = pair.update().unwrap();
        pair.reply();
        (pair, snapshot)
    }

    fn update(&mut self) -> Option<Vec<u8>> {
        let packet = self.server.packet(&self.world, self.client);
        packet.inspect(|packet| self.replica.receive(packet).unwrap())
    }

    fn reply(&mut self) -> Option<Vec<u8>> {
        let packet = self.replica.packet();
        packet.inspect(|packet| self.server.receive(&mut self.world, self.client, packet).unwrap())
    }
}

/// Each kind of request for each item, and what the server sends back.
fn seeds() -> Vec<Vec<u8>> {
    let (Pair { world, .. }, snapshot) = Pair::new();
    let (mut packets, mut requests) = (vec![snapshot], Vec::new());
    let containers: Vec<_> = world.containers().map(Container::id).collect();
    let items: Vec<_> = world.items().map(|item| item.handle()).collect();
    for (index, &item) in items.iter().enumerate() {
        let (other, container) =
            (items[(index + 1) % items.len()], containers[index % containers.len()]);
        requests.extend([
            Request::move_to(item, container),
            Request::move_to(item, (container, Slot::cell(4, 1))),
            Request::Split { item, count: 3, to: HERO.into() },
            Request::Merge { item, into: other },
            Request::Swap { a: item, b: other },
            Request::Equip { item },
            Request::Unequip { item },
            Request::SetEquipmentState { item, state: EquipmentState::Holstered },
            Request::Use { item },
            Request::Destroy { item },
            Request::Sort { container },
            Request::EquipAt { item, container, slot: Slot::Index(0) },
            Request::command(&Stow { items: vec![item, other], count: 1, to: container }).unwrap(),
        ]);
    }
    for batch in requests.chunks(1).chain(requests.chunks(7)) {
        let (mut pair, _) = Pair::new();
        batch.iter().for_each(|request| _ = pair.replica.request(request.clone()));
        packets.extend([pair.reply(), pair.update()].into_iter().flatten());
    }
    let (Pair { world, server, client, .. }, _) = Pair::new();
    let (mut server, mut world) = (server.with_packet_limit(256), world);
    world.set_catalog(CATALOG.clone()).unwrap();
    packets.extend((0..8).filter_map(|_| server.packet(&world, client)));
    packets.iter_mut().for_each(|packet| packet.truncate(packet.len() - size_of::<u32>()));
    packets
}

libfuzzer_sys::fuzz_target!(init: item_fuzz::seed("packet", seeds()), |input: &[u8]| {
    let ((mut pair, _), packet) = (Pair::new(), sealed(input));

    let before = picture(&pair.replica);
    let is_taken = pair.replica.receive(&packet).is_ok();
    let after = picture(&pair.replica);
    assert!(is_taken || after == before);

    if pair.server.receive(&mut pair.world, pair.client, &packet).is_ok() {
        assert_survives_a_save(&pair.world);
        pair.update();
    }
});

//! One changed count, for a client that sees the whole world.

use std::time::Duration;

use item_benches::{catalog, random_items, world};
use item_core::Handle;
use item_inventory::replication::{Access, ClientId, Replica, Server};
use item_inventory::{Inventory, OwnerId};

use crate::measure::{Table, Target, race_parts, time};

const UPDATES: u32 = 200;
const ROUNDS: usize = 50;

struct Game {
    world: Inventory,
    server: Server,
    client: ClientId,
    replica: Replica,
    /// Those still to be changed.
    items: Vec<Handle>,
    largest_packet: usize,
}

impl Game {
    fn new(items: usize) -> Game {
        let mut world = world(catalog(), items);
        let mut server = Server::new(&mut world);
        let client = server.connect(&world, OwnerId::new(0));
        for container in world.containers() {
            server.set_access(&world, client, container.id(), Access::Touch);
        }
        let items = random_items(&world, UPDATES as usize * ROUNDS);
        let replica = Replica::new(catalog()).with_update_limit(usize::MAX);
        let mut game = Game { world, server, client, replica, items, largest_packet: 0 };
        game.exchange();
        assert_eq!(game.replica.items().count(), game.world.items().count());
        Game { largest_packet: 0, ..game }
    }

    /// The server's time for one packet and its acknowledgement.
    fn exchange(&mut self) -> Duration {
        let mut packet = Vec::new();
        let sending = time(|| packet = self.server.packet(&self.world, self.client).unwrap());
        self.largest_packet = self.largest_packet.max(packet.len());
        self.replica.receive(&packet).unwrap();
        let reply = self.replica.packet().unwrap();
        sending + time(|| self.server.receive(&mut self.world, self.client, &reply).unwrap())
    }

    fn round(&mut self) -> Duration {
        let update = |_| {
            let item = self.items.pop().unwrap();
            self.world.transact(|tx| tx.consume(item, 1)).unwrap();
            self.exchange()
        };
        (0..UPDATES).map(update).sum::<Duration>() / UPDATES
    }
}

pub fn run(table: &mut Table) {
    let (mut small, mut large) = (Game::new(1_000), Game::new(100_000));
    let [ours, beside] = race_parts(ROUNDS, [&mut || large.round(), &mut || small.round()]);
    let work = "the server's time for an update, among 100,000";
    table.ratio(work, ours, ("among 1,000", beside), Target::AtMost(2.0));
    let bytes = large.largest_packet.max(small.largest_packet);
    let result = format!("{bytes} bytes");
    table.row(["the packet for one changed count", "", "", &result, "at most 48"], bytes <= 48);
}

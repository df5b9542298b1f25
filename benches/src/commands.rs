//! The server's time for a move, as a command and as the built-in request.

use std::time::Duration;

use item_benches::{catalog, world};
use item_core::{Handle, ItemData};
use item_inventory::replication::{Answer, Asker, Command, Replica, Request, Server};
use item_inventory::{ContainerId, ContainerSpec, Extensions, OwnerId, Refusal, Transaction};

use crate::measure::{Table, Target, race_parts, time};

const MOVES: u32 = 200;

#[derive(ItemData)]
struct Carry {
    item: Handle,
    to: ContainerId,
}

impl Command for Carry {
    fn run(self, tx: &mut Transaction<'_>, _: &Asker<'_>) -> Result<(), Refusal> {
        tx.move_to(self.item, self.to).map(drop)
    }
}

/// Times a packet with one request, the answer, and its acknowledgement.
fn job(request: fn(Handle, ContainerId) -> Request) -> impl FnMut() -> Duration {
    let mut world = world(catalog(), 1_000).with_extensions(Extensions::new().command::<Carry>());
    let owner = OwnerId::new(0);
    let item = world.items_within(owner).next().unwrap().handle();
    let ends = [(); 2].map(|()| world.add_container(ContainerSpec::list(1).owner(owner)).unwrap());
    let (mut server, mut replica) = (Server::new(&mut world), Replica::new(catalog()));
    let client = server.connect(&world, owner);
    let mut exchange = move |replica: &mut Replica| {
        let mut spent = Duration::ZERO;
        loop {
            let (reply, mut update) = (replica.packet(), None);
            spent += time(|| {
                reply.iter().for_each(|reply| server.receive(&mut world, client, reply).unwrap());
                update = server.packet(&world, client);
            });
            let Some(update) = update else { return spent };
            replica.receive(&update).unwrap();
        }
    };
    exchange(&mut replica);
    move || {
        let one = |index| {
            let id = replica.request(request(item, ends[index as usize % 2]));
            let spent = exchange(&mut replica);
            assert_eq!(replica.answers(), [(id, Answer::Done)]);
            spent
        };
        (0..MOVES).map(one).sum::<Duration>() / MOVES
    }
}

pub fn run(table: &mut Table) {
    let mut command = job(|item, to| Request::command(&Carry { item, to }).unwrap());
    let [ours, beside] = race_parts(50, [&mut command, &mut job(Request::move_to)]);
    let work = "the server's time for a move by command";
    table.ratio(work, ours, ("the built-in request", beside), Target::AtMost(1.5));
}

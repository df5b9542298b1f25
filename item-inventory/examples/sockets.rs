//! A server and two clients over UDP on loopback. Both grab the one crown in a chest at once, and
//! exactly one gets it.
//!
//! `cargo run -p item-inventory --example sockets`

use std::collections::HashMap;
use std::error::Error;
use std::io::{self, ErrorKind};
use std::net::{SocketAddr, UdpSocket};
use std::sync::Barrier;
use std::thread;
use std::time::{Duration, Instant};

use item_core::Catalog;
use item_inventory::replication::{Access, Answer, Replica, Request, Server};
use item_inventory::{ContainerSpec, Inventory, OwnerId};

type Outcome<T> = Result<T, Box<dyn Error + Send + Sync>>;

const PLAYERS: [(&str, OwnerId); 2] = [("Ada", OwnerId::new(1)), ("Bo", OwnerId::new(2))];
const DATAGRAM: usize = 1200;
const FRAME: Duration = Duration::from_millis(5);

fn bind() -> io::Result<UdpSocket> {
    let socket = UdpSocket::bind("127.0.0.1:0")?;
    socket.set_nonblocking(true)?;
    Ok(socket)
}

/// The next datagram that is waiting.
fn poll(socket: &UdpSocket) -> io::Result<Option<(Vec<u8>, SocketAddr)>> {
    let mut buffer = [0; DATAGRAM];
    match socket.recv_from(&mut buffer) {
        Ok((length, from)) => Ok(Some((buffer[..length].to_vec(), from))),
        Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(None),
        Err(error) => Err(error),
    }
}

struct Client<'a> {
    socket: &'a UdpSocket,
    replica: Replica,
}

impl Client<'_> {
    /// Runs frames until `wanted` finds something.
    fn until<T>(&mut self, mut wanted: impl FnMut(&mut Replica) -> Option<T>) -> Outcome<T> {
        let start = Instant::now();
        while start.elapsed() < Duration::from_secs(30) {
            while let Some((packet, _)) = poll(self.socket)? {
                self.replica.receive(&packet)?;
            }
            if let Some(reply) = self.replica.packet() {
                self.socket.send(&reply)?;
            }
            if let Some(found) = wanted(&mut self.replica) {
                return Ok(found);
            }
            thread::sleep(FRAME);
        }
        Err("the server does not answer".into())
    }

    /// Returns how many crowns the player has in the end.
    fn play(mut self, (name, player): (&str, OwnerId), both_see_it: &Barrier) -> Outcome<u64> {
        let crown = self.until(|replica| replica.items().next().map(|crown| crown.handle()));
        both_see_it.wait();
        self.replica.request(Request::move_to(crown?, player));
        match self.until(|replica| replica.answers().pop())?.1 {
            Answer::Done => println!("{name} has the crown."),
            Answer::Refused(why) => println!("{name} was too late: {why}"),
            other => return Err(format!("{name} got {other:?}").into()),
        }
        Ok(self.replica.total(player, "crown"))
    }
}

fn main() -> Outcome<()> {
    let catalog = Catalog::from_files([("items.toml", "[crown]")])?;
    let mut world = Inventory::new(catalog.clone());
    let chest = world.add_container(ContainerSpec::list(4))?;
    world.transact(|tx| tx.create("crown", 1, chest))?;

    let (socket, mut server) = (bind()?, Server::new(&mut world).with_packet_limit(DATAGRAM));
    let (sockets, mut clients) = ([bind()?, bind()?], HashMap::new());
    // Here a game would log each player in.
    for (own, (_, player)) in sockets.iter().zip(PLAYERS) {
        own.connect(socket.local_addr()?)?;
        // So many that a snapshot takes several datagrams.
        for _ in 0..30 {
            world.add_container(ContainerSpec::list(4).owner(player))?;
        }
        let client = server.connect(&world, player);
        server.set_access(&world, client, chest, Access::Touch);
        clients.insert(own.local_addr()?, client);
    }

    let both_see_it = &Barrier::new(2);
    let seen = thread::scope(|scope| {
        let threads = [0, 1].map(|index| {
            let replica = Replica::new(catalog.clone()).with_packet_limit(DATAGRAM);
            let client = Client { socket: &sockets[index], replica };
            scope.spawn(move || client.play(PLAYERS[index], both_see_it))
        });
        while !threads.iter().all(|thread| thread.is_finished()) {
            while let Some((packet, from)) = poll(&socket)? {
                let Some(client) = clients.get(&from) else { continue };
                if let Err(error) = server.receive(&mut world, *client, &packet) {
                    eprintln!("{from}: {error}");
                }
            }
            for (address, client) in &clients {
                while let Some(packet) = server.packet(&world, *client) {
                    socket.send_to(&packet, address)?;
                    if !server.has_more(*client) {
                        break;
                    }
                }
            }
            thread::sleep(FRAME);
        }
        threads.into_iter().map(|thread| thread.join().unwrap()).collect::<Outcome<Vec<u64>>>()
    })?;

    assert_eq!(seen, PLAYERS.map(|(_, player)| world.total(player, "crown")));
    assert_eq!((seen.iter().sum::<u64>(), world.total(chest, "crown")), (1, 0));
    Ok(())
}

#[test]
fn the_example_runs() {
    main().unwrap();
}

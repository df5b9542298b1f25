//! Soulbinding, the trade window and mail, between two clients of a stored world.

use arpg::mail::{Mail, Postage, Receipt};
use arpg::trading::{self, Cancel, Confirm};
use arpg::{Hero, Why, catalog, extensions};
use item_core::Handle;
use item_inventory::replication::*;
use item_inventory::*;
use tempfile::TempDir;

const PLAYERS: [OwnerId; 2] = [OwnerId::new(1), OwnerId::new(2)];

struct Town {
    world: Keeper,
    server: Server,
    clients: [(ClientId, Replica); 2],
    offers: [ContainerId; 2],
    sword: Handle,
    gold: Handle,
    _folder: TempDir,
}

impl Town {
    /// The first player has a sword and 10 gold, the second 100 gold, and a trade window is open.
    fn new() -> Town {
        let (folder, inventory) = (
            TempDir::new().unwrap(),
            Inventory::new(catalog().unwrap()).with_extensions(extensions()),
        );
        let mut world = Keeper::new(inventory, SaveFolder::open(&folder).unwrap()).unwrap();
        PLAYERS.into_iter().for_each(|player| world.join(player));
        world.flush().unwrap();
        let furnish = |tx: &mut Transaction<'_>| {
            PLAYERS.into_iter().try_for_each(|player| Hero::join(tx, player).map(drop))?;
            tx.create("gold", 10, PLAYERS[0])?;
            Ok((
                tx.create("steel_sword", 1, PLAYERS[0])?,
                tx.create("gold", 100, PLAYERS[1])?,
                trading::open(tx, PLAYERS)?,
            ))
        };
        let (sword, gold, offers) = world.transact(furnish).unwrap();
        let mut server = Server::new(&mut world);
        let clients = [0, 1].map(|side| {
            let client = server.connect(&world, PLAYERS[side]);
            server.set_access(&world, client, offers[1 - side], Access::Look);
            (client, Replica::new(catalog().unwrap()).with_extensions(extensions()))
        });
        let mut town = Town { world, server, clients, offers, sword, gold, _folder: folder };
        town.ask(0, []);
        town.ask(1, []);
        town
    }

    /// Sends the requests in one packet, and brings that client up to date. It gives the last answer.
    fn ask<const N: usize>(&mut self, side: usize, requests: [Request; N]) -> Option<Answer> {
        let (client, replica) = &mut self.clients[side];
        requests.into_iter().for_each(|request| _ = replica.request(request));
        loop {
            if let Some(packet) = replica.packet() {
                self.server.receive_with(&mut self.world, *client, &packet, &Postage(3)).unwrap();
            }
            let Some(packet) = self.server.packet(&self.world, *client) else {
                return replica.answers().pop().map(|(_, answer)| answer);
            };
            replica.receive(&packet).unwrap();
        }
    }

    /// Confirms the other's offer, as this client last had it.
    fn confirm(&mut self, side: usize) -> Option<Answer> {
        let theirs = self.clients[side].1.seen(self.offers[1 - side]);
        self.ask(side, [Request::command(&Confirm { theirs }).unwrap()])
    }

    fn look_and_confirm(&mut self, side: usize) -> Option<Answer> {
        self.ask(side, []);
        self.confirm(side)
    }

    fn totals(&self, id: &str) -> [u64; 2] {
        PLAYERS.map(|player| self.world.total(player, id))
    }
}

#[test]
fn a_sword_that_is_put_on_and_mailed_in_one_packet_is_bound_already() {
    let mut town = Town::new();
    let mail = Request::command(&Mail { item: town.sword, to: PLAYERS[1] }).unwrap();
    let answer = town.ask(0, [Request::Equip { item: town.sword }, mail]);
    assert!(
        matches!(&answer, Some(Answer::Refused(refusal)) if refusal.reason() == Some(Why::Bound)),
        "{answer:?}"
    );
    assert_eq!((town.totals("steel_sword"), town.totals("gold")), ([1, 0], [10, 100]));
}

#[test]
fn a_trade_is_made_only_of_what_both_have_seen() {
    let mut town = Town::new();
    town.ask(1, [Request::move_to(town.gold, town.offers[1])]);
    town.ask(0, [Request::move_to(town.sword, town.offers[0])]);
    assert_eq!(town.look_and_confirm(1), Some(Answer::Done));
    town.ask(0, []);

    // The buyer takes most of the gold back at the last moment, and confirms again.
    town.ask(1, [Request::Move { item: town.gold, count: Some(99), to: PLAYERS[1].into() }]);
    town.look_and_confirm(1);
    assert_eq!(town.confirm(0), Some(Answer::Refused(Refusal::Changed)));

    // The seller takes the sword back, which takes the buyer's confirmation with it.
    town.ask(0, [Request::move_to(town.sword, PLAYERS[0])]);
    assert_eq!((town.look_and_confirm(0), town.totals("gold")), (Some(Answer::Done), [10, 100]));

    town.ask(0, [Request::move_to(town.sword, town.offers[0])]);
    town.look_and_confirm(0);
    assert_eq!(town.look_and_confirm(1), Some(Answer::Done));
    assert_eq!((town.totals("steel_sword"), town.totals("gold")), ([0, 1], [11, 99]));
}

#[test]
fn a_cancelled_trade_cannot_be_confirmed() {
    let mut town = Town::new();
    town.ask(0, [Request::move_to(town.sword, town.offers[0])]);
    town.look_and_confirm(0);
    assert_eq!(
        town.ask(0, [Request::command(&Cancel { partner: PLAYERS[1] }).unwrap()]),
        Some(Answer::Done)
    );
    assert_eq!(
        (town.look_and_confirm(1), town.totals("steel_sword")),
        (Some(Answer::Refused(Refusal::OutOfReach)), [1, 0])
    );
}

#[test]
fn mail_costs_the_postage_and_waits_for_a_player_who_is_away() {
    let mut town = Town::new();
    town.world.leave(PLAYERS[1]);
    let sword = town.sword;
    let Some(Answer::Value(receipt)) =
        town.ask(0, [Request::command(&Mail { item: sword, to: PLAYERS[1] }).unwrap()])
    else {
        panic!()
    };
    assert_eq!(receipt.get(), Some(Receipt { paid: 3 }));
    town.world.flush().unwrap();
    town.world.join(PLAYERS[1]);
    town.world.flush().unwrap();
    assert_eq!((town.totals("steel_sword"), town.totals("gold")), ([0, 1], [7, 100]));
    let story = town.world.ask(move |archive| archive.story(sword)).recv().unwrap().unwrap();
    assert_eq!((story[1].actor, story[1].cause.as_deref()), (Some(PLAYERS[0]), Some("Mail")));
}

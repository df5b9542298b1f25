//! One player's visit to town: `cargo run -p arpg`. It has its own seed and handles, so it runs in
//! `wasm32-unknown-unknown` as well.

use std::error::Error;

use arpg::affixes::Reroll;
use arpg::crafting::Craft;
use arpg::loot::{self, Level};
use arpg::shop::{self, Buy, Sell};
use arpg::{Hero, Why};
use item_core::Handle;
use item_inventory::replication::{Access, Answer, ClientId, Replica, Request, Server};
use item_inventory::{ContainerId, Counter, Inventory, OwnerId, Refusal, Save, Scope};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const PLAYER: OwnerId = OwnerId::new(1);

struct Game {
    world: Inventory,
    server: Server,
    client: ClientId,
    replica: Replica,
}

impl Game {
    /// Carries packets both ways until neither side has more to send.
    fn exchange(&mut self) -> Outcome {
        loop {
            if let Some(reply) = self.replica.packet() {
                self.server.receive(&mut self.world, self.client, &reply)?;
            }
            let Some(packet) = self.server.packet(&self.world, self.client) else { return Ok(()) };
            self.replica.receive(&packet)?;
        }
    }

    fn ask(&mut self, request: Request) -> Outcome<Result<(), Refusal>> {
        self.replica.request(request);
        self.exchange()?;
        match self.replica.answers().pop() {
            Some((_, Answer::Done)) => Ok(Ok(())),
            Some((_, Answer::Refused(refusal))) => Ok(Err(refusal)),
            _ => Err("there is no answer".into()),
        }
    }

    fn find(&self, scope: impl Into<Scope>, id: &str) -> Outcome<Handle> {
        let found = self.replica.at_hand(scope).find(|item| item.definition().id().as_str() == id);
        Ok(found.ok_or(format!("there is no {id}"))?.handle())
    }
}

fn world() -> Outcome<Inventory> {
    let world = Inventory::new(arpg::catalog()?).with_extensions(arpg::extensions());
    Ok(world.with_seed(7).with_handles(Counter::starting_at(1)))
}

fn main() -> Outcome {
    let mut world = world()?;
    let (hero, shelf, sword) = world.transact(|tx| {
        let (hero, shelf) = (Hero::join(tx, PLAYER)?, shop::open(tx)?);
        loot::roll(tx, "boss", Level(30), PLAYER)?;
        tx.create("gold", 100, PLAYER)?;
        Ok((hero, shelf, tx.create("iron_sword", 1, PLAYER)?))
    })?;
    let mut server = Server::new(&mut world).with_packet_limit(1200);
    let client = server.connect(&world, PLAYER);
    server.set_access(&world, client, shelf, Access::Look);
    let replica = Replica::new(arpg::catalog()?).with_extensions(arpg::extensions());
    let mut game = Game { world, server, client, replica };
    game.exchange()?;
    println!("After the fight:\n{}", game.replica.view(hero.pack));

    for (goods, count) in [("ingot", 3), ("orb", 1), ("ruby", 1), ("sapphire", 1)] {
        game.ask(Request::command(&Buy { item: game.find(shelf, goods)?, count })?)??;
    }
    let buying_gold =
        game.ask(Request::command(&Buy { item: game.find(shelf, "gold")?, count: 20 })?)?;
    assert_eq!(buying_gold.err().and_then(|refusal| refusal.reason()), Some(Why::NotForSale));

    // A dry run tells a client whether to show a drag in green or in red.
    for gem in ["ruby", "sapphire"] {
        let socketing = Request::move_to(game.find(PLAYER, gem)?, ContainerId::of(sword));
        if game.replica.dry_run(&socketing).is_ok() {
            game.ask(socketing)??;
        }
    }
    game.ask(Request::command(&Reroll { orb: game.find(PLAYER, "orb")?, item: sword })?)??;
    game.ask(Request::command(&Craft { recipe: "tempering".parse()?, base: sword })?)??;
    game.ask(Request::command(&Sell { item: sword })?)??;
    game.ask(Request::command(&Buy { item: sword, count: 1 })?)??;
    game.ask(Request::Equip { item: sword })??;

    println!("After town:\n{}", game.replica.view(hero.worn));
    game.replica.grants(PLAYER).for_each(|(_, grant)| println!("{grant:?}"));
    assert_eq!(game.replica.total(hero.worn, "steel_sword"), 1);

    let mut tomorrow = self::world()?;
    tomorrow.load(&Save::from_json(game.world.save()?.to_json())?)?;
    assert_eq!(tomorrow.item(sword), game.replica.item(sword));
    Ok(())
}

#[test]
fn the_example_runs() {
    main().unwrap();
}

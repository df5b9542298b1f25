//! Two players, honest or not, over a link that loses 30% of its packets and reorders the rest.

use std::collections::BTreeMap;

use arpg::affixes::{HasAffixes, Reroll};
use arpg::crafting::Craft;
use arpg::loot::{self, Level};
use arpg::shop::{self, Buy, Sell};
use arpg::{Hero, catalog, extensions};
use item_core::{Catalog, Handle, ItemData};
use item_inventory::replication::*;
use item_inventory::*;

const LIMIT: usize = 1200;

/// A `Buy` from a client that has done away with its bounds.
#[derive(ItemData)]
#[item(name = "Buy")]
struct Forged {
    item: Handle,
    count: i64,
}

impl Command for Forged {
    fn run(self, _: &mut Transaction<'_>, _: &Asker<'_>) -> Result<(), Refusal> {
        unreachable!("the server has no such type")
    }
}

fn pick<T: Copy>(dice: &mut Dice, among: &[T]) -> T {
    *dice.choose(among, |_| 1).unwrap()
}

#[derive(Default)]
struct Wire(Vec<Vec<u8>>);

impl Wire {
    fn carry(&mut self, packet: Option<Vec<u8>>, dice: &mut Dice) -> Vec<Vec<u8>> {
        let packet = packet.inspect(|packet| assert!(packet.len() <= LIMIT));
        self.0.extend(packet.filter(|_| !dice.chance(0.3)));
        self.0.extract_if(.., |_| dice.chance(0.7)).collect()
    }
}

struct Player {
    owner: OwnerId,
    hero: Hero,
    client: ClientId,
    replica: Replica,
    down: Wire,
    up: Wire,
    /// The name of each request that has no answer yet.
    asked: BTreeMap<RequestId, String>,
}

impl Player {
    /// One time in four, it names any handle of the server's, as if it had guessed.
    fn ask(&mut self, world: &Inventory, dice: &mut Dice) {
        let mut handle = |wanted: &str| {
            let known = if dice.chance(0.25) { &**world } else { &*self.replica };
            let like =
                known.items().filter(|item| item.definition().id().as_str().contains(wanted));
            let like: Vec<Handle> = like.map(|item| item.handle()).collect();
            dice.choose(&like, |_| 1).copied().unwrap_or(Handle::new(1 << 40).unwrap())
        };
        let [item, orb, sword, gem] = ["", "orb", "sword", "ruby"].map(&mut handle);
        let request = match dice.roll(0..=10) {
            0..=2 => Request::command(&Buy { item, count: pick(dice, &[1, 1, 3]) }),
            3 => Request::command(&Sell { item }),
            4 => Request::command(&Reroll { orb: pick(dice, &[orb, item]), item: sword }),
            5 => Request::command(&Craft { recipe: "tempering".parse().unwrap(), base: sword }),
            6 => Request::command(&Forged { item, count: pick(dice, &[-1, 0, 21, 1 << 32]) }),
            7 => Ok(Request::move_to(pick(dice, &[gem, item]), ContainerId::of(sword))),
            8 => Ok(Request::move_to(item, self.hero.stash)),
            9 => Ok(Request::move_to(item, self.owner)),
            _ => Ok(Request::Equip { item: sword }),
        };
        let request = request.unwrap();
        let name = match &request {
            Request::Command(command) => command.name(),
            _ => "built in",
        };
        self.asked.insert(self.replica.request(request.clone()), name.to_owned());
    }

    fn exchange(&mut self, server: &mut Server, world: &mut Inventory, dice: &mut Dice) {
        for packet in self.down.carry(server.packet(world, self.client), dice) {
            self.replica.receive(&packet).unwrap();
        }
        for packet in self.up.carry(self.replica.packet(), dice) {
            server.receive(world, self.client, &packet).unwrap();
        }
    }
}

/// What no command may change. An orb lives on as a reroll, and three ingots as a steel sword.
fn wealth(world: &Inventory) -> BTreeMap<String, u32> {
    let mut totals = BTreeMap::new();
    for item in world.items() {
        let mut add = |id: &str, count| *totals.entry(id.to_owned()).or_default() += count;
        add("orb", item.affixes().map_or(0, |affixes| affixes.rerolls));
        match item.definition().id().as_str() {
            "steel_sword" => {
                [("iron_sword", 1), ("ingot", 3)].iter().for_each(|(id, n)| add(id, *n))
            }
            id => add(id, item.count()),
        }
    }
    totals
}

/// Adds to `done` how often each request was carried out.
fn play(seed: u64, done: &mut BTreeMap<String, u32>) {
    let mut world = Inventory::new(catalog().unwrap()).with_extensions(extensions());
    world = world.with_seed(seed).with_handles(Counter::starting_at(1));
    let (shelf, mut dice) = world.transact(|tx| Ok((shop::open(tx)?, tx.dice()))).unwrap();
    let mut server = Server::new(&mut world).with_packet_limit(LIMIT);
    let mut players = [1, 2].map(OwnerId::new).map(|owner| {
        let hero = world.transact(|tx| Hero::join(tx, owner)).unwrap();
        for _ in 0..2 {
            world.transact(|tx| loot::roll(tx, "boss", Level(30), owner)).unwrap();
        }
        let client = server.connect(&world, owner);
        server.set_access(&world, client, shelf, Access::Look);
        let replica = Replica::new(catalog().unwrap()).with_extensions(extensions());
        let (replica, (down, up, asked)) = (replica.with_packet_limit(LIMIT), Default::default());
        Player { owner, hero, client, replica, down, up, asked }
    });

    let at_first = wealth(&world);
    for step in 0..360 {
        for player in &mut players {
            if step < 300 {
                player.ask(&world, &mut dice);
            }
            player.exchange(&mut server, &mut world, &mut dice);
            for (id, answer) in player.replica.answers() {
                let name = player.asked.remove(&id).expect("one answer for each");
                *done.entry(name).or_default() += u32::from(answer == Answer::Done);
            }
        }
        assert_eq!(wealth(&world), at_first, "seed {seed}, step {step}");
    }
    for Player { owner, replica, asked, .. } in &players {
        let due: Vec<_> = world.items_within(*owner).chain(world.items_within(shelf)).collect();
        due.iter().for_each(|item| assert_eq!(replica.item(item.handle()), Some(*item)));
        assert_eq!((replica.items().count(), asked.len()), (due.len(), 0), "seed {seed}");
        assert!(replica.grants(*owner).eq(world.grants(*owner)));
    }
}

#[test]
fn gold_and_items_are_conserved_and_both_replicas_end_equal_to_the_server() {
    let mut done = BTreeMap::new();
    (0..10).for_each(|seed| play(seed, &mut done));
    assert!(done.len() == 5 && done.values().all(|count| *count >= 10), "{done:?}");
}

#[test]
fn the_catalog_is_sound_and_a_table_that_names_itself_is_not() {
    let check = |catalog| Inventory::new(catalog).with_extensions(extensions()).check_catalog();
    assert_eq!(check(catalog().unwrap()), [""; 0]);
    let circle = "hoard.fragments.LootTable.drops = [{ id = 'hoard', weight = 1 }]";
    let circle = Catalog::from_files([("items.toml", circle)]).unwrap();
    assert_eq!(check(circle), ["hoard: its tables nest more than 8 deep"]);
}

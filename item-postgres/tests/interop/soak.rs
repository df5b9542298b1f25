//! The manual's recipes, among stale servers, crashes and lost replies.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use item_core::Handle;
use item_inventory::{ContainerId, ContainerSpec, Inventory, OwnerId, Refusal, Transaction};
use item_postgres::{Store, StoreError, Trade};

use crate::database::Database;
use crate::game::{ADA, BO, Dice, Player, allow_all, stored, world};
use crate::recipes::{Keeper, Outcome};

const PLAYERS: [OwnerId; 4] = [ADA, BO, OwnerId::new(3), OwnerId::new(4)];
const KINDS: [&str; 3] = ["bag", "blade", "coin"];

/// A number for each of `KINDS`.
type Totals = [i64; 3];

struct Server {
    keeper: Keeper,
    /// What its saves have taken out of the rows, less what they have put in. That went to its
    /// ground, and is all that it may ever put in.
    credit: Totals,
}

impl Server {
    /// With a `zone`, that character stands for the ground.
    async fn start(store: Store, zone: Option<OwnerId>) -> Server {
        let handles = store.lease(1000).await.unwrap();
        let world = Arc::new(Mutex::new(world().with_handles(handles.clone())));
        let keeper = Keeper { store, handles, world, characters: BTreeMap::new() };
        let server = Server { keeper, credit: [0; 3] };
        if zone.is_none() {
            server.act(|tx| tx.add_container(ContainerSpec::ground()));
        }
        server
    }

    fn act<T>(&self, body: impl FnOnce(&mut Transaction<'_>) -> Result<T, Refusal>) -> T {
        self.keeper.world.lock().unwrap().transact(body).unwrap()
    }

    fn ground(&self) -> Option<ContainerId> {
        self.keeper.world.lock().unwrap().containers_of(None).next().map(|ground| ground.id())
    }

    fn lying(&self) -> Totals {
        let (ground, world) = (self.ground(), self.keeper.world.lock().unwrap());
        KINDS.map(|kind| ground.map_or(0, |ground| world.total(ground, kind).cast_signed()))
    }
}

async fn stored_totals(database: &Database) -> Totals {
    let sum =
        |kind| format!("coalesce(sum(count) FILTER (WHERE definition = '{kind}'), 0)::bigint");
    let sums = KINDS.map(sum).join(", ");
    let totals = format!("SELECT unnest(ARRAY[{sums}]) FROM persistence_items");
    database.numbers(&totals).await.try_into().unwrap()
}

/// Moves an item, or a part of a stack, to any container or bag.
fn play(world: &Mutex<Inventory>, dice: &mut Dice) {
    let mut world = world.lock().unwrap();
    let mut items: Vec<Handle> = world.items().map(|item| item.handle()).collect();
    items.sort();
    let bags = items.iter().filter_map(|item| world.item(*item)?.inner_container());
    let places: Vec<ContainerId> = world.containers().map(|one| one.id()).chain(bags).collect();
    let (Some(item), Some(to)) = (dice.pick(&items), dice.pick(&places)) else { return };
    let part = 1 + dice.below(world.item(item).unwrap().count() as usize) as u32;
    _ = world.transact(|tx| tx.move_part(item, part, to));
}

/// Makes a call while the game goes on. At times the server never hears how its write ended.
async fn during_play(
    database: &Database,
    (world, dice): (&Mutex<Inventory>, &mut Dice),
    call: impl Future<Output = Outcome> + Send,
) {
    let is_lost = dice.below(8) == 0;
    let both = async {
        let game = async { (0..dice.below(3)).for_each(|_| play(world, dice)) };
        tokio::join!(biased; call, game).0
    };
    let outcome = if is_lost { database.lose_the_reply(both).await } else { Some(both.await) };
    if let Some(Err(error)) = outcome {
        // The game has just linked a stale character, so this player has to try again.
        assert!(error.to_string().contains("loaded already"), "{error}");
    }
}

/// Returns how many characters were discarded as stale.
async fn soak(seed: u64, zones: [Option<OwnerId>; 3]) -> usize {
    let (database, mut dice, mut discarded) = (Database::new().await, Dice(seed), 0);
    for owner in PLAYERS {
        let mut player = Player::join(&database.store, owner).await;
        for (kind, count) in [("bag", 1), ("blade", 1), ("coin", 900)] {
            player.get(kind, count);
        }
        player.save().await.unwrap();
    }
    let mut servers = Vec::new();
    for zone in zones {
        servers.push(Server::start(database.another_server(), zone).await);
    }

    let mut before = stored_totals(&database).await;
    for step in 0..250 {
        let (which, player) = (dice.below(3), dice.pick(&PLAYERS).unwrap());
        let (server, zone) = (&mut servers[which], zones[which]);
        let (keeper, mut is_settled) = (&mut server.keeper, false);
        let (shared, present) = (keeper.world.clone(), keeper.characters.len());
        let missing =
            zone.into_iter().chain([player]).find(|id| !keeper.characters.contains_key(id));
        match (dice.below(20), missing) {
            // Nothing stops a player from being on several servers.
            (0..8, Some(owner)) => {
                during_play(&database, (&shared, &mut dice), keeper.join(owner)).await;
            }
            (0..2, None) => {
                during_play(&database, (&shared, &mut dice), keeper.leave(player)).await
            }
            (8..11, _) => during_play(&database, (&shared, &mut dice), keeper.autosave()).await,
            (11..13, _) => {
                keeper.autosave().await.unwrap();
                discarded += present - keeper.characters.len();
                is_settled = true;
            }
            (13, _) if dice.below(2) == 0 => {
                *server = Server::start(keeper.store.clone(), zone).await
            }
            (13, _) => {
                let giver = stored(&database.store, &[player]).await;
                let item = giver.items_within(player).next().map(|item| item.handle());
                let gift = Trade::new((player, item), (dice.pick(&PLAYERS).unwrap(), []));
                let outcome = database.store.trade(&gift, world(), allow_all).await;
                assert!(matches!(outcome, Ok(()) | Err(StoreError::Refused(_))), "{outcome:?}");
            }
            _ => (0..4).for_each(|_| play(&shared, &mut dice)),
        }

        let (after, lying) = (stored_totals(&database).await, server.lying());
        for (index, kind) in KINDS.iter().enumerate() {
            let (credit, at) = (&mut server.credit[index], format!("seed {seed}, step {step}"));
            *credit += before[index] - after[index];
            assert!(*credit >= 0, "{at}: {kind} is doubled in the rows");
            assert!(*credit == 0 || zone.is_none(), "{at}: {kind} is lost");
            if is_settled {
                assert!(lying[index] <= *credit, "{at}: {kind} is doubled on the ground");
                // What a discard has lost must not hide a later doubling.
                *credit = lying[index];
            }
        }
        before = after;
    }
    discarded
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn nothing_is_doubled_by_way_of_the_ground() {
    for seed in 0..6 {
        assert!(soak(seed, [None; 3]).await > 0, "seed {seed} met no conflict");
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn where_the_ground_has_an_owner_nothing_is_lost_either() {
    for seed in 0..3 {
        let zones = [101, 102, 103].map(|number| Some(OwnerId::new(number)));
        assert!(soak(seed, zones).await > 0, "seed {seed} met no conflict");
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_sword_and_99_coins_dropped_on_a_stale_server_are_not_doubled() {
    let database = Database::new().await;
    let mut elsewhere = Player::join(&database.store, ADA).await;
    let (sword, coins) = (elsewhere.get("blade", 1), elsewhere.get("coin", 100));
    elsewhere.save().await.unwrap();

    let mut stale = Server::start(database.another_server(), None).await;
    stale.keeper.join(ADA).await.unwrap();
    stale.keeper.join(BO).await.unwrap();
    elsewhere.save().await.unwrap();
    let ground = stale.ground().unwrap();
    stale.act(|tx| tx.move_to(sword, ground));
    let dropped = stale.act(|tx| tx.split(coins, 99, ground));
    stale.act(|tx| tx.move_to(dropped, BO));

    stale.keeper.autosave().await.unwrap();
    assert_eq!((stale.keeper.characters.len(), stale.lying()), (0, [0; 3]));
    stale.keeper.join(ADA).await.unwrap();
    stale.keeper.join(BO).await.unwrap();
    stale.keeper.autosave().await.unwrap();
    assert_eq!(stored_totals(&database).await, [0, 1, 100]);
    assert_eq!(stale.keeper.world.lock().unwrap().total(ADA, "coin"), 100);
}

#[test]
fn the_manual_has_these_very_recipes() {
    assert!(include_str!("../../../docs/postgres.md").contains(include_str!("recipes.rs")));
}

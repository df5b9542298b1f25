//! Keepers on one database, among stale servers, crashes and lost replies.

use std::sync::Arc;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use item_core::Handle;
use item_inventory::*;
use item_postgres::{StoreError, Trade};

use crate::database::Database;
use crate::game::{ADA, BO, Dice, Player, allow_all, stored, world};

const PLAYERS: [OwnerId; 4] = [ADA, BO, OwnerId::new(3), OwnerId::new(4)];
const KINDS: [&str; 3] = ["bag", "blade", "coin"];

/// A number for each of `KINDS`.
type Totals = [i64; 3];

const WORKS: u8 = 0;
const LOSES_REPLIES: u8 = 1;
const HAS_CRASHED: u8 = 2;

/// The real storage, behind a switch.
struct Faulty(item_postgres::Database, Arc<AtomicU8>);

impl Storage for Faulty {
    const TAKES_CHANGES: bool = item_postgres::Database::TAKES_CHANGES;

    fn start(&mut self) -> Result<Box<dyn HandleSource>, StorageError> {
        self.0.start()
    }

    fn read(&mut self, owner: OwnerId) -> Result<Option<Save>, StorageError> {
        self.0.read(owner)
    }

    fn write(&mut self, saves: &GroupSave) -> Result<(), StorageError> {
        match self.1.load(Relaxed) {
            WORKS => self.0.write(saves),
            LOSES_REPLIES => self.0.write(saves).and(Err(StorageError::new("no reply"))),
            _ => Err(StorageError::new("crashed")),
        }
    }

    fn archive(&mut self) -> Option<&mut dyn history::Archive> {
        self.0.archive()
    }
}

struct Server {
    keeper: Keeper,
    state: Arc<AtomicU8>,
    /// What its saves have taken out of the rows, less what they have put in. That went to its
    /// ground, and is all that it may ever put in.
    credit: Totals,
}

impl Server {
    /// With a `zone`, that character stands for the ground.
    fn start(database: &Database, zone: Option<OwnerId>) -> Server {
        let state = Arc::new(AtomicU8::new(WORKS));
        let keeper = Keeper::new(world(), Faulty(database.storage(), state.clone())).unwrap();
        let mut keeper = keeper.with_interval(Duration::MAX);
        match zone {
            Some(zone) => keeper.join(zone),
            None => _ = keeper.add_container(ContainerSpec::ground()).unwrap(),
        }
        Server { keeper, state, credit: [0; 3] }
    }

    /// Waits for the storage, and returns how many characters were discarded as stale.
    fn settle(&mut self) -> usize {
        let mut discarded = 0;
        _ = self.keeper.flush();
        for notice in self.keeper.poll() {
            match notice {
                Notice::Joined { owner, is_new: true, .. } => {
                    self.keeper.add_container(ContainerSpec::grid(10, 4).owner(owner)).unwrap();
                }
                Notice::Reverted { .. } => discarded += 1,
                Notice::Failed { error, .. } => assert_eq!(error.to_string(), "no reply"),
                // Play has linked another stale character each time, so this player has to try again.
                Notice::NotJoined { error, .. } => {
                    assert!(error.to_string().contains("loaded already"), "{error}");
                }
                _ => {}
            }
        }
        discarded
    }

    fn ground(&self) -> Option<ContainerId> {
        self.keeper.containers_of(None).next().map(|ground| ground.id())
    }

    fn lying(&self) -> Totals {
        let total = |ground, kind| self.keeper.total(ground, kind).cast_signed();
        KINDS.map(|kind| self.ground().map_or(0, |ground| total(ground, kind)))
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
fn play(world: &mut Inventory, dice: &mut Dice) {
    let mut items: Vec<Handle> = world.items().map(|item| item.handle()).collect();
    items.sort();
    let bags = items.iter().filter_map(|item| world.item(*item)?.inner_container());
    let places: Vec<ContainerId> = world.containers().map(|one| one.id()).chain(bags).collect();
    let (Some(item), Some(to)) = (dice.pick(&items), dice.pick(&places)) else { return };
    let part = 1 + dice.below(world.item(item).unwrap().count() as usize) as u32;
    _ = world.transact(|tx| tx.move_part(item, part, to));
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
        servers.push(Server::start(&database, zone));
    }

    let mut before = stored_totals(&database).await;
    for step in 0..250 {
        let (which, player) = (dice.below(3), dice.pick(&PLAYERS).unwrap());
        let (server, zone) = (&mut servers[which], zones[which]);
        let (keeper, mut is_settled) = (&mut server.keeper, false);
        match (dice.below(20), keeper.is_playing(player)) {
            // Nothing stops a player from being on several servers.
            (way @ 0..13, is_here) if !(2..8).contains(&way) || !is_here => {
                let is_lost = dice.below(8) == 0;
                server.state.store(if is_lost { LOSES_REPLIES } else { WORKS }, Relaxed);
                match way {
                    8.. => keeper.autosave(),
                    _ if is_here => keeper.leave(player),
                    _ => keeper.join(player),
                }
                (0..dice.below(3)).for_each(|_| play(keeper, &mut dice));
                discarded += server.settle();
                is_settled = !is_lost;
            }
            (13, _) if dice.below(2) == 0 => {
                server.state.store(HAS_CRASHED, Relaxed);
                *server = Server::start(&database, zone);
            }
            (13, _) => {
                let giver = stored(&database.store, &[player]).await;
                let item = giver.items_within(player).next().map(|item| item.handle());
                let gift = Trade::new((player, item), (dice.pick(&PLAYERS).unwrap(), []));
                let outcome = database.store.trade(&gift, world(), allow_all).await;
                assert!(matches!(outcome, Ok(()) | Err(StoreError::Refused(_))), "{outcome:?}");
            }
            _ => (0..4).for_each(|_| play(keeper, &mut dice)),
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
    let audit = database.store.audit().await.unwrap();
    assert!(audit.is_balanced(), "seed {seed}: {audit:#?}");
    discarded
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn each_delivery_arrives_exactly_once_and_the_audit_balances() {
    for seed in 0..4 {
        let (database, mut dice, mut discarded) = (Database::new().await, Dice(seed), 0);
        for owner in PLAYERS {
            let mut player = Player::join(&database.store, owner).await;
            KINDS
                .into_iter()
                .zip([1, 1, 900])
                .for_each(|(kind, count)| _ = player.get(kind, count));
            player.save().await.unwrap();
        }
        let start = |zone: usize| {
            let server = Server::start(&database, Some(OwnerId::new(100 + zone as i64)));
            let detail = if zone == 2 && seed == 0 {
                history::Detail::Nothing
            } else {
                history::Detail::Economy
            };
            Server { keeper: server.keeper.with_history(detail, Duration::MAX), ..server }
        };
        let (mut servers, mut orders) = ([0, 1, 2].map(start), std::collections::BTreeSet::new());
        for _ in 0..300 {
            let (which, player) = (dice.below(3), dice.pick(&PLAYERS).unwrap());
            let (server, order) = (&mut servers[which], dice.below(12));
            let items = Vec::from_iter(server.keeper.items().map(|item| item.handle()));
            match dice.below(20) {
                0 if dice.below(3) == 0 => {
                    server.state.store(HAS_CRASHED, Relaxed);
                    let crashed = std::mem::replace(server, start(which));
                    std::thread::spawn(|| drop(crashed));
                }
                0..2 => {
                    database.run(&format!("SELECT persistence_grant('order {order}', {}, '[{{\"definition\": \"coin\", \"count\": 5}}]')", order % 4 + 1)).await;
                    orders.insert(order);
                }
                2 => server.keeper.leave(player),
                3..6 => server.keeper.join(player),
                6..11 => dice
                    .pick(&items)
                    .into_iter()
                    .for_each(|item| _ = server.keeper.transact(|tx| tx.send(item, player))),
                11..14 => play(&mut server.keeper, &mut dice),
                _ => {
                    server
                        .state
                        .store(if dice.below(4) == 0 { LOSES_REPLIES } else { WORKS }, Relaxed);
                    discarded += server.settle();
                }
            }
        }
        servers.iter().for_each(|server| server.state.store(WORKS, Relaxed));
        drop(servers);
        let mut last = start(0);
        PLAYERS.into_iter().for_each(|player| last.keeper.join(player));
        last.settle();
        PLAYERS.into_iter().for_each(|player| {
            _ = last.keeper.add_container(ContainerSpec::endless().owner(player)).unwrap()
        });
        last.settle();
        assert_eq!(
            stored_totals(&database).await,
            [4, 4, 3600 + 5 * orders.len() as i64],
            "seed {seed}"
        );
        let audit = database.store.audit().await.unwrap();
        assert!(audit.is_balanced() && discarded > 0, "seed {seed}: {audit:#?}");
        assert!(database.numbers("SELECT count(*) FROM persistence_deliveries").await[0] > 20);
    }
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

    let mut stale = Server::start(&database, None);
    stale.keeper.join(ADA);
    stale.keeper.join(BO);
    stale.settle();
    elsewhere.save().await.unwrap();
    let ground = stale.ground().unwrap();
    stale.keeper.transact(|tx| tx.move_to(sword, ground)).unwrap();
    let dropped = stale.keeper.transact(|tx| tx.split(coins, 99, ground)).unwrap();
    stale.keeper.transact(|tx| tx.move_to(dropped, BO)).unwrap();

    assert_eq!((stale.settle(), stale.lying()), (2, [0; 3]));
    assert_eq!((stale.settle(), stored_totals(&database).await), (0, [0, 1, 100]));
    assert_eq!(stale.keeper.total(ADA, "coin"), 100);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn the_rows_follow_a_keeper_whose_connections_are_killed() {
    let (database, mut dice) = (Database::new().await, Dice(0));
    let mut keeper = Keeper::new(world(), database.storage()).unwrap();
    keeper.add_container(ContainerSpec::ground()).unwrap();
    PLAYERS.into_iter().for_each(|player| keeper.join(player));
    keeper.flush().unwrap();
    for player in PLAYERS {
        keeper.add_container(ContainerSpec::grid(10, 4).owner(player)).unwrap();
        keeper
            .transact(|tx| KINDS.iter().try_for_each(|kind| tx.create(kind, 3, player).map(drop)))
            .unwrap();
    }
    let mut failures = 0;
    for round in 0..60 {
        (0..5).for_each(|_| play(&mut keeper, &mut dice));
        if round % 10 == 0 {
            let gate = database.hold_commits().await;
            keeper.transact(|tx| tx.create("coin", 1, ADA)).unwrap();
            keeper.autosave();
            database.until_waiting(1).await;
            database.kill_one().await;
            gate.commit().await.unwrap();
        }
        (0..5).for_each(|_| play(&mut keeper, &mut dice));
        keeper.flush().unwrap();
        failures += keeper.poll().iter().filter_map(Notice::error).count();

        let rows = stored(&database.store, &PLAYERS).await;
        let owned = |world: &Inventory| {
            PLAYERS.map(|player| world.items_within(player).cloned().collect::<Vec<_>>())
        };
        assert_eq!(owned(&rows), owned(&keeper), "round {round}");
    }
    assert_eq!(failures, 6);
}

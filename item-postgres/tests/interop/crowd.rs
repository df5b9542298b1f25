//! Eight servers fight over four characters, while their connections are killed.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::time::{Duration, Instant};

use item_core::{Handle, Item};
use item_inventory::{Inventory, OwnerId, Refusal, Transaction};
use item_postgres::{Handles, Store, StoreError, Trade};

use crate::database::Database;
use crate::game::{Dice, Player, allow_all, awakened_blade, owner, stored, world};

const OWNERS: [OwnerId; 4] = [OwnerId::new(1), OwnerId::new(2), OwnerId::new(3), OwnerId::new(4)];
const COINS: u32 = 200;

#[derive(Debug, Default)]
struct Score {
    saves: AtomicU32,
    trades: AtomicU32,
    conflicts: AtomicU32,
    broken_calls: AtomicU32,
    is_over: AtomicBool,
}

impl Score {
    fn is_enough(&self) -> bool {
        let counts = [&self.saves, &self.trades, &self.conflicts, &self.broken_calls];
        counts.iter().all(|count| count.load(Relaxed) >= 100)
    }

    /// Gives `None` if the call is to be made again.
    fn unless_broken<T>(&self, outcome: Result<T, StoreError>) -> Option<Result<T, StoreError>> {
        let Err(StoreError::Database(error)) = &outcome else { return Some(outcome) };
        // Anything but a killed connection fails the test, and so a deadlock does. The second code
        // is how PgBouncer reports one.
        let code = error.as_database_error().and_then(|error| error.code());
        assert!(code.is_none_or(|code| code == "57P01" || code == "08P01"), "{error}");
        self.broken_calls.fetch_add(1, Relaxed);
        None
    }
}

/// Makes a call until it has an answer.
macro_rules! persist {
    ($client:ident, $call:expr) => {
        loop {
            if let Some(outcome) = $client.score.unless_broken($call.await) {
                break outcome;
            }
        }
    };
}

struct Client {
    store: Store,
    handles: Handles,
    score: Arc<Score>,
    dice: Dice,
}

impl Client {
    fn any_item(&mut self, world: &Inventory, owner: OwnerId) -> Option<Handle> {
        let items: Vec<Handle> = world.items_within(owner).map(|item| item.handle()).collect();
        self.dice.pick(&items)
    }

    async fn play(mut self) {
        while !self.score.is_over.load(Relaxed) {
            persist!(self, self.handles.refill()).unwrap();
            let first = self.dice.below(4);
            let [a, b] = [OWNERS[first], OWNERS[(first + 1 + self.dice.below(3)) % 4]];
            let mut world = world().with_handles(self.handles.clone());
            let mut first = persist!(self, self.store.load(a)).unwrap();
            let mut second = persist!(self, self.store.load(b)).unwrap();
            world.load(first.stored()).unwrap();
            if world.load(second.stored()).is_err() {
                // An item went from one to the other between the two loads.
                assert!(persist!(self, self.store.load(a)).unwrap().revision() > first.revision());
                continue;
            }
            let (mine, yours) = (self.any_item(&world, a), self.any_item(&world, b));

            let (outcome, count) = match self.dice.below(3) {
                0 => {
                    let trade = Trade::new((a, mine), (b, yours));
                    let fresh = crate::game::world;
                    (
                        persist!(self, self.store.trade(&trade, fresh(), allow_all)),
                        &self.score.trades,
                    )
                }
                way => {
                    _ = world.transact(|tx| pass_some(tx, mine, if way == 1 { a } else { b }));
                    let saves = world.save_group(a).unwrap();
                    let outcome =
                        persist!(self, self.store.save_group([&mut first, &mut second], &saves));
                    (outcome, &self.score.saves)
                }
            };
            match outcome {
                Ok(()) => _ = count.fetch_add(1, Relaxed),
                Err(StoreError::Conflict { .. }) => _ = self.score.conflicts.fetch_add(1, Relaxed),
                Err(StoreError::Refused(_)) => {}
                Err(error) => panic!("{error}"),
            }
        }
    }
}

/// Splits a large stack and merges a small one. No key would stop those from being doubled.
fn pass_some(tx: &mut Transaction<'_>, item: Option<Handle>, to: OwnerId) -> Result<(), Refusal> {
    let Some(item) = item else { return Ok(()) };
    match tx.item(item).unwrap().count() {
        count @ 60.. => tx.split(item, count / 2, to).map(drop),
        _ => tx.move_to(item, to).map(drop),
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn every_item_ends_with_exactly_one_owner() {
    let database = Database::new().await;
    let mut unique: Vec<Item> = Vec::new();
    for id in OWNERS {
        let mut player = Player::join(&database.store, id).await;
        let blade = player.act(|tx| awakened_blade(tx, id));
        let others = ["blade", "bag", "rock"].map(|name| player.get(name, 1));
        player.get("coin", COINS);
        player.save().await.unwrap();
        let made = others.into_iter().chain([blade]);
        unique.extend(made.map(|item| Item::clone(player.world.item(item).unwrap())));
    }

    let (score, mut clients) = (Arc::new(Score::default()), Vec::new());
    for dice in (0..8).map(Dice) {
        let store = database.another_server();
        let handles = store.lease(8).await.unwrap();
        clients.push(tokio::spawn(Client { store, handles, score: score.clone(), dice }.play()));
    }
    let deadline = Instant::now() + Duration::from_secs(120);
    while !score.is_enough()
        && Instant::now() < deadline
        && !clients.iter().any(|client| client.is_finished())
    {
        tokio::time::sleep(Duration::from_millis(20)).await;
        database.kill_one().await;
    }
    score.is_over.store(true, Relaxed);
    for client in clients {
        client.await.unwrap();
    }

    let end = stored(&database.store, &OWNERS).await;
    for item in &unique {
        assert_eq!(end.item(item.handle()).map(|placed| &**placed), Some(item));
    }
    let coins: u64 = OWNERS.iter().map(|id| end.total(*id, "coin")).sum();
    assert_eq!(coins, u64::from(COINS) * 4);
    let mut owners: Vec<_> = (end.items().map(|item| item.handle()))
        .map(|item| format!("{item} {}", owner(&end, item).unwrap()))
        .collect();
    owners.sort();
    let rows = "SELECT handle || ' ' || character_id FROM persistence_items ORDER BY handle";
    assert_eq!(database.texts(rows).await, owners);
    let recorded = database.numbers("SELECT count(*) FROM persistence_trades").await;
    assert_eq!(recorded, [i64::from(score.trades.load(Relaxed))]);
    assert!(score.is_enough(), "too little got through: {score:?}");
}

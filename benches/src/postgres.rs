//! Saving a character, beside hand-written SQL for the same rows.

use item_core::{Catalog, Handle, Item, StateModules};
use item_inventory::{ContainerSpec, Inventory, OwnerId};
use item_postgres::{Character, Store};
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{AssertSqlSafe, PgPool};
use std::sync::atomic::{AtomicU32, Ordering};
use tokio::runtime::Runtime;

use crate::measure::{Table, Target, race};
use crate::types::lists;

const ITEMS: usize = 200;
/// One item in so many has modules.
const WITH_MODULES: usize = 4;
const CHANGES: usize = 5;
/// Filler characters, so that the planner sees a table of some size.
const BYSTANDERS: i64 = 50;
const SAVES: u32 = 20;
const ROUNDS: usize = 30;

const CATALOG: &str = "[arrow.fragments]\nStack = { max = 1000000 }";

const RAISE_REVISION: &str = "UPDATE persistence_characters SET revision = revision + 1
    WHERE character_id = $1 AND revision = $2";

const SET_COUNTS: &str = "UPDATE persistence_items AS item SET count = given.count
    FROM unnest($2::bigint[], $3::bigint[]) AS given (handle, count)
    WHERE item.handle = given.handle AND item.character_id + 0 = $1";

const BOTH_AT_ONCE: &str = "WITH raised AS (
        UPDATE persistence_characters SET revision = revision + 1
        WHERE character_id = $1 AND revision = $2 RETURNING character_id)
    UPDATE persistence_items AS item SET count = given.count
    FROM raised, unnest($3::bigint[], $4::bigint[]) AS given (handle, count)
    WHERE item.handle = given.handle AND item.character_id + 0 = raised.character_id";

pub fn run(table: &mut Table) {
    let database = Database::new();
    let (runtime, pool) = (&database.runtime, &database.pool);
    let store = Store::new(pool.clone());
    let [mut ours, mut first, mut second] = runtime.block_on(async {
        store.migrate().await.unwrap();
        // The hand-written saves raise the revision themselves, as ours does, so they skip the trigger too.
        sqlx::query("SET persistence.keeps_revision = on").execute(pool).await.unwrap();
        for id in 0..BYSTANDERS {
            Player::new(&store, 100 + id).await;
        }
        sqlx::query("ANALYZE persistence_items").execute(pool).await.unwrap();
        [Player::new(&store, 1).await, Player::new(&store, 2).await, Player::new(&store, 3).await]
    });

    let times = race(
        ROUNDS,
        [
            &mut || runtime.block_on(repeat(async || ours.save(&store).await)),
            &mut || runtime.block_on(repeat(async || first.save_in_a_transaction(pool).await)),
            &mut || runtime.block_on(repeat(async || second.save_in_one_statement(pool).await)),
        ],
    );
    let sums = "SELECT sum(count)::bigint FROM persistence_items
        WHERE character_id <= 3 GROUP BY character_id";
    let sums: Vec<i64> = runtime.block_on(sqlx::query_scalar(sums).fetch_all(pool)).unwrap();
    assert_eq!(sums, [ours.world.total(ours.character.id(), "arrow") as i64; 3]);

    let [ours, transaction, statement] = times.map(|time| time / SAVES);
    let work = format!("save a {ITEMS}-item character with {CHANGES} changes");
    for peer in [("two `UPDATE`s in a transaction", transaction), ("one statement", statement)] {
        table.ratio(&work, ours, peer, Target::AtMost(1.5));
    }
}

async fn repeat(mut save: impl AsyncFnMut()) {
    for _ in 0..SAVES {
        save().await;
    }
}

struct Player {
    world: Inventory,
    character: Character,
    /// What the hand-written SQL compares.
    revision: i64,
    in_use: Vec<Handle>,
}

impl Player {
    async fn new(store: &Store, id: i64) -> Player {
        let (id, catalog) = (OwnerId::new(id), Catalog::from_files([("items.toml", CATALOG)]));
        let mut world =
            Inventory::new(catalog.unwrap()).with_handles(store.lease(1000).await.unwrap());
        let pack = world.add_container(ContainerSpec::list(ITEMS as u32).owner(id)).unwrap();
        let lists = lists(ITEMS / WITH_MODULES, false);
        let mut stacks = Vec::new();
        for index in 0..ITEMS {
            let stack = world.transact(|tx| tx.create("arrow", 1_000_000, pack)).unwrap();
            if index % WITH_MODULES == 0 {
                let modules = StateModules::from_json(&lists[index / WITH_MODULES].text).unwrap();
                let attach = |item: &mut Item| Ok(item.set_modules(modules));
                world
                    .transact(|tx| tx.edit_item(item_inventory::Target::WholeStack(stack), attach))
                    .unwrap();
            }
            stacks.push(stack);
        }
        let mut character = store.load(id).await.unwrap();
        store.save(&mut character, &world.save_owner(id).unwrap()).await.unwrap();
        stacks.truncate(CHANGES);
        Player { world, character, revision: 1, in_use: stacks }
    }

    fn play(&mut self) {
        let stacks = &self.in_use;
        self.world
            .transact(|tx| stacks.iter().try_for_each(|stack| tx.consume(*stack, 1)))
            .unwrap();
    }

    /// The hand-written SQL is told what has changed. The store has to find out.
    fn changes(&self) -> (Vec<i64>, Vec<i64>) {
        let count = |stack| i64::from(self.world.item(stack).unwrap().count());
        self.in_use.iter().map(|stack| (stack.get() as i64, count(*stack))).unzip()
    }

    async fn save(&mut self, store: &Store) {
        self.play();
        let save = self.world.save_owner(self.character.id()).unwrap();
        store.save(&mut self.character, &save).await.unwrap();
    }

    async fn save_in_a_transaction(&mut self, pool: &PgPool) {
        self.play();
        let (id, (handles, counts)) = (self.character.id().get(), self.changes());
        let mut tx = pool.begin().await.unwrap();
        let raise = sqlx::query(RAISE_REVISION).bind(id).bind(self.revision);
        assert_eq!(raise.execute(&mut *tx).await.unwrap().rows_affected(), 1);
        sqlx::query(SET_COUNTS)
            .bind(id)
            .bind(handles)
            .bind(counts)
            .execute(&mut *tx)
            .await
            .unwrap();
        tx.commit().await.unwrap();
        self.revision += 1;
    }

    async fn save_in_one_statement(&mut self, pool: &PgPool) {
        self.play();
        let (id, (handles, counts)) = (self.character.id().get(), self.changes());
        let save =
            sqlx::query(BOTH_AT_ONCE).bind(id).bind(self.revision).bind(handles).bind(counts);
        assert_eq!(save.execute(pool).await.unwrap().rows_affected(), CHANGES as u64);
        self.revision += 1;
    }
}

/// A schema of its own in the database that `DATABASE_URL` names.
pub struct Database {
    schema: String,
    pub pool: PgPool,
    pub runtime: Runtime,
}

impl Database {
    pub fn new() -> Database {
        static MADE: AtomicU32 = AtomicU32::new(0);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let schema = format!(
            "item_bench_store_{}_{}",
            std::process::id(),
            MADE.fetch_add(1, Ordering::Relaxed)
        );
        let options: PgConnectOptions =
            std::env::var("DATABASE_URL").expect("DATABASE_URL").parse().unwrap();
        let options = options.options([("search_path", &schema)]);
        let pool = PgPoolOptions::new().max_connections(1).connect_with(options);
        let pool = runtime.block_on(pool).unwrap();
        let create = sqlx::query(AssertSqlSafe(format!("CREATE SCHEMA {schema}")));
        runtime.block_on(create.execute(&pool)).unwrap();
        Database { schema, pool, runtime }
    }

    /// Runs `work` while the server flushes each commit.
    pub fn with_fsync<T>(&self, work: impl FnOnce() -> T) -> T {
        let run = |sql: &'static str| {
            self.runtime.block_on(sqlx::raw_sql(sql).execute(&self.pool)).unwrap();
        };
        let is_on = || {
            self.runtime
                .block_on(sqlx::query_scalar::<_, String>("SHOW fsync").fetch_one(&self.pool))
                .unwrap()
                == "on"
        };
        let was_on = is_on();
        if !was_on {
            run("ALTER SYSTEM SET fsync = on");
            run("SELECT pg_reload_conf(), pg_sleep(0.2)");
            run("CHECKPOINT");
            assert!(is_on(), "the server's command line turns `fsync` off");
        }
        let outcome = work();
        if !was_on {
            run("ALTER SYSTEM RESET fsync");
            run("SELECT pg_reload_conf()");
        }
        outcome
    }

    pub fn storage(&self) -> item_postgres::Database {
        PgConnectOptions::clone(&self.pool.connect_options()).into()
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        let remove = sqlx::query(AssertSqlSafe(format!("DROP SCHEMA {} CASCADE", self.schema)));
        let _ = self.runtime.block_on(remove.execute(&self.pool));
    }
}

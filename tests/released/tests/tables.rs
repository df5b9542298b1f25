//! The dump of a release's tables, with its generated SQL applied.

use std::fs;

use crate::tools::{Database, script};
use item_core::Catalog;
use item_inventory::{Inventory, OwnerId, Refusal};
use item_postgres::{Offered, Store, Trade};
use item_schema::Contract;
use item_schema::generate::Table;
use item_test_released::{fixture, world};
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};

use crate::stored::assert_same_save;

const VIEWED: &str = "SELECT to_jsonb(remnant) - 'handle' FROM items_remnant_item_state AS remnant";

/// A schema with a release's dump, and the way to connect to it.
pub fn restored(release: &str) -> (Database, PgConnectOptions) {
    let database = Database::new(&format!("released_{}", release.replace('.', "_")));
    let dump = fs::read_to_string(fixture(format!("{release}/tables.sql"))).unwrap();
    // An older psql does not know the commands that open and close a dump.
    let dump: String = dump.split_inclusive('\n').filter(|line| !line.starts_with('\\')).collect();
    database.query(&dump.replace("public.", &format!("{}.", database.schema)));
    let options: PgConnectOptions = std::env::var("DATABASE_URL").unwrap().parse().unwrap();
    let options = options.options([("search_path", &database.schema)]);
    (database, options)
}

/// Restores a dump, applies today's SQL over the release's, and migrates the tables.
async fn upgraded(release: &str) -> (Database, Store) {
    let (database, options) = restored(release);
    let before = database.query(VIEWED);
    let contract = Contract::read(fixture("0.1/schemas/example")).unwrap();
    database.query(&script(&contract, &Table::default()));
    database.query("CALL items_migrate()");
    assert!(before.contains("\"state\"") && database.query(VIEWED) == before, "{before}");

    let store = Store::new(PgPoolOptions::new().connect_lazy_with(options));
    store.migrate().await.unwrap();
    (database, store)
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn rows_that_a_trade_wrote_load_whole_and_are_saved_as_they_are() {
    let (database, store) = upgraded("0.1.1").await;
    let rows = "SELECT item::text FROM persistence_items AS item ORDER BY handle";
    let (before, catalog) =
        (database.query(rows), fs::read_to_string(fixture("0.1.1/remnant.toml")));
    let mut world = Inventory::new(Catalog::from_files([("base.toml", catalog.unwrap())]).unwrap());
    for owner in [1_000_000_000_000, 1_000_000_000_200].map(OwnerId::new) {
        let mut character = store.load(owner).await.unwrap();
        assert_eq!(world.load(character.stored()).unwrap().recovered(), []);
        store.save(&mut character, &world.save_owner(owner).unwrap()).await.unwrap();
    }
    assert_eq!(world.items().map(|item| item.modules().iter().count()).sum::<usize>(), 3);
    assert_eq!((world.items().count(), database.query(rows)), (5, before));
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn the_tables_open_whole_and_play_goes_on() {
    let (database, store) = upgraded("0.1").await;
    let (ann, bob) = (OwnerId::new(1), OwnerId::new(2));
    for owner in [ann, bob] {
        let mut world = world::empty().with_handles(store.lease(10).await.unwrap());
        let mut character = store.load(owner).await.unwrap();
        world.load(character.stored()).unwrap();
        let released = fs::read_to_string(fixture(format!("0.1/character-{owner}.json"))).unwrap();
        assert_same_save(&world.save_owner(owner).unwrap(), &released);

        let rock = world.transact(|tx| tx.create("rock", 1, owner)).unwrap();
        store.save(&mut character, &world.save_owner(owner).unwrap()).await.unwrap();
        if owner == bob {
            let anything = |_: &Offered<'_>| Ok::<(), Refusal>(());
            let trade = Trade::new((bob, [rock]), (ann, []));
            store.trade(&trade, world::empty(), anything).await.unwrap();
        }
    }
    let rocks = "SELECT character_id FROM persistence_items WHERE definition = 'rock'";
    assert_eq!(database.query(rocks), "1\n1");
}

//! The tables, as a backend's own SQL finds them.

use item_postgres::StoreError;

use crate::database::Database;
use crate::game::{ADA, BO, Player, awakened_blade};

const AWAKENED: &str = r#"SELECT character_id FROM persistence_items WHERE state_modules @> '[{"StructName":"RemnantItemState","Data":{"state":"Awakened"}}]'"#;

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn the_query_for_awakened_remnants_uses_the_index() {
    let database = Database::new().await;
    let (mut ada, mut bo) =
        (Player::join(&database.store, ADA).await, Player::join(&database.store, BO).await);
    ada.act(|tx| awakened_blade(tx, ADA));
    let sealed = bo.get("blade", 1);
    ada.save().await.unwrap();
    bo.save().await.unwrap();
    let copies = format!(
        "INSERT INTO persistence_items (handle, character_id, definition, count, container, slot, state_modules)
         SELECT n, character_id, definition, count, container, slot, state_modules
         FROM persistence_items, generate_series(1, 5000) AS n WHERE handle = {sealed}"
    );
    database.run(&copies).await;
    database.run("VACUUM ANALYZE persistence_items").await;

    assert_eq!(database.numbers(AWAKENED).await, [ADA.get()]);
    let plan = database.texts(&format!("EXPLAIN {AWAKENED}")).await.join("\n");
    assert!(plan.contains("Index Scan on persistence_items_state_modules_gin"), "{plan}");
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn servers_that_start_together_migrate_once() {
    let database = Database::without_tables().await;
    let starts = [(); 4].map(|()| {
        let store = database.another_server();
        tokio::spawn(async move { store.migrate().await })
    });
    for start in starts {
        start.await.unwrap().unwrap();
    }
    let versions = "SELECT version::bigint FROM persistence_migrations ORDER BY 1";
    assert_eq!(database.numbers(versions).await, [1, 2, 3, 4]);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn with_nothing_to_migrate_a_server_needs_no_right_to_create() {
    let database = Database::new().await;
    let schema = &database.texts("SELECT current_schema()::text").await[0];
    database.run(&format!("REVOKE CREATE ON SCHEMA {schema} FROM CURRENT_USER")).await;
    assert!(database.psql(&["-c", "CREATE TABLE mine ()"]).unwrap_err().contains("denied"));
    database.store.migrate().await.unwrap();
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn tables_of_a_later_release_are_refused() {
    let database = Database::new().await;
    database.run("INSERT INTO persistence_migrations (version) VALUES (99)").await;
    let error = database.store.migrate().await.unwrap_err();
    assert!(matches!(error, StoreError::NewerTables { version: 99, .. }), "{error}");
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn the_generated_sql_applies_to_these_tables() {
    let database = Database::new().await;
    let mut ada = Player::join(&database.store, ADA).await;
    let (relic, blade) = (ada.get("rock", 1), ada.act(|tx| awakened_blade(tx, ADA)));
    ada.save().await.unwrap();
    database.set_modules(relic, include_str!("../../../examples/remnant/relic-v1.json")).await;
    let migrated_by_rust = Player::join(&database.store, ADA).await;

    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../schemas/generated/sql");
    let mut files: Vec<_> = std::fs::read_dir(folder).unwrap().map(|f| f.unwrap().path()).collect();
    files.sort();
    for file in files {
        database.psql(&["-f", file.to_str().unwrap()]).unwrap();
    }
    database.psql(&["-c", "CALL items_migrate()"]).unwrap();

    assert_eq!(database.modules(relic).await[0]["Data"]["schemaVersion"], 3);
    migrated_by_rust.assert_stored().await;
    assert_eq!(database.revisions().await, [1]);
    let view = "SELECT handle::text FROM items_remnant_item_state WHERE state = 'Awakened'";
    assert_eq!(database.texts(view).await, [blade.to_string()]);
    let indexes = "SELECT count(*) FROM pg_indexes
        WHERE schemaname = current_schema() AND indexdef LIKE '%USING gin%'";
    assert_eq!(database.numbers(indexes).await, [1]);
}

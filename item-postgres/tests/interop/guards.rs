//! What the database itself sees to.

use item_inventory::{ContainerSpec, Counter, HandleSource, Keeper};
use item_postgres::StoreError;

use crate::database::Database;
use crate::game::{ADA, BO, Player, server, stored, world};

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn any_change_by_hand_makes_the_servers_that_have_those_characters_stale() {
    let pack_of_bo =
        "(SELECT handle FROM persistence_containers WHERE character_id = 2 AND tag = 'Pack')";
    let gift = format!("UPDATE persistence_items SET character_id = 2, container = {pack_of_bo}");
    for (sql, revisions) in [
        (gift.as_str(), [2, 2]),
        ("UPDATE persistence_items SET count = 1", [2, 1]),
        (r#"UPDATE persistence_items SET state_modules = '[{"StructName": "X", "Data": {}}]'"#, [2, 1]),
        ("DELETE FROM persistence_items", [2, 1]),
        ("TRUNCATE persistence_items", [2, 2]),
        (
            "INSERT INTO persistence_items (handle, character_id, definition, count, container, slot)
             SELECT handle - 5000, 1, 'rock', 1, container, slot FROM persistence_items",
            [2, 1],
        ),
        (
            "INSERT INTO persistence_items (character_id, definition, count, container, slot)
             SELECT 1, 'rock', 1, container, slot FROM persistence_items",
            [2, 1],
        ),
        ("UPDATE persistence_containers SET tag = 'Pack' WHERE character_id = 1", [2, 1]),
        ("UPDATE persistence_characters SET rolls = 9 WHERE character_id = 1", [2, 1]),
    ] {
        let database = Database::new().await;
        let mut ada = Player::join(&database.store, ADA).await;
        let coins = ada.get("coin", 100);
        ada.get("rock", 2);
        ada.save().await.unwrap();
        Player::join(&database.store, BO).await.save().await.unwrap();

        database.run(sql).await;
        assert_eq!(database.revisions().await, revisions, "{sql}");
        ada.act(|tx| tx.split(coins, 99, ADA));
        assert!(matches!(ada.save().await, Err(StoreError::Conflict { .. })), "{sql}");
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_restored_database_leases_no_handle_again_and_takes_no_save_from_before() {
    let database = Database::new().await;
    let store = &database.store;
    let mut first = Player::join(store, ADA).await;
    first.save().await.unwrap();
    let tables = ["characters", "containers", "handles"];
    for table in tables {
        database.run(&format!("CREATE TABLE old_{table} AS TABLE persistence_{table}")).await;
    }

    let forgotten = store.lease(100).await.unwrap().next_handle().unwrap();
    first.get("coin", 100);
    first.save().await.unwrap();
    let restore =
        tables.map(|own| format!("INSERT INTO persistence_{own} TABLE old_{own}")).join(";");
    let clear = "SET LOCAL persistence.keeps_revision = on; TRUNCATE persistence_characters, persistence_handles CASCADE";
    database.run(&format!("{clear}; {restore}")).await;
    assert!(store.lease(100).await.unwrap().next_handle().unwrap().get() >= forgotten.get() + 100);

    // The revision has the number again that the first server knows.
    Player::join(store, ADA).await.save().await.unwrap();
    assert_eq!(database.revisions().await, [first.character.revision().cast_signed()]);
    assert!(matches!(first.save().await, Err(StoreError::Conflict { .. })));
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_handle_from_no_lease_is_refused() {
    let database = Database::new().await;
    for first in [1, 999_999_999_999_999_999, 1_800_000_000_000_000_000] {
        let (world, [mut ada]) = server(&database.store, [ADA]).await;
        let mut world = world.with_handles(Counter::starting_at(first));
        world.add_container(ContainerSpec::list(1).owner(ADA)).unwrap();
        let error =
            database.store.save(&mut ada, &world.save_owner(ADA).unwrap()).await.unwrap_err();
        assert!(matches!(error, StoreError::NotLeased { handle, .. } if handle.get() == first));
    }
    assert_eq!(database.rows().await, [""; 0]);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn of_two_inventories_with_one_character_only_the_first_to_save_goes_on() {
    let database = Database::new().await;
    let store = &database.store;
    let mut ada = Player::join(store, ADA).await;
    let coins = ada.get("coin", 100);
    ada.save().await.unwrap();
    let mut twin = crate::game::world();
    twin.load(ada.character.stored()).unwrap();

    ada.act(|tx| tx.consume(coins, 99));
    assert!(database.lose_the_reply(ada.save()).await.is_none());
    let error = store.save(&mut ada.character, &twin.save_owner(ADA).unwrap()).await.unwrap_err();
    assert!(matches!(error, StoreError::WrongSave { .. }), "{error}");
    assert_eq!(stored(store, &[ADA]).await.total(ADA, "coin"), 1);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_character_that_support_has_locked_holds_up_nobody_else() {
    let database = Database::new().await;
    Player::join(&database.store, ADA).await.save().await.unwrap();
    let mut support = database.pool.begin().await.unwrap();
    let lock = sqlx::raw_sql("SELECT FROM persistence_characters FOR UPDATE");
    lock.execute(&mut *support).await.unwrap();

    let mut keeper = Keeper::new(world(), database.storage()).unwrap();
    keeper.join(ADA);
    keeper.flush().unwrap();
    keeper.transact(|tx| tx.create("coin", 5, ADA)).unwrap();
    keeper.autosave();
    keeper.join(BO);
    let error = keeper.flush().unwrap_err().to_string();
    assert!(error.contains("lock timeout") && keeper.is_playing(BO), "{error}");

    support.rollback().await.unwrap();
    keeper.flush().unwrap();
    assert_eq!(stored(&database.store, &[ADA]).await.total(ADA, "coin"), 5);
}

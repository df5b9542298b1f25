//! The history, the audit, grants and restores, as a backend's SQL and a `Store` find them.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use item_core::Handle;
use item_inventory::history::{Archive, Detail};
use item_inventory::*;
use item_postgres::{StoreError, Trade};

use crate::database::Database;
use crate::game::{ADA, BO, Player, allow_all, awakened_blade, world};

fn keeper_on(storage: impl Storage) -> Keeper {
    keeper_of(storage, &[ADA, BO])
}

fn keeper_of(storage: impl Storage, owners: &[OwnerId]) -> Keeper {
    let mut keeper = Keeper::new(world(), storage).unwrap().with_interval(Duration::MAX);
    owners.iter().for_each(|owner| keeper.join(*owner));
    keeper.flush().unwrap();
    for notice in keeper.poll() {
        if let Notice::Joined { owner, is_new: true, .. } = notice {
            keeper.add_container(ContainerSpec::list(8).owner(owner).tag("Pack")).unwrap();
        }
    }
    keeper
}

/// Plays, and gives all that the archive then says, without times and with each handle counted from the first.
fn answers(mut keeper: Keeper) -> String {
    let (bag, purse) = keeper
        .transact(|tx| {
            Ok((tx.because("Quest").create("bag", 1, ADA)?, tx.create("coin", 50, ADA)?))
        })
        .unwrap();
    keeper.transact(|tx| tx.create("coin", 5, BO)).unwrap();
    let rock = keeper.transact(|tx| tx.create("rock", 1, ContainerId::of(bag))).unwrap();
    let part = keeper.transact(|tx| tx.split(purse, 9, ADA)).unwrap();
    keeper.transact(|tx| tx.by(ADA).because("Mail").send(part, BO)).unwrap();
    keeper.transact(|tx| tx.note("it's").destroy(bag)).unwrap();
    keeper.flush().unwrap();
    let ask = move |archive: &mut dyn Archive| {
        let restored = [bag, bag, rock, purse].map(|item| {
            archive.restore(item, Some(BO), "ticket").map_err(|error| error.to_string())
        });
        let mut records = [
            archive.story(part)?,
            archive.story(rock)?,
            archive.history(BO, UNIX_EPOCH..SystemTime::now())?,
        ];
        records
            .iter_mut()
            .flatten()
            .for_each(|record| (record.at, record.note) = (UNIX_EPOCH, None));
        Ok(format!("{restored:#?}{records:#?}{:#?}{:#?}", archive.holders(rock)?, archive.audit()?))
    };
    let text = keeper.ask(ask).recv().unwrap().unwrap();
    keeper.flush().unwrap();
    assert_eq!(keeper.item(rock).map(|rock| rock.container()), Some(ContainerId::of(bag)));
    (0..20).fold(text, |text, n| {
        text.replace(&Handle::new(bag.get() - 2 + n).unwrap().to_string(), &format!("#{n}"))
    })
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_database_answers_as_a_folder_does() {
    let (database, path) = (Database::new().await, tempfile::tempdir().unwrap());
    let (ours, folder) = (
        answers(keeper_on(database.storage())),
        answers(keeper_on(SaveFolder::open(&path).unwrap())),
    );
    assert!(ours.contains("in_transit: true") && ours.contains("differences: []"), "{ours}");
    assert_eq!(ours, folder);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn the_audit_finds_a_row_that_was_edited_by_hand_and_nothing_that_the_library_wrote() {
    let database = Database::new().await;
    let mut ada = Player::join(&database.store, ADA).await;
    let coins = ada.get("coin", 7);
    ada.save().await.unwrap();
    let blade = keeper_on(database.storage()).transact(|tx| awakened_blade(tx, ADA)).unwrap();
    database.store.trade(&Trade::new((ADA, [blade]), (BO, [])), world(), allow_all).await.unwrap();
    let mut bo = Player::join(&database.store, BO).await;
    bo.act(|tx| tx.create("rock", 2, BO));
    bo.save().await.unwrap();
    assert_eq!(database.store.story(blade).await.unwrap()[1].cause.as_deref(), Some("Trade"));

    let found =
        "SELECT concat_ws(' ', character_id, definition, stored, expected) FROM persistence_audit";
    assert_eq!(database.texts(found).await, [""; 0]);
    database.run(&format!("UPDATE persistence_items SET count = 700 WHERE handle = {coins}")).await;
    let mut keeper = keeper_on(database.storage()).with_history(Detail::Economy, Duration::ZERO);
    keeper.transact(|tx| tx.consume(coins, 1)).unwrap();
    drop(keeper);
    assert_eq!(database.texts(found).await, ["1 coin 699 6"]);

    let flows = database.store.audit().await.unwrap().flows;
    database.run("SELECT persistence_prune(now())").await;
    assert_eq!(
        (database.store.story(blade).await.unwrap(), database.store.audit().await.unwrap().flows),
        (vec![], flows)
    );
    assert_eq!(database.texts(found).await, ["1 coin 699 6"]);
    database.store.accept(ADA).await.unwrap();
    assert_eq!(database.texts(found).await, [""; 0]);
    assert!(matches!(
        database.store.restore(coins, None, "").await,
        Err(StoreError::NotRestored { .. })
    ));
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_grant_arrives_once_under_its_key() {
    let database = Database::new().await;
    let grant = |key: &str, to: i64, goods: &str| {
        database.psql(&["-c", &format!("SELECT persistence_grant('{key}', {to}, '{goods}')")])
    };
    let order = r#"[{"definition": "coin", "count": 1500}, {"definition": "rock", "tags": ["Gift"], "numbers": {"Luck": 2}}]"#;
    assert_eq!(
        [order, &order.replace("1500", "1.5e3")].map(|goods| grant("order 1", 1, goods).unwrap()),
        ["t", "f"]
    );
    assert!(
        [grant("order 1", 2, order), grant("order 1", 1, &order.replace("1500", "1"))]
            .iter()
            .all(|outcome| outcome.as_ref().unwrap_err().contains("another grant"))
    );
    for wrong in [
        "{}",
        "[]",
        "[7]",
        "[{}]",
        r#"[{"definition": "coin", "count": 0.5}]"#,
        r#"[{"definition": "coin", "cuont": 2}]"#,
        r#"[{"definition": "coin", "tags": [1]}]"#,
        r#"[{"definition": "coin", "tags": ["not a tag"]}]"#,
        r#"[{"definition": "coin", "numbers": {"A..B": 1}}]"#,
        r#"[{"definition": "co\nin"}]"#,
        r#"[{"definition": "coin", "tags": ["Shop", "shop"]}]"#,
        r#"[{"definition": "coin", "numbers": {"A": 1, "a": 2}}]"#,
        r#"[{"definition": "coin", "numbers": {"A": -1e400}}]"#,
        r#"[{"definition": "coin", "stateModules": [1]}]"#,
        r#"[{"definition": "coin", "stateModules": [{"Data": {}}]}]"#,
    ] {
        assert!(grant("order 2", 1, wrong).unwrap_err().contains("definition"), "{wrong}");
    }
    let unusual = r#"[{"definition": "coin", "tags": ["é", "É"], "numbers": {"é": 1e308}, "stateModules": [{"structName": "A"}]}]"#;
    grant("order 4", 9, unusual).unwrap();
    database.run("DELETE FROM persistence_deliveries WHERE character_id = 9").await;
    grant("order 3", 1, r#"[{"definition": "rock"}, {"definition": "not_yet"}]"#).unwrap();

    let mut keeper = keeper_on(database.storage());
    keeper.flush().unwrap();
    assert_eq!(grant("order 1", 1, order).unwrap(), "f");
    drop(keeper);
    let keeper = keeper_on(database.storage());
    let rocks =
        Vec::from_iter(keeper.items().filter(|item| item.definition().id().as_str() == "rock"));
    assert!(
        keeper.total(ADA, "coin") == 1500
            && rocks.len() == 1
            && rocks[0].tags().iter().count() == 1
    );
    assert_eq!(
        database.texts("SELECT key FROM persistence_deliveries WHERE arrived_at IS NULL").await,
        ["grant-order 3"]
    );
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn the_manuals_queries_run() {
    let database = Database::new().await;
    let mut keeper = keeper_on(database.storage());
    let rock = keeper.transact(|tx| tx.create("rock", 1, ADA)).unwrap();
    keeper.transact(|tx| tx.destroy(rock)).unwrap();
    drop(keeper);
    for block in include_str!("../../../docs/support.md").split("```sql").skip(1) {
        database
            .psql(&["-c", &block.split("```").next().unwrap().replace("1042", &rock.to_string())])
            .unwrap();
    }
    assert!(keeper_on(database.storage()).item(rock).is_some());
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_backlog_is_stored_in_pieces_all_or_nothing() {
    let database = Database::new().await;
    let (mut keeper, long) = (keeper_of(database.storage(), &[ADA]), "x".repeat(200_000));
    for _ in 0..25 {
        keeper.transact(|tx| tx.note(&long).create("coin", 1, ADA)).unwrap();
        keeper.transact(|tx| tx.because(&long).send_new("rock", 1, ADA, BO)).unwrap();
    }
    database.run("ALTER FUNCTION persistence_write RENAME TO away").await;
    keeper.flush().unwrap_err();
    // The rows of one statement have the same `cmin`.
    let stored = "SELECT unnest(ARRAY[count(*), count(DISTINCT cmin::text), (SELECT count(*) FROM persistence_deliveries)])
        FROM persistence_history";
    assert_eq!(database.numbers(stored).await, [0, 0, 0]);

    database.run("ALTER FUNCTION away RENAME TO persistence_write").await;
    keeper.flush().unwrap();
    assert_eq!(database.numbers(stored).await, [25, 2, 25]);
    assert_eq!(database.numbers("SELECT character_id FROM persistence_audited").await, [1]);
    assert!(database.store.audit().await.unwrap().is_balanced());
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_grant_that_is_cancelled_redirected_or_replaced_as_it_arrives_is_taken_back() {
    for (edit, rocks) in [
        ("DELETE FROM persistence_deliveries", [0, 0]),
        ("UPDATE persistence_deliveries SET character_id = 2", [0, 1]),
        (
            r#"UPDATE persistence_deliveries SET goods = '[{"definition": "rock", "count": 2}]'"#,
            [2, 0],
        ),
        (
            r#"DELETE FROM persistence_deliveries;
            SELECT persistence_grant('order', 1, '[{"definition": "rock", "count": 2}]')"#,
            [2, 0],
        ),
    ] {
        let database = Database::new().await;
        let mut keeper = keeper_on(database.storage());
        keeper.flush().unwrap();
        database.run(r#"SELECT persistence_grant('order', 1, '[{"definition": "rock"}]')"#).await;
        let mut support = database.pool.begin().await.unwrap();
        sqlx::raw_sql(edit).execute(&mut *support).await.unwrap();
        keeper.flush().unwrap_err();
        support.commit().await.unwrap();
        assert!(keeper.flush().unwrap_err().is_conflict());
        keeper.flush().unwrap();
        assert_eq!([ADA, BO].map(|owner| keeper.total(owner, "rock")), rocks);
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn an_import_brings_the_deliveries_of_a_folder() {
    let (database, path) = (Database::new().await, tempfile::tempdir().unwrap());
    let (mut keeper, newcomer) = (keeper_on(SaveFolder::open(&path).unwrap()), OwnerId::new(3));
    keeper.leave(BO);
    for to in [BO, newcomer] {
        let rock = keeper.transact(|tx| tx.create("rock", 1, ADA)).unwrap();
        keeper.transact(|tx| tx.send(rock, to).and(tx.send_new("coin", 7, ADA, to))).unwrap();
    }
    drop(keeper);
    let mut folder = SaveFolder::open(&path).unwrap();
    database.run("ALTER TABLE persistence_deliveries ADD CONSTRAINT closed CHECK (false)").await;
    database.store.import(BO, &folder.read(BO).unwrap().unwrap()).await.unwrap_err();
    assert!(
        database.texts("SELECT handle::text FROM persistence_imported_handles").await.is_empty()
    );
    database.run("ALTER TABLE persistence_deliveries DROP CONSTRAINT closed").await;
    for owner in [ADA, BO] {
        database.store.import(owner, &folder.read(owner).unwrap().unwrap()).await.unwrap();
    }
    let mut keeper = keeper_of(database.storage(), &[BO, newcomer]);
    keeper.flush().unwrap();
    for owner in [BO, newcomer] {
        assert_eq!(["rock", "coin"].map(|id| keeper.total(owner, id)), [1, 7]);
    }
    assert!(database.store.audit().await.unwrap().is_balanced());
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_stale_copy_of_the_sender_makes_way_for_a_delivery() {
    let database = Database::new().await;
    let mut here = keeper_on(database.storage());
    let rock = here.transact(|tx| tx.create("rock", 1, ADA)).unwrap();
    here.flush().unwrap();
    keeper_of(database.storage(), &[ADA]).transact(|tx| tx.send(rock, BO)).unwrap();
    assert!(here.flush().unwrap_err().is_conflict());
    here.flush().unwrap();
    assert_eq!([ADA, BO].map(|owner| here.total(owner, "rock")), [0, 1]);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_long_cause_or_definition_stops_no_pruning() {
    let database = Database::new().await;
    // It is too long for an index, and does not compress.
    let record = r"
        INSERT INTO persistence_history (handle, at, cause, to_owner, to_definition, to_count)
        SELECT 1, now(), long, 1, long, 1
        FROM (SELECT string_agg(md5(n::text), '\é') FROM generate_series(1, 200) AS n) AS text (long)";
    for _ in 0..2 {
        database.run(record).await;
        database.run("SELECT persistence_prune(now())").await;
    }
    let sums = "SELECT created FROM persistence_pruned_flows UNION ALL SELECT count FROM persistence_balances";
    assert_eq!(database.numbers(sums).await, [2, 2]);
}

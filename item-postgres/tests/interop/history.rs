//! The history, the audit, grants and restores, as a backend's SQL and a `Store` find them.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use item_core::Handle;
use item_inventory::history::{Archive, Detail};
use item_inventory::*;
use item_postgres::{StoreError, Trade};

use crate::database::Database;
use crate::game::{ADA, BO, Player, allow_all, awakened_blade, world};

fn keeper_on(storage: impl Storage) -> Keeper {
    let mut keeper = Keeper::new(world(), storage).unwrap().with_interval(Duration::MAX);
    [ADA, BO].into_iter().for_each(|owner| keeper.join(owner));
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
    ] {
        assert!(grant("order 2", 1, wrong).unwrap_err().contains("definition"), "{wrong}");
    }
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

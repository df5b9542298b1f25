//! Stored lists go through the loader.

use item_core::{Handle, ItemData, Registry, StateModule};
use item_inventory::{ContainerSpec, Keeper};
use item_postgres::{Batch, Store};
use serde_json::json;

use crate::database::Database;
use crate::game::{ADA, BO, Player, set_modules, world};

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(version = 2, migrate(to = 2, with = parse_count))]
struct Tally {
    count: u32,
}

#[derive(ItemData)]
struct Written {
    text: String,
}

#[derive(ItemData)]
struct Counted {
    count: u32,
}

fn parse_count(old: Written) -> Result<Counted, std::num::ParseIntError> {
    Ok(Counted { count: old.text.parse()? })
}

/// A stored character with an item for each text, whose `Tally` is at version 1.
async fn old_tallies<const N: usize>(texts: [&str; N]) -> (Database, [Handle; N]) {
    let database = Database::new().await;
    let mut ada = Player::join(&database.store, ADA).await;
    let items = texts.map(|_| ada.get("rock", 1));
    ada.save().await.unwrap();
    for (item, text) in items.into_iter().zip(texts) {
        let list = json!([{"StructName": "Tally", "Data": {"text": text, "extra": true}}]);
        database.set_modules(item, &list.to_string()).await;
    }
    (database, items)
}

fn current(count: u32) -> serde_json::Value {
    json!([{"StructName": "Tally", "Data": {"schemaVersion": 2, "count": count, "extra": true}}])
}

async fn batch(store: &Store, rows: u32) -> Option<Batch> {
    store.backfill("tallies", Registry::global().unwrap(), rows).await.unwrap()
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn another_process_goes_on_where_one_stopped_and_no_revision_rises() {
    let (database, items) = old_tallies(["0", "1", "2", "3", "4"]).await;
    let counts = |batch: Option<Batch>| batch.map(|batch| (batch.read(), batch.rewritten()));
    assert_eq!(counts(batch(&database.store, 2).await), Some((2, 2)));
    assert_eq!(database.modules(items[2]).await[0]["Data"]["text"], "2");

    let another = database.another_server();
    assert_eq!(counts(batch(&another, 10).await), Some((3, 3)));
    assert_eq!(batch(&another, 10).await, None);
    for (count, item) in (0..).zip(items) {
        assert_eq!(database.modules(item).await, current(count));
    }
    assert_eq!(database.revisions().await, [1]);

    let before = database.rows().await;
    assert_eq!(counts(batch(&another, 10).await), Some((5, 0)));
    assert_eq!(database.rows().await, before);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn an_entry_that_the_hook_refuses_is_reported_and_left() {
    let (database, [bad, good]) = old_tallies(["many", "7"]).await;
    let before = database.rows().await;
    let batch = batch(&database.store, 10).await.unwrap();

    let [stuck] = batch.stuck() else { panic!("{batch:?}") };
    assert_eq!(stuck.item, bad);
    assert!(stuck.reason.contains("invalid digit"), "{stuck}");
    assert_eq!(database.written_since(&before).await, [format!("item {good}")]);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn an_item_on_its_way_is_migrated_or_reported_and_then_arrives() {
    let (database, [good, kept, bad]) = old_tallies(["7", "8", "9"]).await;
    let keeper_of = |owner| {
        let mut keeper = Keeper::new(world(), database.storage()).unwrap();
        keeper.join(owner);
        keeper.flush().map(|()| keeper).unwrap()
    };
    keeper_of(ADA).transact(|tx| tx.send(good, BO).and_then(|_| tx.send(bad, BO))).unwrap();
    for (item, text) in [(good, "7"), (bad, "many")] {
        let list = json!([{"StructName": "Tally", "Data": {"text": text, "extra": true}}]);
        let old = format!("jsonb_set(item::jsonb, '{{stateModules}}', '{list}')::json");
        database
            .run(&format!("UPDATE persistence_sent_items SET item = {old} WHERE handle = {item}"))
            .await;
    }

    let mut seen = Vec::new();
    while let Some(batch) = batch(&database.store, 1).await {
        seen.push((batch.read(), batch.rewritten(), batch.stuck().first().map(|own| own.item)));
    }
    assert_eq!([seen[0], seen[2]], [(1, 1, None), (1, 0, Some(bad))]);
    assert_eq!(database.modules(kept).await, current(8));
    let sent =
        format!("SELECT item ->> 'stateModules' FROM persistence_sent_items WHERE handle = {good}");
    assert_eq!(database.texts(&sent).await[0].parse::<serde_json::Value>().unwrap(), current(7));

    let mut bo = keeper_of(BO);
    bo.add_container(ContainerSpec::list(2).owner(BO)).unwrap();
    bo.flush().unwrap();
    assert_eq!(Vec::from_iter(bo.items().map(|item| item.handle())), [good]);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_save_that_commits_during_a_batch_is_kept() {
    let (database, [edited, destroyed, other]) = old_tallies(["1", "2", "3"]).await;
    let mut ada = Player::join(&database.store, ADA).await;
    ada.act(|tx| tx.edit(edited, |tally: &mut Tally| tally.count = 100));
    ada.act(|tx| tx.destroy(destroyed));

    // The batch reads the old rows while the save has them locked.
    let gate = database.hold_commits().await;
    let backfill = async {
        database.until_waiting(1).await;
        batch(&database.another_server(), 10).await.unwrap()
    };
    let open = async {
        database.until_waiting(2).await;
        gate.commit().await.unwrap();
    };
    let (saved, batch, ()) = tokio::join!(ada.save(), backfill, open);

    saved.unwrap();
    assert_eq!((batch.read(), batch.rewritten(), batch.stuck()), (3, 0, &[][..]));
    assert_eq!(database.modules(edited).await, current(100));
    assert_eq!(database.modules(other).await, current(3));
    ada.assert_stored().await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_server_that_loaded_before_a_backfill_saves_without_undoing_it() {
    let (database, [moved]) = old_tallies(["5"]).await;
    let store = &database.store;
    let older_build = Registry::builder().build().unwrap();
    let extensions = item_inventory::Extensions::new().registry(older_build);
    let mut world = world().with_extensions(extensions);
    let mut ada = store.load(ADA).await.unwrap();
    world.load(ada.stored()).unwrap();

    assert_eq!(batch(store, 10).await.unwrap().rewritten(), 1);
    let to = (world.item(moved).unwrap().container(), item_inventory::Slot::cell(4, 4));
    world.transact(|tx| tx.move_to(moved, to)).unwrap();
    let before = database.rows().await;
    store.save(&mut ada, &world.save_owner(ADA).unwrap()).await.unwrap();

    assert_eq!(database.written_since(&before).await, ["character 1", &format!("item {moved}")]);
    assert_eq!(database.modules(moved).await, current(5));
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_row_that_fails_on_its_own_is_not_left_locked() {
    let (database, [item]) = old_tallies(["1"]).await;
    // The batch fails for its value, and the row's own try for another reason.
    database
        .run(
            "CREATE SEQUENCE tries;
             CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                 RAISE USING ERRCODE = CASE nextval('tries') WHEN 1 THEN '22000' ELSE '53100' END;
             END $$;
             CREATE TRIGGER fail BEFORE UPDATE ON persistence_items EXECUTE FUNCTION fail()",
        )
        .await;
    let outcome = database.store.backfill("tallies", Registry::global().unwrap(), 10).await;
    // The runtime does not run meanwhile, as in a game that blocks on each call.
    let open = database.activity("count(*)", "state LIKE 'idle in transaction%'");
    let lock = "SELECT handle FROM persistence_items FOR UPDATE NOWAIT";
    assert_eq!(database.psql(&["-c", &open, "-c", lock]), Ok(format!("0\n{item}")));
    assert!(outcome.unwrap_err().to_string().contains("53100"));
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn quotes_and_backslashes_stay_text_under_either_string_setting() {
    const ODD: &str = r#"a'b"c\' \u0041 $1 $$ -- /* é\"#;
    for setting in ["on", "off"] {
        let (database, [_, second]) = old_tallies(["1", "2"]).await;
        database.set(&format!("standard_conforming_strings = {setting}")).await;
        let store = database.another_server();
        let list = json!([{"StructName": "Note", "Data": {ODD: ODD}}]);
        let mut ada = Player::join(&store, ADA).await;
        ada.act(|tx| set_modules(tx, second, &list.to_string()));
        ada.save().await.unwrap();
        assert_eq!(database.modules(second).await, list);

        store.backfill(ODD, Registry::global().unwrap(), 1).await.unwrap();
        assert_eq!(database.texts("SELECT name FROM persistence_backfills").await, [ODD]);
    }
}

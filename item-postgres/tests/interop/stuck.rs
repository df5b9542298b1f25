//! One bad item among good ones.

use item_core::Handle;
use item_inventory::ContainerId;
use serde_json::json;

use crate::database::Database;
use crate::game::{ADA, BO, Player, owner, set_modules, stored};

/// Lists whose second entry `jsonb` cannot hold.
fn unstorable_lists() -> [String; 3] {
    let too_long_once_written_out = format!("[{}]", ["1e100000"; 200].join(","));
    [r#""a\u0000b""#, "1e999999", &too_long_once_written_out].map(|value| {
        format!(r#"[{{"StructName": "Good", "Data": {{}}}}, {{"StructName": "Bad", "Data": {{"note": {value}}}}}]"#)
    })
}

fn stuck(player: &Player) -> Vec<Handle> {
    player.character.stuck().iter().map(|stuck| stuck.item).collect()
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_list_that_jsonb_cannot_hold_stays_as_it_was_stored_and_all_else_is_saved() {
    let database = Database::new().await;
    let mut ada = Player::join(&database.store, ADA).await;
    let (odd, old) = (ada.get("coin", 100), json!([{"StructName": "Old", "Data": {}}]));
    ada.act(|tx| set_modules(tx, odd, &old.to_string()));
    ada.save().await.unwrap();

    for list in unstorable_lists() {
        let (before, pack) = (database.rows().await, ada.pack);
        ada.act(|tx| set_modules(tx, odd, &list).and_then(|()| tx.consume(odd, 1)));
        let rock = ada.act(|tx| tx.create("rock", 1, pack));
        ada.save().await.unwrap();
        assert_eq!((stuck(&ada), database.modules(odd).await), (vec![odd], old.clone()));
        let written = ["character 1".to_owned(), format!("item {odd}"), format!("item {rock}")];
        assert_eq!(database.written_since(&before).await, written);
    }
    assert_eq!(stored(&database.store, &[ADA]).await.total(ADA, "coin"), 97);

    ada.act(|tx| set_modules(tx, odd, "[]"));
    ada.save().await.unwrap();
    ada.assert_stored().await;
    assert_eq!(stuck(&ada), []);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_new_item_is_stored_with_the_entries_that_can_be_and_can_change_hands() {
    let database = Database::new().await;
    let store = &database.store;
    let (mut ada, mut bo) = (Player::join(store, ADA).await, Player::join(store, BO).await);
    let items = unstorable_lists().map(|list| {
        let rock = ada.get("rock", 1);
        ada.act(|tx| set_modules(tx, rock, &list));
        rock
    });
    ada.save().await.unwrap();
    assert_eq!(stuck(&ada), items);

    bo.save().await.unwrap();
    ada.world.load(bo.character.stored()).unwrap();
    ada.act(|tx| tx.move_to(items[0], BO));
    let saves = ada.world.save_group(ADA).unwrap();
    store.save_group([&mut ada.character, &mut bo.character], &saves).await.unwrap();
    assert_eq!((stuck(&bo), stuck(&ada)), (items[..1].to_vec(), items[1..].to_vec()));
    assert_eq!(owner(&*stored(store, &[ADA, BO]).await, items[0]), Some(BO));
    for item in items {
        assert_eq!(database.modules(item).await, json!([{"StructName": "Good", "Data": {}}]));
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_damaged_row_is_left_out_and_left_alone_until_it_is_mended() {
    let database = Database::new().await;
    let mut ada = Player::join(&database.store, ADA).await;
    let [bag, inner, stray, good] = ["bag", "rock", "rock", "rock"].map(|name| ada.get(name, 1));
    ada.act(|tx| tx.move_to(inner, ContainerId::of(bag)));
    ada.save().await.unwrap();
    let change = |tags: &str, shift: i64| {
        format!(
            "UPDATE persistence_items SET tags = '{tags}' WHERE handle = {bag};
             UPDATE persistence_items SET container = container + {shift} WHERE handle = {stray}"
        )
    };
    database.run(&change("5", -1000)).await;

    let (mut later, before) = (Player::join(&database.store, ADA).await, database.rows().await);
    assert_eq!(stuck(&later), [bag, inner, stray]);
    assert_eq!(later.world.items().map(|item| item.handle()).collect::<Vec<_>>(), [good]);
    later.save().await.unwrap();
    assert_eq!(database.written_since(&before).await, ["character 1"]);

    database.run(&change("[]", 1000)).await;
    ada.assert_stored().await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_list_that_cannot_be_loaded_goes_to_recovery_and_stays_in_its_row() {
    let database = Database::new().await;
    let mut ada = Player::join(&database.store, ADA).await;
    let odd = ada.get("rock", 1);
    ada.save().await.unwrap();

    let too_deep = format!("[{}{}]", "[".repeat(120), "]".repeat(120));
    let too_long = json!(vec![json!({"StructName": "Many", "Data": {}}); 2000]).to_string();
    for list in [too_deep, too_long] {
        database.set_modules(odd, &list).await;
        let before = database.modules(odd).await;
        let mut later = Player::join(&database.store, ADA).await;
        assert_eq!(later.world.recovery(ADA), Some(later.world.item(odd).unwrap().container()));
        later.save().await.unwrap();
        assert_eq!(database.modules(odd).await, before);
    }
}

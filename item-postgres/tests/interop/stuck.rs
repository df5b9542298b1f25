//! One bad item among good ones.

use item_core::Handle;
use item_inventory::{ContainerId, ContainerSpec, Save};
use serde_json::json;

use crate::database::Database;
use crate::game::{ADA, Player, server, stored, world};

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
async fn a_list_that_jsonb_cannot_hold_is_kept_whole_through_an_import_and_a_split() {
    let database = Database::new().await;
    let store = &database.store;
    let mut offline = world();
    offline.add_container(ContainerSpec::endless().owner(ADA)).unwrap();
    offline.transact(|tx| tx.create("coin", 3000, ADA)).unwrap();
    let lists = unstorable_lists();
    let with_list =
        |file: String, list| file.replacen(r#"Modules":[]"#, &format!(r#"Modules":{list}"#), 1);
    let file = lists.iter().fold(offline.save_owner(ADA).unwrap().to_json(), with_list);
    store.import(ADA, &Save::from_json(file).unwrap()).await.unwrap();

    let (mut world, [mut ada]) = server(store, [ADA]).await;
    for stack in world.items().map(|stack| stack.handle()).collect::<Vec<_>>() {
        world.transact(|tx| tx.split(stack, 1, ADA)).unwrap();
    }
    store.save(&mut ada, &world.save_owner(ADA).unwrap()).await.unwrap();

    let later = stored(store, &[ADA]).await;
    let bare = |list: &str| list.replace(' ', "");
    let kept = later.items().map(|item| bare(&item.modules().to_json().unwrap()));
    assert!(kept.eq(lists.iter().chain(&lists).map(|list| bare(list))));
    let raw = "SELECT count(*) FROM persistence_items WHERE raw_modules IS NOT NULL";
    assert_eq!(database.numbers(raw).await, [6]);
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

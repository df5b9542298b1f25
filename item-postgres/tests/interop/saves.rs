//! Loading and saving.

use std::time::Duration;

use item_core::{Catalog, Tag};
use item_inventory::{ContainerId, ContainerSpec, Destination, EquipmentState, Inventory, OwnerId};
use item_postgres::StoreError;
use remnant::remnant::{HasRemnantItemState, RemnantState};

use crate::database::Database;
use crate::game::{
    ADA, BO, FROM_A_LATER_BUILD, Player, awakened_blade, owner, server, set_modules, stored, world,
};

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn an_equipped_awakened_remnant_comes_back_as_it_was() {
    let database = Database::new().await;
    let mut ada = Player::join(&database.store, ADA).await;
    let blade = ada.act(|tx| {
        let blade = awakened_blade(tx, ADA)?;
        tx.equip(blade)?;
        tx.set_equipment_state(blade, EquipmentState::Holstered)?;
        tx.edit_item(blade, |blade| {
            blade.add_tag(Tag::new("Item.Stolen")?);
            for (key, number) in [("A", f64::MAX), ("B", 5e-324), ("C", 0.1 + 0.2), ("D", -1e19)] {
                blade.set_number(Tag::new(key)?, number).unwrap();
            }
            Ok(())
        })?;
        Ok(blade)
    });
    ada.save().await.unwrap();

    ada.assert_stored().await;
    let later = stored(&database.another_server(), &[ADA]).await;
    let blade = later.item(blade).unwrap();
    assert_eq!(blade.remnant_item_state().unwrap().state, RemnantState::Awakened);
    assert_eq!(blade.equipment_state(), Some(EquipmentState::Holstered));
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn bags_come_back_filled_whether_older_or_newer_than_their_contents() {
    let database = Database::new().await;
    let mut ada = Player::join(&database.store, ADA).await;
    let [rock, inner, outer, late] = ["rock", "bag", "bag", "rock"].map(|name| ada.get(name, 1));
    for (item, bag) in [(rock, inner), (inner, outer), (late, inner)] {
        ada.act(|tx| tx.move_to(item, ContainerId::of(bag)));
    }
    ada.save().await.unwrap();
    ada.assert_stored().await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn containers_keep_their_order_whichever_lease_they_are_from() {
    let database = Database::new().await;
    let earlier_lease = database.store.lease(10).await.unwrap();
    let mut ada = Player::join(&database.store, ADA).await;
    ada.world = ada.world.with_handles(earlier_lease);
    let stash = ada.act(|tx| tx.add_container(ContainerSpec::list(3).owner(ADA).max_weight(7)));
    ada.save().await.unwrap();
    ada.assert_stored().await;

    ada.act(|tx| tx.remove_container(stash));
    ada.save().await.unwrap();
    ada.assert_stored().await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn cooldowns_are_stored() {
    let database = Database::new().await;
    let mut ada = Player::join(&database.store, ADA).await;
    let horn = ada.get("horn", 2);
    ada.act(|tx| tx.use_item(horn));
    ada.world.tick(Duration::from_secs(10));
    ada.save().await.unwrap();

    let mut later = Player::join(&database.store, ADA).await;
    later.world.tick(Duration::from_secs(19));
    assert!(later.world.dry_run(|tx| tx.use_item(horn)).is_err());
    later.world.tick(Duration::from_secs(1));
    assert_eq!(later.world.dry_run(|tx| tx.use_item(horn)), Ok(horn));
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_recovery_list_is_stored_until_the_definition_returns() {
    let database = Database::new().await;
    let store = &database.store;
    let mut ada = Player::join(store, ADA).await;
    let blade = ada.act(|tx| awakened_blade(tx, ADA));
    ada.save().await.unwrap();

    let poorer = Catalog::from_files([("items.toml", "[rock]")]).unwrap();
    let mut poorer = Inventory::new(poorer).with_handles(store.lease(10).await.unwrap());
    let mut character = store.load(ADA).await.unwrap();
    assert_eq!(poorer.load(character.stored()).unwrap().recovered().len(), 1);
    store.save(&mut character, &poorer.unload(ADA).unwrap()).await.unwrap();

    let mut later = Player::join(store, ADA).await;
    assert_eq!(later.world.recovery(ADA), Some(later.world.item(blade).unwrap().container()));
    later.act(|tx| tx.move_to(blade, ADA));
    assert_eq!(later.world.item(blade), ada.world.item(blade));
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_save_writes_only_the_rows_that_changed() {
    let database = Database::new().await;
    let mut ada = Player::join(&database.store, ADA).await;
    let [worn, _, rock, odd] = ["blade", "blade", "rock", "rock"].map(|name| ada.get(name, 1));
    ada.act(|tx| set_modules(tx, odd, FROM_A_LATER_BUILD));
    let coins = ada.get("coin", 50);
    ada.save().await.unwrap();

    // What it compares with has now been through jsonb.
    let (mut ada, before) = (Player::join(&database.store, ADA).await, database.rows().await);
    ada.save().await.unwrap();
    assert_eq!(database.written_since(&before).await, ["character 1"]);

    let half = ada.act(|tx| {
        tx.wear(worn, 1.0)?;
        tx.destroy(rock)?;
        tx.split(coins, 25, ADA)
    });
    ada.save().await.unwrap();
    let [worn, coins, half] = [worn, coins, half].map(|item| format!("item {item}"));
    assert_eq!(database.written_since(&before).await, ["character 1", &worn, &coins, &half]);
    ada.assert_stored().await;
    assert_eq!(ada.character.revision(), 3);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_stale_server_gets_a_conflict_and_overwrites_nothing() {
    let database = Database::new().await;
    // The first round is about a character that is new to both.
    for _ in 0..2 {
        let mut first = Player::join(&database.store, ADA).await;
        let mut stale = Player::join(&database.another_server(), ADA).await;
        first.get("coin", 5);
        first.save().await.unwrap();

        let before = database.rows().await;
        stale.get("coin", 900);
        for _ in 0..2 {
            let error = stale.save().await.unwrap_err();
            assert!(matches!(error, StoreError::Conflict { character: ADA, .. }), "{error}");
        }
        assert_eq!(database.rows().await, before);
    }
    assert_eq!(stored(&database.store, &[ADA]).await.total(ADA, "coin"), 10);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn held_entries_are_stored() {
    let database = Database::new().await;
    let mut ada = Player::join(&database.store, ADA).await;
    let lists = [
        FROM_A_LATER_BUILD,
        r#"[{"StructName": "RemnantItemState", "Data": {"schemaVersion": 9, "state": "Ascended"}}]"#,
        r#"[{"StructName": "VeiledState", "Data": {"bUnveiled": "perhaps"}}]"#,
    ];
    let items = lists.map(|list| {
        let rock = ada.get("rock", 1);
        ada.act(|tx| set_modules(tx, rock, list));
        rock
    });
    ada.save().await.unwrap();

    let later = stored(&database.store, &[ADA]).await;
    for (item, list) in items.into_iter().zip(lists) {
        assert_eq!(later.item(item).unwrap().modules().held().count(), 1);
        let expected: serde_json::Value = serde_json::from_str(list).unwrap();
        assert_eq!(database.modules(item).await, expected);
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_group_is_saved_whole_even_if_one_has_given_away_its_last_container() {
    let database = Database::new().await;
    let store = &database.store;
    let (mut ada, mut bo) = (Player::join(store, ADA).await, Player::join(store, BO).await);
    let rock = ada.get("rock", 1);
    ada.save().await.unwrap();
    bo.save().await.unwrap();
    let (mut world, [mut giver, mut taker]) = server(store, [ADA, BO]).await;
    for id in ada.world.containers_of(ADA).map(|container| container.id()) {
        world.transact(|tx| tx.change_container(id, |spec| spec.owner(BO))).unwrap();
    }
    let saves = world.save_group(ADA).unwrap();

    let error = store.save_group([&mut giver], &saves).await.unwrap_err();
    assert!(matches!(error, StoreError::WrongSave { character: BO, .. }), "{error}");
    store.save_group([&mut taker, &mut giver], &saves).await.unwrap();
    assert_eq!(owner(&*stored(store, &[ADA, BO]).await, rock), Some(BO));
    assert_eq!(database.revisions().await, [2, 2]);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn an_item_that_changed_hands_on_a_server_is_saved_with_both_or_not_at_all() {
    let database = Database::new().await;
    let store = &database.store;
    let (mut ada, mut bo) = (Player::join(store, ADA).await, Player::join(store, BO).await);
    let blade = ada.act(|tx| awakened_blade(tx, ADA));
    ada.save().await.unwrap();
    bo.save().await.unwrap();
    let (mut world, [mut giver, mut taker]) = server(store, [ADA, BO]).await;
    let earlier = world.save_group(ADA).unwrap();
    world.transact(|tx| tx.move_to(blade, BO)).unwrap();
    let both = world.save_group(ADA).unwrap();

    let error = store.save(&mut taker, both.saves().last().unwrap().1).await.unwrap_err();
    assert!(error.to_string().ends_with("can be stored only with its group"), "{error}");
    assert_eq!(database.revisions().await, [1, 1]);

    store.save_group([&mut taker, &mut giver], &both).await.unwrap();
    assert!(world.group_of(ADA).is_alone());
    let error = store.save_group([&mut taker, &mut giver], &earlier).await.unwrap_err();
    assert!(error.to_string().contains("a later save came first"), "{error}");
    let later = stored(store, &[ADA, BO]).await;
    assert_eq!((owner(&later, blade), later.item(blade)), (Some(BO), world.item(blade)));
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_save_that_cannot_be_the_characters_is_refused() {
    let database = Database::new().await;
    let mut ada = Player::join(&database.store, ADA).await;
    ada.get("rock", 1);
    ada.save().await.unwrap();
    let before = database.rows().await;

    ada.act(|tx| tx.add_container(ContainerSpec::ground()));
    let of_everything = ada.world.save().unwrap();
    let of_another = Player::join(&database.store, BO).await.world.save_owner(BO).unwrap();
    let as_stored = ada.character.stored().clone();
    _ = ada.world.unload(ADA).unwrap();
    ada.act(|tx| tx.add_container(ContainerSpec::list(4).owner(ADA).tag("Mailbox")));
    let never_loaded = ada.world.save_owner(ADA).unwrap();
    for save in [of_everything, of_another, as_stored, never_loaded] {
        let error = database.store.save(&mut ada.character, &save).await.unwrap_err();
        assert!(matches!(error, StoreError::WrongSave { character: ADA, .. }), "{error}");
    }
    assert_eq!(database.rows().await, before);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_character_of_a_newer_format_is_not_loaded() {
    let database = Database::new().await;
    Player::join(&database.store, ADA).await.save().await.unwrap();
    database.run("UPDATE persistence_characters SET format = 3").await;
    let error = database.store.load(ADA).await.unwrap_err();
    assert!(error.to_string().starts_with("character 1: this save has format 3"), "{error}");
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_save_made_without_the_database_can_be_imported() {
    let database = Database::new().await;
    let (mut offline, id) = (world(), OwnerId::new(i64::MIN));
    offline.add_container(ContainerSpec::endless().owner(id)).unwrap();
    let blade = offline.transact(|tx| awakened_blade(tx, id)).unwrap();

    let (store, save) = (&database.store, offline.save_owner(id).unwrap());
    let error = store.save(&mut store.load(id).await.unwrap(), &save).await.unwrap_err();
    assert!(matches!(error, StoreError::NotLeased { .. }), "{error}");

    store.import(id, &save).await.unwrap();
    assert!(matches!(store.import(id, &save).await, Err(StoreError::Conflict { .. })));
    assert_eq!(stored(store, &[id]).await.item(blade), offline.item(blade));

    // Its handle is from no lease, and yet it can lose its row and get it back.
    let (mut world, [mut character]) = server(store, [id]).await;
    let ground = world.add_container(ContainerSpec::ground()).unwrap();
    for (to, rows) in [(Destination::from(ground), 0), (id.into(), 1)] {
        world.transact(|tx| tx.move_to(blade, to)).unwrap();
        store.save(&mut character, &world.save_owner(id).unwrap()).await.unwrap();
        assert_eq!(database.numbers("SELECT count(*) FROM persistence_items").await, [rows]);
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn rows_load_by_an_alias_and_are_saved_under_the_new_id() {
    let database = Database::new().await;
    let mut ada = Player::join(&database.store, ADA).await;
    let horns = ada.get("horn", 2);
    ada.act(|tx| tx.use_item(horns));
    ada.save().await.unwrap();

    let file = "bugle = { aliases = ['horn'], fragments.Stack.max = 5 }";
    ada.world = Inventory::new(Catalog::from_files([("items.toml", file)]).unwrap());
    ada.character = database.store.load(ADA).await.unwrap();
    assert!(ada.world.load(ada.character.stored()).unwrap().recovered().is_empty());
    assert_eq!(ada.world.cooldown(ADA, "bugle"), Duration::from_secs(30));
    ada.save().await.unwrap();

    assert_eq!(database.texts("SELECT definition FROM persistence_items").await, ["bugle"]);
    let cooling = "SELECT cooldowns -> 0 ->> 'definition' FROM persistence_characters";
    assert_eq!(database.texts(cooling).await, ["bugle"]);
}

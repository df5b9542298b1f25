//! Items change hands.

use item_core::{Catalog, Handle};
use item_inventory::{Arrival, ContainerId, ContainerSpec, Extensions, Inventory, Refusal};
use item_postgres::{Offered, StoreError, Trade, TradeRefusal};
use remnant::remnant::{HasRemnantItemState, RemnantState};

use crate::database::Database;
use crate::game::{
    ADA, BO, FROM_A_LATER_BUILD, Player, allow_all, awakened_blade, owner, set_modules, stored,
    world,
};

async fn two_players() -> (Database, Player, Player) {
    let database = Database::new().await;
    let ada = Player::join(&database.store, ADA).await;
    let mut bo = Player::join(&database.store, BO).await;
    bo.save().await.unwrap();
    (database, ada, bo)
}

fn bagged(player: &mut Player, item: Handle) -> Handle {
    let bag = player.get("bag", 1);
    player.act(|tx| tx.move_to(item, ContainerId::of(bag)));
    bag
}

/// Also asserts that the trade left neither a change nor a lock.
async fn refusal(
    database: &Database,
    trade: Trade,
    rule: impl FnMut(&Offered<'_>) -> Result<(), Refusal>,
) -> TradeRefusal {
    let before = database.rows().await;
    let outcome = database.store.trade(&trade, world(), rule).await;
    database.psql(&["-c", "SELECT FROM persistence_characters FOR UPDATE NOWAIT"]).unwrap();
    assert_eq!(database.rows().await, before);
    match outcome {
        Err(StoreError::Refused(refusal)) => refusal,
        other => panic!("not refused: {other:?}"),
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_trade_moves_items_whole_and_raises_both_revisions() {
    let (database, mut ada, mut bo) = two_players().await;
    let (blade, rock) = (ada.act(|tx| awakened_blade(tx, ADA)), ada.get("rock", 1));
    ada.act(|tx| tx.equip(blade));
    let (bag, own_coins, coins) = (bagged(&mut ada, rock), ada.get("coin", 3), bo.get("coin", 40));
    ada.save().await.unwrap();
    bo.save().await.unwrap();

    let trade = Trade::new((ADA, [blade, bag]), (BO, [coins]));
    database.store.trade(&trade, world(), allow_all).await.unwrap();

    assert_eq!(database.revisions().await, [2, 3]);
    let after = stored(&database.store, &[ADA, BO]).await;
    let owners = [blade, bag, rock, coins, own_coins].map(|item| owner(&after, item).unwrap());
    assert_eq!(owners, [BO, BO, BO, ADA, ADA]);
    assert_eq!(**after.item(blade).unwrap(), **ada.world.item(blade).unwrap());
    assert_eq!(after.item(blade).unwrap().equipment_state(), None);
    assert_eq!(after.item(coins).unwrap().count(), 40);

    // Their servers still have what they gave away.
    for mut player in [ada, bo] {
        assert!(matches!(player.save().await, Err(StoreError::Conflict { .. })));
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn the_rule_sees_typed_modules_also_in_a_bag() {
    let (database, mut ada, _) = two_players().await;
    let (awakened, sealed) = (ada.act(|tx| awakened_blade(tx, ADA)), ada.get("blade", 1));
    let bag = bagged(&mut ada, sealed);
    ada.save().await.unwrap();

    let mut asked = Vec::new();
    let refusal = refusal(&database, Trade::new((BO, []), (ADA, [awakened, bag])), |offered| {
        asked.push((offered.item.handle(), offered.from, offered.to));
        match offered.item.remnant_item_state().map(|remnant| remnant.state) {
            Some(RemnantState::Sealed) => Err(Refusal::new("It is Sealed.")),
            _ => Ok(()),
        }
    })
    .await;
    assert!(matches!(refusal, TradeRefusal::Rule { item, .. } if item == sealed));
    assert_eq!(refusal.to_string(), "It is Sealed.");
    assert_eq!(asked, [awakened, bag, sealed].map(|item| (item, ADA, BO)));
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn an_item_with_a_held_entry_is_not_traded_but_its_owner_can_trade() {
    let (database, mut ada, _) = two_players().await;
    let [odd, plain] = ["rock"; 2].map(|name| ada.get(name, 1));
    ada.act(|tx| set_modules(tx, odd, FROM_A_LATER_BUILD));
    let bag = bagged(&mut ada, odd);
    ada.save().await.unwrap();

    for offer in [odd, bag] {
        let refusal = refusal(&database, Trade::new((ADA, [offer]), (BO, [])), allow_all).await;
        assert!(matches!(refusal, TradeRefusal::Held { item, .. } if item == odd), "{refusal}");
    }
    let before = database.rows().await;
    database.store.trade(&Trade::new((ADA, [plain]), (BO, [])), world(), allow_all).await.unwrap();
    let written = database.written_since(&before).await;
    assert_eq!(written, ["character 1", "character 2", &format!("item {plain}")]);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn only_what_a_character_has_can_be_offered_and_only_to_another() {
    let (database, mut ada, _) = two_players().await;
    let rock = ada.get("rock", 1);
    ada.save().await.unwrap();
    let unsaved = ada.get("rock", 1);

    for (from, to, offer) in [(BO, ADA, rock), (ADA, BO, unsaved)] {
        let refusal = refusal(&database, Trade::new((from, [offer]), (to, [])), allow_all).await;
        assert!(matches!(refusal, TradeRefusal::NotOwned { item, .. } if item == offer));
    }
    for trade in [Trade::new((ADA, [rock]), (ADA, [])), Trade::new((ADA, []), (BO, []))] {
        assert_eq!(refusal(&database, trade, allow_all).await, TradeRefusal::Empty);
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_full_pack_takes_only_as_much_as_it_gives() {
    let (database, mut ada, mut bo) = two_players().await;
    let rocks = ["rock"; 2].map(|name| ada.get(name, 1));
    let ballast = ["rock"; 60].map(|name| bo.get(name, 1));
    ada.save().await.unwrap();
    bo.save().await.unwrap();

    let two_for_one = Trade::new((ADA, rocks), (BO, [ballast[0]]));
    assert!(matches!(refusal(&database, two_for_one, allow_all).await, TradeRefusal::Inventory(_)));
    let two_for_two = Trade::new((ADA, rocks), (BO, [ballast[0], ballast[1]]));
    database.store.trade(&two_for_two, world(), allow_all).await.unwrap();
    assert_eq!(owner(&*stored(&database.store, &[ADA, BO]).await, rocks[1]), Some(BO));
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn opposite_trades_that_start_at_one_moment_do_not_deadlock() {
    let (database, mut ada, mut bo) = two_players().await;
    let (rock, coins) = (ada.get("rock", 1), bo.get("coin", 9));
    ada.save().await.unwrap();
    bo.save().await.unwrap();

    // Had each begun with its giver, each would get that lock and want the other's.
    let mut both = database.pool.begin().await.unwrap();
    sqlx::query("SELECT FROM persistence_characters FOR UPDATE").execute(&mut *both).await.unwrap();
    let trades = [Trade::new((ADA, [rock]), (BO, [])), Trade::new((BO, [coins]), (ADA, []))];
    let running = trades.map(|trade| {
        let store = database.another_server();
        tokio::spawn(async move { store.trade(&trade, world(), allow_all).await })
    });
    database.until_waiting(2).await;
    both.commit().await.unwrap();
    for trade in running {
        trade.await.unwrap().unwrap();
    }
    let after = stored(&database.store, &[ADA, BO]).await;
    assert_eq!([rock, coins].map(|item| owner(&after, item)), [Some(BO), Some(ADA)]);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_trade_changes_only_what_was_offered_whatever_its_inventory_lacks() {
    let (database, mut ada, mut bo) = two_players().await;
    let extensions = remnant::game::extensions().rule("Rule.Any", |_: &Arrival<'_>| Ok(()));
    ada.world = ada.world.with_extensions(extensions);
    let bank = ada.act(|tx| tx.add_container(ContainerSpec::list(8).owner(ADA).rule("Rule.Any")));
    ada.act(|tx| tx.create("blade", 5, bank));
    let (coins, rock, horn) = (ada.get("coin", 3), ada.get("rock", 1), bo.get("horn", 1));
    let bag = bagged(&mut ada, rock);
    ada.save().await.unwrap();
    bo.save().await.unwrap();
    let without_rocks = || {
        let file = include_str!("items.toml").replace("[rock.", "[stone.");
        Inventory::new(Catalog::from_files([("items.toml", file)]).unwrap())
    };

    // Without the rock, the bag would go half empty, and Ada's pack would seem lighter than it is.
    let before = database.rows().await;
    for trade in [Trade::new((ADA, [bag]), (BO, [])), Trade::new((BO, [horn]), (ADA, []))] {
        let error = database.store.trade(&trade, without_rocks(), allow_all).await.unwrap_err();
        assert!(matches!(error, StoreError::Refused(TradeRefusal::Misfit { .. })), "{error}");
    }
    let gift = Trade::new((ADA, [coins]), (BO, []));
    database.store.trade(&gift, without_rocks(), allow_all).await.unwrap();
    let written = database.written_since(&before).await;
    assert_eq!(written, ["character 1", "character 2", &format!("item {coins}")]);
    assert_eq!(database.rows().await.len(), before.len());
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_hook_that_diverts_an_item_or_changes_a_container_refuses_the_trade() {
    let (database, mut ada, bo) = two_players().await;
    let rock = ada.get("rock", 1);
    ada.save().await.unwrap();
    let (before, pack) = (database.rows().await, bo.pack);
    for case in 0..3 {
        let hook = Extensions::new().before_commit(move |tx, _| match case {
            0 => tx.move_to(rock, ADA).map(drop),
            1 => {
                let inbox = tx.add_container(ContainerSpec::endless().owner(BO))?;
                tx.move_to(rock, inbox).map(drop)
            }
            _ => tx.change_container(pack, |spec| spec.max_count(9)).map(drop),
        });
        let trade = Trade::new((ADA, [rock]), (BO, []));
        let outcome = database.store.trade(&trade, world().with_extensions(hook), allow_all).await;
        assert!(outcome.unwrap_err().to_string().contains("more than what is offered"));
        assert_eq!(database.rows().await, before);
    }
}

//! A commit whose outcome the server never learns.

use item_postgres::{StoreError, Trade};

use crate::database::Database;
use crate::game::{ADA, BO, Player, allow_all, owner, stored, world};

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_save_after_a_lost_reply_is_no_conflict_and_undoes_what_it_must() {
    let database = Database::new().await;
    let mut ada = Player::join(&database.store, ADA).await;
    let coins = ada.get("coin", 5);
    ada.save().await.unwrap();

    let part = ada.act(|tx| tx.split(coins, 1, ADA));
    assert!(database.lose_the_reply(ada.save()).await.is_none());
    assert_eq!((database.revisions().await, ada.character.revision()), (vec![2], 1));

    // Against the last save that it knows of, nothing has changed.
    ada.act(|tx| tx.merge(part, coins));
    ada.save().await.unwrap();
    ada.assert_stored().await;
    assert_eq!((database.revisions().await, ada.character.revision()), (vec![3], 3));
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_lost_reply_does_not_hide_a_later_save_by_another_server() {
    let database = Database::new().await;
    let mut ada = Player::join(&database.store, ADA).await;
    assert!(database.lose_the_reply(ada.save()).await.is_none());
    let mut elsewhere = Player::join(&database.another_server(), ADA).await;
    elsewhere.get("rock", 1);
    elsewhere.save().await.unwrap();

    assert!(matches!(ada.save().await, Err(StoreError::Conflict { .. })));
    elsewhere.assert_stored().await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_save_whose_connection_dies_writes_nothing_and_can_be_made_again() {
    let database = Database::new().await;
    let mut ada = Player::join(&database.store, ADA).await;
    ada.get("blade", 1);
    let gate = database.hold_commits().await;
    let (outcome, ()) = tokio::join!(ada.save(), async {
        database.until_waiting(1).await;
        database.kill_one().await;
    });
    gate.commit().await.unwrap();
    assert!(matches!(outcome, Err(StoreError::Database(_))), "{outcome:?}");
    assert_eq!(database.rows().await, [""; 0]);

    ada.save().await.unwrap();
    ada.assert_stored().await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_trade_that_is_repeated_after_a_lost_reply_happens_once() {
    let database = Database::new().await;
    let store = &database.store;
    let (mut ada, mut bo) = (Player::join(store, ADA).await, Player::join(store, BO).await);
    let rock = ada.get("rock", 1);
    ada.save().await.unwrap();
    bo.save().await.unwrap();

    let gift = Trade::new((ADA, [rock]), (BO, []));
    assert!(database.lose_the_reply(store.trade(&gift, world(), allow_all)).await.is_none());
    store.trade(&Trade::new((BO, [rock]), (ADA, [])), world(), allow_all).await.unwrap();

    store.trade(&gift, world(), allow_all).await.unwrap();
    assert_eq!(owner(&*stored(store, &[ADA, BO]).await, rock), Some(ADA));
    assert_eq!(database.revisions().await, [3, 3]);
}

//! Leases.

use std::collections::BTreeSet;

use item_inventory::{ContainerSpec, HandleSource};

use crate::database::Database;
use crate::game::{ADA, world};

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn servers_that_lease_at_once_never_issue_the_same_handle() {
    let (database, mut issued) = (Database::new().await, BTreeSet::new());
    for level in ["read committed", "repeatable read", "serializable"] {
        database.set(&format!("default_transaction_isolation = '{level}'")).await;
        let servers = [1, 2, 3, 7, 20, 1000].map(|block| {
            let store = database.another_server();
            tokio::spawn(async move {
                let (mut handles, mut issued) = (store.lease(block).await.unwrap(), Vec::new());
                for _ in 0..100 {
                    issued.push(handles.next_handle().unwrap());
                    handles.refill().await.unwrap();
                    // Another statement that takes a number and gives one, for a pooler to confuse.
                    assert_eq!(store.load(ADA).await.unwrap().revision(), 0);
                }
                issued
            })
        });
        for server in servers {
            issued.extend(server.await.unwrap());
        }
    }
    assert_eq!(issued.len(), 1800);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn an_inventory_out_of_handles_refuses_until_the_lease_is_refilled() {
    let database = Database::new().await;
    let handles = database.store.lease(2).await.unwrap();
    handles.refill().await.unwrap();
    assert_eq!(handles.remaining(), 2);

    let mut world = world().with_handles(handles.clone());
    let chest = world.add_container(ContainerSpec::endless()).unwrap();
    world.transact(|tx| tx.create("rock", 1, chest)).unwrap();
    assert!(world.transact(|tx| tx.create("rock", 1, chest)).is_err());
    handles.refill().await.unwrap();
    world.transact(|tx| tx.create("rock", 1, chest)).unwrap();
    assert_eq!(world.total(chest, "rock"), 2);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_lease_commits_synchronously_where_other_work_does_not() {
    let database = Database::new().await;
    database
        .run(
            "CREATE TABLE settings (setting text);
             CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                 INSERT INTO settings VALUES (current_setting('synchronous_commit')); RETURN NULL;
             END $$;
             CREATE CONSTRAINT TRIGGER at_commit AFTER UPDATE ON persistence_handles
             INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION note()",
        )
        .await;
    for setting in ["off", "remote_apply"] {
        database.set(&format!("synchronous_commit = {setting}")).await;
        database.another_server().lease(1).await.unwrap();
    }
    assert_eq!(database.texts("SELECT * FROM settings ORDER BY 1").await, ["on", "remote_apply"]);
}

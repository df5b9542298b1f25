//! What a keeper stored: saves, a history and deliveries, in a folder and in tables.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use item_inventory::history::{Archive, Detail};
use item_inventory::replication::Access;
use item_inventory::{Keeper, OwnerId, SaveFolder, Storage, StorageError};
use item_test_released::{fixture, world_0_2};

use crate::stored::copied;
use crate::tables::restored;

fn ask<T: Send + 'static>(
    keeper: &mut Keeper,
    question: impl FnOnce(&mut dyn Archive) -> Result<T, StorageError> + Send + 'static,
) -> T {
    keeper.flush().unwrap();
    keeper.ask(question).recv().unwrap().unwrap()
}

/// The same game was played on both. `granted` is how many coins a backend has granted besides.
fn play_goes_on(storage: impl Storage + 'static, granted: u64) {
    let keeper = Keeper::new(world_0_2::empty(), storage).unwrap();
    let (mut keeper, owners) =
        (keeper.with_history(Detail::Economy, Duration::MAX), [1, 2, 3].map(OwnerId::new));
    let until = SystemTime::now() + Duration::from_secs(1 << 32);
    let records = ask(&mut keeper, move |archive| archive.history(owners[0], UNIX_EPOCH..until));
    let salvage = records.iter().find(|record| record.cause.as_deref() == Some("Salvage"));
    let sword = salvage.unwrap().entries[0].item;
    ask(&mut keeper, move |archive| archive.restore(sword, None, "a mistake"));

    owners.into_iter().for_each(|owner| keeper.join(owner));
    let audit = ask(&mut keeper, |archive| archive.audit());
    assert!(audit.is_balanced(), "{audit:?}");
    assert!(audit.flows.iter().any(|flow| (&*flow.cause, flow.created) == ("Quest", 60)));
    let totals = |id| owners.map(|owner| keeper.total(owner, id));
    assert_eq!(["coin", "sword", "box"].map(totals), [[40, 20, 7 + granted], [1, 0, 2], [0, 0, 1]]);

    let loan = keeper.item(sword).unwrap().get::<world_0_2::Loan>().unwrap();
    assert_eq!((loan.window, loan.deposit), (Duration::from_millis(1500), 3));
    assert!(keeper.items().any(|item| item.get() == Some(&world_0_2::Watched { case: 7 })));
    assert!(keeper.items().all(|item| item.tags().is_empty()), "the mark of a closed bag shows");
    let stash = keeper.container(keeper.find_container(owners[0], "Stash").unwrap()).unwrap();
    let rules = (stash.rules().set_apart, stash.rules().max_stack, stash.rules().access);
    assert_eq!(rules, (Some(true), Some(10), Some(Access::Look)));
}

#[test]
fn a_folder_keeps_its_saves_its_history_and_its_deliveries() {
    let copy = copied(&fixture("0.2.0/saves"));
    play_goes_on(SaveFolder::open(&copy).unwrap(), 0);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_tables_keep_their_characters_their_history_and_their_deliveries() {
    let (database, options) = restored("0.2.0");
    let again = r#"SELECT persistence_grant('order 1', 3, '[{"definition": "coin", "count": 5}]')"#;
    assert_eq!(database.query(again), "f");
    play_goes_on(item_postgres::Database::from(options), 5);
}

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use item_core::{Handle, Item};
use item_inventory::*;

use crate::common::*;

#[test]
fn any_number_of_edits_are_one_event_and_an_edit_that_changes_nothing_is_none() {
    let (mut world, [pack]) = with([ContainerSpec::list(2)]);
    let item = create(&mut world, "rock", 1, pack);
    set_modules(&mut world, item, r#"[{"StructName":"Curse","Data":{"power":1}}]"#);
    let events = world.event_queue();
    let set =
        |tx: &mut Transaction<'_>, power| tx.edit(item, |curse: &mut Curse| curse.power = power);

    world.transact(|tx| set(tx, 2.0).and(set(tx, 3.0))).unwrap();
    assert_eq!(events.drain(), [Event::ModulesChanged { item }]);
    world.transact(|tx| set(tx, 3.0)).unwrap();
    world.transact(|tx| set(tx, 4.0).and(set(tx, 3.0))).unwrap();
    assert_eq!(events.drain(), []);
    world.transact(|tx| tx.edit_item(item, mark_dirty)).unwrap();
    assert_eq!(events.drain(), [Event::ModulesChanged { item }]);
}

pub fn mark_dirty(item: &mut Item) -> Result<(), Refusal> {
    item.mark_modules_dirty();
    Ok(())
}

#[test]
fn a_watcher_hears_of_its_own_item_once_a_commit_until_it_is_cancelled() {
    let (mut world, [a, b]) = with([ContainerSpec::list(2), ContainerSpec::list(2)]);
    let (coins, heard) = (create(&mut world, "coin", 9, a), Arc::new(Mutex::new(Vec::new())));
    let notes = Arc::clone(&heard);
    let watcher = world.watch(coins, move |item| notes.lock().unwrap().push(item.count()));
    world.transact(|tx| tx.consume(coins, 1).and_then(|()| tx.move_to(coins, b))).unwrap();
    create(&mut world, "rock", 1, a);
    world.cancel(watcher);
    world.transact(|tx| tx.consume(coins, 1)).unwrap();
    assert_eq!(*heard.lock().unwrap(), [8]);
}

#[test]
fn a_rolled_back_transaction_raises_no_event_and_leaves_no_instance() {
    let (mut world, [pack]) = with([ContainerSpec::list(4)]);
    let mut pet = None;
    refused(&mut world, |tx| {
        pet = tx.create("pet", 1, pack).ok();
        tx.create("rock", 9, pack)
    });
    assert!(world.instance::<Pet>(pet.unwrap()).is_none());
}

#[test]
fn a_panic_anywhere_in_the_games_code_undoes_the_transaction() {
    let source = |item: &Placed, _: Site<'_>, _: &Contents| {
        if item.count() == 13 { panic!("unlucky") } else { Vec::new() }
    };
    let mut world = world().with_extensions(Extensions::new().grant_source(source));
    let pack = world.add_container(ContainerSpec::list(4).owner(ANN)).unwrap();
    let coins = create(&mut world, "coin", 9, pack);
    let (before, events) = (saved(&world), world.event_queue());
    type Body = fn(&mut Transaction<'_>, Handle) -> Result<(), Refusal>;
    let bodies: [Body; 3] = [
        |_, _| panic!("in the body"),
        |tx, coins| tx.edit_item(Target::WholeStack(coins), |_| panic!("in an edit")),
        |tx, _| tx.create("coin", 4, ANN).map(drop),
    ];
    for body in bodies {
        let run = AssertUnwindSafe(|| {
            world.transact(|tx| tx.create("charm", 1, pack).and_then(|_| body(tx, coins)))
        });
        assert!(catch_unwind(run).is_err());
        assert_eq!(
            (saved(&world), events.drain(), world.grants(ANN).count()),
            (before.clone(), vec![], 0)
        );
    }
}

#[test]
fn a_promoted_item_is_told_of_its_life_on_server_and_replica() {
    let (mut world, [a, b]) = with([ContainerSpec::list(2), ContainerSpec::list(2)]);
    let [pet, rock] = ["pet", "rock"].map(|kind| create(&mut world, kind, 1, a));
    let mut link = Link::new(&mut world);
    world.transact(|tx| tx.move_to(pet, b)).unwrap();
    link.settle(&mut world);
    world.tick(Duration::from_secs(1));
    link.replica.tick(Duration::from_secs(1));
    for instance in [world.instance::<Pet>(pet), link.replica.instance(pet)] {
        assert_eq!(instance.unwrap().0, ["created", "moved", "ticked"]);
    }
    assert!(world.instance::<Pet>(rock).is_none());

    world.transact(|tx| tx.destroy(pet)).unwrap();
    link.settle(&mut world);
    assert!(world.instance::<Pet>(pet).is_none() && link.replica.instance::<Pet>(pet).is_none());
}

#[test]
fn a_behaviour_can_end_its_own_item_and_is_told_so() {
    struct Mayfly(Arc<Mutex<Vec<Handle>>>);
    impl Behaviour for Mayfly {
        fn act(&mut self, tx: &mut Transaction<'_>, item: Handle) -> Result<(), Refusal> {
            tx.destroy(item)
        }

        fn destroyed(&mut self, item: Handle) {
            self.0.lock().unwrap().push(item);
        }
    }
    let ended = Arc::new(Mutex::new(Vec::new()));
    let notes = Arc::clone(&ended);
    let mut world = world()
        .with_extensions(Extensions::new().behaviour("Pet", move || Mayfly(Arc::clone(&notes))));
    let pack = world.add_container(ContainerSpec::list(1)).unwrap();
    let pet = create(&mut world, "pet", 1, pack);
    world.tick(Duration::ZERO);
    assert_eq!((world.items().count(), ended.lock().unwrap().clone()), (0, vec![pet]));
}

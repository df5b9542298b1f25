//! A game that catches a panic of its own code can go on.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use item_inventory::replication::{Answer, Request};
use item_inventory::*;

use crate::common::*;

#[track_caller]
fn assert_panics<T>(call: impl FnOnce() -> T) {
    assert!(catch_unwind(AssertUnwindSafe(call)).is_err());
}

struct Fragile;

impl Behaviour for Fragile {
    fn created(&mut self, _: &Placed) {
        panic!("a fault in the game");
    }
}

#[test]
fn one_listeners_panic_keeps_a_commit_from_no_other() {
    let mut world = world().with_extensions(Extensions::new().behaviour("Pet", || Fragile));
    let pack = world.add_container(ContainerSpec::list(4)).unwrap();
    let heard = Arc::new(AtomicUsize::new(0));
    let counter = heard.clone();
    world.observe(|_, _| panic!("a fault in the game"));
    world.observe(move |_, _| _ = counter.fetch_add(1, Ordering::Relaxed));

    assert_panics(|| world.transact(|tx| tx.create("pet", 2, pack)));
    let promoted = world.items().filter(|pet| world.instance::<Fragile>(pet.handle()).is_some());
    assert_eq!((promoted.count(), heard.load(Ordering::Relaxed)), (2, 2));
}

#[test]
fn an_unload_that_cannot_return_its_save_leaves_the_items() {
    let (mut world, [pack]) = with([ContainerSpec::list(4)]);
    create(&mut world, "sword", 2, pack);
    let before = saved(&world);
    world.observe(|_, _| panic!("a fault in the game"));
    assert_panics(|| world.unload(ANN));
    assert_eq!(saved(&world), before);
}

#[test]
fn a_request_that_panics_gets_a_true_answer_and_so_does_the_next() {
    let fail =
        |_: &mut Transaction<'_>, _: &Usage<'_>| -> Result<(), Refusal> { panic!("a fault") };
    let mut world = world().with_extensions(Extensions::new().action("Heal", fail));
    let pack = world.add_container(ContainerSpec::list(4).owner(ANN)).unwrap();
    let item = create(&mut world, "potion", 3, pack);
    let mut link = Link::new(&mut world);
    world.observe(|event, _| assert!(!matches!(event, Event::Moved { .. })));

    let to = (pack, Slot::Index(3));
    for request in [Request::Use { item }, Request::move_to(item, to), Request::Destroy { item }] {
        link.replica.request(request);
    }
    assert_panics(|| link.settle(&mut world));
    assert_panics(|| link.settle(&mut world));
    link.settle(&mut world);
    let answers: Vec<_> = link.replica.answers().into_iter().map(|(_, answer)| answer).collect();
    let [Answer::Refused(failed), Answer::Done, Answer::Done] = &answers[..] else {
        panic!("{answers:?}")
    };
    assert_eq!(failed.to_string(), "Something went wrong.");
}

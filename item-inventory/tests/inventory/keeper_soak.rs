//! Keepers that share a storage. They go stale and crash, and their writes are late, fail or lose their replies.

use item_inventory::*;

use crate::common::*;
use crate::memory::{Fault, Memory};
use crate::operations::{Operation, Random};
use crate::soak::{OWNERS, assert_conserved, play, starting_saves};

fn start(memory: &Memory, has_ground: bool) -> (Keeper, Memory) {
    let memory = memory.for_another_server();
    let keeper = Keeper::new(world(), memory.clone()).unwrap();
    let mut keeper = keeper.with_interval(std::time::Duration::MAX);
    if has_ground {
        keeper.add_container(ContainerSpec::ground()).unwrap();
    }
    (keeper, memory)
}

#[test]
fn stale_servers_crashes_and_failed_writes_double_nothing() {
    let (mut conflicts, mut writes) = (0, 0);
    for seed in 0..30 {
        let (mut random, shared, may_lose) = (Random::new(seed), Memory::default(), seed % 2 == 1);
        for (owner, save) in starting_saves() {
            shared.shelf().put(owner, Save::into_document(save));
        }
        let mut servers = [(); 2].map(|()| start(&shared, may_lose));
        for _ in 0..400 {
            let (server, owner) = (&mut servers[random.below(2)], random.pick(&OWNERS));
            let (keeper, memory) = server;
            match random.below(100) {
                0 => {
                    memory.set_fault(Some(Fault::Down));
                    // A crash, since the storage stays down. The keeper's last tries take their time.
                    let crashed = std::mem::replace(server, start(&shared, may_lose));
                    std::thread::spawn(|| drop(crashed));
                }
                1..3 => memory.set_fault(Some(random.pick(&[Fault::Down, Fault::LostReply]))),
                3..12 => memory.set_fault(None),
                12..15 => keeper.leave(owner),
                15 => keeper.revert(owner),
                16 => _ = keeper.add_container(ContainerSpec::list(2).owner(owner)),
                17..30 => keeper.join(owner),
                30..40 => keeper.autosave(),
                40..50 => _ = keeper.flush(),
                50..60 => {
                    let is_conflict =
                        |notice: &&Notice| notice.error().is_some_and(|own| own.is_conflict());
                    conflicts += keeper.poll().iter().filter(is_conflict).count();
                    let shelf = shared.shelf();
                    assert_conserved(OWNERS.map(|owner| shelf.save(owner).unwrap()), may_lose);
                }
                _ => play(keeper, &mut random, may_lose),
            }
        }
        servers.iter().for_each(|(_, memory)| memory.set_fault(None));
        drop(servers);
        let shelf = shared.shelf();
        assert_conserved(OWNERS.map(|owner| shelf.save(owner).unwrap()), may_lose);
        writes += shelf.writes.len();
    }
    assert!(conflicts > 100 && writes > 500, "{conflicts} conflicts, {writes} writes");
}

#[test]
fn the_changes_that_are_written_add_up_to_what_the_inventory_has() {
    let is_kept = |own: &&item_core::Definition| own.id().as_str() != "rock";
    let without_rocks: item_core::Catalog = catalog().iter().filter(is_kept).cloned().collect();
    for seed in 0..10 {
        let (mut random, (mut keeper, memory)) =
            (Random::new(seed), start(&Memory::default(), true));
        keeper.join(ANN);
        keeper.join(BOB);
        keeper.flush().unwrap();
        for owner in [ANN, BOB] {
            for spec in [ContainerSpec::grid(4, 4), hands(), ContainerSpec::list(2).transient()] {
                keeper.add_container(spec.owner(owner)).unwrap();
            }
        }
        for _ in 0..60 {
            for _ in 0..random.below(12) {
                let operation = Operation::random(&mut random, &keeper);
                _ = keeper.transact(|tx| operation.run(tx));
                match random.below(40) {
                    0..5 => keeper.autosave(),
                    5 => memory.set_fault(Some(random.pick(&[Fault::Down, Fault::LostReply]))),
                    6 => _ = keeper.set_catalog(without_rocks.clone()),
                    7..10 => _ = keeper.set_catalog(catalog()),
                    _ => {}
                }
            }
            memory.set_fault(None);
            // A new catalog is stored with an owner's next change.
            for owner in [ANN, BOB] {
                let passing = keeper.add_container(ContainerSpec::list(0).owner(owner)).unwrap();
                keeper.transact(|tx| tx.remove_container(passing)).unwrap();
            }
            keeper.flush().unwrap();
            for owner in [ANN, BOB] {
                let here = Save::into_document(keeper.save_owner(owner).unwrap());
                let [here, there] =
                    [here, memory.shelf().stored[&owner].1.clone()].map(|mut own| {
                        own.items.sort_by_key(|item| item.handle);
                        (own.containers, own.items, own.cooldowns)
                    });
                assert_eq!(there, here, "seed {seed}");
            }
        }
    }
}

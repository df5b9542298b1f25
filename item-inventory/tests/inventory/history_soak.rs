//! Through crashes, failed writes and lost replies, each delivery arrives exactly once and the audit balances.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use item_inventory::history::{Archive, Detail};
use item_inventory::*;
use tempfile::TempDir;

use crate::common::*;
use crate::history::{balanced, keeper_in};
use crate::operations::{Operation, Random};
use crate::soak::{Lease, OWNERS, assert_conserved, play, starting_saves};

#[derive(Clone, Copy, PartialEq)]
enum Link {
    Works,
    IsDown,
    LosesReplies,
    /// Writes vanish, so that a keeper can be dropped at once.
    HasCrashed,
}

struct Faulty(SaveFolder, Arc<Mutex<Link>>, u64);

impl Storage for Faulty {
    fn start(&mut self) -> Result<Box<dyn HandleSource>, StorageError> {
        Ok(Box::new(Lease(self.2 << 32..)))
    }

    fn read(&mut self, owner: OwnerId) -> Result<Option<Save>, StorageError> {
        Storage::read(&mut self.0, owner)
    }

    fn write(&mut self, saves: &GroupSave) -> Result<(), StorageError> {
        let link = *self.1.lock().unwrap();
        match link {
            Link::Works => Storage::write(&mut self.0, saves),
            Link::LosesReplies => {
                Storage::write(&mut self.0, saves).and(Err(StorageError::new("no reply")))
            }
            Link::IsDown => Err(StorageError::new("down")),
            Link::HasCrashed => Ok(()),
        }
    }

    fn archive(&mut self) -> Option<&mut dyn Archive> {
        let has_crashed = *self.1.lock().unwrap() == Link::HasCrashed;
        (!has_crashed).then_some(&mut self.0)
    }
}

#[test]
fn each_delivery_arrives_exactly_once_and_the_audit_balances() {
    let mut delivered = 0;
    for seed in 0..8 {
        let (mut random, path, has_ground) =
            (Random::new(seed), TempDir::new().unwrap(), seed % 4 == 1);
        starting_saves().iter().for_each(|(owner, save)| {
            std::fs::write(path.path().join(format!("{owner}.json")), save.to_json()).unwrap()
        });
        for run in 1..5 {
            let link = Arc::new(Mutex::new(Link::Works));
            let keeper =
                Keeper::new(world(), Faulty(SaveFolder::open(&path).unwrap(), link.clone(), run))
                    .unwrap();
            let mut keeper = keeper.with_interval(Duration::MAX).with_history(
                random.pick(&[Detail::Economy, Detail::Economy, Detail::Nothing]),
                Duration::MAX,
            );
            keeper
                .add_container(ContainerSpec::ground())
                .into_iter()
                .filter(|_| !has_ground)
                .for_each(|ground| keeper.transact(|tx| tx.remove_container(ground)).unwrap());
            for _ in 0..150 {
                let (owner, items) = (
                    random.pick(&OWNERS),
                    Vec::from_iter(keeper.items().map(|item| item.handle())),
                );
                match random.below(100) {
                    0..8 => {
                        *link.lock().unwrap() = random.pick(&[
                            Link::Works,
                            Link::Works,
                            Link::IsDown,
                            Link::LosesReplies,
                        ])
                    }
                    8..11 => keeper.leave(owner),
                    11..13 => keeper.revert(owner),
                    13..30 => keeper.join(owner),
                    30..36 => keeper.autosave(),
                    36..44 => _ = keeper.flush(),
                    44..60 if !items.is_empty() => {
                        _ = keeper.transact(|tx| tx.send(random.pick(&items), owner))
                    }
                    60..64 => {
                        _ = keeper.transact(|tx| {
                            tx.consume_from(owner, "coin", 3)
                                .and_then(|()| tx.send_new("coin", 3, owner, random.pick(&OWNERS)))
                        })
                    }
                    _ => play(&mut keeper, &mut random, has_ground),
                }
                delivered += keeper
                    .poll()
                    .iter()
                    .filter(|notice| matches!(notice, Notice::Delivered { .. }))
                    .count();
            }
            *link.lock().unwrap() = Link::HasCrashed;
            drop(keeper);
            let audit = SaveFolder::open(&path).unwrap().audit().unwrap();
            assert!(audit.is_balanced(), "seed {seed}, run {run}: {audit:#?}");
        }
        let mut keeper = keeper_in(path.path(), &OWNERS);
        OWNERS.into_iter().for_each(|owner| {
            _ = keeper.add_container(ContainerSpec::endless().owner(owner)).unwrap()
        });
        balanced(&mut keeper);
        assert_conserved(
            OWNERS.map(|owner| Save::read(path.path().join(format!("{owner}.json"))).unwrap()),
            has_ground,
        );
    }
    assert!(delivered > 100, "{delivered} deliveries");
}

#[test]
fn the_records_of_every_operation_add_up_to_what_is_stored() {
    let is_kept = |own: &&item_core::Definition| own.id().as_str() != "bag";
    let without_bags: item_core::Catalog = catalog().iter().filter(is_kept).cloned().collect();
    for seed in 0..6 {
        let (mut random, path) = (Random::new(seed), TempDir::new().unwrap());
        let mut keeper = keeper_in(path.path(), &[ANN, BOB]);
        keeper.add_container(ContainerSpec::ground()).unwrap();
        for spec in [ContainerSpec::grid(4, 4), hands(), ContainerSpec::list(2).transient()] {
            [ANN, BOB]
                .into_iter()
                .for_each(|owner| _ = keeper.add_container(spec.clone().owner(owner)).unwrap());
        }
        for _ in 0..20 {
            for _ in 0..30 {
                let operations = [(); 2].map(|()| Operation::random(&mut random, &keeper));
                _ = keeper.transact(|tx| operations[0].run(tx).map(|_| operations[1].run(tx)));
                match random.below(60) {
                    0 => _ = keeper.set_catalog(without_bags.clone()),
                    1..4 => _ = keeper.set_catalog(catalog()),
                    _ => {}
                }
            }
            balanced(&mut keeper);
        }
    }
}

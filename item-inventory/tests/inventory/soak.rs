//! The manual's recipes on servers that share a store. Servers go stale and crash, writes are late,
//! fail or lose their replies, and players pass things directly and by way of the ground.

use std::collections::BTreeMap;

use item_core::Handle;
use item_inventory::*;

use crate::common::*;
use crate::operations::{Random, all_containers};

const OWNERS: [OwnerId; 4] = [ANN, BOB, OwnerId::new(3), OwnerId::new(4)];
/// What each owner starts with. Nothing is created later but in exchange for its like.
const START: [(&str, u32); 4] = [("coin", 100), ("arrow", 30), ("sword", 1), ("bag", 1)];

type Revisions = BTreeMap<OwnerId, u64>;

/// Each owner's save with its revision. A write is all or nothing, as in a database.
struct Store(BTreeMap<OwnerId, (u64, Save)>);

impl Store {
    fn new() -> Store {
        let mut world = world();
        Store(BTreeMap::from(OWNERS.map(|owner| {
            world.add_container(ContainerSpec::list(12).owner(owner)).unwrap();
            START.iter().for_each(|(kind, count)| _ = create(&mut world, kind, *count, owner));
            (owner, (0, world.save_owner(owner).unwrap()))
        })))
    }

    /// False on a conflict.
    fn write(&mut self, saves: &[(OwnerId, &Save)], known: &Revisions) -> bool {
        if saves.iter().any(|(owner, _)| self.0[owner].0 != known[owner]) {
            return false;
        }
        for (owner, save) in saves {
            self.0.insert(*owner, (known[owner] + 1, Save::clone(save)));
        }
        let mut all = world();
        self.0.values().for_each(|(_, save)| _ = all.load(save).expect("no handle is doubled"));
        for (kind, count) in START {
            let total: u64 = OWNERS.iter().map(|owner| all.total(*owner, kind)).sum();
            assert!(total <= u64::from(count) * OWNERS.len() as u64, "{total} of {kind}");
        }
        true
    }
}

/// Handles that no other run of a server has.
struct Lease(std::ops::RangeFrom<u64>);

impl HandleSource for Lease {
    fn next_handle(&mut self) -> Option<Handle> {
        self.0.next().and_then(Handle::new)
    }
}

struct Server {
    world: Inventory,
    /// Of the owners who are loaded.
    revisions: Revisions,
    /// A write that is under way.
    writing: Option<GroupSave>,
}

impl Server {
    fn start(run: u64) -> Server {
        let mut world = world().with_handles(Lease(run << 32..));
        (0..2).for_each(|_| _ = world.add_container(ContainerSpec::ground()).unwrap());
        Server { world, revisions: Revisions::new(), writing: None }
    }

    fn join(&mut self, owner: OwnerId, store: &Store) {
        let (revision, save) = &store.0[&owner];
        // A stale owner here may still hold what has passed, elsewhere, to the one who joins.
        if self.world.load(save).is_ok() {
            self.revisions.insert(owner, *revision);
        }
    }

    fn play(&mut self, random: &mut Random) {
        let (items, containers): (Vec<Handle>, _) =
            (self.world.items().map(|item| item.handle()).collect(), all_containers(&self.world));
        if items.is_empty() {
            return;
        }
        let (item, other, to) =
            (random.pick(&items), random.pick(&items), random.pick(&containers));
        let (count, way) = (1 + random.below(40) as u32, random.below(5));
        _ = self.world.transact(|tx| match way {
            0 => tx.move_to(item, to).map(drop),
            1 => tx.move_part(item, count, to).map(drop),
            2 => tx.merge(item, other),
            3 => tx.swap(item, other),
            _ => {
                let kind = tx.item(item).unwrap().definition().id().clone();
                tx.consume(item, count)?;
                tx.create(kind, count, to).map(drop)
            }
        });
    }

    /// Returns whether there was a conflict.
    fn finish_write(&mut self, store: &mut Store, is_reply_lost: bool) -> bool {
        let Some(taken) = self.writing.take() else { return false };
        if !store.write(&taken.saves().collect::<Vec<_>>(), &self.revisions) {
            let group = self.world.discard_group(taken.group().owners()[0]);
            self.revisions.retain(|owner, _| !group.owners().contains(owner));
            group.owners().iter().for_each(|owner| self.join(*owner, store));
            return true;
        }
        if !is_reply_lost {
            taken.saves().for_each(|(owner, _)| *self.revisions.get_mut(&owner).unwrap() += 1);
            self.world.mark_stored(&taken);
        }
        false
    }

    fn leave(&mut self, owner: OwnerId, store: &mut Store) {
        self.finish_write(store, false);
        while !self.world.group_of(owner).is_alone() {
            self.writing = Some(self.world.save_group(owner).unwrap());
            self.finish_write(store, false);
        }
        if self.revisions.contains_key(&owner) {
            store.write(&[(owner, &self.world.unload(owner).unwrap())], &self.revisions);
            self.revisions.remove(&owner);
        }
    }
}

#[test]
fn stale_servers_crashes_and_failed_writes_double_nothing() {
    let (mut conflicts, mut writes) = (0, 0);
    for seed in 0..30 {
        let (mut random, mut store, mut runs) = (Random::new(seed), Store::new(), 1..);
        let mut servers = [(); 2].map(|()| Server::start(runs.next().unwrap()));
        for _ in 0..400 {
            let (server, owner) = (&mut servers[random.below(2)], random.pick(&OWNERS));
            let is_here = server.revisions.contains_key(&owner);
            match random.below(100) {
                0 => *server = Server::start(runs.next().unwrap()),
                1..3 => server.writing = None,
                3..6 if is_here => server.leave(owner, &mut store),
                6..20 if !is_here => server.join(owner, &store),
                20..35 if is_here && server.writing.is_none() => {
                    server.writing = Some(server.world.save_group(owner).unwrap());
                }
                35..60 => {
                    conflicts += u32::from(server.finish_write(&mut store, random.percent(5)))
                }
                _ => server.play(&mut random),
            }
        }
        writes += store.0.values().map(|(revision, _)| revision).sum::<u64>();
    }
    assert!(conflicts > 100 && writes > 500, "{conflicts} conflicts, {writes} writes");
}

//! The world that the benchmark's programs share.

use item_core::{Catalog, Handle};
use item_inventory::{ContainerId, ContainerSpec, Counter, Inventory, OwnerId};

pub const KINDS: usize = 20;
pub const STACK: u32 = 64;
const ITEMS_PER_OWNER: usize = 50;

pub fn kinds() -> Vec<String> {
    (0..KINDS).map(|kind| format!("material_{kind:02}")).collect()
}

pub fn catalog() -> Catalog {
    let line = |kind| format!("{kind}.fragments.Stack.max = {STACK}\n");
    Catalog::from_files([("items.toml", kinds().iter().map(line).collect::<String>())]).unwrap()
}

/// So many full stacks. Each owner has 50 of them, in a list of 60 slots.
pub fn world(catalog: Catalog, items: usize) -> Inventory {
    // Handles as long as those that the clock gives.
    let mut world = Inventory::new(catalog).with_handles(Counter::starting_at(1 << 60));
    furnish(&mut world, items);
    world
}

pub fn furnish(world: &mut Inventory, items: usize) {
    let kinds = kinds();
    for owner in 0..items / ITEMS_PER_OWNER {
        let list = ContainerSpec::list(60).owner(OwnerId::new(owner as i64));
        let list = world.add_container(list).unwrap();
        for kind in kinds.iter().cycle().take(ITEMS_PER_OWNER) {
            world.transact(|tx| tx.create(kind, STACK, list)).unwrap();
        }
    }
}

/// The same picks on every run.
fn picks<T: Copy>(all: Vec<T>, count: usize, mut state: u64) -> Vec<T> {
    let pick = |_| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        all[(state >> 33) as usize % all.len()]
    };
    (0..count).map(pick).collect()
}

pub fn random_items(world: &Inventory, count: usize) -> Vec<Handle> {
    picks(world.items().map(|item| item.handle()).collect(), count, 1)
}

pub fn random_containers(world: &Inventory, count: usize) -> Vec<ContainerId> {
    picks(world.containers().map(|container| container.id()).collect(), count, 2)
}

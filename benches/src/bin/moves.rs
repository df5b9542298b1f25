//! Moves random items in a world of the given size, for callgrind to count.

use item_benches::{catalog, random_containers, random_items, world};
use item_core::Handle;
use item_inventory::{ContainerId, Inventory};

const MOVES: usize = 500;

#[inline(never)]
fn move_items(world: &mut Inventory, items: &[Handle], lists: &[ContainerId]) -> usize {
    let moves = items.iter().zip(lists);
    moves.filter(|(item, list)| world.transact(|tx| tx.move_to(**item, **list)).is_ok()).count()
}

fn main() {
    let mut world = world(catalog(), std::env::args().nth(1).unwrap().parse().unwrap());
    let (items, lists) = (random_items(&world, MOVES), random_containers(&world, MOVES));
    let moved = move_items(&mut world, &items, &lists);
    assert!(moved * 10 > MOVES * 9, "only {moved} found room");
    println!("{MOVES}");
}

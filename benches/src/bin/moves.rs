//! Moves random items in a world of the given size, for callgrind to count. With a second argument the world has a
//! keeper, whose history is `on` or `off`.

use std::time::Duration;

use item_benches::{catalog, furnish, random_containers, random_items, world};
use item_core::Handle;
use item_inventory::history::Detail;
use item_inventory::{ContainerId, Inventory, Keeper, OwnerId, SaveFolder};

const MOVES: usize = 500;

#[inline(never)]
fn move_items(world: &mut Inventory, items: &[Handle], lists: &[ContainerId]) -> usize {
    let moves = items.iter().zip(lists);
    moves.filter(|(item, list)| world.transact(|tx| tx.move_to(**item, **list)).is_ok()).count()
}

/// With `keeps_owner`, each item goes to a second list of its owner's.
fn play(world: &mut Inventory, keeps_owner: bool) {
    let (items, mut lists) = (random_items(world, MOVES), random_containers(world, MOVES));
    for (item, list) in items.iter().zip(&mut lists).filter(|_| keeps_owner) {
        let owner = world.owner_of(world.item(*item).unwrap().container()).unwrap();
        *list = world.add_container(item_inventory::ContainerSpec::list(60).owner(owner)).unwrap();
    }
    let moved = move_items(world, &items, &lists);
    assert!(moved * 10 > MOVES * 9, "only {moved} found room");
    println!("{MOVES}");
}

fn main() {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let (items, has) =
        (arguments[0].parse().unwrap(), |word| arguments.iter().any(|own| own == word));
    if arguments.len() == 1 {
        return play(&mut world(catalog(), items), false);
    }
    let folder = tempfile::tempdir().unwrap();
    let keeper =
        Keeper::new(Inventory::new(catalog()), SaveFolder::open(&folder).unwrap()).unwrap();
    let mut keeper = keeper
        .with_history(if has("on") { Detail::Economy } else { Detail::Nothing }, Duration::MAX);
    (0..items as i64).step_by(50).for_each(|first| keeper.join(OwnerId::new(first / 50)));
    keeper.flush().unwrap();
    furnish(&mut keeper, items);
    keeper.flush().unwrap();
    play(&mut keeper, has("own"));
}

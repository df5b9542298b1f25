//! Large containers find room by indexes. They must choose what a look at every place would.

use item_core::{Handle, Item};
use item_inventory::*;

use crate::common::*;
use crate::operations::{Random, all_containers};

/// Sometimes destroys an item, and sometimes only tries to, which the indexes must also follow.
fn thin_out(world: &mut Inventory, random: &mut Random, share: usize) {
    let items: Vec<&Placed> = world.items().collect();
    if items.is_empty() {
        return;
    }
    let item = random.pick(&items);
    let (item, count) = (item.handle(), 1 + random.below(item.count() as usize) as u32);
    if random.percent(share) {
        _ = world.transact(|tx| tx.consume(item, count));
    } else {
        world.dry_run(|tx| tx.destroy(item)).unwrap();
    }
}

#[test]
fn an_item_takes_the_first_place_in_a_large_grid() {
    let (mut world, [grid]) = with([ContainerSpec::grid(20, 14)]);
    let (mut random, mut full) = (Random::new(0), 0);
    for _ in 0..50 {
        let mut kind = || random.pick(&["hook", "hook", "sword", "shield", "rock"]);
        (0..3).for_each(|_| _ = world.transact(|tx| tx.create(kind(), 1, grid)));
        let kind = kind();
        let turns = [Rotation::None, Rotation::Quarter, Rotation::Half, Rotation::ThreeQuarters];
        let mut slots = turns.into_iter().flat_map(|rotation| {
            (0..14).flat_map(move |y| (0..20).map(move |x| Slot::Cell { x, y, rotation }))
        });
        let first =
            slots.find(|slot| world.dry_run(|tx| tx.create(kind, 1, (grid, slot.clone()))).is_ok());
        let created = world.transact(|tx| tx.create(kind, 1, grid)).ok();
        assert_eq!(created.map(|item| world.item(item).unwrap().slot().clone()), first);
        full += u32::from(first.is_none());
        (0..3).for_each(|_| thin_out(&mut world, &mut random, 40));
    }
    assert!(full > 0, "{full}");
}

#[test]
fn more_of_an_item_joins_the_first_equal_stacks_in_a_long_list() {
    let (mut world, [list]) = with([ContainerSpec::endless()]);
    let mut random = Random::new(0);
    for _ in 0..600 {
        let (quality, count) = (random.pick(&[0.0, -0.0, 1.0, 2.0]), 1 + random.below(100) as u32);
        let mark = random.pick(&["Old", "OLD", "New"]);
        let prepare = |item: &mut Item| {
            item.add_tag(tag(mark));
            Ok(item.set_number(tag("Quality"), quality)?)
        };
        let (mut left, mut expected) = (count, Vec::<(Handle, u32)>::new());
        for stack in world.items_in(list) {
            let is_alike = stack.number(&tag("Quality")) == Some(quality)
                && stack.tags().iter().eq([&tag(mark)]);
            let more = if is_alike { left.min(100 - stack.count()) } else { 0 };
            left -= more;
            expected.push((stack.handle(), stack.count() + more));
        }
        world.transact(|tx| tx.create_with("coin", count, list, prepare)).unwrap();
        assert!(
            expected.iter().all(|(stack, count)| world.item(*stack).unwrap().count() == *count)
        );

        thin_out(&mut world, &mut random, 60);
        if let Some(&(stack, _)) = expected.get(random.below(200)) {
            _ = world.transact(|tx| tx.edit_item(stack, prepare));
        }
        if random.percent(2) {
            world.transact(|tx| tx.sort(list)).unwrap();
        }
    }
    assert!(world.items_in(list).len() > 128);
}

#[test]
fn a_gift_goes_to_the_first_of_many_bags_that_takes_it() {
    let (mut world, _) = with([ContainerSpec::list(2)]);
    let mut random = Random::new(0);
    for _ in 0..400 {
        let kind = random.pick(&["bag", "bag", "bag", "crate", "buckler", "rock"]);
        // Each bag is followed by what is in it, and bags side by side come by age.
        let mut containers = all_containers(&world);
        containers.sort_by_cached_key(|id| {
            let outer = |id: &ContainerId| Some(world.item(id.handle())?.container());
            let path: Vec<_> = std::iter::successors(Some(*id), outer).collect();
            path.into_iter().rev().collect::<Vec<_>>()
        });
        let first =
            containers.iter().find(|to| world.dry_run(|tx| tx.create(kind, 1, **to)).is_ok());
        let created = world.transact(|tx| tx.create(kind, 1, ANN)).ok();
        assert_eq!(created.map(|item| world.item(item).unwrap().container()), first.copied());

        thin_out(&mut world, &mut random, 30);
        let (item, to) = (random.pick(&containers).handle(), random.pick(&containers));
        _ = world.transact(|tx| tx.move_to(item, to));
    }
    assert!(all_containers(&world).len() > 100);
}

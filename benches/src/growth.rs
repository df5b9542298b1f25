//! How the time of some work grows with its size.

use std::time::Duration;

use item_core::Catalog;
use item_inventory::{ContainerId, ContainerSpec, Destination, Inventory, OwnerId};

use crate::measure::{Table, Target, race_parts, time};

const OWNER: OwnerId = OwnerId::new(1);

const ITEMS: &str = r###"
    hook.fragments.Size = { shape = ["#.", "#.", "##"], rotatable = true }
    bag.fragments.NestedContainer.layout.List.slots = 4

    [arrow.fragments]
    Stack.max = 64
    WorldModel.pickupRadius = 1

    [herb.fragments]
    Stack.max = 64
    StatRolls.stats.Potency = { min = 1, max = 100000000 }
"###;

pub fn run(table: &mut Table) {
    let sides = [81, 256];
    compare(table, "fill a grid with L shapes, by its side", sides, |side| {
        let (mut world, grid) = world_with(ContainerSpec::grid(side as u16, side as u16));
        time(|| fill(&mut world, grid))
    });
    compare(table, "sort that grid", sides, |side| {
        let (mut world, grid) = world_with(ContainerSpec::grid(side as u16, side as u16));
        fill(&mut world, grid);
        time(|| world.transact(|tx| tx.sort(grid)).unwrap())
    });

    let stacks = [10_000, 100_000];
    compare(table, "create full stacks in an endless list", stacks, |stacks| {
        let (mut world, list) = world_with(ContainerSpec::endless());
        time(|| create(&mut world, stacks, ("arrow", 64), list))
    });
    compare(table, "`pick_up_nearby` full stacks", stacks, |stacks| {
        let (mut world, _) = world_with(ContainerSpec::endless());
        let ground = world.add_container(ContainerSpec::ground()).unwrap();
        create(&mut world, stacks, ("arrow", 64), ground);
        let took = time(|| world.transact(|tx| tx.pick_up_nearby(ground, OWNER, |_| 0.0)));
        assert_eq!(world.items_in(ground).len(), 0);
        took
    });

    let few = [1_000, 10_000];
    compare(table, "give an owner bags, side by side", few, |bags| {
        let (mut world, _) = world_with(ContainerSpec::endless());
        time(|| create(&mut world, bags, ("bag", 1), OWNER))
    });
    compare(table, "give an owner bags, which go into each other", few, |bags| {
        let (mut world, _) = world_with(ContainerSpec::list(4));
        time(|| create(&mut world, bags, ("bag", 1), OWNER))
    });
    compare(table, "create stackable items with rolled stats", few, |herbs| {
        let (mut world, list) = world_with(ContainerSpec::endless());
        time(|| create(&mut world, herbs, ("herb", 1), list))
    });
}

/// The second size is ten times the work of the first.
fn compare(table: &mut Table, work: &str, [small, large]: [u32; 2], job: impl Fn(u32) -> Duration) {
    // A short run slips between the machine's interruptions, and a long one cannot. So the small
    // size counts as the mean of ten runs.
    let mut ten_small = || (0..10).map(|_| job(small)).sum::<Duration>() / 10;
    let [less, more] = race_parts(10, [&mut ten_small, &mut || job(large)]);
    let beside = (&*small.to_string(), less);
    table.ratio(&format!("{work}: {large}"), more, beside, Target::AtMost(15.0));
}

fn world_with(spec: ContainerSpec) -> (Inventory, ContainerId) {
    let catalog = Catalog::from_files([("items.toml", ITEMS)]).unwrap();
    let mut world = Inventory::new(catalog).with_seed(1);
    let container = world.add_container(spec.owner(OWNER)).unwrap();
    (world, container)
}

fn fill(world: &mut Inventory, grid: ContainerId) {
    while world.transact(|tx| tx.create("hook", 1, grid)).is_ok() {}
}

fn create(
    world: &mut Inventory,
    times: u32,
    (definition, count): (&str, u32),
    to: impl Into<Destination> + Copy,
) {
    for _ in 0..times {
        world.transact(|tx| tx.create(definition, count, to)).unwrap();
    }
}

//! Adding, finding and moving items, and their size.

use std::collections::HashMap;
use std::hint::black_box;
use std::process::Command;

use inv_sys::{Inv, ItemStack, Stacksize};
use item_benches::{KINDS, STACK, catalog, kinds, random_items, world};
use item_core::Item;
use item_inventory::{ContainerSpec, Inventory};

use crate::measure::{Table, Target, allocations, output, program, race, race_parts, time};

/// Enough to take every slot of the list.
const ADDS: u32 = 540;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Kind(u32);

impl Stacksize for Kind {
    fn get_max_stacksize(&self) -> usize {
        STACK as usize
    }
}

pub fn run(table: &mut Table) {
    add(table);
    find(table);

    let [small, large] = [1_000, 1_000_000].map(|items| instructions_per_move(items, &[]));
    let (ours, beside) = (format!("{large:.0} instructions"), format!("among 1,000, {small:.0}"));
    let result = format!("{:.2} times as many", large / small);
    table.row(
        ["move an item among 1,000,000", &ours, &beside, &result, "at most 1.5"],
        large / small <= 1.5,
    );

    let result = format!("{small:.0} instructions");
    table.row(["move an item among 1,000", "", "", &result, "at most 3300"], small <= 3300.0);

    let (size, own) = (size_of::<Item>(), allocations("plain-item"));
    let result = format!("{size} bytes, {own} allocations");
    table.row(["a plain item", "", "", &result, "64 bytes, none"], size <= 64 && own == 0);
    let heap = allocations("bytes-of-a-million") as f64 / 1e6;
    let result = format!("{heap:.1} bytes");
    table.row(["heap for each of 1,000,000 items", "", "", &result, "at most 128"], heap <= 128.0);
}

fn add(table: &mut Table) {
    let (catalog, kinds) = (catalog(), kinds());
    let mut ours = || {
        let mut world = Inventory::new(catalog.clone());
        let list = world.add_container(ContainerSpec::list(60)).unwrap();
        let took = time(|| {
            for kind in kinds.iter().cycle().take(ADDS as usize) {
                world.transact(|tx| tx.create(black_box(kind), black_box(7), list)).unwrap();
            }
        });
        assert_eq!(world.items_in(list).len(), 60);
        took
    };
    let mut theirs = || {
        let mut list = Inv::new(60);
        time(|| {
            for kind in (0..KINDS as u32).cycle().take(ADDS as usize) {
                let stack = ItemStack::new(Kind(black_box(kind)), black_box(7));
                assert!(black_box(&mut list).auto_stack(stack).is_ok());
            }
        })
    };
    let [ours, theirs] = race_parts(5_000, [&mut ours, &mut theirs]).map(|time| time / ADDS);
    table.ratio("add 7 to a list of 60 slots", ours, ("inv-sys", theirs), Target::AtMost(7.0));
}

fn find(table: &mut Table) {
    let world = world(catalog(), 100_000);
    let map: HashMap<_, _> = world.items().map(|item| (item.handle(), Item::clone(item))).collect();
    let handles = random_items(&world, 10_000);
    let mut ours = || handles.iter().for_each(|item| _ = black_box(world.item(*item).unwrap()));
    let mut theirs = || handles.iter().for_each(|item| _ = black_box(map.get(item).unwrap()));
    let [ours, theirs] = race(500, [&mut ours, &mut theirs]);
    table.ratio("find 10,000 among 100,000", ours, ("`HashMap`", theirs), Target::AtMost(2.0));
}

/// `more` has the other arguments of the program.
pub fn instructions_per_move(items: usize, more: &[&str]) -> f64 {
    let profile = tempfile::NamedTempFile::new().unwrap();
    let moves = output(
        Command::new("valgrind")
            .args(["--tool=callgrind", "--toggle-collect=moves::move_items"])
            .arg(format!("--callgrind-out-file={}", profile.path().display()))
            .arg(program("moves"))
            .arg(items.to_string())
            .args(more),
    );
    let profile = std::fs::read_to_string(profile).unwrap();
    let total = profile.lines().find_map(|line| line.strip_prefix("totals: ")).unwrap();
    total.parse::<f64>().unwrap() / moves.trim().parse::<f64>().unwrap()
}

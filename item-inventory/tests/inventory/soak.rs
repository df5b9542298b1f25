//! Every public way to take, write, load and discard a save, in any order and heeding no error, by two
//! inventories on one folder. Only `overwrite` is left out, whose job is to give up what is stored.

use std::path::{Path, PathBuf};

use item_core::Handle;
use item_inventory::*;

use crate::common::*;
use crate::operations::{Random, all_containers};

pub const OWNERS: [OwnerId; 4] = [ANN, BOB, OwnerId::new(3), OwnerId::new(4)];
/// What each owner starts with. Nothing is created later but in exchange for its like.
const START: [(&str, u32); 4] = [("coin", 100), ("arrow", 30), ("sword", 1), ("bag", 1)];

pub fn starting_saves() -> [(OwnerId, Save); 4] {
    let mut world = world();
    OWNERS.map(|owner| {
        world.add_container(ContainerSpec::list(12).owner(owner)).unwrap();
        START.iter().for_each(|(kind, count)| _ = create(&mut world, kind, *count, owner));
        (owner, world.save_owner(owner).unwrap())
    })
}

/// Nothing is ever doubled. Unless `may_lose`, as with a ground, nothing is lost either.
pub fn assert_conserved(stored: impl IntoIterator<Item = Save>, may_lose: bool) {
    let mut all = world();
    for save in stored {
        all.load(&Save::from_json(save.to_json()).unwrap()).expect("no handle is doubled");
    }
    for (kind, count) in START {
        let items = all.items().filter(|item| item.definition().id().as_str() == kind);
        let (total, due) = (items.map(|item| item.count()).sum::<u32>(), count * 4);
        assert!(total == due || may_lose && total < due, "{total} of {kind}");
    }
}

/// Handles that no other run of a server has.
pub struct Lease(pub std::ops::RangeFrom<u64>);

impl HandleSource for Lease {
    fn next_handle(&mut self) -> Option<Handle> {
        self.0.next().and_then(Handle::new)
    }
}

/// Passes something from anyone to anyone. With `may_lose`, a container may also become a corpse.
pub fn play(world: &mut Inventory, random: &mut Random, may_lose: bool) {
    let items: Vec<Handle> = world.items().map(|item| item.handle()).collect();
    if items.is_empty() {
        return;
    }
    let (item, other) = (random.pick(&items), random.pick(&items));
    let (to, owner) = (random.pick(&all_containers(world)), random.pick(&OWNERS));
    let (count, way) = (1 + random.below(40) as u32, random.below(52));
    _ = world.transact(|tx| match way {
        0..10 => tx.move_to(item, to).map(drop),
        10..20 => tx.move_part(item, count, to).map(drop),
        20..30 => tx.merge(item, other),
        30..40 => tx.swap(item, other),
        40 => tx.change_container(to, |spec| spec.owner(owner)),
        41 if may_lose => tx.change_container(to, |_| ContainerSpec::endless().transient()),
        _ => {
            let kind = tx.item(item).unwrap().definition().id().clone();
            tx.consume(item, count)?;
            tx.create(kind, count, to).map(drop)
        }
    });
}

fn file_of(owner: OwnerId, path: &Path) -> PathBuf {
    path.join(format!("{owner}.json"))
}

/// Mostly the last, as a careful program would.
fn recent<T: Clone>(all: &[T], random: &mut Random) -> Option<T> {
    let back = if random.percent(70) { 0 } else { random.below(8) };
    all.iter().rev().nth(back).cloned()
}

/// Returns how many writes were taken, and how many refused.
fn soak(seed: u64) -> [u32; 2] {
    let (mut random, path) = (Random::new(seed), tempfile::tempdir().unwrap());
    let (path, may_lose, has_chest) = (path.path(), seed % 2 == 1, seed.is_multiple_of(4));
    starting_saves().iter().for_each(|(owner, save)| save.write(file_of(*owner, path)).unwrap());
    let (mut folder, mut runs) = (SaveFolder::open(path).unwrap(), 1..);
    let mut start = || {
        let mut world = world().with_handles(Lease(runs.next().unwrap() << 32..));
        if may_lose {
            world.add_container(ContainerSpec::ground()).unwrap();
        } else if has_chest {
            world.add_container(ContainerSpec::list(1)).unwrap();
        }
        world
    };
    let mut worlds = [start(), start()];
    let (mut groups, mut saves, mut counts) = (Vec::new(), Vec::<(OwnerId, Save)>::new(), [0; 2]);

    for _ in 0..500 {
        let (world, owner) = (&mut worlds[usize::from(random.percent(25))], random.pick(&OWNERS));
        let mut written = None;
        match random.below(100) {
            0 => *world = start(),
            1 => _ = world.add_container(ContainerSpec::list(2).owner(owner)),
            2..4 => saves.extend(world.save().map(|save| (owner, save))),
            4..7 => saves.extend(world.unload(owner).map(|save| (owner, save))),
            7..11 => saves.extend(world.save_owner(owner).map(|save| (owner, save))),
            11..15 => _ = world.discard_group(owner),
            15..17 => _ = recent(&saves, &mut random).map(|(_, save)| world.load(&save)),
            17..32 => {
                let read = match random.percent(50) {
                    true => folder.read(owner).ok().flatten(),
                    false => Save::read(file_of(owner, path)).ok(),
                };
                _ = read.as_ref().map(|save| world.load(save));
                saves.extend(read.filter(|_| random.percent(20)).map(|save| (owner, save)));
            }
            32..47 => groups.extend(world.save_group(owner)),
            47 => {
                for group in recent(&groups, &mut random).iter() {
                    saves.extend(group.saves().map(|(owner, save)| (owner, save.clone())));
                }
            }
            48..62 => written = recent(&groups, &mut random).map(|group| folder.write(&group)),
            62..70 => {
                let is_misplaced = random.percent(10);
                written = recent(&saves, &mut random).map(|(own, save)| {
                    save.write(file_of(if is_misplaced { owner } else { own }, path))
                });
            }
            _ => play(world, &mut random, may_lose),
        }
        if let Some(outcome) = written {
            counts[usize::from(outcome.is_err())] += 1;
            assert_conserved(
                OWNERS.map(|owner| Save::read(file_of(owner, path)).unwrap()),
                may_lose,
            );
        }
    }
    counts
}

#[test]
fn no_order_of_saves_writes_loads_and_discards_doubles_or_loses_anything() {
    let counts = (0..30).map(|seed| {
        println!("seed {seed}");
        soak(seed)
    });
    let [taken, refused] = counts.fold([0; 2], |sum, own| [sum[0] + own[0], sum[1] + own[1]]);
    assert!(taken > 500 && refused > 100, "{taken} writes taken, {refused} refused");
}

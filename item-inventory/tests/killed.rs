//! A process that is killed while it saves leaves the old saves or the new ones, whole.
//!
//! It has a `main` of its own, since it starts itself as the process to kill.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use item_core::Catalog;
use item_inventory::history::Archive;
use item_inventory::{ContainerSpec, Counter, Inventory, Keeper, OwnerId, Save, SaveFolder};

const OWNERS: [OwnerId; 2] = [OwnerId::new(1), OwnerId::new(2)];
const COINS: u32 = 100_000;

fn world() -> Inventory {
    let catalog =
        Catalog::from_files([("items.toml", "[rock]\n[coin.fragments]\nStack.max = 100000")]);
    Inventory::new(catalog.unwrap()).with_handles(Counter::starting_at(1))
}

fn saves_of_rocks() -> [Save; 2] {
    [1000, 1500].map(|rocks| {
        let mut world = world();
        let pile = world.add_container(ContainerSpec::endless()).unwrap();
        world.transact(|tx| tx.create("rock", rocks, pile)).unwrap();
        world.save().unwrap()
    })
}

fn write_one_file_for_ever(file: &Path) {
    for save in saves_of_rocks().iter().cycle() {
        save.overwrite(file).unwrap();
        println!("saved");
    }
}

/// One owner pays the other a coin before each write.
fn write_a_group_for_ever(path: &Path) {
    let mut world = Keeper::new(world(), SaveFolder::open(path).unwrap()).unwrap();
    OWNERS.into_iter().for_each(|owner| world.join(owner));
    world.flush().unwrap();
    if world.items().next().is_none() {
        for owner in OWNERS {
            world.add_container(ContainerSpec::endless().owner(owner)).unwrap();
        }
        world.transact(|tx| tx.create("coin", COINS, OWNERS[0])).unwrap();
    }
    let coins = world.items_within(OWNERS[0]).next().unwrap().handle();
    while world.transact(|tx| tx.move_part(coins, 1, OWNERS[1])).is_ok() {
        world.flush().unwrap();
        println!("saved");
    }
}

/// Kills writers until `check` has said ten times that it caught one in the middle.
fn kill_writers(job: &str, path: &Path, mut check: impl FnMut() -> bool) {
    let mut delays = (0..1000).map(|step| Duration::from_micros(step * 1700 % 40_000));
    let mut caught = 0;
    while caught < 10 {
        let mut writer = Command::new(env::current_exe().unwrap())
            .env(job, path)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        BufReader::new(writer.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        thread::sleep(delays.next().expect("some kills land in a write"));
        writer.kill().unwrap();
        writer.wait().unwrap();
        caught += u32::from(check());
    }
}

fn one_file_is_whole() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("world.json");
    let (whole, mut files) = (saves_of_rocks().map(|save| save.to_json() + "\n"), 1);
    kill_writers("WRITE_ONE_FILE", &file, || {
        assert!(whole.contains(&fs::read_to_string(&file).unwrap()));
        // A kill in the middle of a write leaves its temporary file.
        let before = std::mem::replace(&mut files, fs::read_dir(&folder).unwrap().count());
        files > before
    });
}

fn a_group_is_whole() {
    let path = tempfile::tempdir().unwrap();
    let coins_in = |saves: [Save; 2]| {
        let mut world = world();
        saves.iter().for_each(|save| _ = world.load(save).unwrap());
        world.items().map(|coins| coins.count()).sum::<u32>()
    };
    kill_writers("WRITE_A_GROUP", path.path(), || {
        let as_left = OWNERS.map(|owner| Save::read(path.path().join(format!("{owner}.json"))));
        let mut folder = SaveFolder::open(&path).unwrap();
        assert_eq!(coins_in(OWNERS.map(|owner| folder.read(owner).unwrap().unwrap())), COINS);
        assert!(folder.audit().unwrap().is_balanced());
        // Only one of the two files had been replaced.
        coins_in(as_left.map(Result::unwrap)) != COINS
    });
}

fn main() {
    if let Some(file) = env::var_os("WRITE_ONE_FILE") {
        write_one_file_for_ever(file.as_ref());
    } else if let Some(folder) = env::var_os("WRITE_A_GROUP") {
        write_a_group_for_ever(folder.as_ref());
    } else {
        one_file_is_whole();
        a_group_is_whole();
    }
}

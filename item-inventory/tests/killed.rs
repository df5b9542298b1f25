//! A process that is killed during a file save leaves the old file or the new one, whole.
//!
//! It has a `main` of its own, since it starts itself as the process to kill.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use item_core::Catalog;
use item_inventory::{ContainerSpec, Counter, Inventory, Save};

fn save_of(rocks: u32) -> Save {
    let catalog = Catalog::from_files([("items.toml", "[rock]")]).unwrap();
    let mut world = Inventory::new(catalog).with_handles(Counter::starting_at(1));
    let pile = world.add_container(ContainerSpec::endless()).unwrap();
    world.transact(|tx| tx.create("rock", rocks, pile)).unwrap();
    world.save().unwrap()
}

fn main() {
    let saves = [save_of(1000), save_of(1500)];
    if let Some(file) = env::var_os("SAVE_FOR_EVER") {
        for save in saves.iter().cycle() {
            save.write(&file).unwrap();
            println!("saved");
        }
    }

    let folder = tempfile::tempdir().unwrap();
    let (file, whole) = (folder.path().join("world.json"), saves.map(|save| save.to_json() + "\n"));
    // A kill in the middle of a write leaves its temporary file, which is how this knows of one.
    let interrupted = || fs::read_dir(&folder).unwrap().count().saturating_sub(1);
    let mut delays = (0..1000).map(|step| Duration::from_micros(step * 1700 % 40_000));
    while interrupted() < 10 {
        let mut writer = Command::new(env::current_exe().unwrap())
            .env("SAVE_FOR_EVER", &file)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        BufReader::new(writer.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        thread::sleep(delays.next().expect("some kills land in a write"));
        writer.kill().unwrap();
        writer.wait().unwrap();
        assert!(whole.contains(&fs::read_to_string(&file).unwrap()));
    }
}

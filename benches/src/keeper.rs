//! An autosave costs what has changed, and not what is there.

use std::time::Duration;

use item_core::{Catalog, Handle};
use item_inventory::history::Detail;
use item_inventory::{ContainerSpec, Inventory, Keeper, OwnerId, SaveFolder, Storage};

use crate::measure::{Table, Target, race};
use crate::postgres::Database;

const CHANGED: usize = 10;
const ROUNDS: usize = 50;
const STACK: u32 = 1_000_000;

pub fn run(table: &mut Table) {
    let database = Database::new();
    let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let [first, second] = folders.each_ref().map(|folder| SaveFolder::open(folder).unwrap());
    for (place, many, few) in [
        (
            "in a folder",
            Game::new(first, 0..1000, 100, Detail::Economy),
            Game::new(second, 0..10, 100, Detail::Economy),
        ),
        (
            "on PostgreSQL",
            Game::new(database.storage(), 0..1000, 100, Detail::Economy),
            Game::new(database.storage(), 1000..1010, 100, Detail::Economy),
        ),
    ] {
        let [many, few] = autosaves([many, few]);
        let work = format!("autosave 1,000 characters, {CHANGED} of them changed, {place}");
        table.ratio(&work, many, ("those 10 alone", few), Target::AtMost(2.0));
    }

    let [large, small] = autosaves([
        Game::new(database.storage(), 2000..2001, 5000, Detail::Economy),
        Game::new(database.storage(), 2001..2002, 200, Detail::Economy),
    ]);
    let work = "autosave one change among 5,000 items, on PostgreSQL";
    table.ratio(work, large, ("among 200", small), Target::AtMost(3.0));
}

pub fn autosaves([mut first, mut second]: [Game; 2]) -> [Duration; 2] {
    race(ROUNDS, [&mut || first.play_and_save(), &mut || second.play_and_save()])
}

pub struct Game {
    keeper: Keeper,
    /// A stack of each character that changes.
    in_use: Vec<Handle>,
}

impl Game {
    pub fn new(
        storage: impl Storage,
        owners: std::ops::Range<i64>,
        items: u32,
        detail: Detail,
    ) -> Game {
        let file = format!("arrow.fragments.Stack.max = {STACK}\n[rock]");
        let world = Inventory::new(Catalog::from_files([("items.toml", file)]).unwrap());
        let mut keeper = Keeper::new(world, storage).unwrap().with_history(detail, Duration::MAX);
        owners.clone().for_each(|owner| keeper.join(OwnerId::new(owner)));
        keeper.flush().unwrap();
        let furnish = |owner| {
            let pack = keeper.add_container(ContainerSpec::endless().owner(owner)).unwrap();
            keeper.transact(|tx| tx.create("rock", items - 1, pack)).unwrap();
            keeper.transact(|tx| tx.create("arrow", STACK, pack)).unwrap()
        };
        let mut in_use: Vec<Handle> = owners.map(OwnerId::new).map(furnish).collect();
        in_use.truncate(CHANGED);
        keeper.flush().unwrap();
        Game { keeper, in_use }
    }

    /// It waits until all is stored.
    fn play_and_save(&mut self) {
        for stack in &self.in_use {
            self.keeper.transact(|tx| tx.consume(*stack, 1)).unwrap();
        }
        self.keeper.flush().unwrap();
    }
}

//! A server with a keeper.

use std::sync::Barrier;
use std::sync::mpsc::{Sender, channel};
use std::time::{Duration, Instant};

use item_core::{Catalog, Handle};
use item_inventory::history::Archive;
use item_inventory::{
    GroupSave, HandleSource, Inventory, Keeper, OwnerId, Refusal, Save, Storage, StorageError,
    Transaction,
};

use super::{AUTOSAVES, ITEMS, ONLINE, Server, Times, handle, phase};
use crate::postgres::Database;

/// Reports how long each write takes.
struct Timed(item_postgres::Database, Sender<Duration>);

impl Storage for Timed {
    const TAKES_CHANGES: bool = true;

    fn start(&mut self) -> Result<Box<dyn HandleSource>, StorageError> {
        self.0.start()
    }

    fn read(&mut self, owner: OwnerId) -> Result<Option<Save>, StorageError> {
        self.0.read(owner)
    }

    fn write(&mut self, saves: &GroupSave) -> Result<(), StorageError> {
        let start = Instant::now();
        self.0.write(saves).inspect(|()| self.1.send(start.elapsed()).unwrap())
    }

    fn archive(&mut self) -> Option<&mut dyn Archive> {
        self.0.archive()
    }
}

pub fn serve(database: &Database, server: Server, barrier: &Barrier) -> Times {
    let catalog = Catalog::from_files([("items.toml", "arrow.fragments.Stack.max = 1000\n[rock]")]);
    let (report, writes) = channel();
    let keeper = Keeper::new(Inventory::new(catalog.unwrap()), Timed(database.storage(), report));
    let mut keeper = keeper.unwrap().with_interval(Duration::MAX);
    let joining = phase(barrier, || {
        (0..ONLINE).for_each(|index| keeper.join(OwnerId::new(server.character(index))));
        keeper.flush().unwrap();
    });
    assert_eq!(keeper.items().count() as i64, ONLINE * ITEMS);
    let playing = phase(barrier, || {
        for round in 0..AUTOSAVES {
            for index in 0..ONLINE {
                keeper.transact(|tx| play(tx, server, index, round)).unwrap();
            }
            keeper.flush().unwrap();
        }
        barrier.wait();
        keeper.flush().unwrap();
    });
    Times { joining, playing, writes: writes.try_iter().collect() }
}

fn play(tx: &mut Transaction<'_>, server: Server, index: i64, round: i64) -> Result<(), Refusal> {
    let (id, item) = (server.character(index), |number| Handle::new(number as u64).unwrap());
    tx.consume(item(handle(id, 1)), 1)?;
    tx.consume(item(handle(id, 2)), 1)?;
    tx.create("rock", 1, OwnerId::new(id))?;
    if let Some((gift, to)) = server.gift(index, round) {
        tx.move_to(item(gift), OwnerId::new(to))?;
    }
    if let Some((mail, to)) = server.mail(index, round) {
        tx.send(item(mail), OwnerId::new(to))?;
    }
    Ok(())
}

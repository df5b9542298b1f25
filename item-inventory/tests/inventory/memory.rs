//! A storage in memory, which several keepers can share, and whose calls a test can hold up or fail.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use item_inventory::__internal::Document;
use item_inventory::*;

use crate::soak::Lease;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    Down,
    ReadOnly,
    LostReply,
}

#[derive(Default)]
pub struct Shelf {
    pub stored: BTreeMap<OwnerId, (u64, Document)>,
    /// Each write's owners, and how many items it had.
    pub writes: Vec<(Vec<OwnerId>, usize)>,
    leases: u64,
}

impl Shelf {
    pub fn save(&self, owner: OwnerId) -> Option<Save> {
        Some(Save::from_json(serde_json::to_string(&self.stored.get(&owner)?.1).unwrap()).unwrap())
    }

    pub fn put(&mut self, owner: OwnerId, document: Document) -> u64 {
        let revision = self.stored.get(&owner).map_or(1, |(revision, _)| revision + 1);
        self.stored.insert(owner, (revision, document));
        revision
    }
}

/// One keeper's way to the shelf. While a test holds either lock, the keeper's thread waits.
#[derive(Clone, Default)]
pub struct Memory {
    shelf: Arc<Mutex<Shelf>>,
    fault: Arc<Mutex<Option<Fault>>>,
    known: BTreeMap<OwnerId, u64>,
}

impl Memory {
    pub fn for_another_server(&self) -> Memory {
        Memory { shelf: self.shelf.clone(), ..Memory::default() }
    }

    pub fn shelf(&self) -> MutexGuard<'_, Shelf> {
        self.shelf.lock().unwrap()
    }

    pub fn set_fault(&self, fault: Option<Fault>) {
        *self.fault.lock().unwrap() = fault;
    }

    fn fail_on(&self, fault: Fault) -> Result<(), StorageError> {
        let fails = *self.fault.lock().unwrap() == Some(fault);
        if fails { Err(StorageError::new(format!("{fault:?}"))) } else { Ok(()) }
    }
}

impl Storage for Memory {
    const TAKES_CHANGES: bool = true;

    fn start(&mut self) -> Result<Box<dyn HandleSource>, StorageError> {
        let mut shelf = self.shelf();
        shelf.leases += 1;
        Ok(Box::new(Lease(shelf.leases << 32..)))
    }

    fn read(&mut self, owner: OwnerId) -> Result<Option<Save>, StorageError> {
        self.fail_on(Fault::Down)?;
        let shelf = self.shelf.lock().unwrap();
        self.known.insert(owner, shelf.stored.get(&owner).map_or(0, |(revision, _)| *revision));
        Ok(shelf.save(owner))
    }

    fn write(&mut self, saves: &GroupSave) -> Result<(), StorageError> {
        self.fail_on(Fault::Down)?;
        self.fail_on(Fault::ReadOnly)?;
        let (mut shelf, owners) = (self.shelf.lock().unwrap(), saves.group().owners());
        let revision = |owner| shelf.stored.get(owner).map_or(0, |(revision, _)| *revision);
        if owners.iter().any(|owner| revision(owner) != self.known[owner]) {
            return Err(StorageError::conflict("stale"));
        }
        let mut size = 0;
        for (owner, save, touched) in saves.parts() {
            let mut document = save.document().clone();
            size += document.items.len();
            if let Some(touched) = touched {
                let before = shelf.stored[&owner].1.items.iter();
                document.items.extend(before.filter(|own| !touched.contains(&own.handle)).cloned());
            }
            self.known.insert(owner, shelf.put(owner, document));
        }
        shelf.writes.push((owners.to_vec(), size));
        self.fail_on(Fault::LostReply)
    }

    fn forget(&mut self, owner: OwnerId) {
        self.known.remove(&owner);
    }
}

//! Where a keeper keeps its owners.

use super::{Archive, StorageError};
use crate::handles::FromClock;
use crate::{GroupSave, HandleSource, OwnerId, Save, SaveFileError, SaveFolder};

/// A place for owners' saves: a [`SaveFolder`], `item_postgres::Database`, or one
/// of your own.
///
/// A [`Keeper`](crate::Keeper) makes these calls on a thread of its own, one at a time, so they may
/// block. It writes only owners that it has read, and in the order in which their saves were taken.
pub trait Storage: Send + 'static {
    /// Whether `write` takes saves that have only the changed items, through `GroupSave::parts`.
    #[doc(hidden)]
    const TAKES_CHANGES: bool = false;

    /// An owner's save, or `None` for one who was never stored.
    fn read(&mut self, owner: OwnerId) -> Result<Option<Save>, StorageError>;

    /// Stores all of these saves, or none. If anyone else has written one of the owners since it was
    /// read, that is a [conflict](StorageError::conflict). After any other error, the keeper writes
    /// those owners again.
    fn write(&mut self, saves: &GroupSave) -> Result<(), StorageError>;

    /// The keeper calls this first, for the inventory's source of handles. The default is the process's
    /// clock, which is right unless several processes share the storage.
    fn start(&mut self) -> Result<Box<dyn HandleSource>, StorageError> {
        Ok(Box::new(FromClock))
    }

    /// Called at each autosave, to keep the source of handles from running out.
    fn refill(&mut self) -> Result<(), StorageError> {
        Ok(())
    }

    /// Called once an owner has left. The keeper will read that owner before it writes it again.
    fn forget(&mut self, owner: OwnerId) {
        let _ = owner;
    }

    /// Without one, the keeper keeps no history and sends nothing. A storage that wraps another gives that one's.
    fn archive(&mut self) -> Option<&mut dyn Archive> {
        None
    }
}

impl Storage for SaveFolder {
    fn read(&mut self, owner: OwnerId) -> Result<Option<Save>, StorageError> {
        SaveFolder::read(self, owner).map_err(StorageError::new)
    }

    fn write(&mut self, saves: &GroupSave) -> Result<(), StorageError> {
        SaveFolder::write(self, saves).map_err(|error| match error {
            SaveFileError::Conflict { file } => StorageError::conflict(format!(
                "{} has changed since it was loaded",
                file.display()
            )),
            other => StorageError::new(other),
        })
    }

    fn archive(&mut self) -> Option<&mut dyn Archive> {
        Some(self)
    }
}

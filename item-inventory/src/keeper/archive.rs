//! What a storage knows besides the saves.

use std::ops::Range;
use std::time::SystemTime;

use item_core::Handle;

use super::StorageError;
use crate::save::history::{Audit, Delivery, Holder, Record, history_in, story_in};
use crate::save::holders_in;
use crate::{OwnerId, SaveFolder};

/// The [history](crate::history) and the deliveries of a [`SaveFolder`] or an `item_postgres::Database`.
///
/// It knows what is stored. While a keeper has the storage, reach it with [`Keeper::ask`](crate::Keeper::ask).
pub trait Archive {
    /// What has happened to an item, oldest first. It begins with the stack that the item was split from, and goes on with
    /// the one that it was merged into, for up to a hundred of each. A record has only the entries of those stacks.
    fn story(&mut self, item: Handle) -> Result<Vec<Record>, StorageError>;

    /// What an owner has got, lost and changed within a time, oldest first.
    fn history(
        &mut self,
        owner: OwnerId,
        time: Range<SystemTime>,
    ) -> Result<Vec<Record>, StorageError>;

    /// Who has an item now. There are several only if it is doubled. In a folder, this reads every save.
    fn holders(&mut self, item: Handle) -> Result<Vec<Holder>, StorageError>;

    /// Compares all that is stored with the history.
    fn audit(&mut self) -> Result<Audit, StorageError>;

    /// Takes what an owner has now as right, so that the audit has no difference for it.
    fn accept(&mut self, owner: OwnerId) -> Result<(), StorageError>;

    /// Sends a destroyed item back to the owner who had it, with its handle, state and contents, and gives that owner. Its record has
    /// `actor` and `note`.
    ///
    /// It is an error unless its destruction is the last that happened to it, so no item is restored twice.
    fn restore(
        &mut self,
        item: Handle,
        actor: Option<OwnerId>,
        note: &str,
    ) -> Result<OwnerId, StorageError>;

    /// The deliveries that wait for these owners, oldest first.
    #[doc(hidden)]
    fn due(&mut self, owners: &[OwnerId]) -> Result<Vec<Delivery>, StorageError>;

    /// Removes some of the records from before a time, and tells whether there may be more.
    #[doc(hidden)]
    fn prune(&mut self, before: SystemTime) -> Result<bool, StorageError>;
}

impl Archive for SaveFolder {
    fn story(&mut self, item: Handle) -> Result<Vec<Record>, StorageError> {
        self.settled().and_then(|path| story_in(path, item)).map_err(StorageError::new)
    }

    fn history(
        &mut self,
        owner: OwnerId,
        time: Range<SystemTime>,
    ) -> Result<Vec<Record>, StorageError> {
        self.settled().and_then(|path| history_in(path, owner, time)).map_err(StorageError::new)
    }

    fn holders(&mut self, item: Handle) -> Result<Vec<Holder>, StorageError> {
        self.settled().and_then(|path| holders_in(path, item)).map_err(StorageError::new)
    }

    fn audit(&mut self) -> Result<Audit, StorageError> {
        self.audit_files().map_err(StorageError::new)
    }

    fn accept(&mut self, owner: OwnerId) -> Result<(), StorageError> {
        self.accept_files(owner).map_err(StorageError::new)
    }

    fn restore(
        &mut self,
        item: Handle,
        actor: Option<OwnerId>,
        note: &str,
    ) -> Result<OwnerId, StorageError> {
        self.restore_item(item, actor, note).map_err(StorageError::new)
    }

    fn due(&mut self, owners: &[OwnerId]) -> Result<Vec<Delivery>, StorageError> {
        self.due_to(owners).map_err(StorageError::new)
    }

    fn prune(&mut self, before: SystemTime) -> Result<bool, StorageError> {
        self.prune_log(before).map_err(StorageError::new)
    }
}

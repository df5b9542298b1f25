//! A file for each owner, of which several can be replaced as one.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::file::{sync_folder, verify_replaceable};
use crate::{GroupSave, OwnerId, Save, SaveFileError};

/// A group's saves are first written here, where they count for nothing.
const DRAFT: &str = ".draft";
/// Once the draft has this name the write has happened, and whoever finds it completes it.
const JOURNAL: &str = ".journal";
/// An empty file, which is locked while the folder is open.
const LOCK: &str = ".lock";

/// A folder with a save for each owner, such as `7.json`. It can be open only once at a time.
///
/// ```
/// # use item_inventory::{ContainerSpec, Inventory, OwnerId, SaveFolder};
/// # let (path, player) = (tempfile::tempdir()?, OwnerId::new(7));
/// # let mut world = Inventory::new(item_core::Catalog::default());
/// # world.add_container(ContainerSpec::list(4).owner(player))?;
/// let mut folder = SaveFolder::open(&path)?;
/// let taken = world.save_group(player)?;
/// folder.write(&taken)?;
/// world.mark_stored(&taken);
/// assert!(folder.read(player)?.is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct SaveFolder {
    path: PathBuf,
    lock: File,
    /// For each owner, the serial number of the latest save that may have reached its file.
    written: FxHashMap<OwnerId, u64>,
}

impl SaveFolder {
    /// Opens a folder, which is made if it is not there, and completes a write that was interrupted.
    ///
    /// It is an error of the kind [`ResourceBusy`](ErrorKind::ResourceBusy) if the folder is open
    /// already, here or in another process.
    pub fn open(path: impl AsRef<Path>) -> Result<SaveFolder, SaveFileError> {
        let path = path.as_ref().to_owned();
        at(&path, fs::create_dir_all)?;
        let lock = at(&path.join(LOCK), lock)?;
        let mut folder = SaveFolder { path, lock, written: FxHashMap::default() };
        folder.complete()?;
        Ok(folder)
    }

    /// An owner's save, or `None` for one who was never stored. It is an error if the file has
    /// anyone else's containers, as a copy of another owner's does.
    pub fn read(&mut self, owner: OwnerId) -> Result<Option<Save>, SaveFileError> {
        self.complete()?;
        let file = file_of(owner, &self.path);
        let save = match Save::read(&file) {
            Err(SaveFileError::Io { source, .. }) if source.kind() == ErrorKind::NotFound => {
                return Ok(None);
            }
            read => read?,
        };
        match save.document.containers.iter().position(|container| container.owner != Some(owner)) {
            None => Ok(Some(save)),
            Some(index) => Err(SaveFileError::invalid(
                format_args!("containers[{index}].owner"),
                format_args!("this file is for owner {owner}, and that container is not theirs"),
            )
            .in_file(Some(&file))),
        }
    }

    /// Replaces the file of each owner in a group, as [`Save::write`] does. However the process ends,
    /// and after an error too, all of them [read](SaveFolder::read) as the old or all as the new.
    ///
    /// It is an error if a save of one of them that was taken later has been given to it already.
    pub fn write(&mut self, group: &GroupSave) -> Result<(), SaveFileError> {
        self.complete()?;
        self.keep_order(group)?;
        let write_into = |folder: &Path| {
            group.saves().try_for_each(|(owner, save)| save.write(file_of(owner, folder)))
        };
        if group.saves().len() == 1 {
            return write_into(&self.path);
        }
        // A journal that cannot be completed would stand in everyone's way.
        for (owner, _) in group.saves() {
            verify_replaceable(&file_of(owner, &self.path))?;
        }
        let draft = self.path.join(DRAFT);
        if at(&draft, fs::exists)? {
            at(&draft, fs::remove_dir_all)?;
        }
        at(&draft, fs::create_dir)?;
        write_into(&draft)?;
        at(&draft, |draft| fs::rename(draft, self.path.join(JOURNAL)))?;
        self.complete()
    }

    /// An earlier save would bring back items that a later one has stored with somebody else.
    fn keep_order(&mut self, group: &GroupSave) -> Result<(), SaveFileError> {
        let owners = group.group().owners();
        let has_later = |owner: &&OwnerId| self.written.get(*owner) > Some(&group.serial);
        if let Some(owner) = owners.iter().find(has_later) {
            let cause =
                "a later save came first; write saves in the order in which they were taken";
            let file = file_of(*owner, &self.path);
            return Err(SaveFileError::invalid("", cause).in_file(Some(&file)));
        }
        self.written.extend(owners.iter().map(|owner| (*owner, group.serial)));
        Ok(())
    }

    /// Copies the journal's saves to their files. To do that twice does no harm.
    fn complete(&mut self) -> Result<(), SaveFileError> {
        let journal = self.path.join(JOURNAL);
        if !at(&journal, fs::exists)? {
            return Ok(());
        }
        // A power cut must neither lose the journal after the first copy, nor bring it back later.
        at(&self.path, sync_folder)?;
        for entry in at(&journal, fs::read_dir)? {
            let entry = at(&journal, |_| entry)?;
            Save::read(entry.path())?.write(self.path.join(entry.file_name()))?;
        }
        at(&journal, fs::remove_dir_all)?;
        at(&self.path, sync_folder)
    }
}

impl Drop for SaveFolder {
    fn drop(&mut self) {
        // Closing the file is not enough while a child process that is starting has a copy of it.
        _ = self.lock.unlock();
    }
}

/// The system releases the lock however the process ends.
fn lock(path: &Path) -> io::Result<File> {
    let file = File::options().write(true).create(true).truncate(false).open(path)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(io::Error::new(
            ErrorKind::ResourceBusy,
            "this folder of saves is open already, in this process or another",
        )),
        Err(TryLockError::Error(error)) if error.kind() != ErrorKind::Unsupported => Err(error),
        _ => Ok(file),
    }
}

fn file_of(owner: OwnerId, folder: &Path) -> PathBuf {
    folder.join(format!("{owner}.json"))
}

/// Names the path in an error.
fn at<'a, T>(
    path: &'a Path,
    call: impl FnOnce(&'a Path) -> io::Result<T>,
) -> Result<T, SaveFileError> {
    call(path).map_err(|source| SaveFileError::io(path, source))
}

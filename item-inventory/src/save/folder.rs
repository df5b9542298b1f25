//! A file for each owner, of which several can be replaced as one.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::file::{sync_folder, verify_replaceable};
use crate::{GroupSave, OwnerId, Save, SaveFileError};

/// A group's saves are first written here, where they count for nothing.
const DRAFT: &str = ".draft";
/// Once the draft has this name the write has happened, and whoever finds it completes it.
const JOURNAL: &str = ".journal";

/// A folder with a save for each owner, such as `7.json`. One process at a time may use it.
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
}

impl SaveFolder {
    /// Opens a folder, which is made if it is not there, and completes a write that was interrupted.
    pub fn open(path: impl AsRef<Path>) -> Result<SaveFolder, SaveFileError> {
        let mut folder = SaveFolder { path: path.as_ref().to_owned() };
        at(&folder.path, fs::create_dir_all)?;
        folder.complete()?;
        Ok(folder)
    }

    /// An owner's save, or `None` for one who was never stored.
    pub fn read(&mut self, owner: OwnerId) -> Result<Option<Save>, SaveFileError> {
        self.complete()?;
        match Save::read(file_of(owner, &self.path)) {
            Err(SaveFileError::Io { source, .. }) if source.kind() == ErrorKind::NotFound => {
                Ok(None)
            }
            read => read.map(Some),
        }
    }

    /// Replaces the file of each owner in a group, as [`Save::write`] does. However the process ends,
    /// and after an error too, all of them [read](SaveFolder::read) as the old or all as the new.
    pub fn write(&mut self, group: &GroupSave) -> Result<(), SaveFileError> {
        self.complete()?;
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

//! Notices a folder that has been copied over another state of itself.
//!
//! A backup that is copied over its folder replaces the files that it has, and leaves those that were made since. An item
//! could then be both with its old owner and in a newer file. So a folder has one empty file, `generation-MICROSECONDS`,
//! which is renamed before any other is made or removed. After such a copy there are two.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use super::disk::{self, at, retry_while_busy};
use super::history::{after, micros};
use crate::SaveFileError;

/// It is not hidden, so that `cp backup/*` copies it.
const PREFIX: &str = "generation-";

#[derive(Debug)]
pub(super) struct Generation {
    folder: PathBuf,
    name: String,
}

impl Generation {
    pub(super) fn open(folder: &Path) -> Result<Generation, SaveFileError> {
        let mut names = disk::names_in(folder)?;
        names.retain(|name| name.strip_prefix(PREFIX).is_some_and(|at| at.parse::<u64>().is_ok()));
        names.sort();
        if let [first, .., last] = &names[..] {
            let cause = format_args!(
                "this folder has both `{first}` and `{last}`, so one copy of it was put over another, and items may be in \
                 it twice; restore the backup to an empty folder, or to use it as it is, keep only one `{PREFIX}` file"
            );
            return Err(SaveFileError::invalid("", cause).in_file(Some(folder)));
        }
        let name = match names.pop() {
            Some(name) => name,
            None => {
                let name = new_name();
                at(&folder.join(&name), File::create).map(|_| name)?
            }
        };
        Ok(Generation { folder: folder.to_owned(), name })
    }

    /// Returns once the new name is on the disk.
    pub(super) fn advance(&mut self) -> Result<(), SaveFileError> {
        let (old, name) = (self.folder.join(&self.name), new_name());
        at(&self.folder.join(&name), |new| match retry_while_busy(|| fs::rename(&old, new)) {
            // Someone who deletes the file must not stop the saves.
            Err(error) if error.kind() == ErrorKind::NotFound => File::create(new).map(drop),
            outcome => outcome,
        })?;
        self.name = name;
        at(&self.folder, disk::sync_folder)
    }
}

fn new_name() -> String {
    format!("{PREFIX}{}", micros(after(UNIX_EPOCH)))
}

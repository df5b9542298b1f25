//! A save in a file.

use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::disk::{self, retry_while_busy};
use super::header::refuse_newer;
use super::{Attempt, Origin, Rejection, Revision, Save, SaveFileError};
use crate::panics::lock;

impl Save {
    /// Reads a file of any size.
    pub fn read(file: impl AsRef<Path>) -> Result<Save, SaveFileError> {
        Save::read_with_limit(file, u64::MAX)
    }

    /// Reads a file, unless it has more than `max_bytes`. Use it for saves that players can edit or
    /// share: a load takes several times the file's size in memory.
    pub fn read_with_limit(file: impl AsRef<Path>, max_bytes: u64) -> Result<Save, SaveFileError> {
        let file = file.as_ref();
        let bytes = read_at_most(file, max_bytes)
            .map_err(|source| SaveFileError::io(file, source))?
            .ok_or_else(|| SaveFileError::TooLarge { file: file.to_owned(), max_bytes })?;
        let save = Save::from_json(&bytes).map_err(|error| error.in_file(Some(file)))?;
        // A pipe has no real path, and nothing is stored in it.
        let (bytes, path) = (Revision::of(&bytes), disk::real_path(file).unwrap_or_default());
        let origin = Origin::File { bytes, in_file: bytes.in_file(&path) };
        Ok(Save { origin, file: Some(file.to_owned()), ..save })
    }

    /// Writes a new file, or replaces one that this save's inventory has loaded or written. However
    /// the process ends, the file is the old one or the new one, whole.
    ///
    /// Any other file is a [`Conflict`](SaveFileError::Conflict), so a game whose load has failed
    /// does not wipe its save. An earlier save does not replace a later one.
    ///
    /// The file keeps its permissions, and a symbolic link is followed. A save of a newer format is
    /// not replaced, nor is a file that is read-only or cannot be read.
    pub fn write(&self, file: impl AsRef<Path>) -> Result<(), SaveFileError> {
        self.put(file.as_ref(), false)
    }

    /// As [`write`](Save::write), and gives up whatever save the file has. It is for a slot that the
    /// player has chosen to replace.
    pub fn overwrite(&self, file: impl AsRef<Path>) -> Result<(), SaveFileError> {
        self.put(file.as_ref(), true)
    }

    fn put(&self, file: &Path, is_forced: bool) -> Result<(), SaveFileError> {
        let rejected = |rejection| SaveFileError::rejected(file, rejection);
        let bytes = self.to_bytes();
        let next = Revision::of(&bytes);
        // The lock also makes threads that write this inventory's files take turns.
        let mut own_files = self.origin.files().map(|(files, moment)| (lock(files), moment));
        let target = Target::inspect(file)?;

        if let Origin::Owner { stay, .. } = &self.origin {
            let (stored, next) = target.step(&bytes);
            let stored = stored.filter(|stored| !is_forced || stay.follows(Some(*stored)));
            match Attempt::begin(&[(self, stored, next)]) {
                Ok(attempt) => return target.replace(&bytes).map(|()| attempt.confirm()),
                // The owner is stored elsewhere, so this file is only a copy.
                Err((_, Rejection::Stale)) => {}
                Err((_, Rejection::Outdated)) if is_forced => {}
                Err((_, rejection)) => return Err(rejected(rejection)),
            }
        }
        if let Some(stored) = target.stored.filter(|stored| !is_forced && *stored != next) {
            let (files, moment) = own_files.as_ref().ok_or_else(|| rejected(Rejection::Stale))?;
            files.verify_replaceable(stored, *moment).map_err(rejected)?;
        }
        let Some((files, moment)) = &mut own_files else { return target.replace(&bytes) };
        files.add(target.stored, next, *moment);
        target.replace(&bytes).map(|()| files.replaced(target.stored))
    }

    /// The contents of this save's file.
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        (self.to_json() + "\n").into_bytes()
    }
}

/// A file that can be replaced, or made.
pub(super) struct Target {
    /// As the caller named it, for errors.
    file: PathBuf,
    /// With its links followed.
    path: PathBuf,
    permissions: Option<Permissions>,
    /// The file's present revision. `None` if the file is missing or empty.
    pub stored: Option<Revision>,
}

impl Target {
    pub(super) fn inspect(file: &Path) -> Result<Target, SaveFileError> {
        let io = |source| SaveFileError::io(file, source);
        let path = disk::real_path(file).map_err(io)?;
        let permissions = disk::writable(&path).map_err(io)?;
        let bytes = match permissions {
            Some(_) => retry_while_busy(|| fs::read(&path)).map_err(io)?,
            None => Vec::new(),
        };
        // A damaged file of a newer format must not be overwritten either.
        let text = item_core::__internal::decode_text(&bytes).unwrap_or_else(|error| error.lossy);
        refuse_newer(&text).map_err(|error| error.in_file(Some(file)))?;
        let stored = (!bytes.is_empty()).then(|| Revision::of(&bytes));
        Ok(Target { file: file.to_owned(), path, permissions, stored })
    }

    /// The revision of an owner who is stored in this file, before and after writing `bytes` to it.
    pub(super) fn step(&self, bytes: &[u8]) -> (Option<Revision>, Revision) {
        let in_file = |revision: Revision| revision.in_file(&self.path);
        (self.stored.map(in_file), in_file(Revision::of(bytes)))
    }

    pub(super) fn replace(&self, bytes: &[u8]) -> Result<(), SaveFileError> {
        disk::replace(&self.path, bytes, self.permissions.clone())
            .map_err(|source| SaveFileError::io(&self.file, source))
    }
}

/// `None` if the file is longer than `max_bytes`.
fn read_at_most(file: &Path, max_bytes: u64) -> io::Result<Option<Vec<u8>>> {
    let (file, mut bytes) = (retry_while_busy(|| File::open(file))?, Vec::new());
    let length = file.metadata()?.len();
    if length > max_bytes {
        return Ok(None);
    }
    bytes.try_reserve_exact(length.try_into().unwrap_or(usize::MAX))?;
    // A pipe has no length, and a file can grow.
    file.take(max_bytes.saturating_add(1)).read_to_end(&mut bytes)?;
    Ok((bytes.len() as u64 <= max_bytes).then_some(bytes))
}

//! Replaces files so that neither a crash nor a power cut leaves one half written or undone.

use std::fs::{self, File, Permissions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

use crate::SaveFileError;

/// The most symbolic links that are followed, as on Linux.
const MAX_LINKS: usize = 40;

/// `ERROR_ACCESS_DENIED`, `ERROR_SHARING_VIOLATION` and `ERROR_LOCK_VIOLATION`. Windows gives these
/// while a virus scanner, an indexer or a backup has the file open.
const BUSY: &[i32] = if cfg!(windows) { &[5, 32, 33] } else { &[] };

/// The waits double from one millisecond, so this many take about four seconds.
const MAX_WAITS: u32 = 12;

/// Names the path in an error.
pub(super) fn at<'a, T>(
    path: &'a Path,
    call: impl FnOnce(&'a Path) -> io::Result<T>,
) -> Result<T, SaveFileError> {
    call(path).map_err(|source| SaveFileError::io(path, source))
}

/// A folder that is not there has none.
pub(super) fn names_in(folder: &Path) -> Result<Vec<String>, SaveFileError> {
    at(folder, |folder| match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
        entries => {
            entries?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
        }
    })
}

/// It is no error if the file has gone already.
pub(super) fn remove(file: &Path) -> Result<(), SaveFileError> {
    at(file, |file| match retry_while_busy(|| fs::remove_file(file)) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    })
}

pub(super) fn read_json<T: DeserializeOwned>(file: &Path) -> Result<T, SaveFileError> {
    parse_json(file, &at(file, |file| retry_while_busy(|| fs::read(file)))?)
}

pub(super) fn parse_json<T: DeserializeOwned>(
    file: &Path,
    bytes: &[u8],
) -> Result<T, SaveFileError> {
    serde_json::from_slice(bytes)
        .map_err(|error| SaveFileError::invalid("", error).in_file(Some(file)))
}

/// Retries a call while another program has the file open.
pub(super) fn retry_while_busy<T>(call: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    retry(BUSY, std::thread::sleep, call)
}

fn retry<T>(
    codes: &[i32],
    mut wait: impl FnMut(Duration),
    mut call: impl FnMut() -> io::Result<T>,
) -> io::Result<T> {
    for waits in 0..MAX_WAITS {
        match call() {
            Err(error) if error.raw_os_error().is_some_and(|code| codes.contains(&code)) => {
                wait(Duration::from_millis(1 << waits));
            }
            outcome => return outcome,
        }
    }
    call()
}

/// Replaces a file atomically. Without `permissions`, it gets those of any new file.
pub(super) fn replace(
    file: &Path,
    bytes: &[u8],
    permissions: Option<Permissions>,
) -> io::Result<()> {
    let file = &in_real_folder(file)?;
    let folder = file.parent().ok_or(ErrorKind::IsADirectory)?;
    let mut new = temporary_file(folder, permissions)?;
    new.write_all(bytes)?;
    new.as_file().sync_all()?;
    let new = new.into_temp_path().keep()?;
    rename(&new, file).inspect_err(|_| _ = fs::remove_file(&new))
}

/// Renames a file or a folder within its folder, and returns once the new name is on the disk.
#[cfg(windows)]
pub(super) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    // Windows cannot flush a folder. Both of these ask for `MOVEFILE_WRITE_THROUGH`, as `std` does not.
    let rename =
        if from.is_dir() { atomicwrites::move_atomic } else { atomicwrites::replace_atomic };
    let (from, to) = (in_real_folder(from)?, in_real_folder(to)?);
    retry_while_busy(|| rename(&from, &to))
}

/// Renames a file or a folder within its folder, and returns once the new name is on the disk.
#[cfg(not(windows))]
pub(super) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)?;
    sync_folder(to.parent().ok_or(ErrorKind::IsADirectory)?)
}

/// Flushes a folder's entries to the disk, which is possible and needed only on Unix.
pub(super) fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}

/// Unlike `fs::canonicalize`, it also follows a link to a file that is not there yet.
pub(super) fn real_path(file: &Path) -> io::Result<PathBuf> {
    let mut file = std::path::absolute(file)?;
    for _ in 0..=MAX_LINKS {
        if !file.is_symlink() {
            return in_real_folder(&file);
        }
        let target = fs::read_link(&file)?;
        file.pop();
        file.push(target);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

/// An absolute path with its folder made canonical. On Windows that form can be longer than 260
/// characters. `std` switches to it by itself, and `tempfile` and `atomicwrites` do not.
fn in_real_folder(path: &Path) -> io::Result<PathBuf> {
    match path.parent().zip(path.file_name()) {
        Some((folder, name)) => Ok(fs::canonicalize(folder)?.join(name)),
        None => Ok(path.to_owned()),
    }
}

/// The permissions of the existing file, if any. A rename needs only the folder's permission, so this
/// checks that the file itself is writable.
pub(super) fn writable(file: &Path) -> io::Result<Option<Permissions>> {
    let metadata = match fs::metadata(file) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        found => found?,
    };
    if metadata.is_dir() {
        return Err(ErrorKind::IsADirectory.into());
    }
    if !metadata.is_file() {
        return Err(io::Error::new(ErrorKind::InvalidInput, "it is not a regular file"));
    }
    if metadata.permissions().readonly() {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
    }
    retry_while_busy(|| File::options().write(true).open(file))?;
    Ok(Some(metadata.permissions()))
}

/// Without `permissions`, the file gets those of any new file, and not `tempfile`'s private ones.
fn temporary_file(folder: &Path, permissions: Option<Permissions>) -> io::Result<NamedTempFile> {
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    if permissions.is_none() {
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    }
    let file = builder.tempfile_in(folder)?;
    if let Some(permissions) = permissions {
        file.as_file().set_permissions(permissions)?;
    }
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether a call that fails so often with `code` succeeds in the end, and how long it waited.
    fn outcome(code: i32, mut failures: u32) -> (bool, u128) {
        let mut waited = Duration::ZERO;
        let call = || match failures.checked_sub(1) {
            Some(left) => {
                failures = left;
                Err(io::Error::from_raw_os_error(code))
            }
            None => Ok(()),
        };
        (retry(&[32], |time| waited += time, call).is_ok(), waited.as_millis())
    }

    #[test]
    fn a_busy_file_is_waited_for_and_no_other_error_is() {
        assert_eq!(outcome(32, 3), (true, 7));
        assert_eq!(outcome(32, u32::MAX), (false, 4095));
        assert_eq!(outcome(2, 1), (false, 0));
    }
}

//! A save on disk.

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::header::{format_of, refuse_newer};
use super::{Save, SaveFileError};

/// Enough for the `format` of any save that this crate wrote, since that key comes first.
const HEAD_BYTES: u64 = 4096;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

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
        let save = Save::from_json(bytes).map_err(|error| error.in_file(Some(file)))?;
        Ok(Save { file: Some(file.to_owned()), ..save })
    }

    /// Replaces a file. However the process ends, the file is the old one or the new one, whole.
    ///
    /// The file keeps its permissions, and a symbolic link is followed. A save of a newer format is
    /// not replaced, nor is a file that is read-only or cannot be read.
    pub fn write(&self, file: impl AsRef<Path>) -> Result<(), SaveFileError> {
        let file = file.as_ref();
        let (target, permissions) = verify_replaceable(file)?;
        self.replace(&target, permissions).map_err(|source| SaveFileError::io(file, source))
    }

    fn replace(&self, file: &Path, permissions: Option<Permissions>) -> io::Result<()> {
        let folder = file.parent().ok_or(ErrorKind::IsADirectory)?;
        let mut new = temporary_file(folder, permissions)?;
        let mut out = BufWriter::new(new.as_file_mut());
        serde_json::to_writer(&mut out, &self.document)?;
        out.write_all(b"\n")?;
        out.into_inner()?.sync_all()?;
        new.persist(file)?;
        // The new name must outlast a power cut too.
        sync_folder(folder)
    }
}

/// The file that a write would replace, with its permissions if it is there.
pub(super) fn verify_replaceable(
    file: &Path,
) -> Result<(PathBuf, Option<Permissions>), SaveFileError> {
    let io = |source| SaveFileError::io(file, source);
    let target = follow_links(file).map_err(io)?;
    let permissions = writable(&target).map_err(io)?;
    if permissions.is_some() {
        let format = stored_format(&target).map_err(io)?;
        refuse_newer(format).map_err(|error| error.in_file(Some(file)))?;
    }
    Ok((target, permissions))
}

/// Elsewhere than on Unix, a folder cannot be opened for this.
pub(super) fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}

/// `None` if the file is longer.
fn read_at_most(file: &Path, max_bytes: u64) -> io::Result<Option<Vec<u8>>> {
    let (file, mut bytes) = (File::open(file)?, Vec::new());
    let length = file.metadata()?.len();
    if length > max_bytes {
        return Ok(None);
    }
    bytes.try_reserve_exact(length.try_into().unwrap_or(usize::MAX))?;
    // A pipe has no length, and a file can grow.
    file.take(max_bytes.saturating_add(1)).read_to_end(&mut bytes)?;
    Ok((bytes.len() as u64 <= max_bytes).then_some(bytes))
}

/// Unlike `fs::canonicalize`, it also follows a link to a file that is not there yet.
fn follow_links(file: &Path) -> io::Result<PathBuf> {
    let mut file = std::path::absolute(file)?;
    for _ in 0..=MAX_LINKS {
        if !file.is_symlink() {
            return Ok(file);
        }
        let target = fs::read_link(&file)?;
        file.pop();
        file.push(target);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

/// The permissions of the file that is there, if any. A rename asks only the folder for permission,
/// so this refuses what a write to the file itself would.
fn writable(file: &Path) -> io::Result<Option<Permissions>> {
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
    File::options().write(true).open(file)?;
    Ok(Some(metadata.permissions()))
}

fn stored_format(file: &Path) -> io::Result<Option<u32>> {
    let within = |length| {
        let mut bytes = Vec::new();
        File::open(file)?.take(length).read_to_end(&mut bytes)?;
        Ok(format_of(&encoding_rs::UTF_8.decode(&bytes).0))
    };
    match within(HEAD_BYTES) {
        Ok(None) => within(u64::MAX),
        found => found,
    }
}

/// Without `permissions`, it has those of any new file, where the default would be private.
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

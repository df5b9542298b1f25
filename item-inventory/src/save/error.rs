use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use super::Rejection;
use super::format::FORMAT;
use crate::OwnerId;

/// Why a save could not be made, written, read or loaded. The inventory has not changed, and no
/// file is left half written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SaveFileError {
    /// The file could not be read or replaced.
    #[error("{}: {source}", file.display())]
    #[non_exhaustive]
    Io {
        /// The save's file.
        file: PathBuf,
        /// Its kind is `NotFound` if there is no save yet.
        source: io::Error,
    },
    /// The file is longer than [`read_with_limit`](crate::Save::read_with_limit) allows.
    #[error("{}: this save is larger than the limit of {max_bytes} bytes", file.display())]
    #[non_exhaustive]
    TooLarge {
        /// The save's file.
        file: PathBuf,
        /// The limit.
        max_bytes: u64,
    },
    /// A later release wrote it.
    #[error(
        "{}this save has format {format}, and this build reads up to {FORMAT}; update the game",
        place(file, "")
    )]
    #[non_exhaustive]
    NewerFormat {
        /// The save's file, if it has one.
        file: Option<PathBuf>,
        /// The save's format.
        format: u32,
    },
    /// The file has something that the inventory neither loaded nor wrote, which would be lost.
    #[error(
        "{}: this save does not follow what is stored there, which would be lost; load that first, or \
         to give up a file that is in no `SaveFolder`, call `Save::overwrite`",
        file.display()
    )]
    #[non_exhaustive]
    Conflict {
        /// The save's file.
        file: PathBuf,
    },
    /// A later save has taken its place, or its owner was discarded. There is nothing to do.
    #[error("{}: {}", file.display(), Rejection::Outdated)]
    #[non_exhaustive]
    Outdated {
        /// The save's file.
        file: PathBuf,
    },
    /// It is damaged, clashes with what the inventory holds, or could lose or double an item.
    #[error("{}{cause}", place(file, path))]
    #[non_exhaustive]
    Invalid {
        /// The save's file, if it has one.
        file: Option<PathBuf>,
        /// Where in it, as `items[3].count`. It is empty for the whole.
        path: String,
        /// What is wrong there.
        cause: String,
    },
}

fn place(file: &Option<PathBuf>, path: &str) -> String {
    let file = file.as_ref().map(|file| format!("{}: ", file.display())).unwrap_or_default();
    if path.is_empty() { file } else { format!("{file}{path}: ") }
}

impl SaveFileError {
    pub(super) fn io(file: &Path, source: io::Error) -> SaveFileError {
        SaveFileError::Io { file: file.to_owned(), source }
    }

    pub(crate) fn invalid(path: impl Display, cause: impl Display) -> SaveFileError {
        SaveFileError::Invalid { file: None, path: path.to_string(), cause: cause.to_string() }
    }

    pub(crate) fn about(owner: OwnerId, cause: impl Display) -> SaveFileError {
        SaveFileError::invalid(format_args!("owner {owner}"), cause)
    }

    pub(super) fn rejected(file: &Path, rejection: Rejection) -> SaveFileError {
        match rejection {
            Rejection::Stale => SaveFileError::Conflict { file: file.to_owned() },
            Rejection::Outdated => SaveFileError::Outdated { file: file.to_owned() },
            other => SaveFileError::invalid("", other).in_file(Some(file)),
        }
    }

    pub(crate) fn in_file(mut self, name: Option<&Path>) -> SaveFileError {
        if let SaveFileError::NewerFormat { file, .. } | SaveFileError::Invalid { file, .. } =
            &mut self
        {
            *file = name.map(Path::to_owned);
        }
        self
    }
}

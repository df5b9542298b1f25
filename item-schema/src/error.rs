use std::io;
use std::path::{Path, PathBuf};

use item_core::{CatalogError, RegistryError};
use item_model::LINK_HINT;

use crate::{Finding, Report};

/// The file that lists the names which no build has any more.
pub(crate) const RETIRED_FILE: &str = "retired.json";

/// A contract could not be read, written or used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file or folder could not be read or written.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A file is not what a contract can hold.
    #[error("{}: {}{cause}", path.display(), if pointer.is_empty() { String::new() } else { format!("at {pointer}: ") })]
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// The JSON Pointer to the place in it. Empty for the file as a whole.
        pointer: String,
        /// What is wrong there.
        cause: String,
    },
    /// `rules.toml` has a mistake, or names something that the contract does not have.
    #[error("{}", Vec::from_iter(problems.iter().map(|(line, cause)| format!("{}:{line}: {cause}", path.display()))).join("\n"))]
    #[non_exhaustive]
    Rules {
        /// The file.
        path: PathBuf,
        /// Each line that is wrong, counted from 1, with the cause.
        problems: Vec<(usize, String)>,
    },
    /// `rules.toml` has no such occasion, or it needs other values than were given.
    #[error("on {name:?}: {cause}")]
    #[non_exhaustive]
    Occasion {
        /// The occasion's name, as it was given.
        name: String,
        /// What is wrong.
        cause: String,
    },
    /// Definition files have mistakes.
    #[error(transparent)]
    Definitions(#[from] CatalogError),
    /// A spreadsheet has mistakes, so none of it was applied.
    #[error("{}", Vec::from_iter(findings.iter().map(ToString::to_string)).join("\n"))]
    #[non_exhaustive]
    Sheet {
        /// Each with its cell.
        findings: Vec<Finding>,
    },
    /// The registered types are in conflict.
    #[error(transparent)]
    Registry(#[from] RegistryError),
    /// PostgreSQL cannot have a table or column of this name.
    #[error("{name:?} is no name in PostgreSQL, which takes 1 to 63 bytes and no NUL")]
    #[non_exhaustive]
    Identifier {
        /// The name as it was given.
        name: String,
    },
    /// Generated C# cannot have this namespace.
    #[error("{name:?} cannot be the namespace: {cause}")]
    #[non_exhaustive]
    Namespace {
        /// The name as it was given.
        name: String,
        /// What is wrong with it.
        cause: String,
    },
    /// There is nothing to export.
    #[error("no module or fragment is registered; {LINK_HINT}")]
    EmptyRegistry,
    /// The folder has a type that this build lacks.
    #[error("{name} is in the contract, but is not registered. {advice}")]
    #[non_exhaustive]
    Unregistered {
        /// The type's name.
        name: String,
        /// What to do about it.
        advice: String,
    },
    /// A type cannot be exported or sampled as it is.
    #[error("{name}: {cause}")]
    #[non_exhaustive]
    Type {
        /// The type's name.
        name: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The types have changed in a way that would break old saves.
    #[error("the types would break old saves:\n{report}")]
    #[non_exhaustive]
    Breaking {
        /// Each change, with its proof and its fix.
        report: Report,
    },
    /// The steps of a migration do not take every old entry to its new version.
    #[error("a migration is not proved, so nothing can use this contract yet:\n{}", report.to_string().trim_end())]
    #[non_exhaustive]
    Unproved {
        /// What the steps leave undone, with the fix.
        report: Report,
    },
    /// The folder is not what the types would export.
    #[error(
        "the schemas are out of date; `UPDATE_SCHEMAS=1 cargo test` rewrites them:{}",
        list(files)
    )]
    #[non_exhaustive]
    Stale {
        /// The files that are missing or different.
        files: Vec<PathBuf>,
    },
}

fn list(files: &[PathBuf]) -> String {
    files.iter().map(|file| format!("\n  {}", file.display())).collect()
}

impl Error {
    pub(crate) fn io(path: &Path) -> impl FnOnce(io::Error) -> Error {
        move |cause| Error::Io { path: path.to_owned(), cause }
    }

    pub(crate) fn file(path: &Path, cause: impl ToString) -> Error {
        Error::File { path: path.to_owned(), pointer: String::new(), cause: cause.to_string() }
    }

    pub(crate) fn of_type(name: &str, cause: impl ToString) -> Error {
        Error::Type { name: name.to_owned(), cause: cause.to_string() }
    }
}

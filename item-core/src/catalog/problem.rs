//! What is wrong in definition files, and where.

use std::fmt;
use std::path::{Path, PathBuf};

use item_model::{Excerpt, Excerpter};

use super::source::Source;
use crate::RegistryError;

/// An excerpt has this many characters on either side of the mark, at most.
const EXCERPT_REACH: usize = 60;

/// A [`Catalog`](crate::Catalog) could not be loaded. It prints every problem, with an excerpt.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
pub struct CatalogError(Vec<CatalogProblem>);

impl CatalogError {
    /// At least one, in the order of files and lines.
    pub fn problems(&self) -> &[CatalogProblem] {
        &self.0
    }

    pub(super) fn new(sources: &[Source], mut found: Vec<Found>) -> CatalogError {
        found.sort();
        found.dedup();
        CatalogError(with_excerpts(sources, found))
    }
}

/// A problem that has no excerpt yet.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Found {
    /// An index into the sources.
    pub file: usize,
    /// The place in that file's text.
    pub offset: Option<usize>,
    /// The path and the cause.
    pub message: String,
    /// From the top of the file, but without `fragments` and up to the first list.
    pub keys: Vec<String>,
}

/// It takes one pass if they are in order.
pub(super) fn with_excerpts(sources: &[Source], found: Vec<Found>) -> Vec<CatalogProblem> {
    let mut excerpters =
        Vec::from_iter(sources.iter().map(|source| Excerpter::new(&source.text, EXCERPT_REACH)));
    let problems = found.into_iter().map(|Found { file, offset, message, keys }| CatalogProblem {
        file: sources[file].path.clone(),
        place: offset.map(|offset| excerpters[file].at(offset..offset)),
        message,
        keys,
    });
    problems.collect()
}

impl From<RegistryError> for CatalogError {
    fn from(error: RegistryError) -> CatalogError {
        CatalogError(vec![CatalogProblem {
            file: PathBuf::new(),
            place: None,
            message: error.to_string(),
            keys: Vec::new(),
        }])
    }
}

impl fmt::Display for CatalogError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut problems = self.0.iter().enumerate();
        problems.try_for_each(|(index, problem)| {
            write!(f, "{}{problem}", if index == 0 { "" } else { "\n" })
        })
    }
}

/// As `Display`, since this is what a designer sees when `main` returns the error.
impl fmt::Debug for CatalogError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// One mistake in a definition file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CatalogProblem {
    file: PathBuf,
    place: Option<Excerpt>,
    message: String,
    keys: Vec<String>,
}

impl CatalogProblem {
    /// The id, and then the keys that lead to the mistake.
    #[doc(hidden)]
    pub fn keys(&self) -> &[String] {
        &self.keys
    }

    /// The file or folder. Empty if it is the registry that is at fault.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// The line, and the column in characters, each counted from 1. `None` for a file as a whole.
    pub fn position(&self) -> Option<(usize, usize)> {
        self.place.as_ref().map(|place| (place.line, place.column))
    }

    /// What is wrong, after the path to it, as in `sword.Size.shape: expected a list, found 3`.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for CatalogProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (file, message) = (self.file.display(), &self.message);
        match &self.place {
            None if self.file.as_os_str().is_empty() => f.write_str(message),
            None => write!(f, "{file}: {message}"),
            Some(Excerpt { line, column, parts }) => {
                let [before, _, after] =
                    parts.each_ref().map(|part| part.replace(char::is_control, " "));
                let indent = before.chars().count();
                write!(
                    f,
                    "{file}:{line}:{column}: {message}\n  | {before}{after}\n  | {:indent$}^",
                    ""
                )
            }
        }
    }
}

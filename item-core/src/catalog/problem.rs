//! What is wrong in definition files, and where.

use std::fmt;
use std::path::{Path, PathBuf};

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

    /// Each of `found` is a source's index, a place in its text, and a message.
    pub(super) fn new(
        sources: &[Source],
        mut found: Vec<(usize, Option<usize>, String)>,
    ) -> CatalogError {
        found.sort();
        found.dedup();
        let mut problems = Vec::new();
        for in_one_file in found.chunk_by(|a, b| a.0 == b.0) {
            let Source { path, text, .. } = &sources[in_one_file[0].0];
            let (mut done, mut line, mut column) = (0, 1, 1);
            for (_, offset, message) in in_one_file {
                let place = offset.map(|offset| {
                    let offset = item_model::floor_boundary(text, offset);
                    for character in text[done..offset].chars() {
                        (line, column) =
                            if character == '\n' { (line + 1, 1) } else { (line, column + 1) };
                    }
                    done = offset;
                    Place { line, column, excerpt: excerpt(text, offset) }
                });
                problems.push(CatalogProblem {
                    file: path.clone(),
                    place,
                    message: message.clone(),
                });
            }
        }
        CatalogError(problems)
    }
}

/// The line before and after `offset`.
fn excerpt(text: &str, offset: usize) -> [String; 2] {
    fn shown(characters: impl Iterator<Item = char>) -> impl Iterator<Item = char> {
        let line = characters.take_while(|character| !matches!(character, '\n' | '\r'));
        line.take(EXCERPT_REACH)
            .map(|character| if character.is_control() { ' ' } else { character })
    }
    let before: Vec<char> = shown(text[..offset].chars().rev()).collect();
    [before.into_iter().rev().collect(), shown(text[offset..].chars()).collect()]
}

impl From<RegistryError> for CatalogError {
    fn from(error: RegistryError) -> CatalogError {
        CatalogError(vec![CatalogProblem {
            file: PathBuf::new(),
            place: None,
            message: error.to_string(),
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
    place: Option<Place>,
    message: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Place {
    line: usize,
    column: usize,
    excerpt: [String; 2],
}

impl CatalogProblem {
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
            Some(Place { line, column, excerpt: [before, after] }) => {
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

//! What can go wrong when modules are registered, loaded or saved.

use std::fmt;

use item_model::{ListError, MAX_BYTES, MAX_DEPTH, MAX_ENTRIES, Path, Problem, within_data};

/// A whole list could not be loaded. A bad entry is no such error: it is [`Held`](crate::Held).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The bytes are neither UTF-8 nor UTF-16 with a byte-order mark.
    #[error("the text is not valid UTF-8, nor UTF-16 with a byte-order mark")]
    Encoding,
    /// The text is not JSON.
    #[error("not JSON: {message} at line {line}, column {column}")]
    #[non_exhaustive]
    Syntax {
        /// What the parser met.
        message: String,
        /// Counted from 1.
        line: usize,
        /// In bytes, counted from 1.
        column: usize,
    },
    /// The JSON is neither a list nor `null`.
    #[error("expected a list of entries, found {found}")]
    #[non_exhaustive]
    NotAList {
        /// Such as "an object".
        found: &'static str,
    },
    /// The list is larger than 16 MiB.
    #[error("the list is larger than the limit of {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    /// The list has more than 1,024 entries.
    #[error("the list has more entries than the limit of {MAX_ENTRIES}")]
    TooManyEntries,
    /// The list nests more than 100 levels deep.
    #[error("the list nests deeper than the limit of {MAX_DEPTH} levels")]
    TooDeep,
    /// The types that registered themselves are in conflict.
    #[error(transparent)]
    Registry(#[from] RegistryError),
}

#[doc(hidden)]
impl From<ListError> for LoadError {
    fn from(error: ListError) -> LoadError {
        match error {
            ListError::Encoding => LoadError::Encoding,
            ListError::Syntax { message, line, column } => {
                LoadError::Syntax { message, line, column }
            }
            ListError::NotAList { found } => LoadError::NotAList { found },
            ListError::TooLarge => LoadError::TooLarge,
            ListError::TooManyEntries => LoadError::TooManyEntries,
            ListError::TooDeep => LoadError::TooDeep,
        }
    }
}

/// A value would not pass its own schema, so nothing was saved.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct SaveError {
    name: Option<String>,
    path: String,
    cause: String,
}

impl SaveError {
    pub(crate) fn new(name: &str, path: &Path, cause: String) -> SaveError {
        SaveError { name: Some(name.to_owned()), path: path.to_string(), cause }
    }

    pub(crate) fn of_list(cause: &LoadError) -> SaveError {
        SaveError { name: None, path: String::new(), cause: cause.to_string() }
    }

    /// The name of the module or fragment at fault, unless it is the list as a whole.
    pub fn module(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The field at fault, such as `echoMods[0].rolledModifier.value`.
    pub fn path(&self) -> &str {
        &self.path
    }
}

impl fmt::Display for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot save {}: ", self.module().unwrap_or("the list"))?;
        if !self.path.is_empty() {
            write!(f, "{}: ", self.path)?;
        }
        f.write_str(&self.cause)
    }
}

/// A place in an entry that does not hold what it should.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Mismatch {
    path: String,
    expected: String,
    found: String,
}

impl Mismatch {
    pub(crate) fn new(Problem { path, expected, found, .. }: Problem) -> Mismatch {
        Mismatch { path: within_data(&path).to_string(), expected, found }
    }

    /// Such as `activeDesire.progress`. Empty if the whole entry is wrong.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// What should be there, in words.
    pub fn expected(&self) -> &str {
        &self.expected
    }

    /// What is there. A long value is cut short.
    pub fn found(&self) -> &str {
        &self.found
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(f, "{}: ", self.path)?;
        }
        write!(f, "expected {}, found {}", self.expected, self.found)
    }
}

/// Two types have one name, so a saved entry could mean either.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "two types are named {name}, ignoring case: {} and {}; give one `#[item(name = \"..\")]`",
    origins[0],
    origins[1]
)]
pub struct RegistryError {
    pub(crate) name: &'static str,
    pub(crate) origins: [&'static str; 2],
}

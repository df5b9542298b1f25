//! What can go wrong when modules are added, loaded or saved.

use std::fmt;

use crate::json::Path;
use crate::wire::{MAX_BYTES, MAX_DEPTH, MAX_ENTRIES};
use crate::{Held, RegistryError};

/// A whole list could not be loaded. A bad entry is no such error: it is [`Held`].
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

/// Not a `From`, which would be public.
pub fn syntax_error(error: serde_json::Error) -> LoadError {
    LoadError::Syntax { message: message_of(&error), line: error.line(), column: error.column() }
}

/// An error's message without its position.
pub(crate) fn message_of(error: &serde_json::Error) -> String {
    let (message, position) =
        (error.to_string(), format!(" at line {} column {}", error.line(), error.column()));
    message.strip_suffix(&position).unwrap_or(&message).to_owned()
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

/// A value was not added, because another entry has its name. The value is handed back.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub struct AddError<T> {
    value: T,
    name: &'static str,
    held: Option<Held>,
}

impl<T> AddError<T> {
    pub(crate) fn new(value: T, name: &'static str, held: Option<Held>) -> AddError<T> {
        AddError { value, name, held }
    }

    /// The value that was not added.
    pub fn into_value(self) -> T {
        self.value
    }

    /// The entry in the way. `None` if that is a value of another Rust type with the same name.
    pub fn held(&self) -> Option<&Held> {
        self.held.as_ref()
    }
}

impl<T> fmt::Display for AddError<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.held {
            Some(held) => write!(f, "cannot add {}, since {held}", self.name),
            None => write!(f, "cannot add {}, since another type of that name is there", self.name),
        }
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
    pub(crate) fn new(path: &Path, expected: &str, found: &str) -> Mismatch {
        Mismatch { path: path.to_string(), expected: expected.to_owned(), found: found.to_owned() }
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

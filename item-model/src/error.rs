//! Why a whole list cannot be loaded. `item-core` exports both types to its users.

use std::error::Error;
use std::fmt;

use crate::format::{MAX_BYTES, MAX_DEPTH, MAX_ENTRIES};

/// A whole list could not be loaded. A bad entry does not cause this error: it is held.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LoadError {
    /// The bytes are neither UTF-8 nor UTF-16 with a byte-order mark.
    Encoding,
    /// The text is not JSON.
    #[non_exhaustive]
    Syntax {
        /// The parser's message.
        message: String,
        /// The line, counted from 1.
        line: usize,
        /// The column in bytes, counted from 1.
        column: usize,
    },
    /// The JSON is neither a list nor `null`.
    #[non_exhaustive]
    NotAList {
        /// What it is, such as "an object".
        found: &'static str,
    },
    /// The list is larger than 16 MiB.
    TooLarge,
    /// The list has more than 1,024 entries.
    TooManyEntries,
    /// The list nests more than 100 levels deep.
    TooDeep,
    /// The types that registered themselves are in conflict.
    Registry(RegistryError),
}

impl LoadError {
    /// The error for `null`, where it must not count as an empty list.
    #[doc(hidden)]
    pub const NULL: LoadError = LoadError::NotAList { found: "null" };
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Encoding => {
                f.write_str("the text is not valid UTF-8, nor UTF-16 with a byte-order mark")
            }
            Self::Syntax { message, line, column } => {
                write!(f, "not JSON: {message} at line {line}, column {column}")
            }
            Self::NotAList { found } => write!(f, "expected a list of entries, found {found}"),
            Self::TooLarge => {
                write!(f, "the list is larger than the limit of {} MiB", MAX_BYTES >> 20)
            }
            Self::TooManyEntries => {
                write!(f, "the list has more entries than the limit of {MAX_ENTRIES}")
            }
            Self::TooDeep => {
                write!(f, "the list nests deeper than the limit of {MAX_DEPTH} levels")
            }
            Self::Registry(error) => error.fmt(f),
        }
    }
}

impl Error for LoadError {}

impl From<RegistryError> for LoadError {
    fn from(error: RegistryError) -> LoadError {
        LoadError::Registry(error)
    }
}

impl From<serde_json::Error> for LoadError {
    fn from(error: serde_json::Error) -> LoadError {
        LoadError::Syntax {
            message: message_of(&error),
            line: error.line(),
            column: error.column(),
        }
    }
}

/// An error's message without its position.
pub fn message_of(error: &serde_json::Error) -> String {
    let (message, position) =
        (error.to_string(), format!(" at line {} column {}", error.line(), error.column()));
    message.strip_suffix(&position).unwrap_or(&message).to_owned()
}

/// Two types have one name, so a saved entry could mean either.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RegistryError {
    name: &'static str,
    origins: [&'static str; 2],
}

impl RegistryError {
    /// For `item-core`'s registry. `origins` says where the two types are declared.
    #[doc(hidden)]
    pub fn new(name: &'static str, origins: [&'static str; 2]) -> RegistryError {
        RegistryError { name, origins }
    }
}

impl fmt::Display for RegistryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let RegistryError { name, origins: [first, second] } = self;
        write!(
            f,
            "two types are named {name}, ignoring case: {first} and {second}; give one `#[item(name = \"..\")]`"
        )
    }
}

impl Error for RegistryError {}

//! What can be wrong with one value, when it is saved or loaded.

use std::fmt;

use item_model::{LoadError, Path, Problem, within_data};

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

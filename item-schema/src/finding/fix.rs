//! The migration that resolves a breaking change.

use std::fmt;

/// A migration to declare, in both its forms.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fix {
    pub attribute: String,
    pub file_name: String,
    pub file: String,
    /// The paths whose values it drops.
    pub deleted: Vec<String>,
    /// One for each placeholder.
    pub questions: Vec<String>,
}

impl fmt::Display for Fix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n  fix: {}\n  or as {}: {}", self.attribute, self.file_name, self.file)?;
        self.questions.iter().try_for_each(|question| write!(f, "\n  {question}"))?;
        if self.attribute.ends_with("with = upgrade))]") {
            f.write_str("\n  no step can finish this, and only a game in Rust can run a function; without one, make the new version allow every old value")?;
        }
        if !self.deleted.is_empty() {
            write!(f, "\n  this fix deletes what players have in: {}", self.deleted.join(", "))?;
        }
        Ok(())
    }
}

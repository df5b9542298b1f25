//! The places where a contract differs from the schema that it was read from.

use std::fmt;

use super::Reader;

/// A place where a shape admits other values than the schema that it was read from, or has no type.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Adjustment {
    /// The place, as a JSON Pointer, or in a header as its file and line.
    pub pointer: String,
    /// In which way it differs.
    pub difference: Difference,
    /// What differs, in words.
    pub change: String,
}

/// See [`Adjustment::difference`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Difference {
    /// The shape admits less.
    Tighter,
    /// The shape admits more.
    Looser,
    /// The value is raw JSON, with a schema of its own.
    Raw,
    /// The source has the value, and the contract leaves it out.
    Skipped,
    /// The source is rows, which suggest this and cannot prove it.
    Guessed,
    /// The source is rows, and a few have this, which the contract refuses.
    Dirt,
    /// The source is rows, and some have this spelling, which loads and is not canonical.
    Spelling,
}

impl fmt::Display for Adjustment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = match self.difference {
            Difference::Tighter => "tightened",
            Difference::Looser => "loosened",
            Difference::Raw => "raw",
            Difference::Skipped => "skipped",
            Difference::Guessed => "guessed",
            Difference::Dirt => "dirt",
            Difference::Spelling => "spelling",
        };
        let place = if self.pointer.is_empty() { "the root" } else { &self.pointer };
        write!(f, "{verb} {place}: {}", self.change)
    }
}

impl Reader<'_> {
    pub(super) fn adjust(&mut self, pointer: &str, difference: Difference, change: String) {
        self.adjustments.push(Adjustment { pointer: pointer.to_owned(), difference, change });
    }

    pub(super) fn tightened(&mut self, pointer: &str, change: impl Into<String>) {
        self.adjust(pointer, Difference::Tighter, change.into());
    }

    pub(super) fn loosened(&mut self, pointer: &str, change: impl Into<String>) {
        self.adjust(pointer, Difference::Looser, change.into());
    }

    /// Moves the adjustments from `start` on to the type `name`. They are reported only if that type is used.
    pub(super) fn keep_adjustments(&mut self, name: &str, start: usize) {
        self.adjusted.entry(name.to_owned()).or_default().extend(self.adjustments.drain(start..));
    }
}

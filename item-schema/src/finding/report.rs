use std::fmt;

use super::Finding;
use crate::markdown::longest_run_of_ticks;

/// The outcome of a breaking-change check.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Report {
    pub(crate) changes: Vec<Finding>,
    pub(crate) is_release_empty: bool,
}

impl Report {
    pub(crate) fn of(changes: Vec<Finding>) -> Report {
        Report { changes, is_release_empty: false }
    }

    /// Whether any change is breaking.
    pub fn is_breaking(&self) -> bool {
        self.changes.iter().any(Finding::is_breaking)
    }

    /// The breaking changes and the warnings, type by type.
    pub fn changes(&self) -> &[Finding] {
        &self.changes
    }

    /// The findings as a block of Markdown. It is empty if there are none.
    pub fn to_markdown(&self) -> String {
        let text = self.to_string();
        let fence = "`".repeat(longest_run_of_ticks(&text).max(2) + 1);
        if text.is_empty() { text } else { format!("{fence}text\n{text}{fence}\n") }
    }

    /// Whether the release had nothing to compare with, as when the folder is not in that revision.
    pub fn is_release_empty(&self) -> bool {
        self.is_release_empty
    }
}

/// One paragraph for each change. A fix that several in a row share comes once, after the last of them.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, change) in self.changes.iter().enumerate() {
            match self.changes.get(index + 1) {
                Some(next) if (&next.module, &next.fix) == (&change.module, &change.fix) => {
                    writeln!(f, "{}", Finding { fix: None, ..change.clone() })?;
                }
                _ => writeln!(f, "{change}")?,
            }
        }
        Ok(())
    }
}

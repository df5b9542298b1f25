//! The one type in which every tool reports.

mod fix;
mod output;
mod report;

use std::borrow::Cow;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use item_core::{CatalogProblem, DefinitionId};
use item_model::Adjustment;

pub(crate) use self::fix::Fix;
pub use self::report::Report;

/// Something that a tool reports: a mistake in a payload or a file, a broken rule, an entry that was not
/// migrated, a change since a release, or a difference that an import makes.
///
/// It displays and serializes as `items` prints it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub(crate) kind: Kind,
    pub(crate) rule: Cow<'static, str>,
    pub(crate) is_breaking: bool,
    pub(crate) message: String,
    pub(crate) file: Option<PathBuf>,
    pub(crate) line: Option<usize>,
    pub(crate) column: Option<usize>,
    pub(crate) span: Option<Range<usize>>,
    /// Where the list is, if it lies inside a larger document.
    pub(crate) list: Option<String>,
    pub(crate) entry: Option<usize>,
    pub(crate) module: Option<String>,
    pub(crate) version: Option<u32>,
    pub(crate) path: String,
    pub(crate) advice: Option<String>,
    pub(crate) proof: Option<String>,
    pub(crate) fix: Option<Arc<Fix>>,
}

/// Which tool a finding comes from, with what only that tool knows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Payload(Box<Mistake>),
    /// `cause` is why the rule fails, unless its check is simply false.
    Violation {
        cause: Option<String>,
    },
    Unmigrated,
    /// `needs_steps` if more steps in a migration that the contract has would resolve it.
    Change {
        needs_steps: bool,
    },
    /// `suggestion` is the id that a removed one has most likely become.
    Id {
        id: DefinitionId,
        suggestion: Option<DefinitionId>,
        touched: Option<Touched>,
    },
    /// The place in a spreadsheet, such as `items!C7`.
    Cell(String),
    Definition(Box<CatalogProblem>),
    Adjustment(Adjustment),
}

/// How many stored stacks something touches, and how many owners have those.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Touched {
    /// The stacks.
    pub stacks: usize,
    /// Their owners.
    pub owners: usize,
}

impl std::fmt::Display for Touched {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let plural = |count| if count == 1 { "" } else { "s" };
        write!(
            f,
            "{} stack{} of {} owner{}",
            self.stacks,
            plural(self.stacks),
            self.owners,
            plural(self.owners)
        )
    }
}

/// A value or key of a payload that is not as it should be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Mistake {
    /// From the entry.
    pub route: item_model::Path,
    /// Whether the key at the end of the route is wrong, and not its value.
    pub is_about_key: bool,
    pub expected: String,
    pub found: String,
}

impl Finding {
    pub(crate) fn new(
        kind: Kind,
        rule: impl Into<Cow<'static, str>>,
        message: impl Into<String>,
    ) -> Finding {
        Finding {
            kind,
            rule: rule.into(),
            is_breaking: true,
            message: message.into(),
            file: None,
            line: None,
            column: None,
            span: None,
            list: None,
            entry: None,
            module: None,
            version: None,
            path: String::new(),
            advice: None,
            proof: None,
            fix: None,
        }
    }

    pub(crate) fn of_adjustment(adjustment: Adjustment) -> Finding {
        let (rule, message) = ("adjusted", adjustment.to_string());
        Finding { is_breaking: false, ..Finding::new(Kind::Adjustment(adjustment), rule, message) }
    }

    /// A stable name for what was found, such as `missing-key` or `key-removed`. For a violation, the name
    /// that its rule has in `rules.toml`.
    pub fn rule(&self) -> &str {
        &self.rule
    }

    /// Whether it is a reason to fail. If not, it is a warning.
    pub fn is_breaking(&self) -> bool {
        self.is_breaking
    }

    /// What was found, in one sentence.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The file that it is about.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// The line, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The column in characters, counted from 1.
    pub fn column(&self) -> Option<usize> {
        self.column
    }

    /// The bytes of the payload that are wrong, counted in UTF-8 and after any byte-order mark.
    pub fn span(&self) -> Option<Range<usize>> {
        self.span.clone()
    }

    /// The entry's index in its list, counted from 0.
    pub fn entry(&self) -> Option<usize> {
        self.entry
    }

    /// The name of the module or fragment.
    pub fn module(&self) -> Option<&str> {
        self.module.as_deref()
    }

    /// The version that the entry has, or claims.
    pub fn version(&self) -> Option<u32> {
        self.version
    }

    /// The place in the module, such as `echoMods[2].tier`. Empty for the module as a whole.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// For a mistake in a payload, what should be there, in words.
    pub fn expected(&self) -> &str {
        if let Kind::Payload(mistake) = &self.kind { &mistake.expected } else { "" }
    }

    /// For a mistake in a payload, what is there. A long value is cut short.
    pub fn found(&self) -> &str {
        if let Kind::Payload(mistake) = &self.kind { &mistake.found } else { "" }
    }

    /// What to do about it, in words.
    pub fn advice(&self) -> Option<&str> {
        self.advice.as_deref()
    }

    /// A list that was valid before, and is not valid after, once it has been migrated. For
    /// `version-added`, one that cannot go down to the released version.
    pub fn proof(&self) -> Option<&str> {
        self.proof.as_deref()
    }

    /// The attribute to put on the type. It fixes all of that version's findings at once, but does not
    /// compile while it has a `TODO`: see [`fix_questions`](Finding::fix_questions).
    pub fn fix(&self) -> Option<&str> {
        self.fix.as_ref().map(|fix| &*fix.attribute)
    }

    /// The same fix, as the JSON of the migration file.
    pub fn fix_json(&self) -> Option<&str> {
        self.fix.as_ref().map(|fix| &*fix.file)
    }

    /// What to write for each `TODO` in the fix, in order. The check leaves one where it would have to guess.
    pub fn fix_questions(&self) -> &[String] {
        self.fix.as_ref().map_or(&[], |fix| &fix.questions)
    }

    /// Whether the fix has a step that deletes stored values.
    pub fn fix_deletes_data(&self) -> bool {
        self.fix.as_ref().is_some_and(|fix| !fix.deleted.is_empty())
    }

    /// Places a finding about a list in the file that has the list, at `line` and `column`. `list` is
    /// its path, if it lies inside a larger document.
    pub fn place_in(&mut self, file: &Path, list: Option<&str>, line: usize, column: usize) {
        if self.line == Some(1) {
            self.column = self.column.map(|own| own + column - 1);
        }
        self.line = Some(self.line.unwrap_or(1) + line - 1);
        (self.file, self.list) = (Some(file.to_owned()), list.map(str::to_owned));
    }
}

impl From<&CatalogProblem> for Finding {
    fn from(problem: &CatalogProblem) -> Finding {
        let (line, column) = problem.position().unzip();
        let kind = Kind::Definition(Box::new(problem.clone()));
        let finding = Finding::new(kind, "definition-invalid", problem.message());
        Finding { file: Some(problem.file().to_owned()), line, column, ..finding }
    }
}

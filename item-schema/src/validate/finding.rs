//! One mistake, and where it is.

use std::fmt;
use std::ops::Range;

use item_model::{
    Excerpt, Excerpter, LoadError, MAX_BYTES, MAX_DEPTH, MAX_ENTRIES, Path, within_data,
};

use crate::input::{Locator, offset_in};

/// The characters of the line that an excerpt keeps before, of and after the mistake.
const CONTEXT: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rule {
    Encoding,
    Syntax,
    Limit,
    Value,
    MissingKey,
    UnknownKey,
    UnknownModule,
    Version,
    Duplicate,
    Spelling,
}

/// One mistake in a payload.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding(Box<Inner>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Inner {
    rule: Rule,
    /// From the entry.
    route: Path,
    path: String,
    /// Whether it is the key at that path that is wrong, and not its value.
    is_about_key: bool,
    expected: String,
    found: String,
    advice: Option<String>,
    list: Option<String>,
    entry: Option<usize>,
    module: Option<String>,
    version: Option<u32>,
    span: Range<usize>,
    line: usize,
    column: usize,
    excerpt: [String; 3],
}

impl Finding {
    /// A stable name for the kind of mistake: `encoding`, `syntax`, `limit`, `value`, `missing-key`,
    /// `unknown-key`, `unknown-module`, `version`, `duplicate` or `spelling`. More may be added.
    pub fn rule(&self) -> &'static str {
        match self.0.rule {
            Rule::Encoding => "encoding",
            Rule::Syntax => "syntax",
            Rule::Limit => "limit",
            Rule::Value => "value",
            Rule::MissingKey => "missing-key",
            Rule::UnknownKey => "unknown-key",
            Rule::UnknownModule => "unknown-module",
            Rule::Version => "version",
            Rule::Duplicate => "duplicate",
            Rule::Spelling => "spelling",
        }
    }

    /// The line, counted from 1.
    pub fn line(&self) -> usize {
        self.0.line
    }

    /// The column in characters, counted from 1.
    pub fn column(&self) -> usize {
        self.0.column
    }

    /// The entry's index in its list, counted from 0. `None` if the list as a whole is wrong.
    pub fn entry(&self) -> Option<usize> {
        self.0.entry
    }

    /// The entry's `StructName`.
    pub fn module(&self) -> Option<&str> {
        self.0.module.as_deref()
    }

    /// The place in the entry's `Data`, such as `activeDesire.progress`, or a key of the entry.
    pub fn path(&self) -> &str {
        &self.0.path
    }

    /// What should be there, in words.
    pub fn expected(&self) -> &str {
        &self.0.expected
    }

    /// What is there. A long value is cut short.
    pub fn found(&self) -> &str {
        &self.0.found
    }

    /// The way on, where there is one to suggest.
    pub fn advice(&self) -> Option<&str> {
        self.0.advice.as_deref()
    }

    pub(super) fn new(rule: Rule, route: Path, expected: &str, found: &str) -> Finding {
        Finding(Box::new(Inner {
            rule,
            path: within_data(&route).to_string(),
            route,
            is_about_key: rule == Rule::UnknownKey,
            expected: expected.to_owned(),
            found: found.to_owned(),
            advice: None,
            list: None,
            entry: None,
            module: None,
            version: None,
            span: 0..0,
            line: 1,
            column: 1,
            excerpt: Default::default(),
        }))
    }

    pub(super) fn about_key(mut self, is_about_key: bool) -> Finding {
        self.0.is_about_key = is_about_key;
        self
    }

    pub(super) fn of_load(error: &LoadError, text: &str) -> Finding {
        let new = |rule, expected: &str, found: &str| {
            Finding::new(rule, Path::default(), expected, found)
        };
        match error {
            LoadError::Syntax { message, line, column, .. } => {
                let line_start: usize =
                    text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
                let start = item_model::floor_boundary(text, line_start + column.saturating_sub(1));
                let mut finding = new(Rule::Syntax, "JSON", &format!("a syntax error: {message}"));
                finding.0.span = start..item_model::ceil_boundary(text, start + 1);
                finding
            }
            LoadError::NotAList { found, .. } => new(Rule::Value, "a list of entries", found)
                .with_advice("`--at` finds lists inside a larger document"),
            LoadError::TooLarge => Finding::too_large(MAX_BYTES),
            LoadError::TooManyEntries => {
                new(Rule::Limit, &format!("at most {MAX_ENTRIES} entries"), "more")
            }
            LoadError::TooDeep => {
                new(Rule::Limit, &format!("at most {MAX_DEPTH} levels of nesting"), "more")
            }
            _ => new(
                Rule::Encoding,
                "UTF-8, or UTF-16 with a byte-order mark",
                "bytes that are neither",
            ),
        }
    }

    pub(super) fn too_large(limit: usize) -> Finding {
        Finding::new(Rule::Limit, Path::default(), &format!("at most {} MiB", limit >> 20), "more")
    }

    pub(super) fn with_advice(mut self, advice: &str) -> Finding {
        self.0.advice = Some(advice.to_owned());
        self
    }

    pub(super) fn is(&self, rule: Rule) -> bool {
        self.0.rule == rule
    }

    pub(super) fn offset(&self) -> usize {
        self.0.span.start
    }

    pub(super) fn belongs_to(&mut self, entry: usize, module: Option<&str>, version: Option<u32>) {
        (self.0.entry, self.0.version) = (Some(entry), version);
        self.0.module = module.map(|name| name.chars().take(200).collect());
    }

    /// Makes the span one of the document in which the list starts at `offset`.
    pub(super) fn lies_in(&mut self, list: &Path, offset: usize) {
        self.0.list = Some(list.to_string());
        self.0.span = self.0.span.start + offset..self.0.span.end + offset;
    }

    pub(super) fn mark(&mut self, text: &str, part: &str) {
        let start = offset_in(text, part);
        self.0.span = start..start + part.len();
    }

    /// Marks the value, or its key if that is what is wrong, or the object that lacks it.
    pub(super) fn locate<'a>(&mut self, text: &'a str, entry: &mut Locator<'a>) {
        match entry.find(&self.0.route) {
            Ok(value) if self.0.is_about_key => {
                let to_key = text[..offset_in(text, value)].trim_end_matches(|c| c != '"');
                let start = to_key[..to_key.len() - 1].rfind('"').unwrap_or(0);
                self.mark(text, &to_key[start..]);
            }
            Ok(value) => self.mark(text, value),
            Err(parent) => self.mark(text, &parent[..1]),
        }
    }
}

/// Gives findings, which come in the order of `text`, their lines, columns and excerpts.
pub(super) fn place<'a>(
    findings: impl Iterator<Item = &'a mut Finding>,
    text: &str,
    first_line: usize,
) {
    let mut excerpter = Excerpter::new(text, CONTEXT);
    for Finding(finding) in findings {
        let Excerpt { line, column, parts } = excerpter.at(finding.span.clone());
        (finding.line, finding.column, finding.excerpt) = (first_line + line - 1, column, parts);
    }
}

/// Where a finding's list is, if it lies inside a larger document.
pub fn list_path(finding: &Finding) -> Option<&str> {
    finding.0.list.as_deref()
}

/// The version that a finding's entry has, or claims.
pub fn version_of(finding: &Finding) -> Option<u32> {
    finding.0.version
}

/// The text before, of and after a finding, on its line.
pub fn excerpt(finding: &Finding) -> &[String; 3] {
    &finding.0.excerpt
}

/// All but the line, the column and the advice.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(list) = list_path(self).filter(|list| !list.is_empty()) {
            write!(f, "{list}: ")?;
        }
        match (self.entry(), self.module()) {
            (Some(entry), Some(module)) => {
                write!(f, "entry {entry} ({}): ", module.escape_debug())?
            }
            (Some(entry), None) => write!(f, "entry {entry}: ")?,
            (None, _) => {}
        }
        if !self.path().is_empty() {
            write!(f, "{}: ", self.path())?;
        }
        write!(f, "expected {}, found {}", self.expected(), self.found())
    }
}

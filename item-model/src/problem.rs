//! What is wrong with a value, or merely not canonical.

use std::fmt;

use crate::format::DATA_KEY;
use crate::json::{Json, Path, Segment, excerpt};

/// The most problems of each kind that are kept for one entry. Hostile input could give millions.
const KEPT: usize = 100;

/// The kinds of [`Problem`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProblemKind {
    /// A value that its shape does not allow.
    Invalid,
    /// A value that a step cannot apply to.
    Stuck,
    /// A required key is not there.
    MissingKey,
    /// A map has fewer keys than it must.
    TooFewKeys,
    /// A `with` function returned an error.
    Refused,
    /// A key that the shape does not have. The value still loads.
    UnknownKey,
    /// A spelling that is not canonical, and has been normalized.
    Spelling,
}

impl ProblemKind {
    const COUNT: usize = ProblemKind::Spelling as usize + 1;

    /// Whether it keeps the entry from loading.
    pub fn is_fatal(self) -> bool {
        !matches!(self, ProblemKind::UnknownKey | ProblemKind::Spelling)
    }
}

/// One place that does not hold what it should.
#[derive(Clone, Debug)]
pub struct Problem {
    /// What kind of thing is wrong.
    pub kind: ProblemKind,
    /// The place, with keys in canonical spelling.
    pub path: Path,
    /// What should be there, in words.
    pub expected: String,
    /// What is there.
    pub found: String,
    /// Whether it is the key at `path` that is wrong, and not its value.
    pub is_about_key: bool,
}

impl Problem {
    /// An [invalid](ProblemKind::Invalid) value, with an empty path.
    pub fn new(expected: impl Into<String>, found: impl Into<String>) -> Problem {
        let (kind, path) = (ProblemKind::Invalid, Path::default());
        Problem { kind, path, expected: expected.into(), found: found.into(), is_about_key: false }
    }

    /// Puts `segment` at the front of the path.
    #[must_use]
    pub fn under(mut self, segment: Segment) -> Problem {
        self.path.0.insert(0, segment);
        self
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.0.is_empty() {
            write!(f, "{}: ", within_data(&self.path))?;
        }
        write!(f, "expected {}, found {}", self.expected, self.found)
    }
}

/// Drops the leading `Data` from a path, as messages do for a place inside an entry's data.
pub fn within_data(path: &Path) -> Path {
    match &path.0[..] {
        [Segment::Key(first), rest @ ..] if first == DATA_KEY && !rest.is_empty() => {
            Path(rest.to_vec())
        }
        _ => path.clone(),
    }
}

/// Collects problems while a value is walked.
///
/// Paths are built as the walk returns, so they cost nothing for a valid value.
#[derive(Debug, Default)]
pub struct Problems {
    list: Vec<Problem>,
    counts: [usize; ProblemKind::COUNT],
    fatal: usize,
    /// The indexes of the problems that are about the whole value, and so keep an empty path.
    pathless: Vec<usize>,
    pub(crate) keeps_order: bool,
}

impl Problems {
    /// For a walk that leaves the elements of each set in their order.
    pub fn keeping_order() -> Problems {
        Problems { keeps_order: true, ..Problems::default() }
    }

    /// The first hundred of each kind, in the order they were found.
    pub fn iter(&self) -> impl Iterator<Item = &Problem> {
        self.list.iter()
    }

    /// The first problem that keeps the entry from loading.
    pub fn first_fatal(&self) -> Option<&Problem> {
        self.iter().find(|problem| problem.kind.is_fatal())
    }

    /// How many problems of that kind were found, including those not kept.
    pub fn count(&self, kind: ProblemKind) -> usize {
        self.counts[kind as usize]
    }

    pub(crate) fn fatal_count(&self) -> usize {
        self.fatal
    }

    /// Adds a problem whose path is relative to the current place. An empty path stays empty.
    pub(crate) fn push(&mut self, problem: Problem) {
        if problem.path.0.is_empty() && self.count(problem.kind) < KEPT {
            self.pathless.push(self.list.len());
        }
        self.add_with(problem.kind, || problem);
    }

    /// `words` gives what was expected and what was found.
    pub(crate) fn add(&mut self, kind: ProblemKind, words: impl FnOnce() -> (String, String)) {
        self.add_words(kind, kind == ProblemKind::UnknownKey, words);
    }

    fn add_words(
        &mut self,
        kind: ProblemKind,
        is_about_key: bool,
        words: impl FnOnce() -> (String, String),
    ) {
        self.add_with(kind, || {
            let (expected, found) = words();
            Problem { kind, path: Path::default(), expected, found, is_about_key }
        });
    }

    fn add_with(&mut self, kind: ProblemKind, make: impl FnOnce() -> Problem) {
        self.counts[kind as usize] += 1;
        self.fatal += usize::from(kind.is_fatal());
        if self.count(kind) <= KEPT {
            self.list.push(make());
        }
    }

    pub(crate) fn invalid(&mut self, expected: impl FnOnce() -> String, found: &Json) {
        self.add(ProblemKind::Invalid, || (expected(), excerpt(found)));
    }

    pub(crate) fn respell(&mut self, value: &mut Json, canonical: Json) {
        self.add(ProblemKind::Spelling, || (excerpt(&canonical), excerpt(value)));
        *value = canonical;
    }

    pub(crate) fn respell_key(&mut self, key: &mut String, canonical: &str) {
        if key != canonical {
            self.add_words(ProblemKind::Spelling, true, || {
                (format!("the key {}", quote(canonical)), quote(key))
            });
            canonical.clone_into(key);
        }
    }

    pub(crate) fn ambiguous(&mut self, first: &str, second: &str) {
        self.add(ProblemKind::Invalid, || {
            (
                "one spelling of the key".into(),
                format!("both {} and {}", quote(first), quote(second)),
            )
        });
    }

    pub(crate) fn missing(&mut self, expected: impl FnOnce() -> String) {
        self.add(ProblemKind::MissingKey, || (expected(), "no such key".into()));
    }

    pub(crate) fn unknown(&mut self, key: &str) {
        self.under(key, |problems| {
            problems.add(ProblemKind::UnknownKey, || ("a known key".into(), quote(key)));
        });
    }

    #[inline]
    pub(crate) fn inside<T>(
        &mut self,
        segment: Segment,
        work: impl FnOnce(&mut Problems) -> T,
    ) -> T {
        self.at(|| Path(vec![segment]), work)
    }

    /// Runs `work` with `key` added to the current place.
    #[inline]
    pub fn under<T>(&mut self, key: &str, work: impl FnOnce(&mut Problems) -> T) -> T {
        self.at(|| Path::key(key), work)
    }

    /// Runs `work` with a path added to the current place.
    #[inline]
    pub(crate) fn at<T>(
        &mut self,
        path: impl FnOnce() -> Path,
        work: impl FnOnce(&mut Problems) -> T,
    ) -> T {
        let first = self.list.len();
        let result = work(self);
        if self.list.len() > first {
            self.move_under(&path(), first);
        }
        result
    }

    #[cold]
    fn move_under(&mut self, path: &Path, first: usize) {
        for (index, problem) in self.list.iter_mut().enumerate().skip(first) {
            if !self.pathless.contains(&index) {
                problem.path.0.splice(..0, path.0.iter().cloned());
            }
        }
    }
}

pub(crate) fn quote(text: &str) -> String {
    excerpt(&text.into())
}

//! Validates every list in a file or stream.

use std::io;
use std::ops::AddAssign;
use std::path::Path;

use item_model::{Excerpt, Excerpter, offset_in};
use item_schema::{Finding, LoadError, Validator};
use rayon::prelude::*;

use super::before::OldLists;
use crate::input::{Document, Input, Listed, Places, Seen};
use crate::output::Keyed;

/// The characters of the line that an excerpt keeps before, of and after the mistake.
const CONTEXT: usize = 32;

/// How many lists were validated.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// All of them.
    pub seen: Seen,
    /// Those with a finding.
    pub invalid: u64,
    /// Those that break a rule.
    pub violating: u64,
    /// Those that have an old list.
    pub paired: u64,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Tally) {
        self.seen += other.seen;
        self.invalid += other.invalid;
        self.violating += other.violating;
        self.paired += other.paired;
    }
}

/// What is wrong with the lists of one document, in its order.
#[derive(Default)]
struct Reported {
    tally: Tally,
    problems: Vec<Problem>,
}

pub enum Problem {
    /// With the text before, of and after it on its line.
    Mistake(Keyed, [String; 3]),
    Violation(Keyed),
}

pub struct Job<'a> {
    pub validator: &'a Validator,
    pub file: &'a Path,
    pub places: Places<'a>,
    pub before: Option<&'a OldLists>,
}

/// A list, and where it starts in its file.
struct Placed<'a> {
    list: Listed<'a>,
    line: usize,
    column: usize,
}

impl Job<'_> {
    /// Reports in the order of the input, using the threads of the current rayon pool.
    pub fn run<E: From<io::Error>>(
        &self,
        input: Input<'_>,
        mut report: impl FnMut(Problem) -> Result<(), E>,
    ) -> Result<Tally, E> {
        let (mut total, mut last) = (Tally::default(), 0);
        let mut add = |Reported { tally, problems }| {
            total += tally;
            problems.into_iter().try_for_each(&mut report)
        };
        let work = |document: Document<'_>| (document.row, self.document(&document));
        let lines = input.process(self.places.limit(), work, |(row, done)| {
            let blank_rows = std::mem::replace(&mut last, row) + 1..row;
            blank_rows.filter_map(|row| self.blank(row)).chain([done]).try_for_each(&mut add)
        })?;
        (last + 1..=lines).filter_map(|row| self.blank(row)).try_for_each(&mut add)?;
        self.before.map(|before| before.check_rows(lines, last)).transpose()?;
        Ok(total)
    }

    /// A row that is NULL now has lost the modules that it had.
    fn blank(&self, row: usize) -> Option<Reported> {
        let empty = Document { line: row, row, bytes: b"[]" };
        self.before?.has_row(row).then(|| self.document(&empty))
    }

    fn document(&self, &Document { line, row, bytes }: &Document<'_>) -> Reported {
        let refused = |mut finding: Finding, text: &str| {
            finding.place_in(self.file, None, line, 1);
            let excerpt =
                Excerpter::new(text, CONTEXT).at(finding.span().unwrap_or_default()).parts;
            Reported {
                tally: Tally { seen: Seen::ONE_LIST, invalid: 1, ..Tally::default() },
                problems: vec![Problem::Mistake(Keyed { finding, key: None }, excerpt)],
            }
        };
        if bytes.len() > self.places.limit() {
            return refused(Finding::too_large(self.places.limit()), "");
        }
        let Ok(text) = str::from_utf8(bytes) else {
            let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
            return refused(Finding::unreadable(&LoadError::Encoding, valid), valid);
        };
        // Files that were joined end to end have a byte-order mark at the start of a row.
        let text = text.trim_start_matches('\u{feff}');
        let lists = match self.places.lists(text) {
            Ok(lists) => lists,
            Err(error) => return refused(Finding::unreadable(&error.into(), text), text),
        };

        let tally = Tally { seen: Seen::of(&lists), ..Tally::default() };
        let mut starts = Excerpter::new(text, 0);
        let placed = Vec::from_iter(lists.all.into_iter().map(|list| {
            let start = offset_in(text, list.text);
            let Excerpt { line: own, column, .. } = starts.at(start..start);
            Placed { list, line: line + own - 1, column }
        }));
        let join = |mut all: Reported, next: Reported| {
            all.tally += next.tally;
            all.problems.extend(next.problems);
            all
        };
        let done = match &placed[..] {
            [only] => self.list(row, only),
            all => all.par_iter().map(|one| self.list(row, one)).reduce(Reported::default, join),
        };
        join(Reported { tally, problems: Vec::new() }, done)
    }

    fn list(&self, row: usize, Placed { list, line, column }: &Placed<'_>) -> Reported {
        let before = self.before.and_then(|before| before.of(row, list));
        let verdict = match before {
            Some(before) => self.validator.validate_change(before, list.text),
            None => self.validator.validate_new(list.text),
        };
        let keyed = |finding: &Finding| {
            let (mut finding, path) =
                (finding.clone(), self.places.at.map(|_| list.path.to_string()));
            finding.place_in(self.file, path.as_deref(), *line, *column);
            Keyed { finding, key: list.key() }
        };
        let mut excerpter = Excerpter::new(list.text, CONTEXT);
        let mistakes = verdict.findings().map(|finding| {
            Problem::Mistake(keyed(finding), excerpter.at(finding.span().unwrap_or_default()).parts)
        });
        let violations = verdict.violations().iter().map(keyed).map(Problem::Violation);
        let tally = Tally {
            seen: Seen::default(),
            invalid: verdict.findings().next().is_some().into(),
            violating: (!verdict.violations().is_empty()).into(),
            paired: before.is_some().into(),
        };
        Reported { tally, problems: mistakes.chain(violations).collect() }
    }
}

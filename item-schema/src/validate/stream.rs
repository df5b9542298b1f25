//! Validates every list in a file or stream.

use std::io;
use std::ops::AddAssign;

use item_model::LoadError;
use rayon::prelude::*;

use super::finding::place;
use super::rules::Past;
use super::{Finding, OldLists, Validator, Violation};
use crate::input::{Document, Input, Listed, Places, Seen, offset_in};

/// How many lists were validated.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// All of them.
    pub seen: Seen,
    /// Those with a finding.
    pub invalid: u64,
    /// Those that break a rule.
    pub violating: u64,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Tally) {
        self.seen += other.seen;
        self.invalid += other.invalid;
        self.violating += other.violating;
    }
}

/// All that is wrong with one list.
#[derive(Default)]
pub struct Reported {
    /// The line on which it starts.
    pub line: usize,
    /// Where it lies in its document, if it is not all of it.
    pub path: Option<String>,
    /// The JSON of its key.
    pub key: Option<String>,
    /// What makes it invalid.
    pub findings: Vec<Finding>,
    /// The rules that it breaks.
    pub breaches: Vec<Breach>,
}

/// A violation, with what only `items` shows.
pub struct Breach(pub Violation);

impl Breach {
    /// The rule's `module`.
    pub fn module(&self) -> Option<&str> {
        self.0.module.as_deref()
    }

    /// Why the rule fails, unless its check is false.
    pub fn cause(&self) -> Option<&str> {
        self.0.cause.as_deref()
    }
}

/// Reports the lists that have something wrong in the order of the input, using the threads of the
/// current rayon pool.
pub fn validate_input<E: From<io::Error>>(
    validator: &Validator,
    input: Input<'_>,
    places: Places<'_>,
    before: Option<&OldLists>,
    mut report: impl FnMut(&Reported) -> Result<(), E>,
) -> Result<Tally, E> {
    let (job, mut total, mut last) = (Job { validator, places, before }, Tally::default(), 0);
    let mut add = |(tally, reports): Done| {
        total += tally;
        reports.iter().try_for_each(&mut report)
    };
    let work = |document: Document<'_>| (document.row, job.document(&document));
    let lines = input.process(places.limit(), work, |(row, done)| {
        let blank_rows = std::mem::replace(&mut last, row) + 1..row;
        blank_rows.filter_map(|row| job.blank(row)).chain([done]).try_for_each(&mut add)
    })?;
    (last + 1..=lines).filter_map(|row| job.blank(row)).try_for_each(&mut add)?;
    before.map(|before| before.check_rows(lines, last)).transpose()?;
    Ok(total)
}

type Done = (Tally, Vec<Reported>);

struct Job<'a> {
    validator: &'a Validator,
    places: Places<'a>,
    before: Option<&'a OldLists>,
}

impl Job<'_> {
    /// A row that is NULL now has lost the modules that it had.
    fn blank(&self, row: usize) -> Option<Done> {
        self.before?.at_row(row)?;
        Some(self.document(&Document { line: row, row, bytes: b"[]" }))
    }

    fn document(&self, &Document { line, row, bytes }: &Document<'_>) -> Done {
        let refused = |finding| {
            (
                Tally { seen: Seen::ONE_LIST, invalid: 1, violating: 0 },
                vec![Reported { findings: vec![finding], ..Reported::default() }],
            )
        };
        let (text, (tally, mut reports)) = match str::from_utf8(bytes) {
            _ if bytes.len() > self.places.limit() => {
                ("", refused(Finding::too_large(self.places.limit())))
            }
            Ok(text) => match self.places.lists(text) {
                Ok(lists) => {
                    let (tally, reports) = match &lists.all[..] {
                        [whole] if self.places.at.is_none() => self.list(row, whole),
                        all => self.lists(row, text, all),
                    };
                    (text, (Tally { seen: Seen::of(&lists), ..tally }, reports))
                }
                Err(error) => (text, refused(Finding::of_load(&error.into(), text))),
            },
            Err(_) => {
                let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
                let mut finding = Finding::of_load(&LoadError::Encoding, valid);
                finding.mark(valid, &valid[valid.len()..]);
                (valid, refused(finding))
            }
        };
        place(reports.iter_mut().flat_map(|report| &mut report.findings), text, line);
        reports.iter_mut().for_each(|report| report.line += line);
        (tally, reports)
    }

    /// The lines of the reports count from 0.
    fn lists(&self, row: usize, text: &str, lists: &[Listed<'_>]) -> Done {
        let validated: Vec<Done> = lists.par_iter().map(|list| self.list(row, list)).collect();
        let (mut total, mut all, mut counted, mut line) = (Tally::default(), Vec::new(), 0, 0);
        for (list, (tally, reports)) in lists.iter().zip(validated) {
            total += tally;
            for mut report in reports {
                let offset = offset_in(text, list.text);
                line += text[std::mem::replace(&mut counted, offset)..offset].matches('\n').count();
                report.findings.iter_mut().for_each(|finding| finding.lies_in(&list.path, offset));
                all.push(Reported { line, path: Some(list.path.to_string()), ..report });
            }
        }
        (total, all)
    }

    fn list(&self, row: usize, list: &Listed<'_>) -> Done {
        let before = self.before.and_then(|before| before.of(row, list));
        let past = before.map_or(Past::New, |list| Past::Was(list.as_bytes()));
        let verdict = self.validator.unplaced(list.text, past, |_| Vec::new());
        let (findings, violations) = verdict.into_parts();
        let tally = Tally {
            seen: Seen::default(),
            invalid: (!findings.is_empty()).into(),
            violating: (!violations.is_empty()).into(),
        };
        let report = (tally.invalid + tally.violating > 0).then(|| Reported {
            key: list.key(),
            findings,
            breaches: violations.into_iter().map(Breach).collect(),
            ..Reported::default()
        });
        (tally, Vec::from_iter(report))
    }
}

//! Validates every list in a file or stream.

use std::io;
use std::ops::AddAssign;

use item_model::{ListError, MAX_BYTES, Path};
use rayon::prelude::*;

use super::finding::place;
use super::{Finding, Validator};
use crate::input::{Document, Input, MAX_DOCUMENT_BYTES, Selector, offset_in};

/// How many lists were validated.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// All of them.
    pub lists: u64,
    /// Those with a finding.
    pub invalid: u64,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Tally) {
        self.lists += other.lists;
        self.invalid += other.invalid;
    }
}

/// Reports the findings in the order of the input, using the threads of the current rayon pool.
pub fn validate_input<E: From<io::Error>>(
    validator: &Validator,
    input: Input<'_>,
    at: Option<&Selector>,
    mut report: impl FnMut(&Finding) -> Result<(), E>,
) -> Result<Tally, E> {
    let limit = if at.is_some() { MAX_DOCUMENT_BYTES } else { MAX_BYTES };
    let mut total = Tally::default();
    let work = |Document { line, bytes }: Document<'_>| {
        let (text, (tally, mut findings)) = match str::from_utf8(bytes) {
            _ if bytes.len() > limit => ("", one_list(vec![Finding::too_large(limit)])),
            Ok(text) => (text, validate(validator, text, at)),
            Err(_) => {
                let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
                let mut finding = Finding::of_load(&ListError::Encoding, valid);
                finding.mark(valid, &valid[valid.len()..]);
                (valid, one_list(vec![finding]))
            }
        };
        place(findings.iter_mut(), text, line);
        (tally, findings)
    };
    input.process(limit, work, |(tally, findings)| {
        total += tally;
        findings.iter().try_for_each(&mut report)
    })?;
    Ok(total)
}

fn one_list(findings: Vec<Finding>) -> (Tally, Vec<Finding>) {
    (Tally { lists: 1, invalid: u64::from(!findings.is_empty()) }, findings)
}

fn validate(validator: &Validator, text: &str, at: Option<&Selector>) -> (Tally, Vec<Finding>) {
    let lists: Vec<(Path, &str)> = match at.map(|at| at.select(text)) {
        None if validator.passes(text, |_| {}) => return one_list(Vec::new()),
        None => return one_list(validator.explain(text).into_findings().collect()),
        Some(Err(error)) => return one_list(vec![Finding::of_load(&error.into(), text)]),
        Some(Ok(lists)) => lists,
    };
    let validated: Vec<_> =
        lists.par_iter().map(|(_, list)| validate(validator, list, None)).collect();
    let (mut total, mut all) = (Tally::default(), Vec::new());
    for ((path, list), (tally, mut findings)) in lists.iter().zip(validated) {
        findings.iter_mut().for_each(|finding| finding.lies_in(path, offset_in(text, list)));
        total += tally;
        all.append(&mut findings);
    }
    (total, all)
}

//! A case, and what one runtime must make of it.

use crate::Mode;

/// One input, with the results that are expected of one runtime.
pub struct Case {
    /// The name of its contract.
    pub contract: String,
    /// A list of modules, or something that should have been one.
    pub input: Vec<u8>,
    /// Its file and name.
    pub(crate) label: String,
    /// The verdict on the list as a whole.
    pub(crate) verdict: Verdict,
    /// `None` if the list does not load.
    pub(crate) entries: Option<Vec<Entry>>,
    /// The list that is written back, if that is not the list of its entries' outputs.
    pub(crate) output: Option<String>,
}

#[derive(Clone)]
pub(crate) struct Entry {
    pub input: String,
    pub verdict: Verdict,
    /// Why the game holds it.
    pub held: Option<String>,
    /// Whether `items_stuck` lists it.
    pub stuck: bool,
    /// `None` if it is written back unchanged.
    pub output: Option<String>,
    /// Whether `output` is any number of entries, with commas between them.
    pub is_regrouped: bool,
    /// Whether it is read, and reported since it cannot be written at the older version.
    pub stays: bool,
}

#[derive(Clone)]
pub(crate) struct Verdict {
    /// What strict mode reports.
    pub error: Option<Error>,
    /// The modes that accept it in spite of the error.
    pub valid_in: Vec<Mode>,
}

#[derive(Clone)]
pub(crate) struct Error {
    pub rule: String,
    pub path: String,
}

impl Verdict {
    pub fn error_in(&self, mode: Mode) -> Option<&Error> {
        self.error.as_ref().filter(|_| !self.valid_in.contains(&mode))
    }
}

impl Case {
    /// The errors in this mode, each with the index of its entry unless it is about the list.
    pub(crate) fn errors(&self, mode: Mode) -> Vec<(Option<usize>, &Error)> {
        if let Some(error) = self.verdict.error_in(mode) {
            return vec![(None, error)];
        }
        let entries = self.entries.iter().flatten().enumerate();
        entries
            .filter_map(|(index, entry)| Some((Some(index), entry.verdict.error_in(mode)?)))
            .collect()
    }

    /// The indices of the entries that pass `test`, or `None` if the list does not load.
    pub(crate) fn indices(&self, test: impl Fn(&Entry) -> bool) -> Option<Vec<usize>> {
        let entries = self.entries.as_ref()?.iter().enumerate();
        Some(entries.filter(|(_, entry)| test(entry)).map(|(index, _)| index).collect())
    }

    /// Whether entries are split, joined or collapse, so that a runtime counts them otherwise than
    /// the input does. Then only the order of what it reports is compared, and the output shows the rest.
    pub(crate) fn is_regrouped(&self) -> bool {
        self.entries.iter().flatten().any(|entry| entry.is_regrouped)
    }

    /// The indices that a runtime `found`, as the input counts them.
    pub(crate) fn renumbered(&self, found: Vec<usize>, expected: &[usize]) -> Vec<usize> {
        if self.is_regrouped() && found.len() == expected.len() { expected.to_vec() } else { found }
    }

    /// The list that is written back. A reader, which has a mode, leaves an invalid entry alone.
    pub(crate) fn output(&self, mode: Option<Mode>) -> String {
        self.output.clone().unwrap_or_else(|| {
            let entries = self.entries.iter().flatten().map(|entry| {
                let is_invalid = mode.is_some_and(|mode| entry.verdict.error_in(mode).is_some());
                entry.output.as_deref().filter(|_| !is_invalid).unwrap_or(&entry.input)
            });
            format!("[{}]", entries.filter(|text| !text.is_empty()).collect::<Vec<_>>().join(","))
        })
    }
}

use crate::Finding;

/// What a [`Validator`](super::Validator) says of one list.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Verdict {
    /// What keeps the list from having entries at all.
    of_list: Option<Finding>,
    entries: Vec<EntryVerdict>,
    violations: Vec<Finding>,
}

impl Verdict {
    pub(super) fn of_list(finding: Finding) -> Verdict {
        Verdict { of_list: Some(finding), entries: Vec::new(), violations: Vec::new() }
    }

    pub(super) fn of_entries(entries: Vec<EntryVerdict>) -> Verdict {
        Verdict { of_list: None, entries, violations: Vec::new() }
    }

    pub(super) fn with_violations(self, violations: Vec<Finding>) -> Verdict {
        Verdict { violations, ..self }
    }

    pub(crate) fn is_of_a_list(&self) -> bool {
        self.of_list.is_none()
    }

    /// Whether the schemas and the rules allow the list: it has no [findings](Verdict::findings) and no
    /// [violations](Verdict::violations).
    pub fn is_valid(&self) -> bool {
        self.findings().next().is_none() && self.violations.is_empty()
    }

    /// A verdict for each entry, in order. There are none if the payload is no list.
    pub fn entries(&self) -> &[EntryVerdict] {
        &self.entries
    }

    /// All that is wrong, with the list or its entries, in the order of the text.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.of_list.iter().chain(self.entries.iter().flat_map(EntryVerdict::findings))
    }

    /// The rules that the item breaks, in the order of `rules.toml`. None run if the payload is no list.
    pub fn violations(&self) -> &[Finding] {
        &self.violations
    }

    pub(super) fn findings_mut(&mut self) -> impl Iterator<Item = &mut Finding> {
        self.of_list.iter_mut().chain(self.entries.iter_mut().flat_map(|entry| &mut entry.findings))
    }
}

/// What a [`Validator`](super::Validator) says of one entry. A bad one never spoils its neighbours.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EntryVerdict {
    name: Option<String>,
    findings: Vec<Finding>,
}

impl EntryVerdict {
    pub(super) fn new(name: Option<String>, findings: Vec<Finding>) -> EntryVerdict {
        EntryVerdict { name, findings }
    }

    /// The entry's `StructName`, if it has one.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Whether nothing is wrong with the entry.
    pub fn is_valid(&self) -> bool {
        self.findings.is_empty()
    }

    /// What is wrong with the entry: up to a hundred findings of each rule.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }
}

//! The guesses and the dirt, each with its evidence.

use item_model::{Adjustment, Difference, excerpt};

use super::counts::{Count, Entry};
use crate::Finding;

/// A place lists no more of its rare keys or names than this.
const LISTED: usize = 5;

pub(super) struct Notes {
    /// The share below which something is dirt.
    pub rare: f64,
    /// The module and the version that the next notes are about.
    pub subject: Option<(String, Option<u8>)>,
    pub findings: Vec<Finding>,
}

pub(super) fn quoted(text: &str) -> String {
    excerpt(&text.into())
}

impl Notes {
    pub(super) fn is_rare(&self, n: u64, total: u64) -> bool {
        (n as f64) < self.rare * total as f64
    }

    pub(super) fn add(
        &mut self,
        difference: Difference,
        path: &str,
        change: String,
    ) -> &mut Finding {
        let (module, version) = self.subject.clone().unzip();
        let version = version.flatten();
        let parts =
            [module.clone(), version.map(|version| format!("v{version}")), Some(path.to_owned())];
        let parts = Vec::from_iter(parts.into_iter().flatten().filter(|part| !part.is_empty()));
        let pointer = if parts.is_empty() { "in the rows".to_owned() } else { parts.join(" ") };
        let rule = match difference {
            Difference::Guessed => "guessed",
            Difference::Dirt => "dirt",
            Difference::Spelling => "spelling",
            _ => "adjusted",
        };
        let finding = Finding::of_adjustment(Adjustment { pointer, difference, change });
        let (rule, version, path) = (rule.into(), version.map(u32::from), path.to_owned());
        self.findings.push(Finding { rule, module, version, path, ..finding });
        self.findings.last_mut().expect("one was just added")
    }

    pub(super) fn guess(&mut self, path: &str, guess: String) {
        self.add(Difference::Guessed, path, guess);
    }

    /// Reports what was seen `count` times, among `total` if that is known, with a row that has it.
    pub(super) fn seen(
        &mut self,
        difference: Difference,
        path: &str,
        what: &str,
        count: &Count,
        total: Option<u64>,
    ) {
        let (n, line, column) = (count.n, count.first.line, count.first.column);
        let share = match total {
            Some(total) => format!("{n} of {total}"),
            None if n == 1 => "once".to_owned(),
            None => format!("{n} times"),
        };
        let within = if column > 1 { format!(", column {column}") } else { String::new() };
        let finding =
            self.add(difference, path, format!("{what} ({share}, as on line {line}{within})"));
        (finding.line, finding.column) = (Some(line), Some(column));
    }

    pub(super) fn dirt(&mut self, path: &str, what: &str, count: &Count, total: u64) {
        self.seen(Difference::Dirt, path, what, count, Some(total));
    }

    pub(super) fn spelling(&mut self, path: &str, what: &str, count: &Count, total: u64) {
        self.seen(Difference::Spelling, path, what, count, Some(total));
    }

    /// Reports the commonest of some rare texts one by one, and the rest together with `more`.
    pub(super) fn rare_texts(
        &mut self,
        path: &str,
        noun: &str,
        mut rare: Vec<Count>,
        more: Option<Count>,
        total: u64,
    ) {
        rare.sort_by_key(|count| std::cmp::Reverse(count.n));
        let (listed, rest) = rare.split_at(rare.len().min(LISTED));
        for count in listed {
            self.dirt(path, &format!("the rare {noun} {}", quoted(&count.example)), count, total);
        }
        if let Some(rest) = Count::sum(rest.iter().chain(&more)) {
            let what = format!("other rare {noun}s, such as {}", quoted(&rest.example));
            self.dirt(path, &what, &rest, total);
        }
    }

    /// Reports the spellings of a text other than its commonest.
    pub(super) fn other_cases<T>(&mut self, path: &str, entry: &Entry<T>) {
        for count in entry.spellings.iter().filter(|count| *count.example != *entry.text()) {
            let what = format!("{} for {}", quoted(&count.example), quoted(entry.text()));
            self.spelling(path, &what, count, entry.n());
        }
    }
}

//! Prints what `items validate` finds.

use console::{measure_text_width, style};
use serde::Serialize;

use super::stream::{Problem, Tally};
use crate::Failure;
use crate::github::Annotation;
use crate::input::Seen;
use crate::output::{Keyed, Output, ReportFormat as Format, counted, printable};
use crate::source::Source;
use crate::summary::Summary;

pub struct Report {
    out: Output,
    format: Format,
    /// If it counts in place of listing.
    summary: Option<Summary>,
    has_keys: bool,
    /// If the contract has rules, the names of those that cannot run.
    not_run: Option<Vec<String>>,
    /// In JSON they come after all findings.
    violations: Vec<Keyed>,
}

/// The JSON document, but for the findings that were streamed.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Totals<'a, T> {
    #[serde(skip_serializing_if = "Option::is_none")]
    summary: Option<&'a Summary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    violations: Option<Vec<T>>,
    lists: u64,
    invalid: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    violating: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rules_not_run: Option<&'a [String]>,
    valid: bool,
}

impl Report {
    pub fn new(
        format: Format,
        is_summary: bool,
        has_keys: bool,
        not_run: Option<Vec<String>>,
    ) -> Report {
        let (out, summary) = (Output::new(), is_summary.then(Summary::default));
        Report { out, format, summary, has_keys, not_run, violations: Vec::new() }
    }

    pub fn add(&mut self, source: &Source<'_>, problem: Problem) -> Result<(), Failure> {
        match (&mut self.summary, self.format, problem) {
            (Some(summary), _, Problem::Mistake(one, _)) => summary.add(&one.finding, false),
            (Some(summary), _, Problem::Violation(one)) => summary.add(&one.finding, true),
            (None, Format::Json, Problem::Mistake(one, _)) => {
                self.out.stream("findings", &one.json(self.has_keys))?;
            }
            (None, Format::Json, Problem::Violation(one)) => self.violations.push(one),
            (None, Format::Github, Problem::Mistake(one, _) | Problem::Violation(one)) => {
                writeln!(
                    self.out,
                    "{}",
                    Annotation::of(&one.finding, &format!("{}{}", one.prefix(), one.finding))
                )?;
            }
            (None, Format::Text, problem) if self.out.is_terminal => {
                source.progress.suspend(|| {
                    self.text(&source.name, &problem)?;
                    self.out.flush()
                })?;
            }
            (None, Format::Text, problem) => self.text(&source.name, &problem)?,
        }
        Ok(())
    }

    fn text(&mut self, file: &str, problem: &Problem) -> Result<(), Failure> {
        let (Problem::Mistake(keyed, _) | Problem::Violation(keyed)) = problem;
        let (finding, key) = (&keyed.finding, keyed.prefix());
        let numbers = [finding.line(), finding.column()].into_iter().flatten();
        let place =
            style(numbers.fold(format!("{file}:"), |place, n| format!("{place}{n}:"))).bold();
        let advice = finding.advice().map(|advice| format!(" ({advice})")).unwrap_or_default();
        writeln!(self.out, "{place} {key}{}{advice}", printable(&finding.to_string()))?;
        if let Problem::Mistake(_, excerpt) = problem
            && self.out.is_terminal
            && excerpt.iter().any(|part| !part.is_empty())
        {
            let [before, marked, after] = excerpt.each_ref().map(|part| printable(part));
            let (indent, carets) =
                (measure_text_width(&before), "^".repeat(measure_text_width(&marked).max(1)));
            writeln!(self.out, "  | {before}{}{after}", style(&marked).red())?;
            writeln!(self.out, "  | {:indent$}{}", "", style(carets).red())?;
        }
        Ok(())
    }

    pub fn finish(mut self, tally: Tally, is_valid: bool) -> Result<(), Failure> {
        if self.format != Format::Json {
            self.finish_text(tally, is_valid)?;
            return self.out.flush();
        }
        let (is_listed, has_rules) = (self.summary.is_none(), self.not_run.is_some());
        let violations = self.violations.iter().map(|one| one.json(self.has_keys));
        let totals = Totals {
            summary: self.summary.as_ref(),
            violations: (is_listed && has_rules).then(|| violations.collect()),
            lists: tally.seen.lists,
            invalid: tally.invalid,
            violating: has_rules.then_some(tally.violating),
            rules_not_run: self.not_run.as_deref(),
            valid: is_valid,
        };
        if is_listed { self.out.end_stream("findings", &totals) } else { self.out.json(&totals) }
    }

    fn finish_text(&mut self, tally: Tally, is_valid: bool) -> Result<(), Failure> {
        write!(self.out, "{}", self.summary.as_ref().map(Summary::text).unwrap_or_default())?;
        let counts = [
            (tally.invalid > 0).then(|| format!("{} invalid", tally.invalid)),
            (tally.violating == 1).then(|| "1 breaks a rule".to_owned()),
            (tally.violating > 1).then(|| format!("{} break a rule", tally.violating)),
            is_valid.then(|| "all valid".to_owned()),
        ];
        let counts: String = counts.iter().flatten().map(|count| format!(", {count}")).collect();
        let not_run = match self.not_run.as_deref() {
            None | Some([]) => String::new(),
            Some(names) => format!("; not run without `--before`: {}", names.join(", ")),
        };
        match tally.seen {
            Seen { lists: 0, .. } if !is_valid => Ok(()),
            Seen { documents: 0, .. } => writeln!(self.out, "nothing was read"),
            Seen { lists, .. } => {
                writeln!(self.out, "{} checked{counts}{not_run}", counted(lists, "list"))
            }
        }
    }
}

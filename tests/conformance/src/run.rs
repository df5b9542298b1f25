//! One runtime's pass over the corpus.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt::Debug;
use std::iter;

use item_model::Json;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::{Case, Mode, Runtime, parse};

/// Gives an adapter the cases, and collects every difference from what they expect.
///
/// Where a method takes an `Option`, `None` says that the runtime refused the list as a whole.
#[must_use = "only `finish` reports the differences"]
pub struct Run {
    runtime: Runtime,
    cases: Vec<Case>,
    compared: RefCell<BTreeSet<String>>,
    differences: RefCell<Vec<String>>,
}

/// An error that a runtime reported. What it does not report is `None`, and is not compared.
#[derive(Debug, Deserialize)]
pub struct Finding {
    /// The index of the entry. `None` stands for the list as a whole.
    pub entry: Option<usize>,
    /// One of the rules of `items validate`.
    pub rule: Option<String>,
    /// Where it is in the entry's data.
    pub path: Option<String>,
}

/// What a generated reader made of a list that it accepted.
pub struct Reading {
    /// The first error of each invalid entry.
    pub findings: Vec<Finding>,
    /// The indices of the entries that are valid, and have no typed value.
    pub carried: Vec<usize>,
    /// The list, written back.
    pub written: String,
}

impl Run {
    /// Reads the corpus.
    pub fn new(runtime: Runtime) -> Run {
        Run::in_mode(runtime, Mode::Strict)
    }

    /// Reads the corpus for a reader in one mode.
    pub fn in_mode(runtime: Runtime, mode: Mode) -> Run {
        let cases = parse::cases(runtime, matches!(mode, Mode::Lenient | Mode::OpenLenient));
        Run { runtime, cases, compared: RefCell::default(), differences: RefCell::default() }
    }

    /// The cases of one contract.
    pub fn cases(&self, contract: &str) -> Vec<&Case> {
        self.cases.iter().filter(|case| case.contract == contract).collect()
    }

    /// Compares which entries are invalid, and in strict mode also why.
    pub fn findings(&self, case: &Case, mode: Mode, findings: &[Finding]) {
        let errors = case.errors(mode);
        let expected: BTreeSet<_> = errors.iter().map(|(entry, _)| *entry).collect();
        let invalid: BTreeSet<_> = findings.iter().map(|finding| finding.entry).collect();
        self.compare(case, &format!("invalid entries in {mode:?} mode"), expected, invalid);

        for (entry, error) in errors.into_iter().filter(|_| mode == Mode::Strict) {
            let Some(first) = findings.iter().find(|finding| finding.entry == entry) else {
                continue;
            };
            let rule = first.rule.as_ref().unwrap_or(&error.rule);
            let path = first.path.as_ref().unwrap_or(&error.path);
            self.compare(case, "error", (&error.rule, &error.path), (rule, path));
        }
    }

    /// Compares the reason why each entry is held, if it is.
    pub fn held(&self, case: &Case, reasons: Option<Vec<Option<&str>>>) {
        let entries = case.entries.as_ref();
        let expected = entries.map(|all| all.iter().map(|entry| entry.held.as_deref()).collect());
        let [expected, reasons] = [expected, reasons].map(|all: Option<Vec<_>>| {
            Some(Vec::from_iter(
                all?.into_iter().filter(|reason| reason.is_some() || !case.is_regrouped()),
            ))
        });
        self.compare(case, "held", expected, reasons);
    }

    /// Compares the indices of the entries that `items migrate` reports.
    pub fn unmigrated(&self, case: &Case, indices: Option<Vec<usize>>) {
        self.compare(
            case,
            "unmigrated",
            case.indices(|entry| entry.held.is_some() || entry.stays),
            indices,
        );
    }

    /// Compares the indices of the entries that `items_stuck` lists.
    pub fn stuck(&self, case: &Case, indices: Option<Vec<usize>>) {
        let expected = case.indices(|entry| entry.stuck || entry.stays);
        let indices =
            indices.map(|found| case.renumbered(found, expected.as_deref().unwrap_or_default()));
        self.compare(case, "stuck", expected, indices);
    }

    /// Compares the list that was written back.
    pub fn output(&self, case: &Case, written: &str) {
        self.compare_json(case, "output", &case.output(None), written);
    }

    /// Compares all that a generated reader reports.
    pub fn reading(&self, case: &Case, mode: Mode, reading: Result<Reading, Finding>) {
        let Reading { mut findings, carried, written } = match reading {
            Ok(reading) => reading,
            Err(refusal) => return self.findings(case, mode, &[refusal]),
        };
        let invalid: Vec<usize> =
            case.errors(mode).iter().filter_map(|(entry, _)| *entry).collect();
        let found = case
            .renumbered(findings.iter().filter_map(|finding| finding.entry).collect(), &invalid);
        iter::zip(&mut findings, found).for_each(|(finding, entry)| finding.entry = Some(entry));
        self.findings(case, mode, &findings);
        let expected =
            case.indices(|entry| entry.held.is_some() && entry.verdict.error_in(mode).is_none());
        let carried = case.renumbered(carried, expected.as_deref().unwrap_or_default());
        self.compare(case, &format!("carried in {mode:?} mode"), expected, Some(carried));
        let what = format!("output in {mode:?} mode");
        self.compare_json(case, &what, &case.output(Some(mode)), &written);
    }

    /// Fails with every case that differed or was not run.
    #[track_caller]
    pub fn finish(self) {
        let (runtime, compared) = (self.runtime, self.compared.into_inner());
        let mut differences = self.differences.into_inner();
        let skipped = self.cases.iter().filter(|case| !compared.contains(&case.label));
        differences.extend(skipped.map(|case| format!("{}: was not run", case.label)));
        assert!(!compared.is_empty(), "{runtime:?} ran no case");
        assert!(differences.is_empty(), "{runtime:?} differs:\n{}", differences.join("\n"));
        println!("{runtime:?} passed {} cases", compared.len());
    }

    fn compare<T: Debug + PartialEq>(&self, case: &Case, what: &str, expected: T, found: T) {
        let texts = (expected != found).then(|| [expected, found].map(|it| format!("{it:?}")));
        self.record(case, what, texts);
    }

    fn compare_json(&self, case: &Case, what: &str, expected: &str, found: &str) {
        let texts = (!is_same_list(expected, found)).then(|| [expected, found].map(str::to_owned));
        self.record(case, what, texts);
    }

    fn record(&self, case: &Case, what: &str, difference: Option<[String; 2]>) {
        self.compared.borrow_mut().insert(case.label.clone());
        self.differences.borrow_mut().extend(difference.map(|[expected, found]| {
            format!("{}: {what}\n  expected {expected:.400}\n     found {found:.400}", case.label)
        }));
    }
}

/// Equality as in `jsonb`: numbers by exact value, and keys in any order. An entry that `jsonb`
/// would refuse has to keep its text.
fn is_same_list(a: &str, b: &str) -> bool {
    let is_same = |a: &str, b: &str| {
        a == b || matches!((Json::parse(a), Json::parse(b)), (Ok(a), Ok(b)) if a == b)
    };
    match [a, b].map(serde_json::from_str::<Vec<&RawValue>>) {
        [Ok(a), Ok(b)] => {
            a.len() == b.len() && iter::zip(a, b).all(|(a, b)| is_same(a.get(), b.get()))
        }
        _ => is_same(a, b),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic(expected = "Sql ran no case")]
    fn a_runtime_that_ran_no_case_fails() {
        Run::new(Runtime::Sql).finish();
    }

    #[test]
    #[should_panic(expected = "steps.json: rename a key: was not run")]
    fn a_case_that_was_not_run_fails() {
        let run = Run::new(Runtime::Sql);
        let case = run.cases("fields")[0];
        run.output(case, &case.output(None));
        run.finish();
    }

    #[test]
    #[should_panic(expected = "steps.json: rename a key: output")]
    fn a_runtime_that_migrates_nothing_fails() {
        let run = Run::new(Runtime::Sql);
        for case in run.cases("steps") {
            run.output(case, &String::from_utf8_lossy(&case.input));
        }
        run.finish();
    }

    #[test]
    fn lists_compare_by_exact_value() {
        assert!(is_same_list(r#"[{"a":1.0,"b":2}]"#, r#"[{"b": 2, "a": 1}]"#));
        assert!(!is_same_list("[9007199254740993]", "[9007199254740992]"));
        assert!(!is_same_list("[1]", "[1,1]"));
        assert!(!is_same_list(r#"["\ud800"]"#, r#"["\ud801"]"#));
    }
}

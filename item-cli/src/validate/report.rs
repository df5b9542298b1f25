//! Prints what `items validate` finds.

use console::{measure_text_width, style};
use item_schema::__internal::{Breach, Reported, Seen, Tally, excerpt, list_path, version_of};
use item_schema::Finding;

use crate::Failure;
use crate::output::{Format, Output, counted, key_prefix, object, with_key};
use crate::source::Source;
use crate::summary::{Group, Summary};

pub struct Report {
    out: Output,
    format: Format,
    /// If it counts in place of listing.
    summary: Option<Summary>,
    has_keys: bool,
    /// If the contract has rules, the names of those that cannot run.
    not_run: Option<Vec<String>>,
    findings: u64,
    /// In JSON they come after all findings.
    violations: Vec<String>,
}

impl Report {
    pub fn new(
        format: Format,
        is_summary: bool,
        has_keys: bool,
        not_run: Option<Vec<String>>,
    ) -> Report {
        let (out, summary) = (Output::new(), is_summary.then(Summary::default));
        Report { out, format, summary, has_keys, not_run, findings: 0, violations: Vec::new() }
    }

    pub fn add(&mut self, source: &Source<'_>, list: &Reported) -> Result<(), Failure> {
        if let Some(summary) = &mut self.summary {
            count(summary, list);
            return Ok(());
        }
        match self.format {
            Format::Json => self.json(&source.name, list),
            Format::Text if self.out.is_terminal => source.progress.suspend(|| {
                self.text(&source.name, list)?;
                self.out.flush()
            }),
            Format::Text => self.text(&source.name, list),
        }
    }

    fn text(&mut self, file: &str, list: &Reported) -> Result<(), Failure> {
        let key = key_prefix(list.key.as_deref());
        for finding in &list.findings {
            let place = style(format!("{file}:{}:{}:", finding.line(), finding.column())).bold();
            let advice = finding.advice().map(|advice| format!(" ({advice})")).unwrap_or_default();
            writeln!(self.out, "{place} {key}{finding}{advice}")?;
            self.excerpt(finding)?;
        }
        for Breach(violation) in &list.breaches {
            let place = style(format!("{file}:{}:", list.line)).bold();
            let path = list.path.as_ref().filter(|path| !path.is_empty());
            let path = path.map(|path| format!("{path}: ")).unwrap_or_default();
            writeln!(self.out, "{place} {key}{path}{}", printable(&violation.to_string()))?;
        }
        Ok(())
    }

    fn excerpt(&mut self, finding: &Finding) -> Result<(), Failure> {
        if self.out.is_terminal && excerpt(finding).iter().any(|part| !part.is_empty()) {
            let [before, marked, after] = excerpt(finding).each_ref().map(|part| printable(part));
            let (indent, carets) =
                (measure_text_width(&before), "^".repeat(measure_text_width(&marked).max(1)));
            writeln!(self.out, "  | {before}{}{after}", style(&marked).red())?;
            writeln!(self.out, "  | {:indent$}{}", "", style(carets).red())?;
        }
        Ok(())
    }

    fn json(&mut self, file: &str, list: &Reported) -> Result<(), Failure> {
        let has_keys = self.has_keys;
        let keyed =
            |object: String| if has_keys { with_key(&object, list.key.as_deref()) } else { object };
        for finding in &list.findings {
            let object = keyed(object! {
                "file": file,
                "line": finding.line(),
                "column": finding.column(),
                "list": list_path(finding),
                "entry": finding.entry(),
                "module": finding.module(),
                "path": finding.path(),
                "rule": finding.rule(),
                "expected": finding.expected(),
                "found": finding.found(),
                "advice": finding.advice(),
            });
            self.findings += 1;
            write!(
                self.out,
                "{}\n{object}",
                if self.findings == 1 { "{\"findings\":[" } else { "," }
            )?;
        }
        self.violations.extend(list.breaches.iter().map(|breach| {
            let object = keyed(object! {
                "file": file,
                "line": list.line,
                "list": list.path,
                "rule": breach.0.rule(),
                "message": breach.0.message(),
                "cause": breach.cause(),
            });
            format!("\n{object}")
        }));
        Ok(())
    }

    pub fn finish(mut self, tally: Tally, is_valid: bool) -> Result<(), Failure> {
        match self.format {
            Format::Json => self.finish_json(tally, is_valid)?,
            Format::Text => self.finish_text(tally, is_valid)?,
        }
        self.out.flush()
    }

    fn finish_json(&mut self, tally: Tally, is_valid: bool) -> Result<(), Failure> {
        let (Tally { invalid, violating, .. }, lists) = (tally, tally.seen.lists);
        let listed = match &self.summary {
            Some(summary) => format!("{{{}", summary.json()),
            None => {
                let findings = if self.findings == 0 { "{\"findings\":[]" } else { "\n]" };
                let violations = format!(",\"violations\":[{}]", self.violations.join(","));
                format!("{findings}{}", if self.not_run.is_some() { &violations } else { "" })
            }
        };
        let violating = self.not_run.as_ref().map_or_else(String::new, |names| {
            format!(",\"violating\":{violating},\"rulesNotRun\":{}", serde_json::json!(names))
        });
        writeln!(
            self.out,
            "{listed},\"lists\":{lists},\"invalid\":{invalid}{violating},\"valid\":{is_valid}}}"
        )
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

fn count(summary: &mut Summary, list: &Reported) {
    for finding in &list.findings {
        let (module, version) = (finding.module().map(str::to_owned), version_of(finding));
        summary.add(Group { module, version, kind: finding.rule(), rule: None });
    }
    for breach in &list.breaches {
        let (module, rule) = (breach.module().map(str::to_owned), Some(breach.0.rule().to_owned()));
        summary.add(Group { module, version: None, kind: "violation", rule });
    }
}

/// A file must not be able to send the terminal commands.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

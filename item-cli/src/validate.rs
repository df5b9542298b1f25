use std::num::NonZero;
use std::path::{Path, PathBuf};

use console::{measure_text_width, style};
use item_schema::__internal::{Selector, Tally, excerpt, list_path, validate_input};
use item_schema::{Contract, Finding, Validator};

use crate::empty::OnEmpty;
use crate::output::{Format, Output, counted, object};
use crate::source::Source;
use crate::{Failure, Status, complain};

/// Judge lists of modules, or definition files, against the schemas
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  psql -Atc 'SELECT state_modules FROM persistence_items' | items validate --open -"
)]
pub struct Validate {
    /// JSON, or JSON Lines with a list on each line; `-` is standard input
    #[arg(required_unless_present = "definitions", value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Judge the definition files in this folder instead
    #[arg(long, value_name = "DIR", conflicts_with_all = ["files", "open", "lenient", "latest", "at"])]
    definitions: Option<PathBuf>,

    /// Let unknown names, versions and keys pass
    #[arg(long)]
    open: bool,

    /// Accept every spelling that the game's loader accepts
    #[arg(long)]
    lenient: bool,

    /// Refuse versions older than the newest
    #[arg(long)]
    latest: bool,

    /// Judge the lists at this place in each document, such as `$.items[*].stateModules`
    #[arg(long, value_name = "JSONPATH")]
    at: Option<Selector>,

    /// How to print the findings
    #[arg(long, value_enum, default_value = "text")]
    format: Format,

    #[command(flatten)]
    on_empty: OnEmpty,

    /// The number of threads [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,
}

impl Validate {
    pub fn run(self, schemas: &Path) -> Result<Status, Failure> {
        let contract = Contract::read(schemas)?;
        if let Some(dir) = &self.definitions {
            return crate::definitions::validate(&contract, dir, self.format, &self.on_empty);
        }
        let validator = Validator::new(&contract);
        let validator = validator.open(self.open).lenient(self.lenient).latest(self.latest);
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, NonZero::get));
        pool.build()?.install(|| self.judge(&validator))
    }

    fn judge(&self, validator: &Validator) -> Result<Status, Failure> {
        let mut report = Report { out: Output::new(), format: self.format, findings: 0 };
        let (mut total, mut status) = (Tally::default(), Status::Fine);
        for source in self.files.iter().map(|path| Source::new(path)) {
            let judged = source.open().map_err(Failure::Read).and_then(|input| {
                validate_input(validator, input, self.at.as_ref(), |finding| {
                    report.add(&source, finding)
                })
            });
            status = status.max(match judged {
                Ok(Tally { lists: 0, .. }) if self.at.is_some() => {
                    complain(format!("{}: `--at` matches nothing", source.name));
                    Status::InputAtFault
                }
                Ok(Tally { lists: 0, .. }) => {
                    self.on_empty.report(&format!("{}: nothing was read", source.name))
                }
                Ok(tally) => {
                    total += tally;
                    if tally.invalid == 0 { Status::Fine } else { Status::InputAtFault }
                }
                Err(Failure::Read(error)) => source.failed(&error),
                Err(failure) => return Err(failure),
            });
        }
        report.finish(total, status)?;
        Ok(status)
    }
}

struct Report {
    out: Output,
    format: Format,
    findings: u64,
}

impl Report {
    fn add(&mut self, source: &Source<'_>, finding: &Finding) -> Result<(), Failure> {
        self.findings += 1;
        match self.format {
            Format::Json => self.json(&source.name, finding),
            Format::Text if self.out.is_terminal => source.progress.suspend(|| {
                self.text(&source.name, finding)?;
                self.out.flush()
            }),
            Format::Text => self.text(&source.name, finding),
        }
    }

    fn text(&mut self, file: &str, finding: &Finding) -> Result<(), Failure> {
        let place = style(format!("{file}:{}:{}:", finding.line(), finding.column())).bold();
        let advice = finding.advice().map(|advice| format!(" ({advice})")).unwrap_or_default();
        writeln!(self.out, "{place} {finding}{advice}")?;
        if self.out.is_terminal && excerpt(finding).iter().any(|part| !part.is_empty()) {
            // A payload must not be able to send the terminal commands.
            let [before, marked, after] =
                excerpt(finding).each_ref().map(|part| part.replace(char::is_control, " "));
            let (indent, carets) =
                (measure_text_width(&before), "^".repeat(measure_text_width(&marked).max(1)));
            writeln!(self.out, "  | {before}{}{after}", style(&marked).red())?;
            writeln!(self.out, "  | {:indent$}{}", "", style(carets).red())?;
        }
        Ok(())
    }

    fn json(&mut self, file: &str, finding: &Finding) -> Result<(), Failure> {
        let object = object! {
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
        };
        write!(self.out, "{}\n{object}", if self.findings == 1 { "{\"findings\":[" } else { "," })
    }

    fn finish(mut self, Tally { lists, invalid }: Tally, status: Status) -> Result<(), Failure> {
        let (checked, is_valid) = (counted(lists, "list"), status == Status::Fine);
        match self.format {
            Format::Json => {
                let start = if self.findings == 0 { "{\"findings\":[" } else { "\n" };
                writeln!(
                    self.out,
                    "{start}],\"lists\":{lists},\"invalid\":{invalid},\"valid\":{is_valid}}}"
                )?;
            }
            Format::Text if is_valid && lists == 0 => writeln!(self.out, "nothing was read")?,
            Format::Text if is_valid => writeln!(self.out, "{checked} checked, all valid")?,
            Format::Text if lists > 0 => {
                writeln!(self.out, "{checked} checked, {invalid} invalid")?
            }
            Format::Text => {}
        }
        self.out.flush()
    }
}

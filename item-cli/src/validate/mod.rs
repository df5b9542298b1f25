mod before;
mod report;
mod stream;

use std::collections::BTreeSet;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use item_inventory::__internal::{deliveries_in, owners_in};
use item_schema::{Contract, Occasion, Validator};

use self::before::OldLists;
use self::report::Report;
use self::stream::{Job, Tally};
use crate::empty::OnEmpty;
use crate::input::Seen;
use crate::output::ReportFormat;
use crate::source::{Selection, Source};
use crate::{Failure, Status, complain};

/// Validate lists of modules against the schemas and the rules, or definition files
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  psql -Atc 'SELECT state_modules FROM persistence_items' | items validate --open -"
)]
pub struct Validate {
    /// JSON, or JSON Lines with a list on each line; `-` is standard input
    #[arg(required_unless_present_any = ["definitions", "saves"], value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Validate the definition files in this folder instead
    #[arg(long, value_name = "DIR", conflicts_with_all = ["files", "open", "lenient", "latest", "at", "before", "on", "summary"])]
    definitions: Option<PathBuf>,

    /// Validate every save and delivery in this folder instead, under its lock
    #[arg(long, value_name = "DIR", conflicts_with_all = ["files", "definitions", "at", "before"])]
    saves: Option<PathBuf>,

    /// Let unknown names, versions and keys pass
    #[arg(long)]
    open: bool,

    /// Accept every spelling that the game's loader accepts
    #[arg(long)]
    lenient: bool,

    /// Refuse versions older than the newest, but for one that the game still writes
    #[arg(long)]
    latest: bool,

    #[command(flatten)]
    selection: Selection,

    /// The lists as they were stored, for rules on `oldSelf` and `oldItem`: paired by `--key`, or else by line
    #[arg(long, value_name = "FILE")]
    before: Option<PathBuf>,

    /// Also run the rules that are for this occasion, such as `trade`
    #[arg(long, value_name = "OCCASION")]
    on: Option<String>,

    /// A value that the occasion declares, such as `seller=42`; a list is written as JSON
    #[arg(long, value_name = "NAME=VALUE", requires = "on", value_parser = named_value)]
    ctx: Vec<(String, String)>,

    /// The time for the occasion's rules, such as 2026-01-31T12:00:00Z
    #[arg(long, value_name = "INSTANT", requires = "on")]
    now: Option<String>,

    /// Count the findings by module, version and kind, in place of listing them
    #[arg(long)]
    summary: bool,

    /// How to print the findings
    #[arg(long, value_enum, default_value = "text")]
    format: ReportFormat,

    #[command(flatten)]
    on_empty: OnEmpty,

    /// The number of threads [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,
}

fn named_value(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE, such as seller=42")?;
    Ok((name.to_owned(), value.to_owned()))
}

impl Validate {
    pub fn run(mut self, schemas: &Path) -> Result<Status, Failure> {
        let contract = Contract::read(schemas)?;
        if let Some(dir) = &self.definitions {
            return crate::definitions::validate(&contract, dir, self.format, &self.on_empty);
        }
        let _lock = self.saves.as_deref().map(crate::support::open).transpose()?;
        if let Some(dir) = &self.saves {
            self.files =
                owners_in(dir)?.iter().map(|owner| dir.join(format!("{owner}.json"))).collect();
            self.files.extend(deliveries_in(dir)?);
            self.selection = Selection::of_saves();
        }
        let validator = Validator::new(&contract);
        let validator = validator.open(self.open).lenient(self.lenient).latest(self.latest);
        let Some(validator) = self.on_occasion(validator)? else { return Ok(Status::CouldNotRun) };
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, NonZero::get));
        let not_run = validator.rules_on_change().filter(|_| self.before.is_none());
        let rules = contract.rules().next().map(|_| not_run.map(str::to_owned).collect());
        let report = Report::new(self.format, self.summary, self.selection.has_key(), rules);
        pool.build()?.install(|| self.validate(&validator, report))
    }

    /// The validator for `--on`, if that is given. `None` if a mistake in the options has been reported.
    fn on_occasion(&self, validator: Validator) -> Result<Option<Validator>, Failure> {
        let Some(name) = &self.on else { return Ok(Some(validator)) };
        let now = self.now.clone().map(|now| ("now".to_owned(), now));
        let values = self.ctx.iter().cloned().chain(now);
        let mut names = BTreeSet::new();
        if let Some((name, _)) = values.clone().find(|(name, _)| !names.insert(name.clone())) {
            complain(format!("`{name}` is given twice"));
            return Ok(None);
        }
        let occasion = values.fold(Occasion::new(name), |all, (name, value)| all.with(name, value));
        let on_occasion = validator.on(&occasion)?;
        let is_its_own = |rule: &&str| validator.rules_on_change().all(|other| other != *rule);
        if self.before.is_none()
            && let Some(rule) = on_occasion.rules_on_change().find(is_its_own)
        {
            complain(format!(
                "the rule {rule} of this occasion needs the old item; give `--before`"
            ));
            return Ok(None);
        }
        Ok(Some(on_occasion))
    }

    fn validate(&self, validator: &Validator, mut report: Report) -> Result<Status, Failure> {
        let before = match self.read_before() {
            Ok(before) => before,
            Err(status) => return Ok(status),
        };
        let (places, mut total, mut status) =
            (self.selection.places(), Tally::default(), Status::Fine);
        for source in self.files.iter().map(|path| Source::new(path)) {
            let validated = source.open().map_err(Failure::Read).and_then(|input| {
                let job =
                    Job { validator, file: source.name.as_ref(), places, before: before.as_ref() };
                job.run(input, |problem| report.add(&source, problem))
            });
            status = status.max(match validated {
                Ok(tally) => {
                    total += tally;
                    let is_fine = tally.invalid + tally.violating == 0;
                    let found = if is_fine { Status::Fine } else { Status::InputAtFault };
                    found.max(self.selection.report_misses(&source, tally.seen, &self.on_empty))
                }
                Err(Failure::Read(error)) => source.failed(&error),
                Err(failure) => return Err(failure),
            });
        }
        let has_old_lists = before.is_some_and(|before| before.seen.lists > 0);
        if has_old_lists && total.seen.lists > 0 && total.paired == 0 && status == Status::Fine {
            status =
                self.on_empty.report("no list has an old one in `--before`, so all count as new");
        }
        report.finish(total, status == Status::Fine)?;
        Ok(status)
    }

    /// An error has been reported.
    fn read_before(&self) -> Result<Option<OldLists>, Status> {
        let Some(path) = &self.before else { return Ok(None) };
        if self.files.len() > 1 && !self.selection.has_key() {
            complain(
                "without `--key`, `--before` pairs the lines of one file with those of one other",
            );
            return Err(Status::CouldNotRun);
        } else if path == Path::new("-") && self.files.contains(path) {
            complain("standard input can be the old lists or the new ones, and not both");
            return Err(Status::CouldNotRun);
        }
        let source = Source::new(path);
        let read = source.open().and_then(|input| OldLists::read(input, self.selection.places()));
        let lists = read.map_err(|error| source.failed(&error))?;
        let Seen { documents, with_place, .. } = lists.seen;
        let miss = match lists.has_no_rows() {
            true => Some(source.nothing_read()),
            false => {
                (with_place < documents).then(|| source.missed(documents - with_place, documents))
            }
        };
        match miss.map(|miss| self.on_empty.report(&miss)) {
            None | Some(Status::Fine) => Ok(Some(lists)),
            Some(status) => Err(status),
        }
    }
}

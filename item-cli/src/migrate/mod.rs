mod stream;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use item_schema::{Contract, Migrated, Rollback};

use self::stream::Job;
use crate::empty::OnEmpty;
use crate::input::{Input, Seen};
use crate::output::{Format, Keyed, Output, counted, json_line};
use crate::source::{Selection, Source};
use crate::summary::Summary;
use crate::{Failure, Status};

/// Print lists of modules in canonical spelling at the newest version, or bring definition files to it
///
/// Each list comes out on one line. What cannot be read is kept as it came, and reported on
/// standard error. With `--at`, each document comes out whole, with its lists replaced.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  items migrate old.jsonl > new.jsonl\n  items migrate --to v1.4 new.jsonl > old.jsonl\n  items migrate --client 1.4 stored.json > sent.json\n  items migrate --definitions items --from HEAD"
)]
pub struct Migrate {
    /// JSON, or JSON Lines with a list on each line; `-` is standard input
    #[arg(required_unless_present_any = ["definitions", "saves"])]
    file: Option<PathBuf>,

    /// Rewrite the old fragments in this folder of definition files instead, and keep their comments
    #[arg(long, value_name = "DIR", conflicts_with_all = ["file", "to", "at", "summary", "format"])]
    definitions: Option<PathBuf>,

    /// Rewrite every save and delivery in this folder instead, under its lock
    #[arg(long, value_name = "DIR", conflicts_with_all = ["file", "definitions", "from", "client", "at"])]
    saves: Option<PathBuf>,

    /// The schemas that fragments without `schemaVersion` are written for: a folder, or a git revision
    #[arg(long, value_name = "DIR_OR_GIT_REF", conflicts_with = "file")]
    from: Option<String>,

    /// Bring them down to what this older contract reads: a folder, or a git revision
    #[arg(long, value_name = "DIR_OR_GIT_REF")]
    to: Option<String>,

    /// Give only what this build of a client can read, and nothing of a list that cannot be read. The result is for sending, and not for storing
    #[arg(long, value_name = "NAME", conflicts_with_all = ["to", "definitions"])]
    client: Option<String>,

    #[command(flatten)]
    selection: Selection,

    /// Count what was kept by module, version and kind, in place of listing it
    #[arg(long)]
    summary: bool,

    /// How to report what was kept; `json` gives one object on each line
    #[arg(long, value_enum, default_value = "text")]
    format: Format,

    #[command(flatten)]
    on_empty: OnEmpty,
}

impl Migrate {
    pub fn run(mut self, schemas: &Path) -> Result<Status, Failure> {
        let contract = Contract::read(schemas)?;
        if let Some(dir) = &self.definitions {
            return crate::definitions::migrate(&contract, dir, self.from.as_deref());
        }
        if self.saves.is_some() {
            self.selection = Selection::of_saves();
        }
        let rollback =
            self.to.as_ref().map(|to| Rollback::to_release(&contract, to)).transpose()?;
        let client = self.client.as_ref().map(|name| contract.client(name)).transpose()?;
        let parts = |list: Migrated| (list.json().to_owned(), list.unmigrated().to_vec());
        let migrate = |list: &[u8]| match (&rollback, &client) {
            (_, Some(client)) => {
                client.serve(list).map(|list| (list.json().to_owned(), list.hidden().to_vec()))
            }
            (Some(rollback), _) => rollback.migrate(list).map(parts),
            _ => contract.migrate(list).map(parts),
        };
        let (mut out, mut status, mut summary) = (Output::new(), Status::Fine, Summary::default());
        let mut run = |source: &Source<'_>,
                       input: Input<'_>,
                       write: &mut dyn FnMut(&[u8]) -> Result<(), Failure>| {
            let (job, mut seen) = (
                Job {
                    migrate: &migrate,
                    file: source.name.as_ref(),
                    places: self.selection.places(),
                    is_for_client: client.is_some(),
                },
                Seen::default(),
            );
            let done = job.run(input, |row| {
                for kept in &row.kept {
                    if kept.finding.is_breaking() {
                        status = Status::InputAtFault;
                    }
                    match self.summary {
                        true => summary.add(&kept.finding, false),
                        false => {
                            source.progress.suspend(|| tell(&self.report(&source.name, kept)))?
                        }
                    }
                }
                seen += row.seen;
                write(&row.bytes)
            });
            done.map(|()| seen)
        };
        let migrated = match (&self.saves, &self.file) {
            (Some(dir), _) => {
                let count = crate::support::open(dir)?.rewrite(|file, old| {
                    let mut new = Vec::new();
                    run(&Source::new(file), Input::new(old, file)?, &mut |bytes| {
                        new.extend([bytes, b"\n"].concat());
                        Ok(())
                    })?;
                    Ok::<_, Failure>(new)
                })?;
                writeln!(out, "{} rewritten", counted(count as u64, "file")).map(|()| Status::Fine)
            }
            (None, file) => {
                let source = Source::new(file.as_ref().expect("clap demands one of the three"));
                match source
                    .open()
                    .map_err(Failure::Read)
                    .and_then(|input| run(&source, input, &mut |bytes| out.write_line(bytes)))
                {
                    Err(Failure::Read(error)) => Ok(source.failed(&error)),
                    seen => {
                        seen.map(|seen| self.selection.report_misses(&source, seen, &self.on_empty))
                    }
                }
            }
        };
        out.flush()?;
        match self.format {
            Format::Json if self.summary => {
                tell(&json_line(&BTreeMap::from([("summary", &summary)])))?
            }
            _ => tell(&summary.text())?,
        }
        migrated.map(|own| own.max(status))
    }

    fn report(&self, file: &str, kept: &Keyed) -> String {
        let Keyed { finding, .. } = kept;
        let (line, key) = (finding.line().unwrap_or(1), kept.prefix());
        match self.format {
            Format::Json => json_line(&kept.json(self.selection.has_key())),
            Format::Text if !finding.is_breaking() || self.client.is_some() => {
                format!("{file}:{line}: {key}left out {finding}\n")
            }
            Format::Text if finding.entry().is_some() => {
                format!("{file}:{line}: {key}kept {finding}\n")
            }
            Format::Text => format!("{file}:{line}: {key}kept as it came: {finding}\n"),
        }
    }
}

fn tell(text: &str) -> Result<(), Failure> {
    write!(io::stderr(), "{text}").map_err(Failure::Write)
}

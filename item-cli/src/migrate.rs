use std::io::{self, Write};
use std::path::{Path, PathBuf};

use item_schema::__internal::{Kept, Seen, migrate_input, read_schemas};
use item_schema::{Contract, Rollback};

use crate::empty::OnEmpty;
use crate::output::{Format, Output, key_prefix, object, with_key};
use crate::source::{Selection, Source};
use crate::summary::{Group, Summary};
use crate::{Failure, Status};

/// Print lists of modules in canonical spelling at the newest version, or bring definition files to it
///
/// Each list comes out on one line. What cannot be read is kept as it came, and reported on
/// standard error. With `--at`, each document comes out whole, with its lists replaced.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  items migrate old.jsonl > new.jsonl\n  items migrate --to v1.4 new.jsonl > old.jsonl\n  items migrate --definitions items --from HEAD"
)]
pub struct Migrate {
    /// JSON, or JSON Lines with a list on each line; `-` is standard input
    #[arg(required_unless_present = "definitions")]
    file: Option<PathBuf>,

    /// Rewrite the old fragments in this folder of definition files instead, and keep their comments
    #[arg(long, value_name = "DIR", conflicts_with_all = ["file", "to", "at", "summary", "format"])]
    definitions: Option<PathBuf>,

    /// The schemas that fragments without `schemaVersion` are written for: a folder, or a git revision
    #[arg(long, value_name = "DIR_OR_GIT_REF", conflicts_with = "file")]
    from: Option<String>,

    /// Bring them down to what this older contract reads: a folder, or a git revision
    #[arg(long, value_name = "DIR_OR_GIT_REF")]
    to: Option<String>,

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
    pub fn run(self, schemas: &Path) -> Result<Status, Failure> {
        let contract = Contract::read(schemas)?;
        if let Some(dir) = &self.definitions {
            return crate::definitions::migrate(&contract, schemas, dir, self.from.as_deref());
        }
        let source = Source::new(self.file.as_ref().expect("clap demands one of the two"));
        let older = self.to.as_ref().map(|to| read_schemas(schemas, to)).transpose()?;
        let rollback = older.map(|older| Rollback::new(&contract, &older)).transpose()?;
        let migrate = |list: &[u8]| match &rollback {
            Some(rollback) => rollback.migrate(list),
            None => contract.migrate(list),
        };
        let (mut out, mut status, mut summary) = (Output::new(), Status::Fine, Summary::default());
        let mut seen = Seen::default();
        let tell = |text: &str| {
            source.progress.suspend(|| write!(io::stderr(), "{text}")).map_err(Failure::Write)
        };
        let migrated = source.open().map_err(Failure::Read).and_then(|input| {
            migrate_input(&migrate, input, self.selection.places(), |row| {
                for kept in &row.kept {
                    status = Status::InputAtFault;
                    match self.summary {
                        true => summary.add(group_of(kept)),
                        false => tell(&(self.report(&source.name, kept) + "\n"))?,
                    }
                }
                seen += row.seen;
                out.write_line(&row.bytes)
            })
        });
        out.flush()?;
        match self.format {
            Format::Json if self.summary => tell(&format!("{{{}}}\n", summary.json()))?,
            _ => tell(&summary.text())?,
        }
        match migrated {
            Err(Failure::Read(error)) => Ok(source.failed(&error)),
            Err(failure) => Err(failure),
            Ok(()) => Ok(status.max(self.selection.report_misses(&source, seen, &self.on_empty))),
        }
    }

    fn report(&self, file: &str, Kept { line, key, entry }: &Kept) -> String {
        let (place, known) =
            (format!("{file}:{line}: {}", key_prefix(key.as_deref())), entry.as_ref().ok());
        match (self.format, entry) {
            (Format::Text, Ok(entry)) => format!("{place}kept {entry}"),
            (Format::Text, Err(error)) => format!("{place}kept as it came: {error}"),
            (Format::Json, _) => {
                let object = object! {
                    "file": file,
                    "line": line,
                    "entry": known.map(|entry| entry.entry()),
                    "module": known.and_then(|entry| entry.module()),
                    "reason": entry.as_ref().map_or_else(ToString::to_string, |entry| entry.reason().to_owned()),
                };
                if self.selection.has_key() { with_key(&object, key.as_deref()) } else { object }
            }
        }
    }
}

fn group_of(kept: &Kept) -> Group {
    let module = kept.entry.as_ref().ok().and_then(|entry| entry.module()).map(str::to_owned);
    Group { module, version: kept.version(), kind: kept.kind(), rule: None }
}

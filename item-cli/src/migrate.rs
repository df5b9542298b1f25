use std::io::{self, Write};
use std::path::{Path, PathBuf};

use item_schema::__internal::{Row, migrate_input};
use item_schema::{Contract, Rollback, Unmigrated};

use crate::empty::OnEmpty;
use crate::output::{Format, Output, object};
use crate::source::Source;
use crate::{Failure, Status, read_other};

/// Print lists of modules in canonical spelling at the newest version
///
/// Each list comes out on one line. What cannot be read is kept as it came, and reported on
/// standard error.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  items migrate old.jsonl > new.jsonl\n  items migrate --to v1.4 new.jsonl > old.jsonl"
)]
pub struct Migrate {
    /// JSON, or JSON Lines with a list on each line; `-` is standard input
    file: PathBuf,

    /// Bring them down to what this older contract reads: a folder, or a git revision
    #[arg(long, value_name = "DIR_OR_GIT_REF")]
    to: Option<String>,

    /// How to report what was kept; `json` gives one object on each line
    #[arg(long, value_enum, default_value = "text")]
    format: Format,

    #[command(flatten)]
    on_empty: OnEmpty,
}

impl Migrate {
    pub fn run(self, schemas: &Path) -> Result<Status, Failure> {
        let (contract, source) = (Contract::read(schemas)?, Source::new(&self.file));
        let older = self.to.as_ref().map(|to| read_other(schemas, to)).transpose()?;
        let rollback = older.map(|older| Rollback::new(&contract, &older)).transpose()?;
        let migrate = |list: &[u8]| match &rollback {
            Some(rollback) => rollback.migrate(list),
            None => contract.migrate(list),
        };
        let (mut out, mut status, mut is_empty) = (Output::new(), Status::Fine, true);
        let migrated = source.open().map_err(Failure::Read).and_then(|input| {
            migrate_input(migrate, input, |Row { bytes, unmigrated }| {
                for (line, kept) in unmigrated {
                    status = Status::InputAtFault;
                    let report =
                        self.report(&source.name, line, kept.as_ref().map_err(ToString::to_string));
                    source
                        .progress
                        .suspend(|| writeln!(io::stderr(), "{report}"))
                        .map_err(Failure::Write)?;
                }
                is_empty &= bytes.is_empty();
                out.write_line(&bytes)
            })
        });
        out.flush()?;
        match migrated {
            Err(Failure::Read(error)) => Ok(source.failed(&error)),
            Ok(()) if is_empty => {
                Ok(self.on_empty.report(&format!("{}: nothing was read", source.name)))
            }
            other => other.map(|()| status),
        }
    }

    fn report(&self, file: &str, line: usize, kept: Result<&Unmigrated, String>) -> String {
        match (self.format, &kept) {
            (Format::Text, Ok(kept)) => format!("{file}:{line}: kept {kept}"),
            (Format::Text, Err(error)) => format!("{file}:{line}: kept as it came: {error}"),
            (Format::Json, _) => object! {
                "file": file,
                "line": line,
                "entry": kept.as_ref().ok().map(|kept| kept.entry()),
                "module": kept.as_ref().ok().and_then(|kept| kept.module()),
                "reason": kept.as_ref().map_or_else(String::as_str, |kept| kept.reason()),
            },
        }
    }
}

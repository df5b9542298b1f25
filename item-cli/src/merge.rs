use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use item_model::MAX_BYTES;
use item_schema::{ClientSave, Contract, MergeError};

use crate::output::{Format, Output, inert, json_line};
use crate::{Failure, Status, complain};

/// Print a stored list with the edits that a client has saved, and all that the client could not see
///
/// An entry whose edits cannot be taken up stays as it was stored, and is reported on standard error.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  items merge --client 1.4 --sent sent.json stored.json incoming.json"
)]
pub struct Merge {
    /// The build that has saved, as `items client add` has recorded it
    #[arg(long, value_name = "NAME")]
    client: String,

    /// The item's list as it is stored; `-` is standard input
    stored: PathBuf,

    /// The list that the client has saved; `-` is standard input
    incoming: PathBuf,

    /// The list that the client was sent, which tells its edits from what has changed in STORED since
    #[arg(long, value_name = "FILE")]
    sent: PathBuf,

    /// How to report; `json` gives one object on each line
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

impl Merge {
    pub fn run(self, schemas: &Path) -> Result<Status, Failure> {
        let client = Contract::read(schemas)?.client(&self.client)?;
        let (stored, incoming) = (read(&self.stored)?, read(&self.incoming)?);
        let save = ClientSave { sent: read(&self.sent)?, incoming };
        let merged = match client.merge(&stored, save) {
            Ok(merged) => merged,
            Err(error) => {
                let file = match &error {
                    MergeError::Incoming(_) => &self.incoming,
                    MergeError::Sent(_) => &self.sent,
                    _ => &self.stored,
                };
                complain(format!("{}: {error}", file.display()));
                return Ok(Status::InputAtFault);
            }
        };
        let mut status = Status::Fine;
        for finding in merged.findings() {
            let outcome = if finding.is_breaking() { "not taken" } else { "taken" };
            let report = match self.format {
                Format::Json => json_line(finding),
                Format::Text => {
                    inert(&format!("{}: {outcome}: {finding}", self.incoming.display())) + "\n"
                }
            };
            write!(io::stderr(), "{report}").map_err(Failure::Write)?;
            status =
                status.max(if finding.is_breaking() { Status::InputAtFault } else { Status::Fine });
        }
        let mut out = Output::new();
        out.write_line(merged.json().trim_ascii().as_bytes())?;
        out.flush().map(|()| status)
    }
}

/// It stops just past the size of the largest list in UTF-16.
fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    let source: Box<dyn Read> = match path == Path::new("-") {
        true => Box::new(io::stdin()),
        false => Box::new(File::open(path).map_err(Failure::of_file(path))?),
    };
    let mut bytes = Vec::new();
    source
        .take(2 * MAX_BYTES as u64 + 3)
        .read_to_end(&mut bytes)
        .map_err(Failure::of_file(path))?;
    Ok(bytes)
}

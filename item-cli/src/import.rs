use std::io;
use std::path::{Path, PathBuf};

use item_schema::__internal::{self, Imported, Role, read_file};
use item_schema::Error;

use crate::output::{Format, Output, object};
use crate::{Failure, Status, complain};

/// Adopt a JSON Schema that was written elsewhere
#[derive(clap::Args)]
#[command(after_help = "Example:\n  items import sockets.json --name SocketState")]
pub struct Import {
    /// The schema, of any draft from 04 to 2020-12, or `-` for standard input
    file: PathBuf,

    /// The name of the module
    #[arg(long)]
    name: String,

    /// Make it a fragment
    #[arg(long)]
    fragment: bool,

    /// The version that it becomes [default: the newest in the folder, or 1]
    #[arg(long, value_name = "N")]
    schema_version: Option<u8>,

    /// How to print the report
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

impl Import {
    pub fn run(self, schemas: &Path) -> Result<Status, Failure> {
        let bytes = if self.file == Path::new("-") {
            __internal::read_limited(io::stdin())?
        } else {
            read_file(&self.file)?
        };
        let role = if self.fragment { Role::Fragment } else { Role::Module };
        let import = __internal::Import { name: &self.name, role, version: self.schema_version };
        match import.run(&self.file, &bytes, schemas) {
            Ok(imported) => report(&imported, self.format).map(|()| Status::Fine),
            Err(error @ Error::Breaking { .. }) => {
                complain(format_args!(
                    "{error}To make it the next version instead, give `--schema-version`."
                ));
                Ok(Status::InputAtFault)
            }
            Err(error) if matches!(&error, Error::File { path, .. } if *path == self.file) => {
                complain(error);
                Ok(Status::InputAtFault)
            }
            Err(error) => Err(error.into()),
        }
    }
}

fn report(
    Imported { adjustments, written, empty_migration }: &Imported,
    format: Format,
) -> Result<(), Failure> {
    let mut out = Output::new();
    match format {
        Format::Text => {
            adjustments.iter().try_for_each(|adjustment| writeln!(out, "{adjustment}"))?;
            written.iter().try_for_each(|path| writeln!(out, "wrote: {}", path.display()))?;
            match empty_migration {
                Some(path) => writeln!(
                    out,
                    "{} has no steps yet; `items check` tells which it needs",
                    path.display()
                )?,
                None if written.is_empty() => writeln!(out, "up to date")?,
                None => {}
            }
        }
        Format::Json => {
            let adjustments = adjustments.iter().map(|one| object! { "pointer": one.pointer, "looser": one.is_looser, "change": one.change, });
            let written: serde_json::Value =
                written.iter().map(|path| path.to_string_lossy()).collect();
            writeln!(
                out,
                "{{\"adjustments\":[{}],\"written\":{written}}}",
                adjustments.collect::<Vec<_>>().join(",")
            )?;
        }
    }
    out.flush()
}

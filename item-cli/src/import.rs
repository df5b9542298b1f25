use std::io;
use std::path::{Path, PathBuf};

use item_schema::__internal::{self, Difference, Imported, Role, read_file};
use item_schema::Error;

use crate::output::{Format, Output, object};
use crate::{Failure, Status, complain};

/// Adopt a JSON Schema that was written elsewhere
#[derive(clap::Args)]
#[command(after_help = "Example:\n  items import sockets.json --name SocketState")]
pub struct Import {
    /// The schema, of any draft from 04 to 2020-12, or `-` for standard input. `FILE#/pointer` takes one
    /// schema from a larger document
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
    /// The file, and the place in it. A file can have `#` in its own name.
    fn source(&self) -> (&Path, &str) {
        let split = self.file.to_str().and_then(|text| Some(text.split_at(text.find("#/")?)));
        match split.filter(|_| !self.file.exists()) {
            Some((file, fragment)) => (Path::new(file), &fragment[1..]),
            None => (&self.file, ""),
        }
    }

    pub fn run(self, schemas: &Path) -> Result<Status, Failure> {
        let (file, pointer) = self.source();
        let bytes = if file == Path::new("-") {
            __internal::read_limited(io::stdin())?
        } else {
            read_file(file)?
        };
        let role = if self.fragment { Role::Fragment } else { Role::Module };
        let import =
            __internal::Import { name: &self.name, role, version: self.schema_version, pointer };
        match import.run(file, &bytes, schemas) {
            Ok(imported) => report(&imported, self.format).map(|()| Status::Fine),
            Err(error @ Error::Breaking { .. }) => {
                complain(format_args!(
                    "{error}To make it the next version instead, give `--schema-version`."
                ));
                Ok(Status::InputAtFault)
            }
            Err(error) if matches!(&error, Error::File { path, .. } if path == file || !path.starts_with(schemas)) =>
            {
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
            let adjustments = adjustments.iter().map(|one| object! { "pointer": one.pointer, "looser": one.difference == Difference::Looser, "raw": one.difference == Difference::Raw, "change": one.change, });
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

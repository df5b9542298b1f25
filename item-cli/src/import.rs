use std::borrow::Cow;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use item_schema::import::{self, Imported, Role, Structs, holds_headers, import_headers};
use item_schema::{Error, Finding};
use serde::Serialize;

use crate::output::{Format, Output};
use crate::{Failure, Status, complain};

/// Adopt a JSON Schema, or the USTRUCTs in Unreal headers
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  items import sockets.json --name SocketState\n  items import Source --base FItemInstanceStateModule"
)]
pub struct Import {
    /// The schema, of any draft from 04 to 2020-12, or `-` for standard input. `FILE#/pointer` takes one
    /// schema from a larger document. Or a `.h` file, or a folder of headers
    file: PathBuf,

    /// The name of the module. In headers, that of its struct without the `F`
    #[arg(long, required_unless_present = "base")]
    name: Option<String>,

    /// In headers, take each struct that derives from this one
    #[arg(long, value_name = "STRUCT", conflicts_with_all = ["name", "schema_version"])]
    base: Option<String>,

    /// Write nothing, and fail if the folder differs
    #[arg(long)]
    check: bool,

    /// Make it a fragment
    #[arg(long)]
    fragment: bool,

    /// The version that it becomes, which can also be an older one [default: the newest in the folder, or 1]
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

    fn import(&self, schemas: &Path) -> Result<Imported, Failure> {
        let (file, pointer) = self.source();
        let role = if self.fragment { Role::Fragment } else { Role::Module };
        let name = self.name.as_deref().unwrap_or_default();
        let import = import::Import { name, role, version: self.schema_version, pointer };
        Ok(if holds_headers(file) {
            let structs = self.base.as_deref().map_or(Structs::Named(name), Structs::DerivedFrom);
            import_headers(file, structs, role, schemas)
        } else if file == Path::new("-") {
            import.run(file, io::stdin(), schemas)
        } else {
            import.run(file, File::open(file).map_err(Failure::of_file(file))?, schemas)
        }?)
    }

    pub fn run(self, schemas: &Path) -> Result<Status, Failure> {
        let (file, _) = self.source();
        let (misplaced, next_version) = match holds_headers(file) {
            true => (
                self.schema_version.map(|_| "in headers, a struct's SchemaVersion is its version"),
                "raise the struct's SchemaVersion",
            ),
            false => (
                self.base.as_ref().map(|_| "`--base` needs a `.h` file, or a folder that exists"),
                "give `--schema-version`",
            ),
        };
        if let Some(cause) = misplaced {
            complain(format_args!("{}: {cause}", file.display()));
            return Ok(Status::CouldNotRun);
        }
        match self.import(schemas) {
            Ok(imported) => {
                if !self.check {
                    imported.write()?;
                }
                report(&imported, self.format, self.check)?;
                let is_stale =
                    self.check && (imported.stale().next().is_some() || imported.is_behind());
                let fails = is_stale || imported.uncovered().is_breaking();
                Ok(if fails { Status::InputAtFault } else { Status::Fine })
            }
            Err(Failure::Schema(error @ Error::Breaking { .. })) => {
                complain(format_args!(
                    "{error}To make it the next version instead, {next_version}."
                ));
                Ok(Status::InputAtFault)
            }
            Err(Failure::Schema(error)) if matches!(&error, Error::File { path, .. } if path == file || !path.starts_with(schemas)) =>
            {
                complain(error);
                Ok(Status::InputAtFault)
            }
            Err(failure) => Err(failure),
        }
    }
}

#[derive(Serialize)]
struct Document<'a> {
    adjustments: &'a [Finding],
    #[serde(flatten)]
    files: Files<'a>,
    findings: &'a [Finding],
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Files<'a> {
    Stale(Vec<Cow<'a, str>>),
    Written(Vec<Cow<'a, str>>),
}

fn report(imported: &Imported, format: Format, is_check: bool) -> Result<(), Failure> {
    let (adjustments, uncovered) = (imported.adjustments(), imported.uncovered());
    let mut out = Output::new();
    match format {
        Format::Text => {
            adjustments.iter().try_for_each(|adjustment| writeln!(out, "{adjustment}"))?;
            let verb = if is_check { "stale" } else { "wrote" };
            imported.stale().try_for_each(|path| writeln!(out, "{verb}: {}", path.display()))?;
            write!(out, "{uncovered}")?;
            match (imported.stale().next(), is_check) {
                (None, _) | (_, false) if uncovered.is_breaking() => {
                    writeln!(out, "put the fix in the migration file, and import again")?
                }
                (None, true) if imported.is_behind() => {
                    writeln!(out, "the folder has a newer version than this source")?
                }
                (None, _) => writeln!(out, "up to date")?,
                (_, true) => writeln!(out, "run this without `--check` to bring it up to date")?,
                (_, false) => imported.empty_migrations().iter().try_for_each(|path| {
                    writeln!(out, "every old entry fits, so {} needs no more steps", path.display())
                })?,
            }
        }
        Format::Json => {
            let paths = imported.stale().map(Path::to_string_lossy).collect();
            let files = if is_check { Files::Stale(paths) } else { Files::Written(paths) };
            out.json(&Document { adjustments, files, findings: uncovered.changes() })?;
        }
    }
    out.flush()
}

mod rows;

use std::borrow::Cow;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use item_schema::import::{self, Imported, Role, Rows, Structs, holds_headers, import_headers};
use item_schema::{Error, Finding};
use serde::Serialize;

use crate::input::Selector;
use crate::output::{Format, Output, inert};
use crate::{Failure, Status, complain};

/// Adopt a JSON Schema or the USTRUCTs in Unreal headers, or infer schemas from stored rows
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  items import sockets.json --name SocketState\n  items import Source --base FItemInstanceStateModule\n  items import --rows dump.jsonl"
)]
pub struct Import {
    /// The schema, in JSON or YAML and of any draft from 04 to 2020-12, or `-` for standard input. `FILE#/pointer` takes one
    /// schema from a larger document. Or a `.h` file, or a folder of headers, or with `--rows` the lists
    file: PathBuf,

    /// The name of the module. In headers, that of its struct without the `F`
    #[arg(long, required_unless_present_any = ["base", "rows"])]
    name: Option<String>,

    /// In headers, take each struct that derives from this one
    #[arg(long, value_name = "STRUCT", conflicts_with_all = ["name", "schema_version"])]
    base: Option<String>,

    /// Infer the modules from stored lists: JSON Lines with a list on each line, or those that `--at` finds
    #[arg(long, conflicts_with_all = ["name", "base", "check", "fragment", "schema_version"])]
    rows: bool,

    /// With `--rows`, take the lists at this place in each document, such as `$.items[*].stateModules`
    #[arg(long, value_name = "JSONPATH", requires = "rows", conflicts_with_all = ["name", "base"])]
    at: Option<Selector>,

    /// With `--rows`, only count the modules and their versions, which needs no schema folder
    #[arg(long, requires = "rows", conflicts_with_all = ["name", "base"])]
    summary: bool,

    /// With `--rows`, the share of its place below which a key, type or value is dirt [default: 2]
    #[arg(long, value_name = "PERCENT", requires = "rows", conflicts_with_all = ["name", "base", "summary"], value_parser = share)]
    rare: Option<f64>,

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

fn share(percent: &str) -> Result<f64, &'static str> {
    let percent = percent.trim_end_matches('%').parse().ok();
    let percent: Option<f64> = percent.filter(|percent| (0.0..=20.0).contains(percent));
    percent.map(|percent| percent / 100.0).ok_or("expected a percentage from 0 to 20")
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

    fn infer(&self, schemas: &Path) -> Result<Status, Failure> {
        let rows = match rows::read(&self.file, self.at.as_ref()) {
            Ok(rows) => rows,
            Err(status) => return Ok(status),
        };
        if rows.census().is_empty() {
            let faults = rows.faults().into_iter().map(|fault| format!("\n{fault}"));
            let hint =
                if self.at.is_some() { "" } else { "; for lists inside a document, give `--at`" };
            complain(format!(
                "{}: no list has a module{hint}{}",
                self.file.display(),
                String::from_iter(faults)
            ));
            return Ok(Status::InputAtFault);
        } else if self.summary {
            return rows::summarize(&rows, self.format).map(|()| Status::Fine);
        }
        let imported = rows.import(schemas, self.rare.unwrap_or(Rows::RARE))?;
        imported.write()?;
        report(&imported, self.format, false)?;
        let is_done = imported.unconfirmed_migrations().is_empty();
        Ok(if is_done { Status::Fine } else { Status::InputAtFault })
    }

    pub fn run(self, schemas: &Path) -> Result<Status, Failure> {
        if self.rows {
            return self.infer(schemas);
        }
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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unconfirmed: Vec<Cow<'a, str>>,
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
    let (unconfirmed, mut out) = (imported.unconfirmed_migrations(), Output::new());
    match format {
        Format::Text => {
            adjustments.iter().try_for_each(|one| writeln!(out, "{}", inert(&one.to_string())))?;
            let verb = if is_check { "stale" } else { "wrote" };
            imported.stale().try_for_each(|path| writeln!(out, "{verb}: {}", path.display()))?;
            write!(out, "{}", inert(&uncovered.to_string()))?;
            match (imported.stale().next(), is_check) {
                _ if !unconfirmed.is_empty() => {
                    unconfirmed
                        .iter()
                        .try_for_each(|path| writeln!(out, "to confirm: {}", path.display()))?;
                    writeln!(out, "settle each \"$todo\" there, and run `items gen bundles`")?
                }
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
            let unconfirmed = unconfirmed.iter().map(|path| path.to_string_lossy()).collect();
            out.json(&Document { adjustments, files, unconfirmed, findings: uncovered.changes() })?;
        }
    }
    out.flush()
}

//! `items validate --definitions` and `items migrate --definitions`.

use std::io;
use std::path::{Path, PathBuf};

use item_schema::definitions::{self, Definitions};
use item_schema::{Contract, Error, Finding};
use serde::Serialize;

use crate::empty::OnEmpty;
use crate::github::Annotation;
use crate::output::{Output, ReportFormat, counted, inert};
use crate::{Failure, Status};

#[derive(clap::Args)]
pub struct Folder {
    /// The folder of definition files
    #[arg(long = "definitions", value_name = "DIR")]
    pub dir: PathBuf,
}

impl Folder {
    pub fn read(&self, contract: &Contract) -> Result<Definitions, Error> {
        Definitions::read(contract, &self.dir)
    }

    /// Refuses an output that would then be read as definitions.
    pub fn verify_outside(&self, out: &Path) -> Result<(), Failure> {
        let (dir, whole) = (
            self.dir.canonicalize().map_err(Failure::of_file(&self.dir))?,
            std::path::absolute(out)?,
        );
        match whole
            .ancestors()
            .find_map(|own| own.canonicalize().ok())
            .is_some_and(|real| real.starts_with(dir))
        {
            true => Err(Failure::of_file(out)(io::Error::other(
                "this is inside the folder of definitions, where the game would read it",
            ))),
            false => Ok(()),
        }
    }
}

#[derive(Serialize)]
struct Document<'a> {
    findings: &'a [Finding],
    valid: bool,
}

pub fn validate(
    contract: &Contract,
    dir: &Path,
    format: ReportFormat,
    on_empty: &OnEmpty,
) -> Result<Status, Failure> {
    let (validation, mut out) = (definitions::validate(contract, dir)?, Output::new());
    let (findings, valid) = (&validation.findings, validation.is_valid());
    if format == ReportFormat::Json {
        out.json(&Document { findings, valid })?;
    } else {
        for finding in findings {
            match format {
                ReportFormat::Github => {
                    writeln!(out, "{}", Annotation::of(finding, &finding.to_string()))?
                }
                _ => writeln!(out, "{}", inert(&finding.to_string()))?,
            }
        }
        let problems = findings.iter().filter(|finding| finding.is_breaking()).count();
        let verdict = match validation.count {
            _ if !valid => counted(problems as u64, "problem"),
            0 => "no definition was read".to_owned(),
            count => format!("{} checked, all valid", counted(count as u64, "definition")),
        };
        match findings.len() - problems {
            0 => writeln!(out, "{verdict}")?,
            warnings => writeln!(out, "{verdict}, {}", counted(warnings as u64, "warning"))?,
        }
    }
    out.flush()?;
    Ok(match validation.count {
        _ if !valid => Status::InputAtFault,
        0 => on_empty.report(&format!("{}: no definition was read", dir.display())),
        _ => Status::Fine,
    })
}

pub fn migrate(contract: &Contract, dir: &Path, from: Option<&str>) -> Result<Status, Failure> {
    let mut out = Output::new();
    let status = match definitions::migrate(contract, dir, from) {
        Ok(files) => {
            files.iter().try_for_each(|(path, _)| writeln!(out, "wrote: {}", path.display()))?;
            let count = files.iter().map(|(_, count)| *count as u64).sum();
            writeln!(out, "{} rewritten", counted(count, "fragment"))?;
            Status::Fine
        }
        Err(Error::Definitions(error)) => {
            let count = counted(error.problems().len() as u64, "problem");
            writeln!(out, "{error}\n{count}, so nothing was written")?;
            Status::InputAtFault
        }
        Err(error) => return Err(error.into()),
    };
    out.flush().map(|()| status)
}

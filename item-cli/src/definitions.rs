//! `items validate --definitions` and `items migrate --definitions`.

use std::path::Path;

use item_schema::{Contract, Error, Finding, definitions};
use serde::Serialize;

use crate::empty::OnEmpty;
use crate::output::{Format, Output, counted};
use crate::{Failure, Status};

#[derive(Serialize)]
struct Document {
    findings: Vec<Finding>,
    valid: bool,
}

pub fn validate(
    contract: &Contract,
    dir: &Path,
    format: Format,
    on_empty: &OnEmpty,
) -> Result<Status, Failure> {
    dir.metadata().map_err(Failure::of_file(dir))?;
    let (verdict, mut out) = (contract.validate_definitions(dir), Output::new());
    let problems = verdict.as_ref().err().map_or(&[][..], |error| error.problems());
    match (format, &verdict) {
        (Format::Text, Ok(0)) => writeln!(out, "no definition was read")?,
        (Format::Text, Ok(count)) => {
            writeln!(out, "{} checked, all valid", counted(*count as u64, "definition"))?
        }
        (Format::Text, Err(error)) => {
            writeln!(out, "{error}\n{}", counted(problems.len() as u64, "problem"))?
        }
        (Format::Json, _) => {
            let findings = problems.iter().map(Finding::from).collect();
            out.json(&Document { findings, valid: verdict.is_ok() })?;
        }
    }
    out.flush()?;
    Ok(match verdict {
        Ok(0) => on_empty.report(&format!("{}: no definition was read", dir.display())),
        Ok(_) => Status::Fine,
        Err(_) => Status::InputAtFault,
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

//! `items validate --definitions`.

use std::path::Path;

use item_schema::Contract;

use crate::empty::OnEmpty;
use crate::output::{Format, Output, counted, object};
use crate::{Failure, Status};

pub fn validate(
    contract: &Contract,
    dir: &Path,
    format: Format,
    on_empty: &OnEmpty,
) -> Result<Status, Failure> {
    dir.metadata().map_err(|error| {
        std::io::Error::new(error.kind(), format!("{}: {error}", dir.display()))
    })?;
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
            let findings = problems.iter().map(|problem| {
                let (line, column) = problem.position().unzip();
                let object = object! {
                    "file": problem.file().to_string_lossy(),
                    "line": line,
                    "column": column,
                    "message": problem.message(),
                };
                format!("\n{object}")
            });
            writeln!(
                out,
                "{{\"findings\":[{}],\"valid\":{}}}",
                findings.collect::<Vec<_>>().join(","),
                verdict.is_ok()
            )?;
        }
    }
    out.flush()?;
    Ok(match verdict {
        Ok(0) => on_empty.report(&format!("{}: no definition was read", dir.display())),
        Ok(_) => Status::Fine,
        Err(_) => Status::InputAtFault,
    })
}

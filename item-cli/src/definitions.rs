//! `items validate --definitions` and `items migrate --definitions`.

use std::path::Path;

use item_schema::__internal::{migrate_definitions, read_schemas};
use item_schema::Contract;

use crate::empty::OnEmpty;
use crate::output::{Format, Output, counted, object};
use crate::{Failure, Status, complain};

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

pub fn migrate(
    contract: &Contract,
    schemas: &Path,
    dir: &Path,
    from: Option<&str>,
) -> Result<Status, Failure> {
    let origin = from.map(|from| read_schemas(schemas, from)).transpose()?;
    if let Some((from, _)) =
        from.zip(origin.as_ref()).filter(|(_, own)| own.fragments().count() == 0)
    {
        complain(format!("{from} has no fragment at {}", schemas.display()));
        return Ok(Status::CouldNotRun);
    }
    let mut out = Output::new();
    let status = match migrate_definitions(contract, dir, origin.as_ref())? {
        Ok(files) => {
            files.iter().try_for_each(|(path, _)| writeln!(out, "wrote: {}", path.display()))?;
            let count = files.iter().map(|(_, count)| *count as u64).sum();
            writeln!(out, "{} rewritten", counted(count, "fragment"))?;
            Status::Fine
        }
        Err(error) => {
            let count = counted(error.problems().len() as u64, "problem");
            writeln!(out, "{error}\n{count}, so nothing was written")?;
            Status::InputAtFault
        }
    };
    out.flush().map(|()| status)
}

use std::path::Path;

use item_schema::__internal::warn_of_stale_bundles;
use item_schema::{Change, Contract};

use crate::empty::OnEmpty;
use crate::output::{Format, Output, counted, object};
use crate::{Failure, Status};

/// Find the changes to the schemas that would break old saves
#[derive(clap::Args)]
#[command(after_help = "Example:\n  items check --against origin/main")]
pub struct Check {
    /// The released contract: a schema folder, or a git revision that has this one
    #[arg(long, value_name = "DIR_OR_GIT_REF")]
    against: String,

    /// How to print the findings
    #[arg(long, value_enum, default_value = "text")]
    format: Format,

    #[command(flatten)]
    on_empty: OnEmpty,
}

impl Check {
    pub fn run(self, schemas: &Path) -> Result<Status, Failure> {
        let current = Contract::read(schemas)?;
        let released = match Path::new(&self.against).is_dir() {
            true => Contract::read(&self.against)?,
            false => Contract::read_revision(schemas, &self.against)?,
        };
        let (mut report, mut out) = (current.check(&released), Output::new());
        warn_of_stale_bundles(&current, schemas, &mut report);
        let is_empty = released.modules().chain(released.fragments()).next().is_none();
        let notice =
            is_empty.then(|| format!("{} has no schemas at {}", self.against, schemas.display()));
        let breaking = report.changes().iter().filter(|change| change.is_breaking()).count() as u64;
        let warnings = report.changes().len() as u64 - breaking;
        match self.format {
            Format::Text => {
                notice.iter().try_for_each(|notice| writeln!(out, "{notice}"))?;
                writeln!(
                    out,
                    "{report}{}, {}",
                    counted(breaking, "breaking change"),
                    counted(warnings, "warning")
                )?;
            }
            Format::Json => {
                let findings: Vec<String> =
                    report.changes().iter().map(|change| format!("\n{}", json(change))).collect();
                writeln!(
                    out,
                    "{{\"findings\":[{}],\"breaking\":{breaking},\"warnings\":{warnings},\"notice\":{}}}",
                    findings.join(","),
                    serde_json::json!(notice)
                )?;
            }
        }
        out.flush()?;
        Ok(match notice {
            _ if report.is_breaking() => Status::InputAtFault,
            Some(_) => self.on_empty.report("nothing was compared"),
            None => Status::Fine,
        })
    }
}

fn json(change: &Change) -> String {
    object! {
        "rule": change.rule(),
        "breaking": change.is_breaking(),
        "module": change.module(),
        "path": change.path(),
        "message": change.message(),
        "proof": change.proof(),
        "fix": change.fix(),
        "fixJson": change.fix_json(),
        "fixDeletesData": change.fix_deletes_data(),
    }
}

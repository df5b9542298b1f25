use std::path::{Path, PathBuf};

use item_schema::{Error, Finding, Report, definitions};
use serde::Serialize;

use crate::empty::OnEmpty;
use crate::github::Annotation;
use crate::output::{Output, counted, inert};
use crate::{Failure, Status};

/// Find the changes to the schemas or definitions that would break old saves
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  items check --against origin/main\n  items check --definitions items --against origin/main"
)]
pub struct Check {
    /// The release: a folder, or a git revision that has this one
    #[arg(long, value_name = "DIR_OR_GIT_REF")]
    against: String,

    /// Check the ids in this folder of definition files, in place of the schemas
    #[arg(long, value_name = "DIR")]
    definitions: Option<PathBuf>,

    /// How to print the findings
    #[arg(long, value_enum, default_value = "text")]
    format: Format,

    #[command(flatten)]
    on_empty: OnEmpty,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// For people
    Text,
    /// One JSON document, for scripts
    Json,
    /// Annotations on a pull request, from a step of GitHub Actions
    Github,
}

#[derive(Serialize)]
struct Document<'a> {
    findings: &'a [Finding],
    breaking: u64,
    warnings: u64,
    notice: Option<&'a str>,
}

impl Check {
    pub fn run(self, schemas: &Path) -> Result<Status, Failure> {
        let (report, dir, what) = match &self.definitions {
            Some(dir) => (definitions::check(dir, &self.against), &**dir, "definitions"),
            None => (item_schema::check(schemas, &self.against), schemas, "schemas"),
        };
        let report = report.or_else(|error| self.annotate(error))?;
        let notice = report.is_release_empty().then(|| match Path::new(&self.against).is_dir() {
            true => format!("{} has no {what}", self.against),
            false => format!("{} has no {what} at {}", self.against, dir.display()),
        });
        self.print(&report, notice.as_deref())?;
        Ok(match notice {
            _ if report.is_breaking() => Status::InputAtFault,
            Some(_) => self.on_empty.report("nothing was compared"),
            None => Status::Fine,
        })
    }

    /// Fails with `error`, after an annotation on the file that it is about.
    fn annotate(&self, error: Error) -> Result<Report, Failure> {
        let places = match &error {
            _ if self.format != Format::Github => Vec::new(),
            Error::File { path, .. } if path.is_file() => vec![(path, None, error.to_string())],
            Error::Rules { path, problems, .. } => {
                problems.iter().map(|(line, cause)| (path, Some(*line), cause.clone())).collect()
            }
            _ => Vec::new(),
        };
        let mut out = Output::new();
        for (file, line, message) in places {
            let annotation =
                Annotation { is_error: true, file, line, title: "invalid", message: &message };
            writeln!(out, "{annotation}")?;
        }
        out.flush()?;
        Err(error.into())
    }

    /// `notice` says that there was nothing to compare with.
    fn print(&self, report: &Report, notice: Option<&str>) -> Result<(), Failure> {
        let (findings, mut out) = (report.changes(), Output::new());
        let breaking = findings.iter().filter(|finding| finding.is_breaking()).count() as u64;
        let warnings = findings.len() as u64 - breaking;
        match self.format {
            Format::Json => return out.json(&Document { findings, breaking, warnings, notice }),
            Format::Text => write!(out, "{}", inert(&report.to_string()))?,
            Format::Github => {
                for finding in findings {
                    let annotation = Annotation {
                        is_error: finding.is_breaking(),
                        file: finding.file().unwrap_or(Path::new("")),
                        line: finding.line(),
                        title: finding.rule(),
                        message: &finding.to_string(),
                    };
                    writeln!(out, "{annotation}")?;
                }
            }
        }
        notice.iter().try_for_each(|notice| writeln!(out, "{}", inert(notice)))?;
        writeln!(
            out,
            "{}, {}",
            counted(breaking, "breaking change"),
            counted(warnings, "warning")
        )?;
        out.flush()
    }
}

use std::path::{Path, PathBuf};

use item_schema::definitions::{self, Change, Review};
use item_schema::{Contract, Error, Finding, Report};
use serde::Serialize;

use crate::empty::OnEmpty;
use crate::github::{Annotation, Level};
use crate::output::{Output, counted, inert};
use crate::stacks::Stored;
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

    /// Check this folder of definition files in place of the schemas, and print the change in its values
    #[arg(long, value_name = "DIR")]
    definitions: Option<PathBuf>,

    #[command(flatten)]
    stored: Stored,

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
    /// For a comment on a pull request
    Markdown,
}

#[derive(Serialize)]
struct Document<'a> {
    findings: &'a [Finding],
    breaking: u64,
    warnings: u64,
    notice: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    changes: Option<&'a [Change]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    added: Option<Vec<&'a str>>,
}

impl Check {
    pub fn run(self, schemas: &Path) -> Result<Status, Failure> {
        let (mut review, mut status) = (None, Status::Fine);
        let (report, dir, what) = match &self.definitions {
            Some(dir) => {
                // Definitions without fragments need no schemas.
                let contract = if schemas.exists() {
                    Contract::read(schemas)
                } else {
                    Ok(Contract::default())
                };
                let review = review.insert(self.annotated(
                    contract.and_then(|contract| definitions::check(&contract, dir, &self.against)),
                )?);
                match self.stored.read()? {
                    Some(stacks) if stacks.is_empty() => {
                        status = self.on_empty.report("no stored item was read")
                    }
                    stacks => stacks.iter().for_each(|stacks| review.count(stacks)),
                }
                (review.report(), &**dir, "definitions")
            }
            None => {
                (self.annotated(item_schema::check(schemas, &self.against))?, schemas, "schemas")
            }
        };
        let notice = report.is_release_empty().then(|| match Path::new(&self.against).is_dir() {
            true => format!("{} has no {what}", self.against),
            false => format!("{} has no {what} at {}", self.against, dir.display()),
        });
        self.print(&report, review.as_ref(), notice.as_deref())?;
        Ok(match notice {
            _ if report.is_breaking() => Status::InputAtFault,
            Some(_) => self.on_empty.report("nothing was compared"),
            None => status,
        })
    }

    /// Fails after an annotation on the file that an error is about.
    fn annotated<T>(&self, result: Result<T, Error>) -> Result<T, Failure> {
        let error = match result {
            Ok(value) => return Ok(value),
            Err(error) => error,
        };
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
                Annotation { level: Level::Error, file, line, title: "invalid", message: &message };
            writeln!(out, "{annotation}")?;
        }
        out.flush()?;
        Err(error.into())
    }

    /// `notice` says that there was nothing to compare with.
    fn print(
        &self,
        report: &Report,
        review: Option<&Review>,
        notice: Option<&str>,
    ) -> Result<(), Failure> {
        let (findings, mut out) = (report.changes(), Output::new());
        let breaking = findings.iter().filter(|finding| finding.is_breaking()).count() as u64;
        let warnings = findings.len() as u64 - breaking;
        match self.format {
            Format::Json => {
                let added =
                    review.map(|review| review.added().iter().map(|id| id.as_str()).collect());
                return out.json(&Document {
                    findings,
                    breaking,
                    warnings,
                    notice,
                    changes: review.map(Review::changes),
                    added,
                });
            }
            Format::Text => write!(
                out,
                "{}",
                inert(&format!("{}{report}", review.map(Review::to_string).unwrap_or_default()))
            )?,
            Format::Markdown => {
                let parts =
                    [review.map(Review::to_markdown).unwrap_or_default(), report.to_markdown()];
                parts
                    .iter()
                    .filter(|part| !part.is_empty())
                    .try_for_each(|part| writeln!(out, "{}", inert(part)))?;
            }
            Format::Github => {
                findings.iter().try_for_each(|finding| {
                    writeln!(out, "{}", Annotation::of(finding, &finding.to_string()))
                })?;
                for change in review.into_iter().flat_map(Review::changes) {
                    let (line, message) = (Some(change.line), &change.to_string());
                    writeln!(
                        out,
                        "{}",
                        Annotation {
                            level: Level::Notice,
                            file: &change.file,
                            line,
                            title: "changed",
                            message
                        }
                    )?;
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

use std::path::{Path, PathBuf};

use item_schema::__internal::{
    paragraphs, read_schemas, read_unproved, schema_path, warn_of_stale_bundles,
};
use item_schema::{Change, Contract, Error};

use crate::empty::OnEmpty;
use crate::github::Annotation;
use crate::output::{Output, counted, inert, object};
use crate::{Failure, Status};

/// The rule for a definition file whose ids cannot be read.
const INVALID: &str = "definition-invalid";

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

/// A breaking change or a warning, in every format.
struct Finding {
    is_breaking: bool,
    rule: &'static str,
    file: PathBuf,
    line: Option<usize>,
    text: String,
    json: String,
}

impl Check {
    pub fn run(self, schemas: &Path) -> Result<Status, Failure> {
        match &self.definitions {
            Some(dir) => self.check_definitions(dir),
            None => self.check_schemas(schemas),
        }
    }

    fn check_schemas(&self, schemas: &Path) -> Result<Status, Failure> {
        let current = read_unproved(schemas).or_else(|error| self.annotate(error))?;
        let released = read_schemas(schemas, &self.against)?;
        let mut report = current.check(&released);
        warn_of_stale_bundles(&current, schemas, &mut report);
        let is_empty = released.modules().chain(released.fragments()).next().is_none();
        let notice =
            is_empty.then(|| format!("{} has no schemas at {}", self.against, schemas.display()));
        let findings = report.changes().iter().zip(paragraphs(report.changes()));
        let findings = findings.map(|(change, text)| Finding {
            is_breaking: change.is_breaking(),
            rule: change.rule(),
            file: schemas.join(match schema_path(&current, change.module()) {
                Some(file) => file,
                None => schema_path(&released, change.module()).unwrap_or(change.module().into()),
            }),
            line: None,
            // An annotation is read alone, so each has the fix.
            text: if self.format == Format::Github { change.to_string() } else { text },
            json: if self.format == Format::Json { json(change) } else { String::new() },
        });
        self.print(findings.collect(), notice)
    }

    /// Fails with an error about a file of the contract, once that file is annotated.
    fn annotate(&self, error: Error) -> Result<Contract, Failure> {
        let places = match &error {
            _ if self.format != Format::Github => Vec::new(),
            Error::File { path, .. } => vec![(path, None, error.to_string())],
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

    fn check_definitions(&self, dir: &Path) -> Result<Status, Failure> {
        let report = match Contract::check_definition_ids(dir, &self.against)? {
            Ok(report) => report,
            Err(error) => {
                let findings = error.problems().iter().map(|problem| Finding {
                    is_breaking: true,
                    rule: INVALID,
                    file: problem.file().to_owned(),
                    line: problem.position().map(|(line, _)| line),
                    text: format!("breaking[{INVALID}] {problem}"),
                    json: object! {
                        "rule": INVALID,
                        "breaking": true,
                        "file": problem.file().to_string_lossy(),
                        "line": problem.position().map(|(line, _)| line),
                        "column": problem.position().map(|(_, column)| column),
                        "message": problem.message(),
                    },
                });
                return self.print(findings.collect(), None);
            }
        };
        let notice = report.is_baseline_empty.then(|| match Path::new(&self.against).is_dir() {
            true => format!("{} has no definitions", self.against),
            false => format!("{} has no definitions at {}", self.against, dir.display()),
        });
        let findings = report.findings.iter().map(|finding| Finding {
            is_breaking: finding.is_breaking,
            rule: finding.rule,
            file: finding.file.clone(),
            line: None,
            text: finding.to_string(),
            json: object! {
                "rule": finding.rule,
                "breaking": finding.is_breaking,
                "id": finding.id,
                "file": finding.file.to_string_lossy(),
                "message": finding.message,
                "suggestion": finding.suggestion,
                "fix": finding.fix,
            },
        });
        self.print(findings.collect(), notice)
    }

    /// `notice` says that there was nothing to compare with.
    fn print(&self, findings: Vec<Finding>, notice: Option<String>) -> Result<Status, Failure> {
        let breaking = findings.iter().filter(|finding| finding.is_breaking).count() as u64;
        let (warnings, mut out) = (findings.len() as u64 - breaking, Output::new());
        let counts =
            format!("{}, {}", counted(breaking, "breaking change"), counted(warnings, "warning"));
        match self.format {
            Format::Text => {
                for line in notice.iter().chain(findings.iter().map(|finding| &finding.text)) {
                    writeln!(out, "{}", inert(line))?;
                }
                writeln!(out, "{counts}")?;
            }
            Format::Github => {
                for Finding { is_breaking, rule, file, line, text, .. } in &findings {
                    let (is_error, line) = (*is_breaking, *line);
                    writeln!(
                        out,
                        "{}",
                        Annotation { is_error, file, line, title: rule, message: text }
                    )?;
                }
                for line in notice.iter().chain([&counts]) {
                    writeln!(out, "{}", inert(line))?;
                }
            }
            Format::Json => {
                let findings: Vec<String> =
                    findings.iter().map(|finding| format!("\n{}", finding.json)).collect();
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
            _ if breaking > 0 => Status::InputAtFault,
            Some(_) => self.on_empty.report("nothing was compared"),
            None => Status::Fine,
        })
    }
}

pub fn json(change: &Change) -> String {
    object! {
        "rule": change.rule(),
        "breaking": change.is_breaking(),
        "module": change.module(),
        "path": change.path(),
        "message": change.message(),
        "proof": change.proof(),
        "fix": change.fix(),
        "fixJson": change.fix_json(),
        "fixQuestions": change.fix_questions(),
        "fixDeletesData": change.fix_deletes_data(),
    }
}

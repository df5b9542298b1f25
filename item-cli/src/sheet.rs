use std::path::{Path, PathBuf};

use item_schema::definitions::{Definitions, sheet};
use item_schema::{Contract, Error};

use crate::definitions::Folder;
use crate::output::{Output, counted, inert};
use crate::{Failure, Status};

/// Edit definitions in a spreadsheet
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  items sheet export --definitions items items.xlsx\n  items sheet apply --definitions items items.xlsx"
)]
pub struct Sheet {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Export(Export),
    Apply(Apply),
}

/// Write a spreadsheet with a row for each definition
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  items sheet export --definitions items --under weapon --fragments Display,Value weapons.xlsx"
)]
struct Export {
    /// The file to write, which ends in `.xlsx` or `.csv`
    file: PathBuf,

    #[command(flatten)]
    definitions: Folder,

    /// Only the rows of this definition and of all that extend it
    #[arg(long, value_name = "ID")]
    under: Vec<String>,

    /// Only the rows that have these fragments
    #[arg(long, value_name = "FRAGMENT,..", value_delimiter = ',')]
    with: Vec<String>,

    /// Only the columns of these fragments [default: all that the rows have]
    #[arg(long, value_name = "FRAGMENT,..", value_delimiter = ',')]
    fragments: Vec<String>,

    /// The languages to have columns for, which may be new [default: all that have a file]
    #[arg(long, value_name = "LANGUAGE,..", value_delimiter = ',')]
    language: Vec<String>,
}

/// Write the edits of a spreadsheet to the definition files: all of them, or none
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  items sheet apply --definitions items --column \"Cost=Value.prices.Gold\" --ignore Notes weapons.csv"
)]
struct Apply {
    /// The file to read, which ends in `.xlsx` or `.csv`
    file: PathBuf,

    #[command(flatten)]
    definitions: Folder,

    /// Take the column with this header for that value, or for `id`
    #[arg(long, value_name = "HEADER=PATH", value_parser = mapping)]
    column: Vec<(String, String)>,

    /// Leave out the column with this header
    #[arg(long, value_name = "HEADER")]
    ignore: Vec<String>,

    /// The sheet, if the workbook has several with ids
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,

    /// The file in the folder for new definitions [default: that of the row above, or one named as the spreadsheet]
    #[arg(long, value_name = "FILE")]
    into: Option<PathBuf>,

    /// Print what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
}

fn mapping(text: &str) -> Result<(String, String), &'static str> {
    let (header, path) =
        text.rsplit_once('=').ok_or("expected HEADER=PATH, such as Cost=Value.prices.Gold")?;
    Ok((header.to_owned(), path.to_owned()))
}

impl Sheet {
    pub fn run(self, schemas: &Path) -> Result<Status, Failure> {
        let (contract, mut out) = (Contract::read(schemas)?, Output::new());
        let status = match self.command {
            Command::Export(export) => export.run(&contract, &mut out),
            Command::Apply(apply) => apply.run(&contract, &mut out),
        };
        out.flush().and(status)
    }
}

impl Export {
    fn run(self, contract: &Contract, out: &mut Output) -> Result<Status, Failure> {
        let export = self.under.into_iter().fold(sheet::Export::default(), sheet::Export::under);
        let export = self.with.into_iter().fold(export, sheet::Export::with);
        let export = self.fragments.into_iter().fold(export, sheet::Export::fragment);
        let export = self.language.into_iter().fold(export, sheet::Export::language);
        let count = export.write(&self.definitions.read(contract)?, &self.file)?;
        writeln!(out, "wrote {} to {}", counted(count as u64, "definition"), self.file.display())
            .map(|()| Status::Fine)
    }
}

impl Apply {
    fn run(self, contract: &Contract, out: &mut Output) -> Result<Status, Failure> {
        let apply = self
            .column
            .into_iter()
            .fold(sheet::Apply::default(), |apply, (header, path)| apply.column(header, path));
        let apply = self.ignore.into_iter().fold(apply, sheet::Apply::ignore);
        let apply = self.sheet.into_iter().fold(apply, sheet::Apply::sheet);
        let apply = self.into.into_iter().fold(apply, sheet::Apply::into_file);
        let edits = match apply
            .read(Definitions::read_or_empty(contract, &self.definitions.dir)?, &self.file)
        {
            Err(Error::Sheet { findings, .. }) => {
                findings
                    .iter()
                    .try_for_each(|finding| writeln!(out, "{}", inert(&finding.to_string())))?;
                writeln!(
                    out,
                    "{}, so nothing was written",
                    counted(findings.len() as u64, "problem")
                )?;
                return Ok(Status::InputAtFault);
            }
            edits => edits?,
        };
        if !self.dry_run {
            edits.write()?;
        }
        write!(out, "{}", inert(&format!("{}{}", edits.review(), edits.review().report())))?;
        edits
            .warnings()
            .iter()
            .try_for_each(|finding| writeln!(out, "{}", inert(&finding.to_string())))?;
        let verb = if self.dry_run { "would write" } else { "wrote" };
        edits.files().try_for_each(|file| writeln!(out, "{verb}: {}", file.display()))?;
        if edits.files().next().is_none() {
            writeln!(out, "nothing to change")?;
        }
        Ok(Status::Fine)
    }
}

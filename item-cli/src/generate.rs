use std::path::{Path, PathBuf};

use item_schema::__internal::generate::{self, Changes, Generated};
use item_schema::Contract;

use crate::output::Output;
use crate::{Failure, Status};

/// Generate code from the schemas
#[derive(clap::Args)]
#[command(subcommand_value_name = "TARGET", subcommand_help_heading = "Targets")]
#[command(after_help = "Example:\n  items gen sql --out schemas/generated/sql")]
pub struct Generate {
    #[command(subcommand)]
    target: Target,

    /// Write nothing, and fail if the output is stale
    #[arg(long, global = true)]
    check: bool,
}

#[derive(clap::Args)]
struct Out {
    /// The folder to write to; files in it that were not generated are left alone
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

#[derive(clap::Subcommand)]
enum Target {
    /// Types, and a reader and writer of lists, for .NET 8 and later
    Csharp {
        #[command(flatten)]
        out: Out,
        /// The namespace of the types, such as `Game.Items`
        #[arg(long)]
        namespace: String,
    },
    /// Migrations, an index and views for PostgreSQL 15 and later
    Sql {
        #[command(flatten)]
        out: Out,
        /// The table of items, as `NAME` or `SCHEMA.NAME`
        #[arg(long, default_value = "persistence_items")]
        table: String,
        /// Its `jsonb` column of modules
        #[arg(long, default_value = "state_modules")]
        column: String,
        /// Its unique key
        #[arg(long, default_value = "handle")]
        key: String,
    },
}

impl Generate {
    pub fn run(self, schemas: &Path) -> Result<Status, Failure> {
        let contract = Contract::read(schemas)?;
        let (generated, Out { out }): (Generated, _) = match self.target {
            Target::Csharp { out, namespace } => (generate::csharp(&contract, &namespace)?, out),
            Target::Sql { out, table, column, key } => {
                (generate::sql(&contract, &generate::Table { table, column, key })?, out)
            }
        };
        report(
            &if self.check { generated.compare(&out) } else { generated.write(&out) }?,
            self.check,
        )
    }
}

fn report(Changes { written, removed }: &Changes, is_check: bool) -> Result<Status, Failure> {
    let mut out = Output::new();
    let verbs = if is_check { ["stale", "left over"] } else { ["wrote", "removed"] };
    for (verb, paths) in verbs.into_iter().zip([written, removed]) {
        paths.iter().try_for_each(|path| writeln!(out, "{verb}: {}", path.display()))?;
    }
    let is_current = written.is_empty() && removed.is_empty();
    match (is_current, is_check) {
        (true, _) => writeln!(out, "up to date")?,
        (false, true) => writeln!(out, "run this without `--check` to bring it up to date")?,
        (false, false) => {}
    }
    out.flush()?;
    Ok(if is_check && !is_current { Status::InputAtFault } else { Status::Fine })
}

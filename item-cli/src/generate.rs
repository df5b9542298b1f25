use std::path::{Path, PathBuf};

use item_schema::generate::{self, Changes, Generated};
use item_schema::{Contract, Rollback};

use crate::definitions::Folder;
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

#[derive(clap::Args)]
struct Table {
    /// The table of items, as `NAME` or `SCHEMA.NAME`
    #[arg(long, default_value = "persistence_items")]
    table: String,
    /// Its `jsonb` column of modules
    #[arg(long, default_value = "state_modules")]
    column: String,
    /// Its unique key
    #[arg(long, default_value = "handle")]
    key: String,
}

impl From<Table> for generate::Table {
    fn from(Table { table, column, key }: Table) -> generate::Table {
        generate::Table { table, column, key, owner_rights: false }
    }
}

#[derive(clap::Subcommand)]
enum Target {
    /// Structs with item-core's derives, as `items.rs`
    #[command(after_help = "Example:\n  items gen rust --out src")]
    Rust {
        #[command(flatten)]
        out: Out,
        /// Modules and fragments to leave out, since another crate declares them
        #[arg(long, value_name = "NAME,..", value_delimiter = ',')]
        except: Vec<String>,
    },
    /// Types, and a reader and writer of lists, for .NET 8 and later
    #[command(
        after_help = "Example:\n  items gen csharp --out Backend/Items --namespace Game.Items"
    )]
    Csharp {
        #[command(flatten)]
        out: Out,
        /// The namespace of the types, such as `Game.Items`
        #[arg(long)]
        namespace: String,
    },
    /// Migrations, an index and views for PostgreSQL 15 and later
    #[command(
        after_help = "Example:\n  items gen sql --out schemas/generated/sql --table game.items"
    )]
    Sql {
        #[command(flatten)]
        out: Out,
        #[command(flatten)]
        table: Table,
        /// Add `items_rollback()`, which brings rows down to this older contract: a folder, or a git revision
        #[arg(long, value_name = "DIR_OR_GIT_REF")]
        rollback_to: Option<String>,
        /// Make the views read with their owner's rights, which bypasses row-level security
        #[arg(long)]
        owner_rights: bool,
    },
    /// A reference page of every module and fragment, as `README.md`
    #[command(after_help = "Example:\n  items gen markdown --out schemas/generated/markdown")]
    Markdown {
        #[command(flatten)]
        out: Out,
        #[command(flatten)]
        table: Table,
    },
    /// The schemas for whole lists, after a version file was edited by hand
    #[command(after_help = "Example:\n  items gen bundles --check")]
    Bundles {
        /// The folder to write to [default: the schema folder]
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
    },
    /// Types, and a reader and writer of lists, for TypeScript with Ajv 8 and re2js
    #[command(after_help = "Example:\n  items gen typescript --out src/items")]
    Typescript {
        #[command(flatten)]
        out: Out,
    },
    /// A package of typed classes, for the Python library `item_schema`
    #[command(after_help = "Example:\n  items gen python --out game_items")]
    Python {
        #[command(flatten)]
        out: Out,
    },
    /// OpenAPI 3.1 components for the newest layouts, as `openapi.json`, for other languages' generators
    #[command(after_help = "Example:\n  items gen openapi --out schemas/generated/openapi")]
    Openapi {
        #[command(flatten)]
        out: Out,
    },
    /// The definitions as they are in effect, as `catalog.json` for generated code and `catalog.sql`
    #[command(
        after_help = "Example:\n  items gen catalog --definitions items --out backend/catalog"
    )]
    Catalog {
        #[command(flatten)]
        out: Out,
        #[command(flatten)]
        definitions: Folder,
    },
    /// A schema with which editors complete a catalog's tags and ids, as `definitions.schema.json` in its folder
    #[command(after_help = "Example:\n  items gen editor --definitions items")]
    Editor {
        #[command(flatten)]
        definitions: Folder,
    },
    /// USTRUCTs and UENUMs for Unreal Engine 5, as `ItemContract.h`
    #[command(after_help = "Example:\n  items gen unreal --out Source/Game/Items --api GAME_API")]
    Unreal {
        #[command(flatten)]
        out: Out,
        /// The macro that exports the structs from their module, such as `GAME_API`
        #[arg(long, value_name = "MACRO")]
        api: Option<String>,
        /// Your base of the modules, which has an `int32 SchemaVersion` [default: the header declares one]
        #[arg(long, value_name = "STRUCT")]
        base: Option<String>,
        /// The header that declares that base [default: its name without the `F`]
        #[arg(long, value_name = "PATH", requires = "base")]
        include: Option<String>,
        /// Modules and fragments to leave out
        #[arg(long, value_name = "NAME,..", value_delimiter = ',')]
        except: Vec<String>,
    },
}

impl Generate {
    pub fn run(self, schemas: &Path) -> Result<Status, Failure> {
        let contract = Contract::read(schemas)?;
        let (generated, Out { out }): (Generated, _) = match self.target {
            Target::Rust { out, except } => (generate::rust(&contract, &except)?, out),
            Target::Sql { out, table, rollback_to, owner_rights } => {
                let table = generate::Table { owner_rights, ..table.into() };
                let generated = match rollback_to {
                    None => generate::sql(&contract, &table)?,
                    Some(older) => {
                        let rollback = Rollback::to_release(&contract, &older)?;
                        generate::sql_with_rollback(&rollback, &table)?
                    }
                };
                (generated, out)
            }
            Target::Markdown { out, table } => (generate::markdown(&contract, &table.into())?, out),
            Target::Bundles { out } => {
                return bundles(&contract, out.as_deref().unwrap_or(schemas), self.check);
            }
            Target::Csharp { out, namespace } => (generate::csharp(&contract, &namespace)?, out),
            Target::Typescript { out } => (generate::typescript(&contract), out),
            Target::Python { out } => (generate::python(&contract), out),
            Target::Openapi { out } => (generate::openapi(&contract), out),
            Target::Catalog { out, definitions } => {
                definitions.verify_outside(&out.out)?;
                (generate::catalog(&definitions.read(&contract)?)?, out)
            }
            Target::Editor { definitions } => {
                (generate::editor(&definitions.read(&contract)?)?, Out { out: definitions.dir })
            }
            Target::Unreal { out, api, base, include, except } => {
                let [api, base, include] = [&api, &base, &include].map(Option::as_deref);
                (
                    generate::unreal(
                        &contract,
                        &generate::Header { api, base, include, except: &except },
                    )?,
                    out,
                )
            }
        };
        report(
            &if self.check { generated.compare(&out) } else { generated.write(&out) }?,
            self.check,
        )
    }
}

fn bundles(contract: &Contract, dir: &Path, is_check: bool) -> Result<Status, Failure> {
    let mut out = Output::new();
    contract.adjustments().iter().try_for_each(|adjustment| writeln!(out, "{adjustment}"))?;
    out.flush()?;
    report(&generate::bundles(contract, dir, is_check)?, is_check)
}

fn report(Changes { written, removed, .. }: &Changes, is_check: bool) -> Result<Status, Failure> {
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

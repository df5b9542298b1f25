use std::path::Path;

use item_schema::{ClientKind, Contract};

use crate::output::Output;
use crate::{Failure, Status};

/// Record the builds of a client that the backend supports
///
/// `items migrate --client` serves such a build, `items merge` takes its saves, and so does generated code.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  items client add 1.4 --from release-1.4\n  items client add 1.5"
)]
pub struct Client {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Record what a build that is made from the schema folder knows
    #[command(after_help = "Example:\n  items client add 1.4 --from release-1.4")]
    Add {
        /// What the build is called, such as its version
        name: String,

        /// The older schemas that the build was made from: a folder, or a git revision
        #[arg(long, value_name = "DIR_OR_GIT_REF")]
        from: Option<String>,

        /// The build is not Unreal, and keeps fractions of a second, long integers and absent lists as they are
        #[arg(long)]
        exact: bool,
    },
    /// End the support of a build
    #[command(after_help = "Example:\n  items client remove 1.4")]
    Remove {
        /// What the build is called
        name: String,
    },
    /// Print the name of each build
    #[command(after_help = "Example:\n  items client list")]
    List,
}

impl Client {
    pub fn run(self, schemas: &Path) -> Result<Status, Failure> {
        let mut out = Output::new();
        match self.action {
            Action::Add { name, from, exact } => {
                let kind = if exact { ClientKind::Exact } else { ClientKind::Unreal };
                let contract = Contract::read(schemas)?;
                contract.add_client(&name, kind, from.as_deref())?;
                for module in contract.restricted() {
                    writeln!(
                        out,
                        "{module} has a secret, so no client is sent it or can change it"
                    )?;
                }
                writeln!(
                    out,
                    "recorded the client {name}; run `items gen` again for your backend"
                )?;
            }
            Action::Remove { name } => {
                Contract::remove_client(schemas, &name)?;
                writeln!(out, "removed the client {name}; run `items gen` again for your backend")?;
            }
            Action::List => {
                Contract::read(schemas)?.clients().try_for_each(|name| writeln!(out, "{name}"))?;
            }
        }
        out.flush().map(|()| Status::Fine)
    }
}

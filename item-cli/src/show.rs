use std::path::Path;

use item_schema::Contract;

use crate::definitions::Folder;
use crate::output::{Format, Output, inert};
use crate::{Failure, Status, complain};

/// Print a definition's values in effect, where each comes from, and what refers to it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  items show iron_sword --definitions items")]
pub struct Show {
    /// Its id, or an alias
    id: String,

    #[command(flatten)]
    definitions: Folder,

    /// How to print it; `json` gives a definition file that needs no other
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

impl Show {
    pub fn run(self, schemas: &Path) -> Result<Status, Failure> {
        let (definitions, mut out) =
            (self.definitions.read(&Contract::read(schemas)?)?, Output::new());
        let text = definitions.show(&self.id).and_then(|shown| match self.format {
            Format::Text => Ok(inert(&shown.to_string())),
            Format::Json => shown.to_json(),
        });
        match text {
            Ok(text) => write!(out, "{text}").and_then(|()| out.flush()).map(|()| Status::Fine),
            Err(error) => {
                complain(error);
                Ok(Status::InputAtFault)
            }
        }
    }
}

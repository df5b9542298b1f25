use std::path::Path;

use item_schema::Contract;

use crate::output::Output;
use crate::{Failure, Status, complain};

/// Print a valid list that holds one module
#[derive(clap::Args)]
#[command(after_help = "Example:\n  items sample RemnantItemState | items validate -")]
pub struct Sample {
    /// The module's name
    name: String,
}

impl Sample {
    pub fn run(self, schemas: &Path) -> Result<Status, Failure> {
        match Contract::read(schemas)?.sample(&self.name) {
            Ok(list) => {
                let mut out = Output::new();
                write!(out, "{list}")?;
                out.flush().map(|()| Status::Fine)
            }
            Err(error) => {
                complain(error);
                Ok(Status::InputAtFault)
            }
        }
    }
}

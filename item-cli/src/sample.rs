use std::path::Path;

use item_schema::{Contract, definitions};

use crate::output::Output;
use crate::{Failure, Status, complain};

/// Print a valid list that holds one module, or a definition that has one fragment
#[derive(clap::Args)]
#[command(after_help = "Example:\n  items sample RemnantItemState | items validate -")]
pub struct Sample {
    /// The name of the module or fragment
    name: String,
}

impl Sample {
    pub fn run(self, schemas: &Path) -> Result<Status, Failure> {
        let contract = Contract::read(schemas)?;
        let is_fragment = contract.fragments().any(|name| name.eq_ignore_ascii_case(&self.name));
        match if is_fragment {
            definitions::sample(&contract, &self.name)
        } else {
            contract.sample(&self.name)
        } {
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

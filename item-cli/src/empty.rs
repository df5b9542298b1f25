//! A command that had nothing to work on.

use crate::{Status, complain};

#[derive(clap::Args)]
pub struct OnEmpty {
    /// Succeed even if there is nothing to work on, as with an empty table, rows that `--at` misses, or before a first release
    #[arg(long)]
    allow_empty: bool,
}

impl OnEmpty {
    /// Fails, and says so on standard error whatever the format of the output.
    pub fn report(&self, message: &str) -> Status {
        if self.allow_empty {
            return Status::Fine;
        }
        complain(format!("{message}; if that is expected, give `--allow-empty`"));
        Status::InputAtFault
    }
}

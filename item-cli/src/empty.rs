//! A command that had nothing to work on.

use std::io::{self, Write};

use console::style;

use crate::{Status, complain};

#[derive(clap::Args)]
pub struct OnEmpty {
    /// Exit with 1 if there is nothing to work on, as after a `psql |` that failed
    #[arg(long)]
    fail_on_empty: bool,
}

impl OnEmpty {
    /// Says so on standard error, whatever the format of the output.
    pub fn report(&self, message: &str) -> Status {
        if self.fail_on_empty {
            complain(message);
            return Status::InputAtFault;
        }
        let label = style("warning:").for_stderr().yellow().bold();
        _ = writeln!(io::stderr(), "{label} {message}; `--fail-on-empty` makes this an error");
        Status::Fine
    }
}

use clap::CommandFactory;
use clap_complete::Shell;

use crate::output::Output;
use crate::{Arguments, Failure, Status};

/// Print a script that completes this command in a shell
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  items completions bash > ~/.local/share/bash-completion/completions/items"
)]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result<Status, Failure> {
        // The generator panics if it cannot write.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "items", &mut script);
        let mut out = Output::new();
        out.write_line(script.trim_ascii_end())?;
        out.flush().map(|()| Status::Fine)
    }
}

//! The `items` command: arguments, streaming and printing around the public API of `item-schema`.

mod check;
mod client;
mod completions;
mod definitions;
mod empty;
mod generate;
mod github;
mod import;
mod input;
mod merge;
mod migrate;
mod output;
mod sample;
mod sheet;
mod show;
mod source;
mod stacks;
mod summary;
mod support;
mod validate;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{Parser, Subcommand};
use console::style;

/// Works with game items' payloads, from their schema folder alone.
#[derive(Parser)]
#[command(name = "items", version, after_help = AFTER_HELP)]
struct Arguments {
    /// The schema folder
    #[arg(long, global = true, value_name = "DIR", default_value = "schemas")]
    schemas: PathBuf,

    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Example:
  items validate payload.json

Exit status: 0 fine, 1 the input is at fault, 2 the command could not run.";

#[derive(Subcommand)]
enum Command {
    Validate(validate::Validate),
    Migrate(migrate::Migrate),
    Merge(merge::Merge),
    Client(client::Client),
    Check(check::Check),
    Sample(sample::Sample),
    Show(show::Show),
    Sheet(sheet::Sheet),
    History(support::History),
    Audit(support::Audit),
    Repair(support::Repair),
    Import(import::Import),
    #[command(name = "gen")]
    Generate(generate::Generate),
    Completions(completions::Completions),
}

/// The exit status of a command. With several inputs, the greatest counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Fine = 0,
    InputAtFault = 1,
    CouldNotRun = 2,
}

/// What stops a command.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Schema(#[from] item_schema::Error),
    #[error(transparent)]
    Read(#[from] io::Error),
    #[error(transparent)]
    Saves(#[from] item_inventory::SaveFileError),
    #[error(transparent)]
    Archive(#[from] item_inventory::StorageError),
    #[error("cannot write the output: {0}")]
    Write(io::Error),
    #[error("cannot start the threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
}

impl Failure {
    fn of_file(path: &Path) -> impl FnOnce(io::Error) -> Failure {
        move |error| {
            Failure::Read(io::Error::new(error.kind(), format!("{}: {error}", path.display())))
        }
    }
}

fn complain(message: impl std::fmt::Display) {
    let message = output::inert(&message.to_string());
    // With standard error closed, there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{} {message}", style("error:").for_stderr().red().bold());
}

/// Runs the command, and gives its exit status. The first argument is the program's name. `--help` and a wrong
/// argument end the process.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    // `console` lets `CLICOLOR_FORCE` win over this, and clap does not.
    if std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) {
        console::set_colors_enabled(false);
        console::set_colors_enabled_stderr(false);
    }
    let Arguments { schemas, command } = Arguments::parse_from(arguments);
    let outcome = match command {
        Command::Migrate(command) => command.run(&schemas),
        Command::Merge(command) => command.run(&schemas),
        Command::Client(command) => command.run(&schemas),
        Command::Check(command) => command.run(&schemas),
        Command::Validate(command) => command.run(&schemas),
        Command::Sample(command) => command.run(&schemas),
        Command::Show(command) => command.run(&schemas),
        Command::Sheet(command) => command.run(&schemas),
        Command::History(command) => command.run(),
        Command::Audit(command) => command.run(),
        Command::Repair(command) => command.run(),
        Command::Import(command) => command.run(&schemas),
        Command::Generate(command) => command.run(&schemas),
        Command::Completions(command) => command.run(),
    };
    let status = outcome.unwrap_or_else(|failure| {
        if !matches!(&failure, Failure::Write(error) if error.kind() == io::ErrorKind::BrokenPipe) {
            complain(&failure);
        }
        match failure {
            Failure::Schema(item_schema::Error::Definitions(_)) => Status::InputAtFault,
            _ => Status::CouldNotRun,
        }
    });
    status as u8
}

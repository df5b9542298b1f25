//! What people expect of any command.

use std::process::{Command, Output};

use crate::{SCHEMAS, items};

const TAMPERED: &str = "examples/remnant/tampered.json";

/// Runs from the root of the workspace.
fn run(arguments: &[&str], prepare: impl FnOnce(&mut Command) -> &mut Command) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_items"));
    command.args(arguments).current_dir(format!("{SCHEMAS}/..")).env_remove("NO_COLOR");
    prepare(&mut command).output().unwrap()
}

/// This command and all below it, each with its help.
fn helps(command: &str) -> Vec<(String, String)> {
    let help = items(&command.split(' ').skip(1).chain(["--help"]).collect::<Vec<_>>(), "").out;
    let lines = help.lines().skip_while(|line| !["Commands:", "Targets:"].contains(line)).skip(1);
    let names = lines.map_while(|line| line.split_whitespace().next());
    let below =
        names.filter(|name| *name != "help").flat_map(|name| helps(&format!("{command} {name}")));
    below.chain([(command.to_owned(), help.clone())]).collect()
}

#[test]
fn version_is_that_of_the_package() {
    assert_eq!(items(&["--version"], "").out, format!("items {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn every_help_has_an_example_that_the_command_accepts() {
    let helps = helps("items");
    assert_eq!(helps.len(), 34);
    for (command, help) in helps {
        let example = help.split_once("Example:\n").and_then(|(_, rest)| rest.lines().next());
        let call =
            example.and_then(|line| line.split(['|', '>']).find(|call| call.contains(&command)));
        let arguments: Vec<_> = call.expect(&command).split_whitespace().skip(1).collect();
        let outcome = items(&arguments, "");
        assert!(!outcome.errors.contains("--help"), "{command}: {outcome:?}");
    }
}

#[test]
fn each_shell_gets_completions_of_commands_and_options() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = items(&["completions", shell], "").out;
        assert!(
            ["validate", "csharp", "lenient"].iter().all(|word| script.contains(word)),
            "{shell}"
        );
    }
}

#[test]
fn no_color_wins_even_over_forced_colour() {
    for arguments in
        [&["validate", TAMPERED][..], &["sample", "Nothing"], &["--help"], &["--wrong"]]
    {
        let has_colour = |no_color| {
            let variables = [("CLICOLOR_FORCE", "1"), ("NO_COLOR", no_color)];
            let Output { stdout, stderr, .. } = run(arguments, |command| command.envs(variables));
            [stdout, stderr].concat().contains(&0x1B)
        };
        assert_eq!(["", "1"].map(has_colour), [true, false], "{arguments:?}");
    }
}

#[test]
fn a_closed_pipe_ends_each_command_quietly() {
    let folder = tempfile::TempDir::new().unwrap();
    let scratch = folder.path().to_str().unwrap();
    for arguments in [
        &["validate", TAMPERED][..],
        &["validate", "--definitions", "examples/remnant/items"],
        &["migrate", "examples/remnant/relic-v1.json"],
        &["check", "--against", "tests/released/0.1/schemas/example"],
        &["sample", "VeiledState"],
        &["import", "schemas/modules/VeiledState/v1.schema.json", "--name=A", "--schemas", scratch],
        &["gen", "sql", "--out", scratch],
        &["completions", "bash"],
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let Output { status, stderr, .. } = run(arguments, |command| command.stdout(writer));
        // Another test's fork can hold the reader open for a moment, so the status may be any of ours.
        assert!(matches!(status.code(), Some(0..=2)), "{arguments:?}: {status}");
        assert_eq!(String::from_utf8_lossy(&stderr), "", "{arguments:?}");
    }
}

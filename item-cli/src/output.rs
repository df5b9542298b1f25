//! Standard output.

use std::fmt;
use std::io::{self, BufWriter, IsTerminal, Write};

use crate::Failure;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For people
    Text,
    /// One JSON document, for scripts
    Json,
}

/// Buffers, and keeps its errors apart from those of reading.
pub struct Output {
    out: BufWriter<io::Stdout>,
    pub is_terminal: bool,
}

impl Output {
    pub fn new() -> Output {
        Output { out: BufWriter::new(io::stdout()), is_terminal: io::stdout().is_terminal() }
    }

    /// Lets `write!` be used on it.
    pub fn write_fmt(&mut self, arguments: fmt::Arguments<'_>) -> Result<(), Failure> {
        self.out.write_fmt(arguments).map_err(Failure::Write)
    }

    pub fn write_line(&mut self, bytes: &[u8]) -> Result<(), Failure> {
        self.out.write_all(bytes).and_then(|()| self.out.write_all(b"\n")).map_err(Failure::Write)
    }

    pub fn flush(&mut self) -> Result<(), Failure> {
        self.out.flush().map_err(Failure::Write)
    }
}

/// Such as "1 list" or "2 lists".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The text of a JSON object, with its keys in this order whichever features serde_json has.
macro_rules! object {
    ($($key:literal: $value:expr,)*) => {
        format!("{{{}}}", [$(format!("\"{}\":{}", $key, serde_json::json!($value))),*].join(","))
    };
}

pub(crate) use object;

/// Adds `key`, whose JSON must not be rounded, to the text of an object.
pub fn with_key(object: &str, key: Option<&str>) -> String {
    format!("{},\"key\":{}}}", &object[..object.len() - 1], key.unwrap_or("null"))
}

/// What goes before a finding about the list of that key.
pub fn key_prefix(key: Option<&str>) -> String {
    key.map(|key| format!("key {key}: ")).unwrap_or_default()
}

/// A message can quote a user's file. No line of it may be a command to a terminal, or to GitHub Actions,
/// which obeys `::` at the start of a line and `##[` anywhere, on either stream.
pub fn inert(message: &str) -> String {
    let lines = message.split('\n').map(|line| {
        let line = line.replace(char::is_control, " ").replace("##[", "## [");
        if line.trim_start().starts_with("::") { line.replacen("::", ": :", 1) } else { line }
    });
    Vec::from_iter(lines).join("\n")
}

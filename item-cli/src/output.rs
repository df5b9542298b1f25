//! Standard output.

use std::fmt;
use std::io::{self, BufWriter, IsTerminal, Write};

use item_schema::Finding;
use serde::Serialize;
use serde_json::Serializer;
use serde_json::ser::Formatter;
use serde_json::value::RawValue;

use crate::Failure;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For people
    Text,
    /// For scripts
    Json,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum ReportFormat {
    /// For people
    Text,
    /// One JSON document, for scripts
    Json,
    /// Annotations on a pull request, from a step of GitHub Actions
    Github,
}

/// Buffers, and keeps its errors apart from those of reading.
pub struct Output {
    out: BufWriter<io::Stdout>,
    pub is_terminal: bool,
    is_streaming: bool,
}

impl Output {
    pub fn new() -> Output {
        Output {
            out: BufWriter::new(io::stdout()),
            is_terminal: io::stdout().is_terminal(),
            is_streaming: false,
        }
    }

    /// Lets `write!` be used on it.
    pub fn write_fmt(&mut self, arguments: fmt::Arguments<'_>) -> Result<(), Failure> {
        self.out.write_fmt(arguments).map_err(Failure::Write)
    }

    pub fn write_line(&mut self, bytes: &[u8]) -> Result<(), Failure> {
        self.out.write_all(bytes).and_then(|()| self.out.write_all(b"\n")).map_err(Failure::Write)
    }

    /// Prints one JSON document, and flushes.
    pub fn json(&mut self, document: &impl Serialize) -> Result<(), Failure> {
        self.finish(document, b"{")
    }

    /// Adds to the array with which a JSON document starts, so that millions of elements need no memory.
    pub fn stream(&mut self, key: &str, element: &impl Serialize) -> Result<(), Failure> {
        match std::mem::replace(&mut self.is_streaming, true) {
            false => write!(self, "{{\"{key}\":[")?,
            true => write!(self, ",")?,
        }
        self.serialize(element, b"\n{")
    }

    /// Ends that document with the keys of `rest`.
    pub fn end_stream(&mut self, key: &str, rest: &impl Serialize) -> Result<(), Failure> {
        match self.is_streaming {
            false => write!(self, "{{\"{key}\":[],")?,
            true => write!(self, "\n],")?,
        }
        self.finish(rest, b"")
    }

    fn finish(&mut self, object: &impl Serialize, opening: &'static [u8]) -> Result<(), Failure> {
        self.serialize(object, opening)?;
        self.write_line(b"")?;
        self.flush()
    }

    /// Writes `opening` in place of the object's first brace.
    fn serialize(
        &mut self,
        object: &impl Serialize,
        opening: &'static [u8],
    ) -> Result<(), Failure> {
        let mut serializer = Serializer::with_formatter(&mut self.out, ObjectPerLine { opening });
        object.serialize(&mut serializer).map_err(|error| Failure::Write(error.into()))
    }

    pub fn flush(&mut self) -> Result<(), Failure> {
        self.out.flush().map_err(Failure::Write)
    }
}

/// Compact JSON, in which each object inside the outermost one starts a line.
struct ObjectPerLine {
    opening: &'static [u8],
}

impl Formatter for ObjectPerLine {
    fn begin_object<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        writer.write_all(std::mem::replace(&mut self.opening, b"\n{"))
    }
}

pub fn json_line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every key is a string") + "\n"
}

/// Such as "1 list" or "2 lists".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A finding about a list, with the key of that list.
pub struct Keyed {
    pub finding: Finding,
    pub key: Option<Box<RawValue>>,
}

impl Keyed {
    /// What goes before the finding in text.
    pub fn prefix(&self) -> String {
        self.key.as_ref().map(|key| format!("key {key}: ")).unwrap_or_default()
    }

    /// In JSON it has `key` only if keys were asked for.
    pub fn json(&self, has_keys: bool) -> impl Serialize {
        #[derive(Serialize)]
        struct Json<'a> {
            #[serde(flatten)]
            finding: &'a Finding,
            #[serde(skip_serializing_if = "Option::is_none")]
            key: Option<Option<&'a RawValue>>,
        }
        Json { finding: &self.finding, key: has_keys.then_some(self.key.as_deref()) }
    }
}

/// A message can quote a user's file. No line of it may be a command to a terminal, or to GitHub Actions,
/// which obeys `::` at the start of a line and `##[` anywhere, on either stream.
pub fn inert(message: &str) -> String {
    let lines = message.split('\n').map(|line| {
        let line = printable(line).replace("##[", "## [");
        if line.trim_start().starts_with("::") { line.replacen("::", ": :", 1) } else { line }
    });
    Vec::from_iter(lines).join("\n")
}

/// A file must not be able to send the terminal commands.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

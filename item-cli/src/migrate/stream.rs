//! Migrates every list in a file or stream.

use std::io;
use std::path::Path;

use item_model::{Json, offset_in};
use item_schema::{Finding, LoadError};

use crate::input::{Document, Input, Listed, MAX_DOCUMENT_BYTES, Places, Seen};
use crate::output::Keyed;

/// One document of an input after migration.
#[derive(Default)]
pub struct Row {
    /// Without the end of the line.
    pub bytes: Vec<u8>,
    /// What is not at the version wanted, in the order of the document.
    pub kept: Vec<Keyed>,
    pub seen: Seen,
}

/// The text of a list after migration, and the findings about its entries.
type Outcome = Result<(String, Vec<Finding>), LoadError>;

pub struct Job<'a> {
    pub migrate: &'a (dyn Fn(&[u8]) -> Outcome + Sync),
    pub file: &'a Path,
    pub places: Places<'a>,
    /// Whether the output goes to a client, which gets nothing that was not read, since that may have secrets.
    pub is_for_client: bool,
}

impl Job<'_> {
    /// Gives `sink` each document in order. Whatever is not a list is passed on as it came, except to a client.
    pub fn run<E: From<io::Error>>(
        &self,
        input: Input<'_>,
        mut sink: impl FnMut(Row) -> Result<(), E>,
    ) -> Result<(), E> {
        // A blank line is a NULL row, so each is kept: line N of the output is row N of the input.
        let (work, mut next_line) =
            (|document: Document<'_>| (document.line, self.row(document)), 1);
        let lines = input.process(MAX_DOCUMENT_BYTES, work, |(line, row)| {
            let row = row?;
            let mut blank_lines = std::mem::replace(&mut next_line, line + 1)..line;
            blank_lines.try_for_each(|_| sink(Row::default()))?;
            sink(row)
        })?;
        (next_line..=lines).try_for_each(|_| sink(Row::default()))
    }

    fn row(&self, Document { line, bytes, .. }: Document<'_>) -> io::Result<Row> {
        if bytes.len() > MAX_DOCUMENT_BYTES {
            let limit = MAX_DOCUMENT_BYTES >> 20;
            let message = format!("line {line} is over {limit} MiB, too long even to pass on");
            return Err(io::Error::new(io::ErrorKind::InvalidData, message));
        }
        let seen = if bytes.is_empty() { Seen::default() } else { Seen::ONE_LIST };
        let mut row = Row { seen, ..Row::default() };
        if self.places.at.is_none() {
            self.add(&mut row, bytes, (self.migrate)(bytes), line, None);
        } else if let Err(error) = self.add_document(&mut row, bytes, line) {
            self.add(&mut row, bytes, Err(error), line, None);
        }
        Ok(row)
    }

    /// Adds the list in `bytes`, which starts on `line`.
    fn add(
        &self,
        row: &mut Row,
        bytes: &[u8],
        result: Outcome,
        line: usize,
        list: Option<&Listed<'_>>,
    ) {
        row.bytes.extend(match &result {
            Ok((json, _)) => json.as_bytes(),
            Err(_) if !self.is_for_client => bytes,
            Err(_) if list.is_some() => b"null",
            Err(_) => b"",
        });
        let findings = match result {
            Ok((_, findings)) => findings,
            Err(error) => vec![Finding::from(&error)],
        };
        for mut finding in findings {
            finding.place_in(self.file, None, line, 1);
            row.kept.push(Keyed { finding, key: list.and_then(Listed::key) });
        }
    }

    /// Adds nothing if it fails.
    fn add_document(&self, row: &mut Row, bytes: &[u8], mut line: usize) -> Result<(), LoadError> {
        let text = str::from_utf8(bytes).map_err(|_| LoadError::Encoding)?;
        let text = text.trim_start_matches('\u{feff}').trim_ascii_end();
        let (lists, mut copied) = (self.places.lists(text)?, 0);
        if self.is_for_client && lists.has_repeated_key {
            // What was passed over may be a list, so only the last member with each key goes on.
            return self.add_document(row, Json::parse(text)?.to_string().as_bytes(), line);
        }
        row.seen = Seen::of(&lists);
        if self.is_for_client && !lists.has_place {
            return Ok(());
        }
        for list in &lists.all {
            // A match inside another has been written with that one.
            let (start, bytes) = (offset_in(text, list.text), list.text.as_bytes());
            let Some(between) = text.get(copied..start) else { continue };
            row.bytes.extend(between.as_bytes());
            line += between.matches('\n').count();
            self.add(row, bytes, (self.migrate)(bytes), line, Some(list));
            line += list.text.matches('\n').count();
            copied = start + bytes.len();
        }
        row.bytes.extend(&text.as_bytes()[copied..]);
        Ok(())
    }
}

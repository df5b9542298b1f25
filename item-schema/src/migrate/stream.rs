//! Migrates every list in a file or stream.

use std::io;

use item_core::LoadError;

use super::{Migrated, Unmigrated};
use crate::input::{Document, Input, MAX_DOCUMENT_BYTES, Places, Seen, offset_in};

/// One document of an input after migration.
#[derive(Default)]
pub struct Row {
    /// Without the end of the line.
    pub bytes: Vec<u8>,
    /// In the order of the document.
    pub kept: Vec<Kept>,
    /// What it had to work on.
    pub seen: Seen,
}

/// Something that is not at the version wanted.
pub struct Kept {
    /// The line on which it starts.
    pub line: usize,
    /// The JSON of its list's key.
    pub key: Option<String>,
    /// An error is about the list or the document as a whole.
    pub entry: Result<Unmigrated, LoadError>,
}

impl Kept {
    /// The version that the entry came at.
    pub fn version(&self) -> Option<u32> {
        self.entry.as_ref().ok()?.version
    }

    /// A word for the reason.
    pub fn kind(&self) -> &'static str {
        self.entry.as_ref().map_or("no-list", |entry| entry.kind)
    }
}

type Migrate<'a> = &'a (dyn Fn(&[u8]) -> Result<Migrated, LoadError> + Sync);

/// Gives `sink` each document in order. What is no list is passed on as it came, as is all around the lists.
pub fn migrate_input<E: From<io::Error>>(
    migrate: Migrate<'_>,
    input: Input<'_>,
    places: Places<'_>,
    mut sink: impl FnMut(Row) -> Result<(), E>,
) -> Result<(), E> {
    let work = |Document { line, bytes, .. }: Document<'_>| {
        if bytes.len() > MAX_DOCUMENT_BYTES {
            let message = format!(
                "line {line} is over {} MiB, too long even to pass on",
                MAX_DOCUMENT_BYTES >> 20
            );
            return Err(io::Error::new(io::ErrorKind::InvalidData, message));
        }
        let seen = if bytes.is_empty() { Seen::default() } else { Seen::ONE_LIST };
        let mut row = Row { seen, ..Row::default() };
        if places.at.is_none() {
            row.add(bytes, migrate(bytes), line, None);
        } else if let Err(error) = row.add_document(bytes, migrate, line, places) {
            row.add(bytes, Err(error.into()), line, None);
        }
        Ok((line, row))
    };
    // A blank line is a NULL row, so each is kept: line N of the output is row N of the input.
    let mut next_line = 1;
    let lines = input.process(MAX_DOCUMENT_BYTES, work, |done| {
        let (line, row) = done?;
        (std::mem::replace(&mut next_line, line + 1)..line)
            .try_for_each(|_| sink(Row::default()))?;
        sink(row)
    })?;
    (next_line..=lines).try_for_each(|_| sink(Row::default()))
}

impl Row {
    /// Adds a list that starts on `line`.
    fn add(
        &mut self,
        list: &[u8],
        result: Result<Migrated, LoadError>,
        line: usize,
        key: Option<String>,
    ) {
        match result {
            Ok(Migrated { json, unmigrated }) => {
                self.bytes.extend(json.as_bytes());
                self.kept.extend(unmigrated.into_iter().map(|entry| Kept {
                    line: line + entry.lines_down,
                    key: key.clone(),
                    entry: Ok(entry),
                }));
            }
            Err(error) => {
                self.bytes.extend(list);
                self.kept.push(Kept { line, key, entry: Err(error) });
            }
        }
    }

    /// Adds nothing if it fails.
    fn add_document(
        &mut self,
        bytes: &[u8],
        migrate: Migrate<'_>,
        mut line: usize,
        places: Places<'_>,
    ) -> Result<(), LoadError> {
        let text = str::from_utf8(bytes).map_err(|_| LoadError::Encoding)?.trim_ascii_end();
        let (lists, mut copied) = (places.lists(text)?, 0);
        self.seen = Seen::of(&lists);
        for list in lists.all {
            // A match inside another has been written with that one.
            let start = offset_in(text, list.text);
            let Some(between) = text.get(copied..start) else { continue };
            self.bytes.extend(between.as_bytes());
            line += between.matches('\n').count();
            self.add(list.text.as_bytes(), migrate(list.text.as_bytes()), line, list.key());
            line += list.text.matches('\n').count();
            copied = start + list.text.len();
        }
        self.bytes.extend(&text.as_bytes()[copied..]);
        Ok(())
    }
}

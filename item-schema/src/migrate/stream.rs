//! Migrates every list in a file or stream.

use std::io;

use item_core::LoadError;

use super::{Migrated, Unmigrated};
use crate::input::{Document, Input, MAX_DOCUMENT_BYTES};

/// One document of an input after migration: its bytes, and what is unmigrated in it and on which line.
pub struct Row {
    /// Without the end of the line.
    pub bytes: Vec<u8>,
    /// An error is about the document as a whole.
    pub unmigrated: Vec<(usize, Result<Unmigrated, LoadError>)>,
}

/// Gives `sink` each document in order. One that is no list is passed on as it came.
pub fn migrate_input<E: From<io::Error>>(
    migrate: impl Fn(&[u8]) -> Result<Migrated, LoadError> + Sync,
    input: Input<'_>,
    mut sink: impl FnMut(Row) -> Result<(), E>,
) -> Result<(), E> {
    let work = |Document { line, bytes }: Document<'_>| {
        if bytes.len() > MAX_DOCUMENT_BYTES {
            let message = format!(
                "line {line} is over {} MiB, too long even to pass on",
                MAX_DOCUMENT_BYTES >> 20
            );
            return Err(io::Error::new(io::ErrorKind::InvalidData, message));
        }
        Ok((
            line,
            match migrate(bytes) {
                Ok(Migrated { json, unmigrated }) => Row {
                    bytes: json.into_bytes(),
                    unmigrated: unmigrated
                        .into_iter()
                        .map(|entry| (line + entry.lines_down, Ok(entry)))
                        .collect(),
                },
                Err(error) => Row { bytes: bytes.to_vec(), unmigrated: vec![(line, Err(error))] },
            },
        ))
    };
    // A blank line is a NULL row, so each is kept: line N of the output is row N of the input.
    let mut next_line = 1;
    let blank = || Row { bytes: Vec::new(), unmigrated: Vec::new() };
    let lines = input.process(MAX_DOCUMENT_BYTES, work, |done| {
        let (line, row) = done?;
        (std::mem::replace(&mut next_line, line + 1)..line).try_for_each(|_| sink(blank()))?;
        sink(row)
    })?;
    (next_line..=lines).try_for_each(|_| sink(blank()))
}

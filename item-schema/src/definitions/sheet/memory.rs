//! What a row was when it was exported, so that an edit can be told from a change in the files.
//!
//! It is one cell, `v1:ENTRIES:ID`, which travels with its row. There is an entry for each cell that was not empty:
//! the CRC-32 of the column's name, `.` or for an inherited value `~`, and the CRC-32 of the cell's text.

use std::fmt::Write;

use super::grid::Cell;

const PREFIX: &str = "v1:";
const ENTRY_BYTES: usize = 17;

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub column: u32,
    pub is_own: bool,
    pub value: u32,
}

/// A spreadsheet does not keep carriage returns.
pub(super) fn hash(text: &str) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    text.split('\r').for_each(|part| hasher.update(part.as_bytes()));
    hasher.finalize()
}

pub(super) fn write(id: &str, entries: impl Iterator<Item = Entry>) -> Cell {
    let mut text = PREFIX.to_owned();
    for Entry { column, is_own, value } in entries {
        _ = write!(text, "{column:08x}{}{value:08x}", if is_own { '.' } else { '~' });
    }
    Cell::Text(format!("{text}:{id}"))
}

/// The id and the entries, unless the cell was tampered with.
pub(super) fn read(cell: &Cell) -> Option<(&str, Vec<Entry>)> {
    let (Cell::Text(text) | Cell::Field(text)) = cell else { return None };
    let (entries, id) = text.strip_prefix(PREFIX)?.split_once(':')?;
    let entries = (0..entries.len()).step_by(ENTRY_BYTES).map(|start| {
        let number =
            |from| u32::from_str_radix(entries.get(start + from..start + from + 8)?, 16).ok();
        Some(Entry {
            column: number(0)?,
            is_own: entries.get(start + 8..start + 9)? == ".",
            value: number(9)?,
        })
    });
    Some((id, entries.collect::<Option<_>>()?))
}

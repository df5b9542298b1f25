//! What a row was when it was exported, so that an edit can be told from a change in the files.
//!
//! It is one cell, `v1:ENTRIES:ID`, which travels with its row. There is an entry for each cell that had a value, or
//! whose value the row dropped: the CRC-32 of the column's name, `.` or for an inherited value `~`, and the CRC-32 of the
//! cell's text.
//!
//! The header has each fragment's version that is past 1, as in `exported Fuse=2`, since those hold for new rows too.

use std::fmt::Write;

use super::columns::MEMORY;
use super::grid::Cell;
use crate::definitions::values::FragmentKind;

const PREFIX: &str = "v1:";
const ENTRY_BYTES: usize = 17;

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub column: u32,
    /// Whether the row stated or dropped the value.
    pub is_own: bool,
    pub value: u32,
}

/// A spreadsheet does not keep carriage returns.
pub(super) fn hash(text: &str) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    text.split('\r').for_each(|part| hasher.update(part.as_bytes()));
    hasher.finalize()
}

/// An empty cell has the hash of an empty text.
pub(super) fn hash_cell(cell: Option<&Cell>) -> u32 {
    hash(&cell.map(Cell::text).unwrap_or_default())
}

pub(super) fn header(kinds: &[FragmentKind]) -> String {
    let later = kinds.iter().filter(|kind| kind.version > 1);
    later.fold(MEMORY.to_owned(), |header, kind| format!("{header} {}={}", kind.name, kind.version))
}

/// A header without its versions, if it is that of the memories.
pub(super) fn without_versions(header: &str) -> &str {
    let mut words = header.split_whitespace();
    let is_memory = words.next().is_some_and(|first| first.eq_ignore_ascii_case(MEMORY));
    if is_memory && words.all(|word| word.contains('=')) { MEMORY } else { header }
}

/// Whether the export that wrote this header had the fragment at its present version.
pub(super) fn has_version(header: &str, kind: &FragmentKind) -> bool {
    let mut versions = header.split_whitespace().filter_map(|word| word.rsplit_once('='));
    let own = versions.find(|(name, _)| name.eq_ignore_ascii_case(&kind.name));
    own.map_or("1", |(_, version)| version) == kind.version.to_string()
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

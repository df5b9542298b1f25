//! The cells of a sheet, whatever file it came from.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use crate::finding::Kind;
use crate::{Error, Finding};

/// The size of a file, of a workbook when it is unpacked, and of all the text in a sheet.
pub(super) const MAX_BYTES: u64 = 512 << 20;

/// The rows that are not empty and may stand above the header.
pub(super) const MAX_ROWS_ABOVE: usize = 20;

pub(super) fn too_large(file: &Path) -> Error {
    Error::file(file, format!("unpacked, it is larger than the limit of {} MiB", MAX_BYTES >> 20))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Xlsx,
    Csv,
}

impl Format {
    pub(super) fn of(file: &Path) -> Result<Format, Error> {
        match &*file.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase() {
            "xlsx" => Ok(Format::Xlsx),
            "csv" => Ok(Format::Csv),
            _ => Err(Error::file(
                file,
                "expected a name that ends in `.xlsx` or `.csv`; save it as one of those",
            )),
        }
    }
}

/// A cell that is not empty.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Cell {
    Text(String),
    /// A field of a CSV file, which may be text or a number.
    Field(String),
    Number(f64),
    Bool(bool),
    /// As `2026-01-31T12:00:00.000`.
    Date(String),
    /// Why it has no value.
    Broken(String),
}

impl Cell {
    /// As a header or a message has it.
    pub(super) fn text(&self) -> Cow<'_, str> {
        match self {
            Cell::Text(text) | Cell::Field(text) | Cell::Date(text) | Cell::Broken(text) => {
                text.into()
            }
            Cell::Number(number) => number.to_string().into(),
            Cell::Bool(flag) => flag.to_string().into(),
        }
    }

    pub(super) fn error(code: &str) -> Cell {
        Cell::Broken(format!("its formula ends in the error {code}"))
    }
}

/// A row and a column, each counted from 0.
pub(super) type Place = (u32, u32);

pub(super) struct Row {
    pub number: u32,
    /// By their columns, from left to right.
    pub cells: Vec<(u32, Cell)>,
}

impl Row {
    pub(super) fn get(&self, column: u32) -> Option<&Cell> {
        self.cells.binary_search_by_key(&column, |(own, _)| *own).ok().map(|at| &self.cells[at].1)
    }
}

pub(super) struct Grid {
    pub file: PathBuf,
    /// A CSV file has none.
    pub name: Option<String>,
    /// Whether commas part its fields, so that its numbers have points.
    pub is_comma_separated: bool,
    /// Those that are not empty.
    pub rows: Vec<Row>,
    /// The first and last cell of each merged range.
    pub merged: Vec<[Place; 2]>,
}

impl Grid {
    /// An error for each merged range that reaches below a row in one of these columns, which are sorted. Only its first
    /// cell has a value, so the others would count as emptied.
    pub(super) fn merges_below(&self, row: u32, columns: &[u32]) -> Vec<Finding> {
        let inside = self.merged.iter().filter(|[first, last]| {
            let next = columns.get(columns.partition_point(|at| *at < first.1));
            last.0 > row && next.is_some_and(|at| *at <= last.1)
        });
        let findings = inside.map(|[first, last]| {
            let cause = format!(
                "this cell is merged as far as {}; unmerge it, and give each cell its own value",
                self.cell_name(*last)
            );
            self.finding("cell-invalid", *first, cause)
        });
        findings.collect()
    }

    /// Such as `items!C7`.
    pub(super) fn cell_name(&self, (row, column): Place) -> String {
        let digits = std::iter::successors(Some(column), |rest| (rest / 26).checked_sub(1));
        let mut letters = Vec::from_iter(digits.map(|rest| char::from(b'A' + (rest % 26) as u8)));
        letters.reverse();
        let sheet = self.name.as_ref().map(|name| format!("{name}!")).unwrap_or_default();
        format!("{sheet}{}{}", String::from_iter(letters), u64::from(row) + 1)
    }

    pub(super) fn finding(&self, rule: &str, place: Place, message: impl Into<String>) -> Finding {
        Finding {
            file: Some(self.file.clone()),
            line: Some(place.0 as usize + 1),
            column: Some(place.1 as usize + 1),
            ..Finding::new(Kind::Cell(self.cell_name(place)), rule.to_owned(), message)
        }
    }
}

//! CSV files, in which an apostrophe keeps a spreadsheet from taking text for something else.

use std::io::Read;
use std::path::Path;

use csv::{ByteRecord, QuoteStyle, ReaderBuilder, Terminator, WriterBuilder};
use item_model::decode_text;

use super::grid::{Cell, Grid, MAX_ROWS_ABOVE, Row};
use crate::Error;

const SEPARATORS: [u8; 4] = *b",;\t|";

const ERRORS: [&str; 9] =
    ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#SPILL!", "#CALC!"];

/// Excel saves a number as it shows it, which is with this many digits.
const SHOWN_DIGITS: usize = 10;

/// As many as a spreadsheet has.
const MAX_COLUMNS: u32 = 16_384;

/// The reader keeps eight bytes for each field of a record, so a record is cut off here.
const MAX_ROW_BYTES: u64 = 4 << 20;

/// A record that follows the file's own. It is part of a field if a quote was left open.
const END: &str = "\0";

fn is_error(text: &str) -> bool {
    ERRORS.contains(&text)
        || text.strip_prefix("Err:").is_some_and(|code| code.parse::<u16>().is_ok())
}

/// Whether a spreadsheet would take this for a formula, a number, a date, a truth value or an error, or
/// whether it starts with a space, which is not read.
fn needs_guard(text: &str) -> bool {
    const MONTHS: &str =
        "january february march april may june july august september october november december";
    let text = text.trim_start_matches('\'');
    let is_part = |word: &str| {
        let word = word.to_ascii_lowercase();
        ["", "e", "t", "z", "am", "pm"].contains(&&*word)
            || word.len() > 2 && MONTHS.split(' ').any(|month| month.starts_with(&word))
    };
    text.starts_with([' ', '\t', '\r'])
        || text.trim_start().starts_with(['=', '+', '-', '@'])
        || text.contains(|c: char| c.is_ascii_digit())
            && text.split(|c: char| !c.is_alphabetic()).all(is_part)
        || ["true", "false"].iter().any(|word| word.eq_ignore_ascii_case(text.trim()))
        || is_error(text)
}

/// With a byte-order mark, without which Excel does not read UTF-8.
pub(super) fn write<'a>(
    width: usize,
    rows: impl Iterator<Item = Vec<(usize, &'a Cell)>>,
) -> Vec<u8> {
    let mut builder = WriterBuilder::new();
    let mut writer = builder
        .terminator(Terminator::CRLF)
        .quote_style(QuoteStyle::Necessary)
        .from_writer(Vec::from("\u{feff}"));
    for row in rows {
        let mut fields = vec![String::new(); width];
        for (column, cell) in row {
            let text = cell.text();
            let is_guarded = match cell {
                Cell::Number(_) => text.bytes().filter(u8::is_ascii_digit).count() > SHOWN_DIGITS,
                _ => needs_guard(&text),
            };
            fields[column] = if is_guarded { format!("'{text}") } else { text.into_owned() };
        }
        writer.write_record(fields).expect("each record has as many fields");
    }
    writer.into_inner().expect("it writes to memory")
}

/// The separator is the one that gives the header the most columns.
pub(super) fn read(
    file: &Path,
    bytes: &[u8],
    is_header: &dyn Fn(&Row) -> bool,
) -> Result<Grid, Error> {
    let text = decode_text(bytes).map_err(|error| {
        let line = error
            .lossy
            .split(char::REPLACEMENT_CHARACTER)
            .next()
            .unwrap_or_default()
            .split('\n')
            .count();
        Error::file(
            file,
            format!("line {line} is not {}; save the file as \"CSV UTF-8\"", error.encoding),
        )
    })?;
    let width = |separator: &u8| {
        let mut first = rows(&text, *separator).map_while(Result::ok).take(MAX_ROWS_ABOVE + 1);
        first.find(is_header).map(|row| row.cells.len())
    };
    let separator = SEPARATORS.into_iter().rev().max_by_key(width).unwrap_or(b',');
    let rows: Result<Vec<Row>, String> = rows(&text, separator).collect();
    let mut rows = rows.map_err(|cause| Error::file(file, cause))?;
    let last = rows.pop().expect("the end is a record, or part of one");
    let grid = Grid {
        file: file.to_owned(),
        name: None,
        is_comma_separated: separator == b',',
        rows,
        merged: Vec::new(),
    };
    match last.cells.last() {
        Some((column, cell)) if cell.text() != END => {
            let finding = grid.finding(
                "cell-invalid",
                (last.number, *column),
                "it opens a quote that nothing closes",
            );
            Err(Error::Sheet { findings: vec![finding] })
        }
        _ => Ok(grid),
    }
}

/// The rows that are not empty, and then one with [`END`]. An error is the cause of a row that is past a limit.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = Result<Row, String>> {
    let input = text.as_bytes().chain(&b"\n"[..]).chain(END.as_bytes()).take(0);
    let mut reader = ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(input);
    let (mut record, mut next) = (ByteRecord::new(), 0);
    let rows = std::iter::from_fn(move || {
        let start = reader.position().byte();
        reader.get_mut().set_limit(MAX_ROW_BYTES + 1);
        let has_record = reader.read_byte_record(&mut record).expect("it reads from memory");
        let number = next + empty_lines_at(text, start as usize);
        next = number + 1;
        if reader.position().byte() - start > MAX_ROW_BYTES {
            let size = MAX_ROW_BYTES >> 20;
            return Some(Err(format!(
                "row {next} has more than {size} MiB, or opens a quote that nothing closes"
            )));
        }
        has_record.then(|| {
            Ok(Row {
                number,
                cells: cells(&record)
                    .ok_or_else(|| format!("row {next} has more than {MAX_COLUMNS} cells"))?,
            })
        })
    });
    rows.filter(|row| !row.as_ref().is_ok_and(|row| row.cells.is_empty()))
}

/// The reader passes over empty lines, which a spreadsheet counts.
fn empty_lines_at(text: &str, start: usize) -> u32 {
    let (before, rest) = text.as_bytes().split_at(start.min(text.len()));
    let rest = rest.strip_prefix(b"\n").filter(|_| before.ends_with(b"\r")).unwrap_or(rest);
    let ends = rest.iter().take_while(|byte| b"\r\n".contains(byte));
    ends.filter(|byte| **byte == b'\n').count() as u32
}

/// The cells that are not empty, or `None` if there are too many.
fn cells(record: &ByteRecord) -> Option<Vec<(u32, Cell)>> {
    let fields = record.iter().map(|field| {
        str::from_utf8(field).expect("UTF-8 was parted at ASCII").trim_start_matches(' ')
    });
    let mut cells =
        (0..).zip(fields).filter(|(_, field)| !field.is_empty()).map(|(column, field)| {
            let cell = match field.strip_prefix('\'') {
                Some(text) if needs_guard(text) => Cell::Text(text.to_owned()),
                _ if is_error(field) => Cell::error(field),
                _ => Cell::Field(field.to_owned()),
            };
            (column, cell)
        });
    let first = cells.by_ref().take(MAX_COLUMNS as usize).collect();
    cells.next().is_none().then_some(first)
}

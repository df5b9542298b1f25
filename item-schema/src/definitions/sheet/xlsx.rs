//! Reads the values of a workbook.

use std::io::{self, Cursor, Read, Write};
use std::path::Path;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx, XlsxError};
use zip::ZipArchive;
use zip::result::ZipResult;

use super::grid::{Cell, Grid, MAX_BYTES, Row, too_large};
use crate::Error;

const NOT_CALCULATED: &str = "its formula has not been calculated; open the workbook in a spreadsheet program, recalculate and save it";

/// The sheet of that name, or else all that are not hidden.
pub(super) fn read(file: &Path, bytes: &[u8], wanted: Option<&str>) -> Result<Vec<Grid>, Error> {
    let unreadable = |cause: &dyn std::fmt::Display| {
        Error::file(file, format!("not an `.xlsx` workbook, or one with a password: {cause}"))
    };
    let mut search = MergeSearch::default();
    let is_calculated = unpack(bytes, &mut search)
        .map_err(|error| unreadable(&error))?
        .ok_or_else(|| too_large(file))?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(|error| unreadable(&error))?;
    let sheets = Vec::from_iter(
        workbook
            .sheets_metadata()
            .iter()
            .filter(|sheet| sheet.typ == SheetType::WorkSheet)
            .cloned(),
    );
    let chosen = sheets.iter().filter(|sheet| match wanted {
        Some(name) => sheet.name.to_lowercase() == name.to_lowercase(),
        None => sheet.visible == SheetVisible::Visible,
    });
    let mut left = MAX_BYTES;
    let grids = chosen.map(|sheet| {
        let rows = rows(&mut workbook, &sheet.name, is_calculated, &mut left)
            .map_err(|error| unreadable(&error))?;
        let rows = rows.ok_or_else(|| too_large(file))?;
        let merged = match search.is_found {
            true => workbook
                .merge_cells_by_sheet_name(&sheet.name)
                .map_err(|error| unreadable(&error))?,
            false => Vec::new(),
        };
        Ok(Grid {
            file: file.to_owned(),
            name: Some(sheet.name.clone()),
            is_comma_separated: false,
            rows,
            merged: merged.iter().map(|range| [range.start, range.end]).collect(),
        })
    });
    match (grids.collect::<Result<Vec<_>, Error>>()?, wanted) {
        (none, Some(name)) if none.is_empty() => {
            let names = Vec::from_iter(sheets.iter().map(|sheet| format!("{:?}", sheet.name)));
            Err(Error::file(file, format!("it has no sheet {name:?}, only {}", names.join(", "))))
        }
        (grids, _) => Ok(grids),
    }
}

/// Finds whether a workbook may have merged cells, since listing them parses a sheet a second time.
#[derive(Default)]
struct MergeSearch {
    /// The last bytes, in which the tag may have begun.
    tail: Vec<u8>,
    is_found: bool,
}

impl Write for MergeSearch {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        const TAG: &[u8] = b"mergeCell";
        self.tail.extend_from_slice(bytes);
        self.is_found |= self.tail.windows(TAG.len()).any(|own| own == TAG);
        self.tail.drain(..self.tail.len().saturating_sub(TAG.len()));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Unpacks every part into `sink`. `None` if that is too much, and else whether formulas have their values.
///
/// A library that cannot calculate stores 0 for each formula, and asks the next program to calculate them all.
fn unpack(bytes: &[u8], sink: &mut impl Write) -> ZipResult<Option<bool>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    let mut left = MAX_BYTES;
    for index in 0..archive.len() {
        let Some(rest) = left.checked_sub(archive.by_index_raw(index)?.size()) else {
            return Ok(None);
        };
        left = rest;
    }
    // The sizes that it states may be false.
    left = MAX_BYTES;
    for index in 0..archive.len() {
        let size = io::copy(&mut archive.by_index(index)?.take(left + 1), sink)?;
        let Some(rest) = left.checked_sub(size) else { return Ok(None) };
        left = rest;
    }
    let settings = io::read_to_string(archive.by_name("xl/workbook.xml")?)?;
    Ok(Some(
        !["\"1\"", "\"true\""]
            .iter()
            .any(|flag| settings.contains(&format!("fullCalcOnLoad={flag}"))),
    ))
}

/// `None` if they have more text than is `left`, as when one long string is in every cell.
fn rows(
    workbook: &mut Xlsx<Cursor<&[u8]>>,
    sheet: &str,
    is_calculated: bool,
    left: &mut u64,
) -> Result<Option<Vec<Row>>, XlsxError> {
    let (mut reader, mut cells) = (workbook.worksheet_cells_reader(sheet)?, Vec::new());
    while let Some(found) = reader.next_cell_with_formula_metadata()? {
        let cell = match found.value {
            DataRef::Empty if found.formula.is_some() => Cell::Broken(NOT_CALCULATED.to_owned()),
            DataRef::Float(0.0) if found.formula.is_some() && !is_calculated => {
                Cell::Broken(NOT_CALCULATED.to_owned())
            }
            DataRef::Empty | DataRef::SharedString("") => continue,
            DataRef::String(text) if text.is_empty() => continue,
            DataRef::String(text) => Cell::Text(text),
            DataRef::SharedString(text) => Cell::Text(text.to_owned()),
            DataRef::Int(number) => Cell::Number(number as f64),
            DataRef::Float(number) => Cell::Number(number),
            DataRef::Bool(flag) => Cell::Bool(flag),
            DataRef::DateTime(time) if time.is_datetime() => {
                let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
                Cell::Date(format!(
                    "{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}.{milli:03}"
                ))
            }
            DataRef::DateTimeIso(text) => Cell::Date(text),
            DataRef::DateTime(_) | DataRef::DurationIso(_) => Cell::Broken(
                "the spreadsheet has made a time of it; format the cell as text, and type it again"
                    .to_owned(),
            ),
            DataRef::Error(code) => Cell::error(&code.to_string()),
        };
        if let Cell::Text(text) = &cell {
            let Some(rest) = left.checked_sub(text.len() as u64) else { return Ok(None) };
            *left = rest;
        }
        cells.push((found.pos, cell));
    }
    cells.sort_by_key(|(place, _)| *place);
    let mut rows = Vec::<Row>::new();
    for ((number, column), cell) in cells {
        match rows.last_mut().filter(|row| row.number == number) {
            Some(row) => row.cells.push((column, cell)),
            None => rows.push(Row { number, cells: vec![(column, cell)] }),
        }
    }
    Ok(Some(rows))
}

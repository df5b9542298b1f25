//! Writes a workbook that helps its editor: frozen panes, notes, dropdowns, bounds, and inherited values in grey.

use std::collections::HashMap;

use item_model::{Shape, Text};
use rust_xlsxwriter::{
    Color, DataValidation, DataValidationErrorStyle, DataValidationRule, Format, Formula, Note,
    Workbook, Worksheet, XlsxError, column_number_to_name,
};

use super::cells::{is_number, listed};
use super::columns::{Column, OWN_KEYS};
use super::grid::Cell;
use crate::definitions::Definitions;

const SHEET: &str = "definitions";
/// The hidden sheet with the choices of the dropdowns.
const CHOICES: &str = "choices";

/// The empty rows below the last that have dropdowns and bounds.
const SPARE_ROWS: u32 = 1000;

/// The rows that decide a column's width.
const MEASURED_ROWS: usize = 200;

/// Excel's limit on the message of a validation.
const MAX_MESSAGE: usize = 255;

const ID_NOTE: &str = "A row with a new id makes a definition. Deleting a row deletes nothing.\n\nA grey value is inherited, or a default. Type over it to give this row its own. Empty a cell to take its value away.";

/// A cell of an export.
pub(super) struct Filled {
    /// Its column.
    pub at: usize,
    pub cell: Cell,
    pub is_own: bool,
}

/// `header` has the ids before the `columns`, and the memories after them.
pub(super) fn write(
    all: &Definitions,
    header: &[Cell],
    columns: &[Column],
    rows: Vec<Vec<Filled>>,
) -> Result<Vec<u8>, XlsxError> {
    let last = u16::try_from(header.len() - 1).map_err(|_| XlsxError::RowColumnLimitError)?;
    let (mut sheet, mut choices) =
        (Worksheet::new(), Choices { all, sheet: Worksheet::new(), ranges: HashMap::new() });
    // In a cell with this format, `007`, `1/2` and `=A1` stay as they are typed.
    let text = Format::new().set_num_format("@");
    let [grey, grey_text] =
        [Format::new(), text.clone()].map(|format| format.set_font_color(Color::RGB(0x8C8C8C)));
    let bold = text.clone().set_bold().set_background_color(Color::RGB(0xE7ECF2));
    let mut widths = Vec::from_iter(header.iter().map(|name| name.text().chars().count() + 5));
    for own in rows.iter().take(MEASURED_ROWS).flatten() {
        widths[own.at] = widths[own.at].max(own.cell.text().chars().count().min(40) + 2);
    }
    let (end, mut has_text) = (rows.len() as u32, Vec::new());
    for (at, name) in (0..).zip(header) {
        let column = usize::from(at).checked_sub(1).and_then(|index| columns.get(index));
        let shape = column.map(|column| column.shape(all));
        has_text
            .push(!shape.is_some_and(|(layout, shape)| is_number(layout.resolve_present(shape))));
        if has_text[usize::from(at)] {
            sheet.set_column_format(at, &text)?;
        }
        sheet
            .write_string_with_format(0, at, name.text(), &bold)?
            .set_column_width(at, widths[usize::from(at)].min(80) as f64)?;
        if at < last {
            let docs = column.map_or_else(|| ID_NOTE.to_owned(), |column| docs(all, column));
            sheet.insert_note(
                0,
                at,
                &Note::new(docs).add_author_prefix(false).set_width(320).set_height(160),
            )?;
        }
        if let Some(validation) =
            column.map(|column| choices.validation(column)).transpose()?.flatten()
        {
            sheet.add_data_validation(
                1,
                at,
                (end + SPARE_ROWS).min((1 << 20) - 1),
                at,
                &validation,
            )?;
        }
    }
    for (row, cells) in (1..).zip(rows) {
        for Filled { at, cell, is_own } in cells {
            let column = at as u16;
            match (cell, is_own) {
                (Cell::Number(number), true) => sheet.write_number(row, column, number),
                (Cell::Number(number), false) => {
                    sheet.write_number_with_format(row, column, number, &grey)
                }
                // It has the format of its column.
                (Cell::Text(own), true) if has_text[at] => sheet.write_string(row, column, own),
                (other, _) => sheet.write_string_with_format(
                    row,
                    column,
                    other.text(),
                    if is_own { &text } else { &grey_text },
                ),
            }?;
        }
    }
    sheet
        .set_name(SHEET)?
        .set_freeze_panes(1, 1)?
        .autofilter(0, 0, end, last)?
        .set_column_hidden(last)?;
    choices.sheet.set_name(CHOICES)?.set_hidden(true);
    let mut workbook = Workbook::new();
    workbook.push_worksheet(sheet);
    workbook.push_worksheet(choices.sheet);
    workbook.save_to_buffer()
}

fn docs(all: &Definitions, column: &Column) -> String {
    let (layout, shape) = column.shape(all);
    match column {
        Column::Value { kind, keys } if keys.is_empty() => {
            format!("{}\n\nYes if it has this fragment.", all.kinds[*kind].layout.docs())
        }
        Column::Value { kind, keys } => {
            let kind = &all.kinds[*kind];
            let field = (0..keys.len())
                .rev()
                .find_map(|level| kind.field(kind.shape_at(&keys[..level]), &keys[level]));
            let docs = field
                .map(|field| field.docs_with_unit())
                .filter(|docs| !docs.is_empty())
                .unwrap_or_else(|| layout.docs().to_owned());
            let takes = match (layout.resolve_present(shape), listed(layout, shape)) {
                (Shape::Bool, _) => "yes or no".to_owned(),
                (_, Some(element)) => {
                    format!("a list with commas, each {}", layout.expected(element))
                }
                (shape, _) => layout.expected(shape),
            };
            format!("{docs}\n\nIt takes {takes}.").trim_start().to_owned()
        }
        Column::Translation { path, language } => format!(
            "{path} in {language}. It is empty if there is no translation of the text as it is now."
        ),
        own => OWN_KEYS
            .iter()
            .find(|(_, column, _)| column == own)
            .map_or("", |(.., docs)| docs)
            .to_owned(),
    }
}

/// The lists of the dropdowns, each in a column of a hidden sheet, since one in a validation is cut at 255 characters.
struct Choices<'a> {
    all: &'a Definitions,
    sheet: Worksheet,
    /// By a name for the list.
    ranges: HashMap<String, Option<Formula>>,
}

impl Choices<'_> {
    fn validation(&mut self, column: &Column) -> Result<Option<DataValidation>, XlsxError> {
        let (all, (layout, whole)) = (self.all, column.shape(self.all));
        let element = listed(layout, whole);
        let shape = element.unwrap_or(layout.resolve_present(whole));
        let between = |min: f64, max: f64| {
            DataValidation::new()
                .allow_decimal_number(DataValidationRule::Between(min.max(-1e15), max.min(1e15)))
        };
        let dropdown = |range: Option<Formula>| {
            range.map(|range| DataValidation::new().allow_list_formula(range))
        };
        let ids = |with_abstract: bool| {
            all.all()
                .iter()
                .filter(|own| with_abstract || !own.is_abstract)
                .map(|own| own.id.to_string())
                .collect()
        };
        let (validation, is_closed) = match shape {
            _ if *column == Column::Aliases => return Ok(None),
            _ if *column == Column::Extends => {
                (dropdown(self.range("parents", || ids(true))?), false)
            }
            Shape::Text(Text::DefinitionId) => (dropdown(self.range("ids", || ids(false))?), false),
            _ if shape.is_tag() => (dropdown(self.range("tags", || all.known_tags())?), false),
            Shape::Bool => {
                (dropdown(self.range("flags", || vec!["yes".to_owned(), "no".to_owned()])?), true)
            }
            Shape::Enum(variants) => {
                let names = Vec::from_iter(
                    variants.iter().filter(|own| own.data.is_none()).map(|own| own.name.clone()),
                );
                (
                    dropdown(self.range(&format!("{names:?}"), || names.clone())?),
                    names.len() == variants.len(),
                )
            }
            // A longer one is typed as text.
            Shape::Integer(integers) => (
                Some(between(*integers.start() as f64, *integers.end() as f64)),
                integers.end().max(&-integers.start()) < &10_i128.pow(15),
            ),
            Shape::Float(_, range) => (Some(between(*range.start(), *range.end())), true),
            Shape::Decimal(range, _) => {
                let [min, max] = [range.start(), range.end()].map(|end| end.count() as f64 / 1e6);
                (Some(between(min, max)), true)
            }
            _ => return Ok(None),
        };
        let Some(validation) = validation else { return Ok(None) };
        let message = match (is_closed || is_number(shape), shape) {
            (_, Shape::Bool) => "Expected yes or no.".to_owned(),
            (true, _) => {
                format!("Expected {}.", layout.expected(shape)).chars().take(MAX_MESSAGE).collect()
            }
            (false, _) => "This is not in the list.".to_owned(),
        };
        let style = if is_closed {
            DataValidationErrorStyle::Stop
        } else {
            DataValidationErrorStyle::Warning
        };
        Ok(Some(
            validation
                .set_error_message(message)?
                .set_error_style(style)
                .show_error_message(element.is_none()),
        ))
    }

    fn range(
        &mut self,
        name: &str,
        list: impl FnOnce() -> Vec<String>,
    ) -> Result<Option<Formula>, XlsxError> {
        if !self.ranges.contains_key(name) {
            let (list, at) = (list(), self.ranges.len() as u16);
            let letters = column_number_to_name(at);
            let range = (!list.is_empty()).then(|| {
                Formula::new(format!("={CHOICES}!${letters}$1:${letters}${}", list.len()))
            });
            self.sheet.write_column(0, at, list)?;
            self.ranges.insert(name.to_owned(), range);
        }
        Ok(self.ranges[name].clone())
    }
}

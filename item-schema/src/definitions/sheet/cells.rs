//! From a value to its cell, and back.

use item_model::{Exact, Json, Layout, Native, ProblemKind, Problems, Shape, excerpt};

use super::grid::Cell;

/// A spreadsheet keeps this many digits of a number.
const DIGITS: usize = 15;

/// Which marks a sheet's numbers have before their fractions, where no thousands can be meant.
#[derive(Clone, Copy, Default)]
pub(super) struct Marks {
    pub point: bool,
    pub comma: bool,
}

impl Marks {
    pub(super) fn see(&mut self, cell: &Cell) {
        if let Cell::Text(text) | Cell::Field(text) = cell
            && !may_be_thousands(text.trim())
            && text.trim().replace(',', ".").parse::<f64>().is_ok()
        {
            self.point |= text.contains('.');
            self.comma |= text.contains(',');
        }
    }
}

/// Such as `1,500` or `1.500`.
fn may_be_thousands(text: &str) -> bool {
    let Some((whole, rest)) = text.trim_start_matches(['-', '+']).split_once(['.', ',']) else {
        return false;
    };
    let is_digits = whole.bytes().chain(rest.bytes()).all(|byte| byte.is_ascii_digit());
    is_digits && (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3
}

pub(super) fn is_number(shape: &Shape) -> bool {
    matches!(shape, Shape::Integer(_) | Shape::Float(..) | Shape::Decimal(..))
}

/// Whether each of its values is a string.
fn is_word(shape: &Shape) -> bool {
    match shape {
        Shape::Enum(variants) => variants.iter().all(|variant| variant.data.is_none()),
        _ => matches!(shape, Shape::String(..) | Shape::Text(_)),
    }
}

/// The shape of the elements of a list that a cell has with commas.
pub(super) fn listed<'a>(layout: &'a Layout, shape: &'a Shape) -> Option<&'a Shape> {
    match layout.resolve_present(shape) {
        Shape::List(element, _) | Shape::Set(element, _) => {
            Some(layout.resolve(element)).filter(|element| is_word(element))
        }
        _ => None,
    }
}

fn rounded(number: f64) -> String {
    Exact::new(&format!("{number:.*e}", DIGITS - 1)).to_plain()
}

/// `None` is an empty cell.
pub(super) fn cell_of(layout: &Layout, shape: &Shape, value: &Json) -> Option<Cell> {
    let is_bare = |text: &&str| {
        !text.is_empty()
            && text.trim() == *text
            && !text.contains([',', '\n', '\r'])
            && !text.starts_with('[')
    };
    let text = match (layout.resolve_present(shape), value) {
        (_, Json::Null) => return None,
        // A spreadsheet would put `true` into the language of its user.
        (Shape::Bool, Json::Bool(flag)) => if *flag { "yes" } else { "no" }.to_owned(),
        (shape, Json::Number(text)) if is_number(shape) => match text.parse::<f64>() {
            Ok(number)
                if number.abs() < 1e15
                    && (text.len() <= DIGITS
                        || Exact::new(&rounded(number)) == Exact::new(text)) =>
            {
                return Some(Cell::Number(number));
            }
            _ => text.clone(),
        },
        (Shape::String(..) | Shape::Text(_) | Shape::Enum(_), Json::String(text)) => text.clone(),
        (_, Json::Array(elements)) if listed(layout, shape).is_some() => {
            let words = elements
                .iter()
                .map(|element| element.as_str().filter(is_bare))
                .collect::<Option<Vec<_>>>();
            words.map_or_else(|| value.to_string(), |words| words.join(", "))
        }
        _ => value.to_string(),
    };
    (!text.is_empty()).then_some(Cell::Text(text))
}

/// The valid and canonical value that a cell has, or why it has none. Null is an empty cell.
pub(super) fn value_of(
    layout: &Layout,
    whole: &Shape,
    cell: &Cell,
    marks: Marks,
) -> Result<Json, String> {
    let (shape, text) = (layout.resolve_present(whole), cell.text());
    let word = text.trim();
    let native = if let Shape::Text(kind) = shape { Some(kind.native()) } else { None };
    let mut value = match (cell, shape) {
        (Cell::Broken(cause), _) => return Err(cause.clone()),
        (Cell::Date(time), _) => match (native, time.split_once('T').unwrap_or((time, ""))) {
            (Some(Native::Date), (day, time)) if !time.contains(|c| matches!(c, '1'..='9')) => {
                day.into()
            }
            (Some(Native::Instant), _) => format!("{}Z", time.trim_end_matches('Z')).into(),
            (_, (day, _)) => {
                let expected = layout.expected(shape);
                return Err(format!(
                    "expected {expected}, found the date {day}; if the spreadsheet has made that of what you typed, change the cell's format and type it again"
                ));
            }
        },
        (Cell::Number(number), _) if !number.is_finite() => {
            return Err(format!("expected {}, found {number}", layout.expected(shape)));
        }
        (Cell::Number(number), _) if number.abs() >= 1e15 && !matches!(shape, Shape::Float(..)) => {
            return Err(format!(
                "a spreadsheet keeps only {DIGITS} digits of a number; format the cell as text, and type it again"
            ));
        }
        (_, Shape::Bool) => match &*word.to_ascii_lowercase() {
            "" => Json::Null,
            "yes" | "true" | "1" => true.into(),
            "no" | "false" | "0" => false.into(),
            _ => return Err(format!("expected yes or no, found {}", excerpt(&word.into()))),
        },
        (Cell::Number(number), _) if is_number(shape) => Json::Number(rounded(*number)),
        (Cell::Number(number), _) if is_word(shape) => rounded(*number).into(),
        (_, Shape::String(..)) => text.replace("\r\n", "\n").into(),
        (_, Shape::Text(kind)) if kind.native() == Native::String && !word.is_empty() => {
            text.replace("\r\n", "\n").into()
        }
        _ if word.is_empty() => Json::Null,
        _ if is_number(shape) => number(word, matches!(cell, Cell::Field(_)), shape, marks)?,
        (_, Shape::Text(_)) => word.into(),
        (_, Shape::Enum(_)) if !word.starts_with(['{', '"']) => word.into(),
        _ if listed(layout, shape).is_some() && !word.starts_with('[') => Json::array(
            word.split([',', '\n']).map(str::trim).filter(|element| !element.is_empty()),
        ),
        _ => Json::parse(word).map_err(|error| {
            format!("expected {} in JSON, and this is not JSON: {error}", layout.expected(shape))
        })?,
    };
    let mut problems = Problems::default();
    if !value.is_null() {
        layout.normalize(shape, &mut value, &mut problems);
    }
    let problem = problems
        .iter()
        .find(|problem| problem.kind != ProblemKind::Spelling)
        .map(ToString::to_string);
    problem.map_or(Ok(value), Err)
}

/// What is no number stays a string, for the shape to refuse. `is_field` if a spreadsheet may have written it.
fn number(word: &str, is_field: bool, shape: &Shape, marks: Marks) -> Result<Json, String> {
    let is_settled = marks.point != marks.comma && marks.comma == word.contains(',');
    if may_be_thousands(word) && !is_settled {
        let (whole, fraction) = (word.replace(['.', ','], ""), format!("{word}0"));
        return Err(format!(
            "{word} can have a separator of thousands or of decimals; write {whole} or {fraction}"
        ));
    }
    let text = word.replace(',', ".").replace('\u{2212}', "-");
    let Some(parsed) = text.parse::<f64>().ok().filter(|parsed| parsed.is_finite()) else {
        if text.replace(['.', ' ', '\u{a0}', '\u{202f}', '\''], "").parse::<i128>().is_ok() {
            return Err(format!("write {word} without a separator of thousands"));
        }
        return Ok(word.into());
    };
    if let Ok(whole) = text.parse::<i128>() {
        return Ok(Json::integer(whole));
    } else if matches!(shape, Shape::Integer(_))
        && (text.contains(['e', 'E']) || parsed.abs() >= 1e15)
    {
        return Err(format!(
            "{word} may have lost digits in a spreadsheet; write all of them, in a cell that is formatted as text"
        ));
    }
    Ok(Json::Number(if is_field { rounded(parsed) } else { format!("{parsed:?}") }))
}

//! The functions of one value that every runtime has. All of them work on a number's digits, and
//! never on a double.

use std::ops::RangeInclusive;

use crate::json::{Exact, Json};
use crate::spelling::integer_from_text;

/// Every value of a 64-bit integer, signed or not.
pub(crate) const ANY_INTEGER: RangeInclusive<i128> = i64::MIN as i128..=u64::MAX as i128;

/// A number with more digits than this on either side of its point is neither scaled nor converted.
const MAX_DIGITS: i64 = 1000;

/// A quotient is truncated to this many more places than its dividend has. A terminating quotient ends by then, since
/// no declared divisor has more than 29 factors of two or five.
const QUOTIENT_PLACES: i64 = 30;

/// See [`Operation::Compute`](super::Operation::Compute). Null stays null, unless it becomes a list.
#[derive(Clone, Debug, PartialEq)]
pub enum Function {
    /// Multiplies a number, or an integer that is spelled as a string.
    Scale {
        /// Positive, with at most 18 digits.
        by: Exact,
        /// The divisor: from 1 to a billion, and up to 10^15 on the way down.
        per: u64,
        /// How to round the result to an integer, if at all.
        round: Option<Rounding>,
    },
    /// Gives the same value as another type.
    Convert {
        /// The new type.
        to: Target,
        /// The result for a value that the new type cannot hold.
        otherwise: Option<Json>,
    },
}

/// How a number becomes whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    /// With halves away from zero.
    Nearest,
    /// Towards minus infinity.
    Down,
    /// Towards plus infinity.
    Up,
}

impl Rounding {
    pub(crate) const WORDS: [(&str, Rounding); 3] =
        [("nearest", Rounding::Nearest), ("down", Rounding::Down), ("up", Rounding::Up)];

    /// Its name in a step.
    pub fn word(self) -> &'static str {
        Rounding::WORDS[self as usize].0
    }
}

/// What a value is converted to.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// From a string, a boolean, or a number, whose text has no exponent and no needless zero.
    String,
    /// From a whole number, its decimal string or a boolean, if that is in this range.
    Integer(RangeInclusive<i128>),
    /// From `true`, `false`, 1 and 0, also as strings.
    Boolean,
    /// A list of the one value. Null gives an empty one.
    List,
    /// Undoes `String`: reads a number from its plain text.
    Number,
    /// Undoes `List`: the one element of a list, or null for an empty one.
    Element,
}

impl Target {
    pub(crate) const ALL: [Target; 4] =
        [Target::String, Target::Integer(ANY_INTEGER), Target::Boolean, Target::List];

    /// Its name in a step.
    pub fn word(&self) -> &'static str {
        match self {
            Target::String => "string",
            Target::Integer(_) => "integer",
            Target::Boolean => "boolean",
            Target::List => "list",
            Target::Number => "number",
            Target::Element => "element",
        }
    }

    fn convert(&self, value: &Json) -> Option<Json> {
        match (self, value) {
            (Target::List, value) => Some(Json::array((!value.is_null()).then(|| value.clone()))),
            (_, Json::Null) | (Target::String, Json::String(_)) => Some(value.clone()),
            (Target::Element, Json::Array(list)) if list.len() <= 1 => {
                Some(list.first().cloned().unwrap_or_default())
            }
            (Target::Number, Json::String(text)) if is_plain_number(text) => {
                Some(Json::Number(text.clone()))
            }
            (Target::Element | Target::Number, _) => None,
            (Target::String, Json::Bool(flag)) => Some(flag.to_string().into()),
            (Target::String, value) => Some(number(value)?.to_plain().into()),
            (Target::Integer(range), value) => {
                integer(value).filter(|n| range.contains(n)).map(Json::integer)
            }
            (Target::Boolean, Json::String(text)) if text == "true" || text == "false" => {
                Some((text == "true").into())
            }
            (Target::Boolean, value) => {
                integer(value).filter(|n| matches!(n, 0 | 1)).map(|n| (n == 1).into())
            }
        }
    }
}

impl Function {
    /// `None` if it has no result for this value.
    pub fn apply(&self, value: &Json) -> Option<Json> {
        match self {
            Function::Scale { .. } if value.is_null() => Some(Json::Null),
            Function::Scale { by, per, round } => scale_whole(value, by, *per).or_else(|| {
                Some(Json::Number(scale(&number(value)?, by, *per, *round).to_plain()))
            }),
            Function::Convert { to, otherwise } => to.convert(value).or_else(|| otherwise.clone()),
        }
    }

    /// Completes "expected ..", for a value that it has no result for.
    pub fn expected(&self) -> String {
        match self {
            Function::Scale { .. } => "a number".to_owned(),
            Function::Convert { to, .. } => format!("a value that converts to {}", to.word()),
        }
    }
}

fn number(value: &Json) -> Option<Exact> {
    match value {
        Json::Number(text) => Some(Exact::new(text)).filter(|exact| exact.has_at_most(MAX_DIGITS)),
        Json::String(text) => {
            integer_from_text(text).filter(|n| ANY_INTEGER.contains(n)).map(|_| Exact::new(text))
        }
        _ => None,
    }
}

fn is_plain_number(text: &str) -> bool {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, "0"));
    let is_digits = |part: &str| {
        (1..=MAX_DIGITS as usize).contains(&part.len()) && part.bytes().all(|b| b.is_ascii_digit())
    };
    is_digits(whole) && is_digits(fraction) && (whole == "0" || !whole.starts_with('0'))
}

fn integer(value: &Json) -> Option<i128> {
    match value {
        Json::Bool(flag) => Some((*flag).into()),
        other => number(other)?.to_integer(),
    }
}

/// A short cut for the common case, where the value, the factor and the result are 64-bit integers.
fn scale_whole(value: &Json, by: &Exact, per: u64) -> Option<Json> {
    let Json::Number(text) = value else { return None };
    let product = i64::try_from(integer_from_text(text)?.checked_mul(by.to_integer()?)?).ok()?;
    let per = i64::try_from(per).ok()?;
    (product.checked_rem(per)? == 0).then(|| Json::Number((product / per).to_string()))
}

fn scale(value: &Exact, by: &Exact, per: u64, round: Option<Rounding>) -> Exact {
    let product = value.times(by);
    // Truncating after this many places cannot change how the quotient rounds.
    let quotient = product.divided(per, product.places() + QUOTIENT_PLACES);
    let (whole, fraction) = quotient.split_at_point();
    let is_away_from_zero = match round {
        None => return quotient,
        Some(_) if fraction.is_empty() => false,
        Some(Rounding::Nearest) => fraction.as_str() >= "5",
        Some(Rounding::Down) => quotient.is_negative(),
        Some(Rounding::Up) => !quotient.is_negative(),
    };
    Exact::whole(quotient.is_negative(), &whole, is_away_from_zero)
}

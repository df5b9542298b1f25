//! Reads and scales a number by its digits, and never as a double.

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

    /// The rounding for the way back. It finds a whole number that leads to the value again, if there is one.
    pub(crate) fn undoing(round: Option<Rounding>) -> Rounding {
        match round {
            Some(Rounding::Down) => Rounding::Up,
            Some(Rounding::Up) => Rounding::Down,
            _ => Rounding::Nearest,
        }
    }
}

pub(super) fn number(value: &Json) -> Option<Exact> {
    match value {
        Json::Number(text) => Some(Exact::new(text)).filter(|exact| exact.has_at_most(MAX_DIGITS)),
        Json::String(text) => {
            integer_from_text(text).filter(|n| ANY_INTEGER.contains(n)).map(|_| Exact::new(text))
        }
        _ => None,
    }
}

pub(super) fn is_plain_number(text: &str) -> bool {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, "0"));
    let is_digits = |part: &str| {
        (1..=MAX_DIGITS as usize).contains(&part.len()) && part.bytes().all(|b| b.is_ascii_digit())
    };
    is_digits(whole) && is_digits(fraction) && (whole == "0" || !whole.starts_with('0'))
}

pub(super) fn integer(value: &Json) -> Option<i128> {
    match value {
        Json::Bool(flag) => Some((*flag).into()),
        other => number(other)?.to_integer(),
    }
}

/// A short cut for the common case, where the value, the factor and the result are 64-bit integers.
pub(super) fn scale_whole(value: &Json, by: &Exact, per: u64) -> Option<Json> {
    let Json::Number(text) = value else { return None };
    let product = i64::try_from(integer_from_text(text)?.checked_mul(by.to_integer()?)?).ok()?;
    let per = i64::try_from(per).ok()?;
    (product.checked_rem(per)? == 0).then(|| Json::Number((product / per).to_string()))
}

pub(super) fn scale(value: &Exact, by: &Exact, per: u64, round: Option<Rounding>) -> Exact {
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

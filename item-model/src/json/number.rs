//! The exact value of a number's text.

use std::fmt;

/// `digits` times ten to the `exponent`, with no zero at either end of the digits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exact {
    pub(super) negative: bool,
    pub(super) digits: String,
    pub(super) exponent: i64,
}

impl Exact {
    /// Reads a valid JSON number.
    pub fn new(text: &str) -> Exact {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let saturated = if exponent.starts_with('-') { i64::MIN } else { i64::MAX };
        let exponent: i64 = exponent.parse().unwrap_or(saturated);
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let all = [whole.trim_start_matches('-'), fraction].concat();
        let head = all.trim_end_matches('0');
        let digits = head.trim_start_matches('0').to_owned();
        if digits.is_empty() {
            return Exact { negative: false, digits, exponent: 0 };
        }
        let shift = (all.len() - head.len()) as i64 - fraction.len() as i64;
        Exact { negative: text.starts_with('-'), digits, exponent: exponent.saturating_add(shift) }
    }

    /// The value, if it is whole and fits.
    pub fn to_integer(&self) -> Option<i128> {
        self.scaled(0)
    }

    /// The value times ten to the `places`, if that is whole and fits.
    pub fn scaled(&self, places: i64) -> Option<i128> {
        if self.digits.is_empty() {
            return Some(0);
        }
        let scale = 10_i128.checked_pow(self.exponent.saturating_add(places).try_into().ok()?)?;
        let size = self.digits.parse::<i128>().ok()?.checked_mul(scale)?;
        Some(if self.negative { -size } else { size })
    }

    /// The value times ten to the `places`, rounded down. One that does not fit saturates.
    pub(crate) fn floor(&self, places: i64) -> i128 {
        let exponent = self.exponent.saturating_add(places);
        let dropped = usize::try_from(exponent.min(0).unsigned_abs()).unwrap_or(usize::MAX);
        let digits = self.digits[..self.digits.len().saturating_sub(dropped)].to_owned();
        let size = Exact { negative: false, digits, exponent: exponent.max(0) }.to_integer();
        match size.unwrap_or(i128::MAX) {
            size if self.negative => -size - i128::from(dropped > 0),
            size => size,
        }
    }
}

/// A canonical text: equal values print alike.
impl fmt::Display for Exact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.negative { "-" } else { "" };
        let digits = if self.digits.is_empty() { "0" } else { &self.digits };
        write!(f, "{sign}{digits}e{}", self.exponent)
    }
}

#[cfg(test)]
mod tests {
    use super::Exact;

    #[test]
    fn whole_numbers_are_read_from_their_text() {
        for (text, value) in [
            ("15.0", Some(15)),
            ("1e+17", Some(100_000_000_000_000_000)),
            ("9007199254740993.0", Some(9_007_199_254_740_993)),
            ("-1500E-2", Some(-15)),
            ("-0.0", Some(0)),
            ("0e99999999999999999999", Some(0)),
            ("15.0000000000000000001", None),
            ("1e-400", None),
            ("1e999", None),
            ("1e99999999999999999999", None),
        ] {
            assert_eq!(Exact::new(text).to_integer(), value, "{text}");
        }
    }
}

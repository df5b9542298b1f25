//! What the numeric shapes admit, and how they are written.

use std::ops::RangeInclusive;

/// Rust's integer types, narrowest first.
pub const INTEGER_TYPES: [(&str, RangeInclusive<i128>); 8] = [
    ("u8", 0..=u8::MAX as i128),
    ("i8", i8::MIN as i128..=i8::MAX as i128),
    ("u16", 0..=u16::MAX as i128),
    ("i16", i16::MIN as i128..=i16::MAX as i128),
    ("u32", 0..=u32::MAX as i128),
    ("i32", i32::MIN as i128..=i32::MAX as i128),
    ("u64", 0..=u64::MAX as i128),
    ("i64", i64::MIN as i128..=i64::MAX as i128),
];

/// The width of a float.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// `f32`
    Single,
    /// `f64`
    Double,
}

impl Precision {
    /// Every finite value.
    pub fn range(self) -> RangeInclusive<f64> {
        match self {
            Precision::Single => f32::MIN.into()..=f32::MAX.into(),
            Precision::Double => f64::MIN..=f64::MAX,
        }
    }

    /// Reads a number's text with a single rounding. One that is too large comes out infinite.
    pub fn parse(self, text: &str) -> f64 {
        match self {
            Precision::Single => text.parse::<f32>().map_or(f64::NAN, f64::from),
            Precision::Double => text.parse().unwrap_or(f64::NAN),
        }
    }

    /// The shortest text that reads back as `value`.
    pub fn print(self, value: f64) -> String {
        match self {
            Precision::Single => format!("{:?}", value as f32),
            Precision::Double => format!("{value:?}"),
        }
    }
}

/// A regular expression, without anchors, for the decimal texts of an integer type's range.
pub(super) fn range_pattern(range: &RangeInclusive<i128>) -> String {
    let positive = from_one_to(*range.end());
    match -range.start() {
        0 => format!("(0|{positive})"),
        depth => format!("(0|{positive}|-({}))", from_one_to(depth)),
    }
}

/// Regex alternatives for the numbers from 1 to `max`: those with fewer digits, those whose first differing digit is
/// lower than that of `max`, and `max` itself.
fn from_one_to(max: i128) -> String {
    let digits = max.to_string();
    let mut options = vec![format!("[1-9][0-9]{{0,{}}}", digits.len().saturating_sub(2))];
    for (index, digit) in digits.bytes().enumerate() {
        let lowest = if index == 0 { b'1' } else { b'0' };
        if digit > lowest {
            let tail = match digits.len() - index - 1 {
                0 => String::new(),
                count => format!("[0-9]{{{count}}}"),
            };
            let (low, high) = (char::from(lowest), char::from(digit - 1));
            options.push(format!("{}[{low}-{high}]{tail}", &digits[..index]));
        }
    }
    options.push(digits);
    options.join("|")
}

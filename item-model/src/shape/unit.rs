//! What a number counts, and the exact factors between units.

use std::fmt;

use heck::ToSnakeCase;

use crate::json::Exact;

/// The unit of a number: one of the known ones under its symbol, or any word of the game's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unit(String);

#[derive(Clone, Copy, PartialEq)]
enum Dimension {
    Time,
    Length,
    Mass,
    Share,
}

struct Known {
    symbol: &'static str,
    /// Its other names, separated by spaces. They include those of Unreal's `Units`.
    names: &'static str,
    /// What it measures, and its size in nanoseconds, micrometres, nanograms or basis points.
    size: Option<(Dimension, u128)>,
}

const fn known(
    symbol: &'static str,
    names: &'static str,
    dimension: Dimension,
    size: u128,
) -> Known {
    Known { symbol, names, size: Some((dimension, size)) }
}

const SECOND: u128 = 1_000_000_000;
const GRAM: u128 = 1_000_000_000;
const POUND: u128 = 453_592_370_000;

const KNOWN: &[Known] = &[
    known("ns", "nanoseconds nanos", Dimension::Time, 1),
    known("us", "microseconds micros µs", Dimension::Time, 1000),
    known("ms", "milliseconds millis msec msecs", Dimension::Time, 1_000_000),
    known("s", "seconds sec secs", Dimension::Time, SECOND),
    known("min", "minutes mins", Dimension::Time, 60 * SECOND),
    known("h", "hours hr hrs", Dimension::Time, 3600 * SECOND),
    known("d", "days dy", Dimension::Time, 86_400 * SECOND),
    known("um", "micrometers micrometres µm", Dimension::Length, 1),
    known("mm", "millimeters millimetres", Dimension::Length, 1000),
    known("cm", "centimeters centimetres", Dimension::Length, 10_000),
    known("m", "meters metres", Dimension::Length, 1_000_000),
    known("km", "kilometers kilometres", Dimension::Length, 1_000_000_000),
    known("in", "inches", Dimension::Length, 25_400),
    known("ft", "feet", Dimension::Length, 304_800),
    known("yd", "yards", Dimension::Length, 914_400),
    known("mi", "miles", Dimension::Length, 1_609_344_000),
    known("ug", "micrograms µg", Dimension::Mass, 1000),
    known("mg", "milligrams", Dimension::Mass, 1_000_000),
    known("g", "grams", Dimension::Mass, GRAM),
    known("kg", "kilograms kilos", Dimension::Mass, 1000 * GRAM),
    known("t", "metrictons tonnes", Dimension::Mass, 1_000_000 * GRAM),
    known("oz", "ounces", Dimension::Mass, POUND / 16),
    known("lb", "pounds lbs", Dimension::Mass, POUND),
    known("st", "stones", Dimension::Mass, POUND * 14),
    known("bp", "basispoints", Dimension::Share, 1),
    known("permille", "", Dimension::Share, 10),
    known("%", "percent percentage pct", Dimension::Share, 100),
    known("x", "multiplier times fraction ratio", Dimension::Share, 10_000),
    Known { symbol: "deg", names: "degrees °", size: None },
    Known { symbol: "rad", names: "radians", size: None },
    Known { symbol: "cm/s", names: "centimeterspersecond", size: None },
    Known { symbol: "m/s", names: "meterspersecond", size: None },
    Known { symbol: "km/h", names: "kilometersperhour kmph", size: None },
    Known { symbol: "Hz", names: "hertz", size: None },
];

/// Names of units that, at the end of a key, more often mean something else, as in `damageMin` and `offsetX`.
const NO_SUFFIXES: [&str; 8] = ["min", "in", "x", "d", "t", "st", "stones", "times"];

/// At the end of a key, these are units too, though of no fixed size.
const OTHER_SUFFIXES: [&str; 7] = ["ticks", "frames", "turns", "weeks", "months", "years", "cents"];

const MAX_BYTES: usize = 48;

fn find(text: &str) -> Option<&'static Known> {
    KNOWN.iter().find(|known| {
        known
            .names
            .split_whitespace()
            .chain([known.symbol])
            .any(|name| name.eq_ignore_ascii_case(text))
    })
}

impl Unit {
    /// Reads a unit. Any name of a known unit gives its symbol.
    pub fn new(text: &str) -> Result<Unit, String> {
        let is_allowed = |c: char| c.is_alphanumeric() || "%/^_-°".contains(c);
        if text.is_empty() || text.len() > MAX_BYTES || !text.chars().all(is_allowed) {
            return Err(format!(
                "a unit is one word of up to {MAX_BYTES} bytes, such as \"ms\", \"kg\", \"%\" or \"gold\""
            ));
        }
        Ok(Unit(find(text).map_or(text, |known| known.symbol).to_owned()))
    }

    /// Splits a key into lower-case words and the unit that its last word names, if it names one.
    pub fn split_key(key: &str) -> (Vec<String>, Option<Unit>) {
        let mut words: Vec<String> = key.to_snake_case().split('_').map(str::to_owned).collect();
        let is_unit = |word: &mut String| {
            OTHER_SUFFIXES.contains(&word.as_str())
                || find(word).is_some() && !NO_SUFFIXES.contains(&word.as_str())
        };
        let unit = words.pop_if(is_unit).and_then(|word| Unit::new(&word).ok());
        (words, unit)
    }

    /// Its symbol.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// What Unreal's `Units` calls it, if the engine is known to have it.
    pub fn in_unreal(&self) -> Option<&'static str> {
        match find(&self.0)?.symbol {
            "h" => Some("Hours"),
            "d" => Some("Days"),
            "x" => Some("Multiplier"),
            "bp" | "permille" => None,
            symbol => Some(symbol),
        }
    }

    /// What a number in this unit is multiplied by to be in `other`, if both measure the same thing.
    pub fn factor_to(&self, other: &Unit) -> Option<Ratio> {
        let ((own, by), (wanted, per)) = (find(&self.0)?.size?, find(&other.0)?.size?);
        (own == wanted).then(|| Ratio::new(by, per))
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A positive fraction in its lowest terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ratio {
    /// The numerator.
    pub by: u128,
    /// The denominator.
    pub per: u128,
}

impl Ratio {
    /// The factor that changes nothing.
    pub const ONE: Ratio = Ratio { by: 1, per: 1 };

    fn new(by: u128, per: u128) -> Ratio {
        let (mut divisor, mut rest) = (by, per);
        while rest > 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        Ratio { by: by / divisor, per: per / divisor }
    }

    /// The factor of a `scale` step.
    pub fn of_scale(by: &Exact, per: u64) -> Option<Ratio> {
        Some(Ratio::new(by.scaled(6)?.try_into().ok()?, u128::from(per) * 1_000_000))
    }

    /// The product, unless it is too large.
    pub fn times(self, other: Ratio) -> Option<Ratio> {
        Some(Ratio::new(self.by.checked_mul(other.by)?, self.per.checked_mul(other.per)?))
    }

    /// The factor that undoes this one.
    #[must_use]
    pub fn inverse(self) -> Ratio {
        Ratio { by: self.per, per: self.by }
    }
}

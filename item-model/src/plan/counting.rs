//! Converts between a time and a count of some unit. An instant counts from 1970-01-01 in UTC.

use super::number::{Rounding, number, scale};
use crate::json::{Exact, Json};
use crate::shape::{Text, Unit};
use crate::time;

/// The nanoseconds in one tick of Unreal's.
const TICK: u64 = 100;

/// How a number stands for a time.
#[derive(Clone, Debug, PartialEq)]
pub struct Counting {
    /// What the number counts.
    pub unit: Unit,
    /// The length of that unit.
    pub nanos: u64,
    /// How to round a result that its type cannot hold. Without it, there is no such result.
    pub round: Option<Rounding>,
}

impl Counting {
    /// Fails unless `unit` is a unit of time.
    pub fn new(unit: &str, round: Option<Rounding>) -> Result<Counting, String> {
        let known = Unit::new(unit).ok().and_then(|unit| {
            let nanos = unit.factor_to(&Unit::new("ns").ok()?)?.by.try_into().ok()?;
            Some(Counting { unit, nanos, round })
        });
        known.ok_or_else(|| format!("`unit` must be {}, and not {unit:?}", Counting::UNITS))
    }

    /// The units of time, for messages.
    pub const UNITS: &str = r#""ns", "us", "ms", "s", "min", "h" or "d""#;

    /// The least difference between two times of this kind, in nanoseconds.
    pub fn resolution(kind: Text) -> u64 {
        if kind == Text::Timespan { TICK } else { 1 }
    }

    /// The duration, timespan or instant that a number stands for.
    pub(super) fn time(&self, kind: Text, value: &Json) -> Option<String> {
        let unit = Exact::new(&self.nanos.to_string());
        let steps = scale(&number(value)?, &unit, Counting::resolution(kind), self.round);
        match (kind, steps.to_integer()?) {
            (Text::Timespan, ticks) => time::print_timespan(ticks.try_into().ok()?),
            (Text::Duration, nanos) => time::print_duration(nanos),
            (_, nanos) => time::print_instant(nanos),
        }
    }

    /// The nanoseconds of a time of any kind, in any spelling that loads.
    pub fn nanos_of(text: &str) -> Option<i128> {
        time::parse_duration(text)
            .or_else(|| Some(i128::from(time::parse_timespan(text)?) * i128::from(TICK)))
            .or_else(|| time::parse_instant(text))
            .or_else(|| time::parse_instant(&Text::Instant.read_unreal(text)?))
    }

    /// The count of such a time.
    pub fn count(&self, text: &str) -> Option<Exact> {
        let nanos = Counting::nanos_of(text)?;
        Some(scale(&Exact::new(&nanos.to_string()), &Exact::new("1"), self.nanos, self.round))
    }
}

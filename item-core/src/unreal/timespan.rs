use std::fmt;

use item_model::time::{parse_timespan, print_timespan};

use crate::values::text_type;

/// Unreal's `FTimespan`: ticks of 100 nanoseconds, with a sign.
///
/// The engine imports no ISO 8601 duration, so a field that it reads needs this type and not `Duration`.
///
/// ```
/// use item_core::unreal::Timespan;
///
/// let span: Timespan = "-00000000.00:00:01.500000000".parse()?;
/// assert_eq!(span.ticks(), -15_000_000);
/// # Ok::<(), item_core::ParseError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Timespan(i64);

impl Timespan {
    /// The span of so many ticks, if that is under ten million days.
    pub fn from_ticks(ticks: i64) -> Option<Timespan> {
        print_timespan(ticks).map(|_| Timespan(ticks))
    }

    /// How many ticks it has.
    pub const fn ticks(self) -> i64 {
        self.0
    }

    fn parse(text: &str) -> Option<Timespan> {
        parse_timespan(text).map(Timespan)
    }
}

text_type!(Timespan, printed);

impl fmt::Display for Timespan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&print_timespan(self.0).unwrap_or_default())
    }
}

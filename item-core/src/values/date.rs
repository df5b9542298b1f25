use std::fmt;

use item_model::time::{parse_date, print_date};

use super::{text_key, text_type};

/// A day of the years 1 to 9999, written as `2026-01-31`.
///
/// It is what generated Rust has for a date. For arithmetic on the calendar, use chrono's `NaiveDate`,
/// which is the same in the contract.
///
/// ```
/// use item_core::Date;
///
/// let date: Date = "1970-02-01".parse()?;
/// assert_eq!(Date::from_unix_days(31), Some(date));
/// # Ok::<(), item_core::ParseError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Date(i32);

impl Date {
    /// The date `days` after 1970-01-01, if that is in the years 1 to 9999.
    pub fn from_unix_days(days: i32) -> Option<Date> {
        print_date(days.into()).map(|_| Date(days))
    }

    /// How many days it is after 1970-01-01.
    pub const fn unix_days(self) -> i32 {
        self.0
    }

    fn parse(text: &str) -> Option<Date> {
        parse_date(text)?.try_into().ok().map(Date)
    }
}

text_type!(Date, printed);
text_key!(Date);

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&print_date(self.0.into()).unwrap_or_default())
    }
}

//! Instants, dates and durations as text. Each pattern accepts the same texts as its parser.

use std::fmt::Write;

/// Nanoseconds in a second.
pub const NANOS: i128 = 1_000_000_000;
const DAY: i128 = 86_400;

/// From 0001-01-01 to 9999-12-31, as days since 1970.
const DAYS: std::ops::RangeInclusive<i128> = -719_162..=2_932_896;

/// Any year of four digits, and only the days that the calendar has.
pub(crate) const DATE_PATTERN: &str = "([0-9]{4}-((0[13578]|1[02])-(0[1-9]|[12][0-9]|3[01])|(0[469]|11)-(0[1-9]|[12][0-9]|30)|02-(0[1-9]|1[0-9]|2[0-8]))|([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29)";
pub(crate) const TIME_PATTERN: &str = r"[Tt ]([01][0-9]|2[0-3]):[0-5][0-9]:([0-5][0-9]|60)(\.([0-9]{1,8}|[0-9]{9}0*))?([Zz]|[+-]([01][0-9]|2[0-3]):[0-5][0-9])";

/// The year 0, and whatever could leave the years 1 to 9999 once it is in UTC.
pub(crate) const INSTANT_EXCEPTIONS: &str =
    r"0000|0001-01-01.*\+(0|00:0?)?[1-9]|9999-12-31.*(-(0|00:0?)?[1-9]|23:59:60)";

/// Nothing after `P` or `T`, or a fraction that is not in the last part.
pub(crate) const DURATION_EXCEPTIONS: &str = ".*([PT]$|[.,][0-9]*[A-Z].)";

/// For each part of a duration: its letter, its length in seconds and its most digits. The limits on digits keep the
/// sum within .NET's `TimeSpan`.
const WEEKS: (char, i128, u32) = ('W', 7 * DAY, 5);
const PARTS: [(char, i128, u32); 4] = [('D', DAY, 6), ('H', 3600, 8), ('M', 60, 9), ('S', 1, 11)];

pub(crate) fn duration_pattern() -> String {
    let part = |(letter, _, digits): (char, i128, u32)| {
        // No text matches in two ways, so an engine that backtracks takes linear time.
        let whole = format!("(0+|0*[1-9][0-9]{{0,{}}})", digits - 1);
        format!("{whole}([.,]([0-9]{{1,8}}|[0-9]{{9}}0*))?{letter}")
    };
    let [days, hours, minutes, seconds] = PARTS.map(part);
    format!("^P({}|(0+Y)?(0+M)?({days})?(T({hours})?({minutes})?({seconds})?)?)$", part(WEEKS))
}

fn number(digits: &str) -> Option<i128> {
    digits.parse().ok().filter(|_| digits.bytes().all(|byte| byte.is_ascii_digit()))
}

/// The digits after a point, as nanoseconds.
fn fraction(digits: &str) -> Option<i128> {
    let (head, zeros) = digits.split_at_checked(digits.len().min(9))?;
    let nanos = number(head)? * 10_i128.pow(9 - head.len() as u32);
    zeros.bytes().all(|byte| byte == b'0').then_some(nanos)
}

fn print_fraction(nanos: i128) -> String {
    format!(".{nanos:09}").trim_end_matches(['0', '.']).to_owned()
}

fn days_before_year(year: i128) -> i128 {
    let whole = year - 1;
    DAYS.start() + whole * 365 + whole / 4 - whole / 100 + whole / 400
}

fn month_lengths(year: i128) -> [i128; 12] {
    let february = days_before_year(year + 1) - days_before_year(year) - 337;
    [31, february, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
}

/// `2026-01-31` as days since 1970.
pub fn parse_date(text: &str) -> Option<i128> {
    let [_, _, _, _, b'-', _, _, b'-', _, _] = text.as_bytes() else { return None };
    let (year, month, day) = (number(&text[..4])?, number(&text[5..7])?, number(&text[8..])?);
    let lengths = month_lengths(year);
    let (earlier, own) = lengths.split_at_checked(usize::try_from(month - 1).ok()?)?;
    (year > 0 && (1..=*own.first()?).contains(&day))
        .then(|| days_before_year(year) + earlier.iter().sum::<i128>() + day - 1)
}

/// The year, month and day of so many days since 1970, within the years 1 to 9999.
pub fn calendar_date(days: i128) -> Option<[i128; 3]> {
    let days = Some(days).filter(|days| DAYS.contains(days))?;
    let year =
        ((days - DAYS.start()) / 366 + 1..).find(|year| days_before_year(year + 1) > days)?;
    let (mut month, mut day) = (0, days - days_before_year(year));
    let lengths = month_lengths(year);
    while day >= lengths[month] {
        (day, month) = (day - lengths[month], month + 1);
    }
    Some([year, month as i128 + 1, day + 1])
}

/// The inverse of [`parse_date`].
pub fn print_date(days: i128) -> Option<String> {
    calendar_date(days).map(|[year, month, day]| format!("{year:04}-{month:02}-{day:02}"))
}

/// `hh:mm` as seconds.
fn clock(text: &str) -> Option<i128> {
    let [_, _, b':', _, _] = text.as_bytes() else { return None };
    let (hours, minutes) = (number(&text[..2])?, number(&text[3..])?);
    (hours < 24 && minutes < 60).then_some(hours * 3600 + minutes * 60)
}

/// An RFC 3339 time as nanoseconds since 1970. A leap second counts as the second after it.
pub fn parse_instant(text: &str) -> Option<i128> {
    let (date, rest) = text.split_at_checked(10)?;
    let (time, rest) = rest.strip_prefix(['T', 't', ' '])?.split_at_checked(5)?;
    let (second, rest) = rest.strip_prefix(':')?.split_at_checked(2)?;
    let (digits, zone) = rest.split_at(rest.find(['Z', 'z', '+', '-'])?);
    let nanos = if digits.is_empty() { 0 } else { fraction(digits.strip_prefix('.')?)? };
    let offset = match zone.split_at(1) {
        ("+", offset) => clock(offset)?,
        ("-", offset) => -clock(offset)?,
        (_, rest) => rest.is_empty().then_some(0)?,
    };
    let (days, time) = (parse_date(date)?, clock(time)? + number(second).filter(|n| *n <= 60)?);
    let may_leave =
        days == *DAYS.start() && offset > 0 || days == *DAYS.end() && (offset < 0 || time == DAY);
    (!may_leave).then_some((days * DAY + time - offset) * NANOS + nanos)
}

/// Prints nanoseconds since 1970 in UTC, with no needless digit. `None` outside the years 1 to 9999.
pub fn print_instant(nanos: i128) -> Option<String> {
    let seconds = nanos.div_euclid(NANOS);
    let (date, time) = (print_date(seconds.div_euclid(DAY))?, seconds.rem_euclid(DAY));
    let (hour, minute, second) = (time / 3600, time / 60 % 60, time % 60);
    let fraction = print_fraction(nanos.rem_euclid(NANOS));
    Some(format!("{date}T{hour:02}:{minute:02}:{second:02}{fraction}Z"))
}

/// An ISO 8601 duration as nanoseconds. Years and months have no fixed length, so they can only be 0.
pub fn parse_duration(text: &str) -> Option<i128> {
    /// Adds up the `parts` that `text` has. `None` if it has anything else.
    fn sum(mut text: &str, parts: &[(char, i128, u32)]) -> Option<i128> {
        let mut total = 0;
        for &(letter, seconds, digits) in parts {
            let Some((amount, rest)) = text.split_once(letter) else { continue };
            let (whole, places) = amount.split_once(['.', ',']).unwrap_or((amount, "0"));
            let whole = number(whole).filter(|whole| *whole < 10_i128.pow(digits))?;
            (total, text) = (total + (whole * NANOS + fraction(places)?) * seconds, rest);
        }
        text.is_empty().then_some(total)
    }
    let mut rest = text.strip_prefix('P').filter(|_| !text.ends_with(['P', 'T']))?;
    let after_point = rest.split_once(['.', ',']).map_or("", |(_, after)| after);
    if after_point.trim_start_matches(|c: char| c.is_ascii_digit()).len() > 1 {
        return None;
    } else if rest.ends_with(WEEKS.0) {
        return sum(rest, &[WEEKS]);
    }
    for letter in ['Y', 'M'] {
        let after_zeros = rest.strip_prefix('0').map(|rest| rest.trim_start_matches('0'));
        rest = after_zeros.and_then(|rest| rest.strip_prefix(letter)).unwrap_or(rest);
    }
    let (date, time) = rest.split_once('T').unwrap_or((rest, ""));
    Some(sum(date, &PARTS[..1])? + sum(time, &PARTS[1..])?)
}

/// Prints a duration, with as much as possible in the larger parts. `None` if it is negative or too long.
pub fn print_duration(nanos: i128) -> Option<String> {
    let (mut text, mut left) = ("P".to_owned(), Some(nanos).filter(|nanos| *nanos >= 0)?);
    for (letter, seconds, digits) in PARTS {
        let count = (left / NANOS / seconds).min(10_i128.pow(digits) - 1);
        left -= count * seconds * NANOS;
        let fraction = if seconds == 1 { print_fraction(left % NANOS) } else { String::new() };
        if count > 0 || !fraction.is_empty() || seconds == 1 && nanos == 0 {
            _ = write!(text, "{count}{fraction}{letter}");
        }
        if seconds == DAY && (left > 0 || nanos == 0) {
            text.push('T');
        }
    }
    (left < NANOS).then_some(text)
}

/// Unreal counts ticks of 100 nanoseconds.
const TICKS: i64 = 10_000_000;

pub(crate) const TIMESPAN_PATTERN: &str =
    r"^[+-]0[0-9]{7}\.([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]\.[0-9]{7}00$";

/// `+00000001.02:30:00.000000000` as ticks.
pub fn parse_timespan(text: &str) -> Option<i64> {
    let part = |start: usize, length: usize| number(text.get(start..start + length)?);
    let seconds = part(1, 8)? * DAY + clock(text.get(10..15)?)? + part(16, 2)?;
    let size = i64::try_from(seconds * i128::from(TICKS) + part(19, 7)?).ok()?;
    let ticks = if text.starts_with('-') { -size } else { size };
    (print_timespan(ticks)? == text).then_some(ticks)
}

/// The inverse of [`parse_timespan`]. `None` from ten million days on.
pub fn print_timespan(ticks: i64) -> Option<String> {
    let (sign, size) = (if ticks < 0 { '-' } else { '+' }, ticks.checked_abs()?);
    let (seconds, fraction) = (size / TICKS, size % TICKS);
    let [days, hour, minute, second] =
        [seconds / 86_400, seconds / 3600 % 24, seconds / 60 % 60, seconds % 60];
    (days < 10_000_000)
        .then(|| format!("{sign}{days:08}.{hour:02}:{minute:02}:{second:02}.{fraction:07}00"))
}

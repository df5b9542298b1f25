//! The strings that Unreal, or a backend's library, writes in another way than the contract has them.

use crate::spelling::{exported_tag, is_uuid};
use crate::time::{parse_duration, parse_instant, print_duration, print_instant};

/// The other spellings of one kind of string.
pub struct UnrealSpellings {
    /// For generated readers: a pattern from `^` to `$`, and what a match is replaced with. A
    /// replacement that starts with `\U` is put in upper case. The replacement `\Y` makes a duration from three
    /// groups: years of 365 days, further days if any, and the rest if any.
    pub rewrites: &'static [(&'static str, &'static str)],
    /// The same as code, so that a game links no regex engine.
    pub read: fn(&str) -> Option<String>,
}

/// The key of a `TMap<FGameplayTag, T>` is the struct's exported text.
pub(super) const TAG: UnrealSpellings = UnrealSpellings {
    rewrites: &[
        (r#"^\([Tt][Aa][Gg][Nn][Aa][Mm][Ee]="([^"]+)"\)$"#, "$1"),
        (r#"^\(([Tt][Aa][Gg][Nn][Aa][Mm][Ee]="")?\)$"#, "None"),
    ],
    read: |text| match exported_tag(text).or((text == "()").then_some(""))? {
        "" => Some("None".to_owned()),
        name => Some(name.to_owned()),
    },
};

/// `FGuid::Parse` takes either case, with or without hyphens.
pub(super) const GUID: UnrealSpellings = UnrealSpellings {
    rewrites: &[
        ("^([0-9A-Fa-f]{32})$", r"\U$1"),
        (
            "^([0-9A-Fa-f]{8})-([0-9A-Fa-f]{4})-([0-9A-Fa-f]{4})-([0-9A-Fa-f]{4})-([0-9A-Fa-f]{12})$",
            r"\U$1$2$3$4$5",
        ),
    ],
    read: |text| {
        let upper = text.to_ascii_uppercase();
        Some(if is_uuid(text) { upper.replace('-', "") } else { upper })
    },
};

/// An `FDateTime` is exported as `2026.01.31-12.00.00`. It has no zone, and is taken for UTC.
pub(super) const INSTANT: UnrealSpellings = UnrealSpellings {
    rewrites: &[(
        r"^([0-9]{4})\.([0-9]{2})\.([0-9]{2})-([0-9]{2})\.([0-9]{2})\.([0-9]{2})$",
        "$1-$2-$3T$4:$5:$6Z",
    )],
    read: |text| {
        let marks = text.bytes().map(|byte| if byte.is_ascii_digit() { b'0' } else { byte });
        let (date, time) = text.split_once('-').filter(|_| marks.eq(*b"0000.00.00-00.00.00"))?;
        let instant = format!("{}T{}Z", date.replace('.', "-"), time.replace('.', ":"));
        print_instant(parse_instant(&instant)?)
    },
};

/// System.Text.Json writes a `TimeSpan` as `1.02:30:00.5000000`, and pydantic writes each 365 days as a year.
/// Neither writes months.
pub(super) const DURATION: UnrealSpellings = UnrealSpellings {
    rewrites: &[
        (
            r"^(?:([0-9]{1,6})\.)?([01][0-9]|2[0-3]):([0-5][0-9]):([0-5][0-9](?:\.[0-9]{1,7})?)$",
            "P0$1DT$2H$3M$4S",
        ),
        ("^P([1-9][0-9]{0,3})Y(?:([0-9]{1,3})D)?(T[0-9.HMS]+)?$", r"\Y"),
    ],
    read: |text| print_duration(parse_duration(&from_clock(text).or_else(|| from_years(text))?)?),
};

/// The value of 1 to `most` digits.
fn digits(text: &str, most: usize) -> Option<u32> {
    let is_plain = text.len() <= most && text.bytes().all(|byte| byte.is_ascii_digit());
    text.parse().ok().filter(|_| is_plain)
}

fn from_clock(text: &str) -> Option<String> {
    let (start, rest) = text.split_once(':')?;
    let (days, hours) = start.split_once('.').unwrap_or(("0", start));
    let (minutes, rest) = rest.split_once(':')?;
    let (seconds, fraction) = rest.split_once('.').unwrap_or((rest, "0"));
    let is_below = |part: &str, end| part.len() == 2 && digits(part, 2).is_some_and(|n| n < end);
    let is_clock = is_below(hours, 24) && is_below(minutes, 60) && is_below(seconds, 60);
    let days = digits(days, 6).filter(|_| is_clock && digits(fraction, 7).is_some())?;
    Some(format!("P{days}DT{hours}H{minutes}M{seconds}.{fraction}S"))
}

fn from_years(text: &str) -> Option<String> {
    let (years, rest) = text.strip_prefix('P')?.split_once('Y')?;
    let (days, time) = rest.split_once('D').unwrap_or(("0", rest));
    let is_plain = !years.starts_with('0')
        && !time.contains(',')
        && (time.is_empty() || time.starts_with('T'));
    let days = 365 * digits(years, 4)? + digits(days, 3)?;
    is_plain.then(|| format!("P{days}D{time}"))
}

//! What PostgreSQL's `jsonb` can hold. An inventory keeps to it whatever it is stored in, so that a
//! game can move from files to a database.

/// The most digits of a `numeric` before its point, and after it.
const MAX_WHOLE_DIGITS: i64 = 131_072;
const MAX_FRACTION_DIGITS: i64 = 16_383;

/// PostgreSQL refuses an exponent from here on, even for zero.
const EXPONENT_LIMIT: i64 = i32::MAX as i64 / 2;

/// The most that a list may have when it comes back from the database, or it would not load.
const MAX_PRINTED_BYTES: usize = 16 << 20;

/// Refuses a list of modules, in valid JSON, that `jsonb` would refuse, or would print larger than a
/// load takes. The cause quotes nothing of the list, since it may reach a client.
pub(crate) fn verify_storable(list: &str) -> Result<(), String> {
    let cause = match printed_size(list.as_bytes()) {
        Ok(size) if size <= MAX_PRINTED_BYTES => return Ok(()),
        Ok(_) => "they are larger than 16 MiB as `jsonb` prints them",
        Err(cause) => cause,
    };
    Err(format!("these modules could not be stored in PostgreSQL: {cause}"))
}

/// The bytes that `jsonb` prints. A key that is repeated counts each time.
fn printed_size(mut rest: &[u8]) -> Result<usize, &'static str> {
    let mut size = 0_usize;
    while let Some(first) = rest.first() {
        let (read, printed) = match first {
            b'"' => string(rest)?,
            b'-' | b'0'..=b'9' => number(rest)?,
            b',' | b':' => (1, 2),
            b' ' | b'\t' | b'\n' | b'\r' => (1, 0),
            _ => (1, 1),
        };
        (rest, size) = (rest.get(read..).unwrap_or_default(), size.saturating_add(printed));
    }
    Ok(size)
}

/// The length of the string that `text` starts with, as it is written and as it is printed.
fn string(text: &[u8]) -> Result<(usize, usize), &'static str> {
    // The UTF-16 unit of the `\u` escape at that offset.
    let unit = |at: usize| {
        let digits = text.get(at..at + 6)?.strip_prefix(br"\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let (mut at, mut size) = (1, 2);
    loop {
        let plain = text.iter().skip(at).take_while(|byte| !matches!(byte, b'"' | b'\\')).count();
        (at, size) = (at + plain, size + plain);
        if text.get(at) != Some(&b'\\') {
            return Ok((at + 1, size));
        }
        let (read, printed) = match unit(at) {
            None if text.get(at + 1) == Some(&b'/') => (2, 1),
            None => (2, 2),
            Some(0) => return Err("a string has a NUL"),
            Some(0x08..=0x0A | 0x0C | 0x0D | 0x22 | 0x5C) => (6, 2),
            Some(0x01..=0x1F) => (6, 6),
            Some(0x20..=0x7F) => (6, 1),
            Some(0x80..=0x7FF) => (6, 2),
            Some(0xD800..=0xDBFF) if matches!(unit(at + 6), Some(0xDC00..=0xDFFF)) => (12, 4),
            Some(0xD800..=0xDFFF) => return Err("a string has half a surrogate pair"),
            Some(_) => (6, 3),
        };
        (at, size) = (at + read, size + printed);
    }
}

/// As `string`, for a number. PostgreSQL prints it without an exponent, and keeps its trailing zeros.
fn number(text: &[u8]) -> Result<(usize, usize), &'static str> {
    const TOO_LONG: &str = "a number has more digits than `numeric` holds";
    let is_part = |byte: &&u8| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E');
    let length = text.iter().take_while(is_part).count();
    let written = str::from_utf8(&text[..length]).unwrap_or_default();
    let (mantissa, exponent) = written.split_once(['e', 'E']).unwrap_or((written, "0"));
    let exponent = exponent.parse::<i64>().ok();
    let exponent = exponent
        .filter(|value| (1 - EXPONENT_LIMIT..EXPONENT_LIMIT).contains(value))
        .ok_or(TOO_LONG)?;
    let unsigned = mantissa.trim_start_matches('-');
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));

    let first = whole.bytes().chain(fraction.bytes()).position(|digit| digit != b'0');
    let before = first.map_or(1, |first| (whole.len() as i64 - first as i64 + exponent).max(1));
    let after = (fraction.len() as i64 - exponent).max(0);
    if before > MAX_WHOLE_DIGITS || after > MAX_FRACTION_DIGITS {
        return Err(TOO_LONG);
    }
    let has_sign = first.is_some() && mantissa.starts_with('-');
    Ok((length, usize::from(has_sign) + usize::from(after > 0) + (before + after) as usize))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each line has a value, and what PostgreSQL 15 gave for `octet_length(value::jsonb::text)`.
    const MEASURED: &str = include_str!("../tests/inventory/jsonb-sizes.txt");

    #[test]
    fn sizes_and_refusals_are_those_of_postgresql() {
        for (json, size) in MEASURED.lines().map(|line| line.rsplit_once(' ').unwrap()) {
            assert_eq!(printed_size(json.as_bytes()).ok(), size.parse().ok(), "{json}");
        }
    }
}

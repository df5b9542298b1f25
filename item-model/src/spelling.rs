//! The spellings of a value that load as that value.

use crate::json::same_text;

/// Whether `text` is `name` in any ASCII case, with or without an `EEnumName::` before it.
///
/// Every character outside ASCII counts as a letter there, since no two runtimes have the same
/// Unicode tables.
pub fn spells_variant(text: &str, name: &str) -> bool {
    let is_in_name = |byte: &u8| !byte.is_ascii() || byte.is_ascii_alphanumeric() || *byte == b'_';
    let Some(start) = text.len().checked_sub(name.len()) else { return false };
    let (scope, rest) = text.as_bytes().split_at(start);
    rest.eq_ignore_ascii_case(name.as_bytes())
        && match scope {
            [] => true,
            [scope @ .., b':', b':'] => !scope.is_empty() && scope.iter().all(is_in_name),
            _ => false,
        }
}

/// The name in `(TagName="A.B")`, which is how Unreal writes a tag as the key of a map.
pub(crate) fn exported_tag(text: &str) -> Option<&str> {
    const START: &str = "(TagName=\"";
    let (start, rest) = text.split_at_checked(START.len())?;
    rest.strip_suffix("\")").filter(|_| start.eq_ignore_ascii_case(START))
}

/// Whether `text` is a UUID with hyphens, in either case.
pub(crate) fn is_uuid(text: &str) -> bool {
    let fits = |(index, byte): (usize, u8)| match index {
        8 | 13 | 18 | 23 => byte == b'-',
        _ => byte.is_ascii_hexdigit(),
    };
    text.len() == 36 && text.bytes().enumerate().all(fits)
}

/// Whether a step matches the key `text` to `key`: in any ASCII case, or as an exported tag.
#[inline(always)]
pub(crate) fn spells_key(text: &str, key: &str) -> bool {
    (text.len() == key.len() || text.starts_with('(')) && compare_keys(text, key)
}

#[inline(never)]
fn compare_keys(text: &str, key: &str) -> bool {
    same_text(text, key)
        || text.eq_ignore_ascii_case(key)
        || exported_tag(text).is_some_and(|tag| tag.eq_ignore_ascii_case(key))
}

/// Reads an integer in its one decimal spelling: no plus sign, no leading zero, no `-0`.
#[inline]
pub fn integer_from_text(text: &str) -> Option<i128> {
    match text.as_bytes() {
        // Most fit 64 bits, which are much quicker to read.
        digits @ ([b'0'] | [b'1'..=b'9', ..]) if digits.len() <= 19 => {
            natural(digits).map(i128::from)
        }
        [b'1'..=b'9', ..] | [b'-', b'1'..=b'9', ..] => text.parse().ok(),
        _ => None,
    }
}

/// Reads eight digits at a time, since a handle has nineteen.
#[inline]
fn natural(mut digits: &[u8]) -> Option<u64> {
    const ONES: u64 = u64::MAX / 0xFF;
    let mut value = 0;
    while let Some((word, rest)) = digits.split_first_chunk() {
        let singles = u64::from_le_bytes(*word) ^ (ONES * u64::from(b'0'));
        if (singles | singles.wrapping_add(ONES * (0x80 - 10))) & (ONES << 7) != 0 {
            return None;
        }
        let pairs = (singles * 10 + (singles >> 8)) & 0x00FF_00FF_00FF_00FF;
        let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_FFFF_0000_FFFF;
        value = value * 100_000_000 + (fours & 0xFFFF) * 10_000 + (fours >> 32);
        digits = rest;
    }
    digits.iter().try_fold(value, |value, digit| {
        Some(value * 10 + u64::from(char::from(*digit).to_digit(10)?))
    })
}

#[cfg(test)]
mod tests {
    use super::integer_from_text;

    #[test]
    fn an_integer_is_read_only_from_the_text_that_it_prints_as() {
        for whole in ["99999999999999999999", "-12345678901234567890", "10203040506070809012"] {
            for (end, at) in (1..=whole.len()).flat_map(|end| (0..end).map(move |at| (end, at))) {
                for other in ["0", "7", "/", ":", "+", " ", "é", &whole[at..=at]] {
                    let text = [&whole[..at], other, &whole[at + 1..end]].concat();
                    let value = text.parse().ok().filter(|value: &i128| value.to_string() == text);
                    assert_eq!(integer_from_text(&text), value, "{text}");
                }
            }
        }
    }
}

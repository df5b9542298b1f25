//! The bytes that a JSON string cannot hold as they are: quotes, backslashes and control characters.

use std::fmt::{self, Write};

const WORD: usize = size_of::<u64>();

/// Has the high bit of the first such byte as its lowest set bit, and is 0 if there is none.
#[inline]
fn specials(word: &[u8; WORD]) -> u64 {
    const ONES: u64 = u64::MAX / 0xFF;
    let word = u64::from_le_bytes(*word);
    // Flipping this bit puts the quote right after the control characters, and moves none of them out.
    let controls_and_quotes = (word ^ (ONES * 0x02)).wrapping_sub(ONES * 0x21);
    let backslashes = (word ^ (ONES * b'\\' as u64)).wrapping_sub(ONES);
    (controls_and_quotes | backslashes) & !word & (ONES << 7)
}

#[inline]
fn is_special(byte: u8) -> bool {
    matches!(byte, ..b' ' | b'"' | b'\\')
}

/// The index of the first such byte from `at` on, or else the length.
#[inline]
pub(super) fn next_special(bytes: &[u8], mut at: usize) -> usize {
    while let Some(word) = bytes.get(at..at + WORD).and_then(<[u8]>::first_chunk) {
        match specials(word) {
            0 => at += WORD,
            found => return at + found.trailing_zeros() as usize / 8,
        }
    }
    if bytes.last_chunk().is_some_and(|word| specials(word) == 0) {
        return bytes.len();
    }
    while bytes.get(at).is_some_and(|byte| !is_special(*byte)) {
        at += 1;
    }
    at
}

/// Writes a string with its quotes, and with the escapes that serde_json would choose.
#[inline]
pub fn write_string(text: &str, out: &mut impl Write) -> fmt::Result {
    out.write_char('"')?;
    match next_special(text.as_bytes(), 0) {
        end if end == text.len() => out.write_str(text)?,
        first => write_escaped(text, first, out)?,
    }
    out.write_char('"')
}

#[inline(never)]
fn write_escaped(text: &str, mut special: usize, out: &mut impl Write) -> fmt::Result {
    let mut start = 0;
    while let Some(byte) = text.as_bytes().get(special) {
        out.write_str(&text[start..special])?;
        match byte {
            b'"' => out.write_str("\\\""),
            b'\\' => out.write_str("\\\\"),
            b'\n' => out.write_str("\\n"),
            b'\r' => out.write_str("\\r"),
            b'\t' => out.write_str("\\t"),
            0x08 => out.write_str("\\b"),
            0x0C => out.write_str("\\f"),
            _ => write!(out, "\\u{byte:04x}"),
        }?;
        start = special + 1;
        special = next_special(text.as_bytes(), start);
    }
    out.write_str(&text[start..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_character_in_each_place_is_written_as_serde_json_writes_it() {
        for character in ('\0'..='\u{ff}').chain(['\u{2028}', '😀']) {
            for (before, after) in (0..18).flat_map(|before| [0, 1, 7, 9].map(|n| (before, n))) {
                let text = format!("{}{character}{}", "#".repeat(before), "]".repeat(after));
                let mut ours = String::new();
                write_string(&text, &mut ours).unwrap();
                assert_eq!(ours, serde_json::to_string(&text).unwrap());
            }
        }
    }
}

//! Finds and escapes the special bytes, which a JSON string cannot hold as they are: quotes, backslashes and control
//! characters.

use std::fmt::{self, Write};

use wide::u8x16;

/// A mask whose lowest set bit is the high bit of the first special byte, or 0 if there is none.
#[inline(always)]
fn specials(word: [u8; 8]) -> u64 {
    const ONES: u64 = u64::MAX / 0xFF;
    let word = u64::from_le_bytes(word);
    // Flipping this bit maps the quote to 0x20 and keeps control characters below it, so one comparison finds both.
    let controls_and_quotes = (word ^ (ONES * 0x02)).wrapping_sub(ONES * 0x21);
    let backslashes = (word ^ (ONES * b'\\' as u64)).wrapping_sub(ONES);
    (controls_and_quotes | backslashes) & !word & (ONES << 7)
}

#[inline(always)]
fn is_special(byte: u8) -> bool {
    (byte < b' ') | (byte == b'"') | (byte == b'\\')
}

/// A mask with a bit for each special byte.
#[inline(always)]
fn specials_in_block(block: &[u8; 16]) -> u32 {
    let (block, is) = (u8x16::new(*block), |a: u8x16, b| a.simd_eq(b));
    let controls = is(block, block.min(u8x16::splat(b' ' - 1)));
    (controls | is(block, u8x16::splat(b'"')) | is(block, u8x16::splat(b'\\'))).to_bitmask()
}

/// The bytes from the first special one on. Empty if there is none.
#[inline(always)]
pub(super) fn from_special(mut bytes: &[u8]) -> &[u8] {
    while let Some((block, rest)) = bytes.split_first_chunk()
        && cfg!(any(target_feature = "sse2", target_feature = "neon"))
    {
        match specials_in_block(block) {
            0 => bytes = rest,
            found => return &bytes[found.trailing_zeros() as usize..],
        }
    }
    from_special_by_words(bytes)
}

#[inline(never)]
fn from_special_by_words(mut bytes: &[u8]) -> &[u8] {
    while let Some((word, rest)) = bytes.split_first_chunk() {
        match specials(*word) {
            0 => bytes = rest,
            found => return &bytes[found.trailing_zeros() as usize / 8..],
        }
    }
    while let [byte, rest @ ..] = bytes
        && !is_special(*byte)
    {
        bytes = rest;
    }
    bytes
}

/// Whether `test` is not 0 for any eight-byte word of `text`. Words may overlap, and a short text is repeated.
#[inline(always)]
pub(crate) fn in_any_word(text: &str, test: impl Fn([u8; 8]) -> u64) -> bool {
    let bytes = text.as_bytes();
    if let Some(last) = bytes.last_chunk() {
        let (mut rest, mut found) = (bytes, test(*last));
        while let Some((word, after @ [_, ..])) = rest.split_first_chunk()
            && found == 0
        {
            (rest, found) = (after, test(*word));
        }
        return found != 0;
    }
    if let Some((first, last)) = bytes.first_chunk().zip(bytes.last_chunk()) {
        let [first, last] = [first, last].map(|half| u64::from(u32::from_le_bytes(*half)));
        return test((last << 32 | first).to_le_bytes()) != 0;
    }
    bytes.iter().any(|byte| test([*byte; 8]) != 0)
}

/// Writes a string with its quotes, and with the escapes that serde_json would choose.
#[inline]
pub fn write_string(text: &str, out: &mut impl Write) -> fmt::Result {
    out.write_char('"')?;
    // A long text skips the quick test, so that it is scanned only once.
    if text.len() > 64 || in_any_word(text, specials) {
        write_escaped(text, out)
    } else {
        out.write_str(text)
    }?;
    out.write_char('"')
}

#[inline(never)]
fn write_escaped(mut text: &str, out: &mut impl Write) -> fmt::Result {
    while let rest @ [byte, ..] = from_special(text.as_bytes()) {
        let (plain, rest) = text.split_at(text.len() - rest.len());
        out.write_str(plain)?;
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
        text = &rest[1..];
    }
    out.write_str(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_character_in_each_place_is_written_as_serde_json_writes_it() {
        for character in ('\0'..='\u{ff}').chain(['\u{2028}', '😀']) {
            for (before, after) in (0..42).flat_map(|before| [0, 1, 7, 9].map(|n| (before, n))) {
                let text = format!("{}{character}{}", "#".repeat(before), "]".repeat(after));
                let mut ours = String::new();
                write_string(&text, &mut ours).unwrap();
                assert_eq!(ours, serde_json::to_string(&text).unwrap());
            }
        }
    }
}

//! Text that a person or a tool wrote: telling its kind, decoding its bytes, and showing a place in it.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

/// Bytes that are not valid in their encoding.
#[derive(Debug)]
pub struct NotText<'a> {
    /// The encoding's name, such as `UTF-8`.
    pub encoding: &'static str,
    /// The text with U+FFFD in place of each invalid sequence.
    pub lossy: Cow<'a, str>,
}

/// Decodes UTF-8, or the encoding that a byte-order mark names. The mark is dropped.
#[inline]
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>, NotText<'_>> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text),
        (lossy, encoding, true) => Err(NotText { encoding: encoding.name(), lossy }),
    }
}

/// Whether a file's name ends in one of these extensions, in any letter case.
pub fn has_extension(path: &Path, any_of: &[&str]) -> bool {
    path.extension().is_some_and(|own| any_of.iter().any(|one| own.eq_ignore_ascii_case(one)))
}

/// A place in a text, for a message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    /// The line, counted from 1.
    pub line: usize,
    /// The column in characters, counted from 1.
    pub column: usize,
    /// The text before the place, at it and after it, all on its first line.
    pub parts: [String; 3],
}

/// Makes the excerpts of one text. Places in the order of the text cost one pass in all.
pub struct Excerpter<'a> {
    text: &'a str,
    reach: usize,
    offset: usize,
    position: (usize, usize),
}

impl<'a> Excerpter<'a> {
    /// Each part of an excerpt will have at most `reach` characters.
    pub fn new(text: &'a str, reach: usize) -> Excerpter<'a> {
        Excerpter { text, reach, offset: 0, position: (1, 1) }
    }

    /// The excerpt for a range of bytes. Ends inside a character move back to its start.
    pub fn at(&mut self, span: Range<usize>) -> Excerpt {
        let [start, end] = [span.start, span.end].map(|at| floor_boundary(self.text, at));
        if start < self.offset {
            *self = Excerpter::new(self.text, self.reach);
        }
        let (mut line, mut column) = self.position;
        for character in self.text[self.offset..start].chars() {
            (line, column) = if character == '\n' { (line + 1, 1) } else { (line, column + 1) };
        }
        (self.offset, self.position) = (start, (line, column));

        let before = self.on_line(self.text[..start].chars().rev()).chars().rev().collect();
        let marked = self.on_line(self.text[start..end].chars());
        let after = self.on_line(self.text[start + marked.len()..].chars());
        Excerpt { line, column, parts: [before, marked, after] }
    }

    fn on_line(&self, characters: impl Iterator<Item = char>) -> String {
        characters.take_while(|c| !matches!(c, '\n' | '\r')).take(self.reach).collect()
    }
}

/// The last place at or before `index` where a character starts or the text ends. `str` has this
/// only from Rust 1.91.
pub fn floor_boundary(text: &str, index: usize) -> usize {
    (0..=index.min(text.len())).rfind(|at| text.is_char_boundary(*at)).unwrap_or(0)
}

/// The first place at or after `index` where a character starts, or else the end of the text.
pub fn ceil_boundary(text: &str, index: usize) -> usize {
    (index..text.len()).find(|at| text.is_char_boundary(*at)).unwrap_or(text.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_chooses_the_encoding_and_invalid_bytes_are_an_error() {
        for bytes in
            [&b"\xC3\xA9"[..], b"\xEF\xBB\xBF\xC3\xA9", b"\xFF\xFE\xE9\0", b"\xFE\xFF\0\xE9"]
        {
            assert_eq!(decode_text(bytes).unwrap(), "é");
        }
        let NotText { encoding, lossy } = decode_text(b"a\xE9").unwrap_err();
        assert_eq!((encoding, &*lossy), ("UTF-8", "a\u{FFFD}"));
        assert_eq!(decode_text(b"\xFF\xFE\xE9").unwrap_err().encoding, "UTF-16LE");
    }

    #[test]
    fn an_excerpt_stays_on_its_line_whatever_the_order_of_places() {
        let mut excerpter = Excerpter::new("ab\r\nécdefgh\ni", 2);
        let mut at = |span| {
            let Excerpt { line, column, parts } = excerpter.at(span);
            format!("{line}:{column} {}", parts.join("|"))
        };
        assert_eq!(at(8..14), "2:4 cd|ef|gh");
        assert_eq!(at(1..1), "1:2 a||b");
    }
}

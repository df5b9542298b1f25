//! The tokens of a JSON text. The tree is built from them, and so are a game's values.

mod numbers;
mod strings;

pub use self::strings::same_text;

/// Bounds the recursion of everything that walks a text or a tree. Schemas nest deeper than their payloads.
pub(super) const MAX_LEVELS: usize = 128;

/// A cursor in a JSON text.
///
/// A method returns `None` if the expected token does not come next. It gives no reason: for a message, serde_json
/// parses the text again. After `None` the position is unspecified, unless the method says otherwise.
pub struct Lexer<'a> {
    text: &'a str,
    /// The unread end of `text`.
    rest: &'a [u8],
    /// The last string that had escapes, decoded.
    decoded: String,
}

impl<'a> Lexer<'a> {
    /// At the start of `text`.
    #[inline]
    pub fn new(text: &'a str) -> Lexer<'a> {
        Lexer { text, rest: text.as_bytes(), decoded: String::new() }
    }

    /// The number of bytes read.
    #[inline]
    pub fn offset(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    /// Goes to an offset.
    #[inline]
    pub fn seek(&mut self, offset: usize) {
        self.rest = self.text.as_bytes().get(offset..).unwrap_or_default();
    }

    /// The text from an earlier offset to here.
    #[inline]
    pub fn since(&self, offset: usize) -> &'a str {
        &self.text[offset..self.offset()]
    }

    /// The unread bytes.
    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// Skips white space, and gives the first byte of the next token, or 0.
    #[inline(always)]
    pub fn peek(&mut self) -> u8 {
        match *self.rest {
            [byte @ b'!'..=u8::MAX, ..] => byte,
            _ => self.skip_space(),
        }
    }

    #[inline]
    fn skip_space(&mut self) -> u8 {
        let mut rest = self.rest;
        while let [b' ' | b'\t' | b'\n' | b'\r', after @ ..] = rest {
            rest = after;
        }
        self.rest = rest;
        rest.first().copied().unwrap_or(0)
    }

    /// Takes a byte that follows with no white space.
    #[inline(always)]
    fn take(&mut self, wanted: u8) -> Option<()> {
        self.rest = self.rest.split_first().filter(|(byte, _)| **byte == wanted)?.1;
        Some(())
    }

    /// Takes a punctuation mark such as `,`. On failure it has skipped only white space.
    #[inline(always)]
    pub fn eat(&mut self, mark: u8) -> Option<()> {
        if self.take(mark).is_none() {
            self.peek();
            self.take(mark)?;
        }
        Some(())
    }

    /// Takes a literal token such as `null`. On failure it has skipped only white space.
    #[inline(always)]
    pub fn word(&mut self, word: &str) -> Option<()> {
        self.peek();
        self.literal(word).then_some(())
    }

    /// Takes `bytes` if they come next with no white space, and otherwise does not move. They may span several tokens,
    /// such as `,"tier":`.
    #[inline(always)]
    pub fn literal(&mut self, bytes: &str) -> bool {
        self.rest.strip_prefix(bytes.as_bytes()).map(|rest| self.rest = rest).is_some()
    }

    /// Succeeds if only white space is left.
    #[inline]
    pub fn end(&mut self) -> Option<()> {
        (self.rest.is_empty() || self.skip_space() == 0 && self.rest.is_empty()).then_some(())
    }

    /// Takes `true` or `false`.
    #[inline]
    pub fn boolean(&mut self) -> Option<bool> {
        if self.word("true").is_some() { Some(true) } else { self.word("false").map(|()| false) }
    }

    /// Whether an array or object has another element. It takes the comma or the closing bracket.
    #[inline(always)]
    pub fn has_next(&mut self, close: u8, is_first: bool) -> Option<bool> {
        self.peek();
        if self.take(close).is_some() {
            return Some(false);
        }
        (is_first || self.take(b',').is_some()).then_some(true)
    }

    /// Opens an object, and moves to the value of the first key for which `is_wanted` is true.
    #[inline]
    pub fn find_key(&mut self, is_wanted: impl Fn(&str) -> bool) -> Option<()> {
        self.eat(b'{')?;
        while !is_wanted(self.key()?) {
            self.skip_value()?;
            self.eat(b',')?;
        }
        Some(())
    }

    /// Takes any value, as its text. Half a surrogate pair is refused.
    pub fn value(&mut self) -> Option<&'a str> {
        self.peek();
        let start = self.offset();
        self.skip_value()?;
        self.text.get(start..self.offset())
    }

    /// As `value`, without the text.
    #[inline]
    pub fn skip_value(&mut self) -> Option<()> {
        self.skip_with(MAX_LEVELS, &mut |_| {})
    }

    /// As `skip_value`, and passes the text of each number in the value to `show`.
    pub(crate) fn skip_showing_numbers(&mut self, mut show: impl FnMut(&[u8])) -> Option<()> {
        self.skip_with(MAX_LEVELS, &mut show)
    }

    #[inline]
    fn skip_with(&mut self, levels: usize, show: &mut dyn FnMut(&[u8])) -> Option<()> {
        match self.peek() {
            b'"' => self.skip_string(),
            b'[' | b'{' => self.skip_sequence(levels.checked_sub(1)?, show),
            b'n' => self.word("null"),
            b't' | b'f' => self.boolean().map(drop),
            _ => self.number_bytes().map(show),
        }
    }

    #[inline(never)]
    fn skip_sequence(&mut self, levels: usize, show: &mut dyn FnMut(&[u8])) -> Option<()> {
        let is_object = self.peek() == b'{';
        let [open, close] = if is_object { *b"{}" } else { *b"[]" };
        self.eat(open)?;
        let mut is_first = true;
        while self.has_next(close, std::mem::take(&mut is_first))? {
            if is_object {
                self.skip_string()?;
                self.eat(b':')?;
            }
            self.skip_with(levels, show)?;
        }
        Some(())
    }
}

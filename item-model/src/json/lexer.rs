//! The tokens of a JSON text. The tree is built from them, and so are a game's values.

use std::borrow::Cow;

use super::escape::next_special;

/// Bounds the recursion of everything that walks a text or a tree. Schemas nest deeper than their payloads.
pub(super) const MAX_LEVELS: usize = 128;

/// A place in a text.
///
/// A method gives `None` if the text does not go on with what it is asked for, and never says why: where
/// people need the reason, serde_json finds it. The place is then anywhere, unless the method says otherwise.
pub struct Lexer<'a> {
    text: &'a str,
    at: usize,
    /// The last string that had escapes, decoded.
    decoded: String,
}

impl<'a> Lexer<'a> {
    /// At the start of `text`.
    #[inline]
    pub fn new(text: &'a str) -> Lexer<'a> {
        Lexer { text, at: 0, decoded: String::new() }
    }

    /// How many bytes lie behind it.
    #[inline]
    pub fn offset(&self) -> usize {
        self.at
    }

    /// Goes to an offset.
    #[inline]
    pub fn seek(&mut self, offset: usize) {
        self.at = offset;
    }

    /// The text from an earlier offset to here.
    #[inline]
    pub fn since(&self, offset: usize) -> &'a str {
        &self.text[offset..self.at]
    }

    /// The bytes that lie ahead.
    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    /// 0 at the end, which starts no token either.
    #[inline]
    fn byte(&self) -> u8 {
        self.text.as_bytes().get(self.at).copied().unwrap_or(0)
    }

    /// Skips white space, and gives the first byte of the next token, or 0.
    #[inline]
    pub fn peek(&mut self) -> u8 {
        loop {
            let byte = self.byte();
            if byte > b' ' || !matches!(byte, b' ' | b'\t' | b'\n' | b'\r') {
                return byte;
            }
            self.at += 1;
        }
    }

    /// Takes a mark such as `,`. It moves past nothing else.
    #[inline]
    pub fn eat(&mut self, mark: u8) -> Option<()> {
        (self.byte() == mark || self.peek() == mark).then(|| self.at += 1)
    }

    /// Takes a token that is spelled exactly so, such as `null`. It moves past nothing else.
    #[inline]
    pub fn word(&mut self, word: &str) -> Option<()> {
        self.peek();
        self.rest().starts_with(word.as_bytes()).then(|| self.at += word.len())
    }

    /// Succeeds if only white space is left.
    #[inline]
    pub fn end(&mut self) -> Option<()> {
        self.peek();
        (self.at == self.text.len()).then_some(())
    }

    /// Takes `true` or `false`.
    #[inline]
    pub fn boolean(&mut self) -> Option<bool> {
        if self.word("true").is_some() { Some(true) } else { self.word("false").map(|()| false) }
    }

    /// Takes a number, as its text.
    pub fn number(&mut self) -> Option<&'a str> {
        let is_negative = self.peek() == b'-';
        let start = self.at;
        self.at += usize::from(is_negative);
        if self.byte() == b'0' {
            self.at += 1;
        } else {
            self.digits()?;
        }
        if self.byte() == b'.' {
            self.at += 1;
            self.digits()?;
        }
        if matches!(self.byte(), b'e' | b'E') {
            self.at += 1;
            self.at += usize::from(matches!(self.byte(), b'+' | b'-'));
            self.digits()?;
        }
        self.text.get(start..self.at)
    }

    #[inline]
    fn digits(&mut self) -> Option<()> {
        let count = self.rest().iter().take_while(|byte| byte.is_ascii_digit()).count();
        self.at += count;
        (count > 0).then_some(())
    }

    /// Takes a number that is nothing but digits, and too few of them to overflow. It moves past
    /// nothing else.
    #[inline]
    pub fn natural(&mut self) -> Option<u64> {
        let first = self.peek();
        let (rest, mut value, mut count) = (self.rest(), 0_u64, 0);
        while let Some(digit @ b'0'..=b'9') = rest.get(count) {
            value = value.wrapping_mul(10).wrapping_add(u64::from(digit - b'0'));
            count += 1;
        }
        let most = if first == b'0' { 1 } else { u64::MAX.ilog10() as usize };
        if count == 0 || count > most || matches!(rest.get(count), Some(b'.' | b'e' | b'E')) {
            return None;
        }
        self.at += count;
        Some(value)
    }

    /// Takes a string, and lends it decoded. Half a surrogate pair is refused.
    #[inline]
    pub fn string(&mut self) -> Option<&str> {
        let plain = self.start_string()?;
        if self.close_string().is_some() { Some(plain) } else { self.decode(plain) }
    }

    /// As `string`, for a caller that keeps it.
    #[inline]
    pub fn kept_string(&mut self) -> Option<Cow<'a, str>> {
        let plain = self.start_string()?;
        match self.close_string() {
            Some(()) => Some(plain.into()),
            None => self.decode(plain).map(|text| text.to_owned().into()),
        }
    }

    /// Takes a key with its colon.
    #[inline]
    pub fn key(&mut self) -> Option<Cow<'a, str>> {
        let key = self.kept_string()?;
        self.eat(b':').map(|()| key)
    }

    #[inline]
    fn start_string(&mut self) -> Option<&'a str> {
        self.eat(b'"')?;
        self.plain_run()
    }

    /// Takes the characters of a string up to its end or its next escape.
    #[inline]
    fn plain_run(&mut self) -> Option<&'a str> {
        let start = self.at;
        self.at = next_special(self.text.as_bytes(), start);
        self.text.get(start..self.at)
    }

    #[inline(never)]
    fn decode(&mut self, start: &str) -> Option<&str> {
        /// Spares most strings the growing of the buffer.
        const ROOM: usize = 512;
        self.decoded.clear();
        self.decoded.reserve(ROOM);
        self.decoded.push_str(start);
        while self.byte() == b'\\' {
            let (character, plain) = (self.escaped_character()?, self.plain_run()?);
            self.decoded.push(character);
            self.decoded.push_str(plain);
        }
        self.close_string().map(|()| self.decoded.as_str())
    }

    #[inline]
    fn close_string(&mut self) -> Option<()> {
        (self.byte() == b'"').then(|| self.at += 1)
    }

    #[inline]
    fn escaped_character(&mut self) -> Option<char> {
        match self.escape()? {
            high @ 0xD800..0xDC00 => {
                char::decode_utf16([high, self.escape()?]).next().and_then(Result::ok)
            }
            unit => char::from_u32(unit.into()),
        }
    }

    /// Takes one escape, as a unit of UTF-16.
    #[inline]
    fn escape(&mut self) -> Option<u16> {
        let [b'\\', letter, rest @ ..] = self.rest() else { return None };
        self.at += 2;
        Some(u16::from(match letter {
            b'"' | b'\\' | b'/' => *letter,
            b'b' => 0x08,
            b'f' => 0x0C,
            b'n' => b'\n',
            b'r' => b'\r',
            b't' => b'\t',
            b'u' => {
                self.at += 4;
                let add =
                    |unit, digit: &u8| Some(unit * 16 + char::from(*digit).to_digit(16)? as u16);
                return rest.first_chunk::<4>()?.iter().try_fold(0, add);
            }
            _ => return None,
        }))
    }

    /// Takes a string that may hold half a surrogate pair, and gives what is between its quotes.
    pub(super) fn undecoded_string(&mut self) -> Option<&'a str> {
        self.eat(b'"')?;
        let start = self.at;
        while self.plain_run().is_some() && self.byte() == b'\\' {
            self.escape()?;
        }
        let inner = self.text.get(start..self.at)?;
        self.close_string().map(|()| inner)
    }

    /// Whether an array or object goes on. It takes the comma if so, and the closing bracket if not.
    #[inline]
    pub fn has_next(&mut self, close: u8, is_first: bool) -> Option<bool> {
        let byte = self.peek();
        if is_first && byte != close {
            return Some(true);
        }
        self.at += 1;
        if byte == b',' { Some(true) } else { (byte == close).then_some(false) }
    }

    /// In an object, takes all up to the next value and lends its key, or else takes the closing brace.
    pub fn next_key(&mut self, is_first: bool) -> Option<Option<&str>> {
        if !self.has_next(b'}', is_first)? {
            return Some(None);
        }
        let plain = self.start_string()?;
        if self.close_string().is_some() {
            return self.eat(b':').map(|()| Some(plain));
        }
        self.decode(plain)?;
        self.eat(b':').map(|()| Some(self.decoded.as_str()))
    }

    /// Opens an object, and goes to the value of the first key that is wanted.
    #[inline]
    pub fn find_key(&mut self, is_wanted: impl Fn(&str) -> bool) -> Option<()> {
        self.eat(b'{')?;
        let mut is_first = true;
        while !is_wanted(self.next_key(std::mem::take(&mut is_first))??) {
            self.skip(MAX_LEVELS)?;
        }
        Some(())
    }

    /// Takes an array or an object, and has `each` take each element or member.
    #[inline]
    pub fn sequence(
        &mut self,
        [open, close]: [u8; 2],
        mut each: impl FnMut(&mut Self) -> Option<()>,
    ) -> Option<()> {
        self.eat(open)?;
        let mut is_first = true;
        while self.has_next(close, std::mem::take(&mut is_first))? {
            each(self)?;
        }
        Some(())
    }

    /// Takes any value, as its text. Half a surrogate pair is refused.
    pub fn value(&mut self) -> Option<&'a str> {
        self.peek();
        let start = self.at;
        self.skip(MAX_LEVELS)?;
        self.text.get(start..self.at)
    }

    fn skip(&mut self, levels: usize) -> Option<()> {
        match self.peek() {
            b'"' => self.skip_string(),
            b'[' | b'{' if levels == 0 => None,
            b'[' => self.sequence(*b"[]", |lexer| lexer.skip(levels - 1)),
            b'{' => self.sequence(*b"{}", |lexer| {
                lexer.skip_string()?;
                lexer.eat(b':')?;
                lexer.skip(levels - 1)
            }),
            b'n' => self.word("null"),
            b't' | b'f' => self.boolean().map(drop),
            _ => self.number().map(drop),
        }
    }

    #[inline]
    fn skip_string(&mut self) -> Option<()> {
        self.eat(b'"')?;
        loop {
            self.at = next_special(self.text.as_bytes(), self.at);
            if self.close_string().is_some() {
                return Some(());
            }
            self.escaped_character()?;
        }
    }
}

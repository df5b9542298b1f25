//! Strings and keys.

use std::borrow::Cow;

use super::Lexer;
use crate::json::escape::from_special;

/// `a == b`. For short keys it compares a word at each end, which is quicker than a call to `memcmp`.
#[inline(always)]
pub fn same_text(a: impl AsRef<[u8]>, b: impl AsRef<[u8]>) -> bool {
    #[inline(always)]
    fn ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        (a.first_chunk::<N>() == b.first_chunk()) & (a.last_chunk::<N>() == b.last_chunk())
    }
    let (a, b) = (a.as_ref(), b.as_ref());
    match a.len() {
        length if length != b.len() => false,
        8..=16 => ends::<8>(a, b),
        4..=7 => ends::<4>(a, b),
        2..=3 => ends::<2>(a, b),
        _ => a.iter().eq(b),
    }
}

impl<'a> Lexer<'a> {
    /// Takes a string and decodes it. Half a surrogate pair is refused.
    #[inline(always)]
    pub fn string(&mut self) -> Option<&str> {
        self.eat(b'"')?;
        let plain = self.plain_run()?;
        if self.take(b'"').is_some() { Some(plain) } else { self.decode(plain) }
    }

    /// As `string`, but the result outlives the next call.
    #[inline]
    pub fn kept_string(&mut self) -> Option<Cow<'a, str>> {
        self.eat(b'"')?;
        let plain = self.plain_run()?;
        match self.take(b'"') {
            Some(()) => Some(plain.into()),
            None => self.decode(plain).map(|text| text.to_owned().into()),
        }
    }

    /// Takes a key with its colon, and decodes the key.
    pub fn key(&mut self) -> Option<&str> {
        self.eat(b'"')?;
        let plain = self.plain_run()?;
        if self.take(b'"').is_some() {
            return self.eat(b':').map(|()| plain);
        }
        self.decode(plain)?;
        self.eat(b':').map(|()| self.decoded.as_str())
    }

    /// Takes the characters of a string up to its end or its next escape.
    #[inline(always)]
    fn plain_run(&mut self) -> Option<&'a str> {
        let start = self.offset();
        self.rest = from_special(self.rest);
        self.text.get(start..self.offset())
    }

    #[inline(never)]
    fn decode(&mut self, start: &str) -> Option<&str> {
        /// Enough bytes for most strings, so that the buffer seldom grows.
        const ROOM: usize = 512;
        self.decoded.clear();
        self.decoded.reserve(ROOM);
        self.decoded.push_str(start);
        while self.take(b'"').is_none() {
            let (character, plain) = (self.escaped_character()?, self.plain_run()?);
            self.decoded.push(character);
            self.decoded.push_str(plain);
        }
        Some(&self.decoded)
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
        let [b'\\', letter, rest @ ..] = self.rest else { return None };
        self.rest = rest;
        Some(u16::from(match letter {
            b'"' | b'\\' | b'/' => *letter,
            b'b' => 0x08,
            b'f' => 0x0C,
            b'n' => b'\n',
            b'r' => b'\r',
            b't' => b'\t',
            b'u' => return self.hex_digits(),
            _ => return None,
        }))
    }

    fn hex_digits(&mut self) -> Option<u16> {
        let digits: &[u8; 4];
        (digits, self.rest) = self.rest.split_first_chunk()?;
        digits
            .iter()
            .try_fold(0, |unit, digit| Some(unit * 16 + char::from(*digit).to_digit(16)? as u16))
    }

    /// Takes a string that may hold half a surrogate pair, and gives what is between its quotes.
    pub(in crate::json) fn undecoded_string(&mut self) -> Option<&'a str> {
        self.eat(b'"')?;
        let start = self.offset();
        while self.plain_run().and_then(|_| self.take(b'"')).is_none() {
            self.escape()?;
        }
        self.text.get(start..self.offset() - 1)
    }

    #[inline(always)]
    pub(super) fn skip_string(&mut self) -> Option<()> {
        self.eat(b'"')?;
        self.rest = from_special(self.rest);
        self.take(b'"').or_else(|| self.skip_escapes())
    }

    #[inline(never)]
    fn skip_escapes(&mut self) -> Option<()> {
        while self.take(b'"').is_none() {
            self.escaped_character()?;
            self.rest = from_special(self.rest);
        }
        Some(())
    }
}

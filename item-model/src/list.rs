//! From bytes to the raw text of each entry. Only here can a whole load fail.

use std::borrow::Cow;
use std::fmt;

use serde::de::{SeqAccess, Visitor};
use serde::{Deserializer as _, de};
use serde_json::value::RawValue;

use crate::error::LoadError;
use crate::format::{MAX_BYTES, MAX_DEPTH, MAX_ENTRIES};
use crate::json::nests_deeper_than;
use crate::source::decode_text;

/// As [`decode_text`], within the size limit of a list.
#[inline]
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, LoadError> {
    // UTF-16 takes at most twice the bytes of UTF-8, and its mark.
    if bytes.len() > 2 * MAX_BYTES + 2 {
        return Err(LoadError::TooLarge);
    }
    let text = decode_text(bytes).map_err(|_| LoadError::Encoding)?;
    if text.len() > MAX_BYTES { Err(LoadError::TooLarge) } else { Ok(text) }
}

/// The entries of a list. `null` has none.
pub fn split(text: &str) -> Result<Vec<&RawValue>, LoadError> {
    if text.len() > MAX_BYTES {
        return Err(LoadError::TooLarge);
    }
    if nests_deeper_than(text, MAX_DEPTH) {
        return Err(LoadError::TooDeep);
    }
    if !text.trim_ascii_start().starts_with('[') {
        let found = match serde_json::from_str::<&RawValue>(text)?.get().as_bytes()[0] {
            b'n' => return Ok(Vec::new()),
            b'{' => "an object",
            b'"' => "a string",
            b't' | b'f' => "a boolean",
            _ => "a number",
        };
        return Err(LoadError::NotAList { found });
    }
    let mut entries = Vec::new();
    let mut from = serde_json::Deserializer::from_str(text);
    match from.deserialize_seq(Entries(&mut entries)).and_then(|()| from.end()) {
        Ok(()) => Ok(entries),
        Err(_) if entries.len() > MAX_ENTRIES => Err(LoadError::TooManyEntries),
        Err(error) => Err(error.into()),
    }
}

struct Entries<'a, 'de>(&'a mut Vec<&'de RawValue>);

impl<'de> Visitor<'de> for Entries<'_, 'de> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while let Some(entry) = list.next_element()? {
            self.0.push(entry);
            if self.0.len() > MAX_ENTRIES {
                return Err(de::Error::custom("too many entries"));
            }
        }
        Ok(())
    }
}

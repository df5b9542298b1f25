//! JSON without serde_json: a serializer and a deserializer that are made for this codec.
//!
//! Every field type is written and read once, against serde's traits, so this format makes the same checks as any
//! other. It is quick because it does little: no positions, no reasons for bad syntax, and only the part of serde's
//! model that items and saves use.
//!
//! For what serde cannot express, the codec tests [`is_direct`] and then uses the types in this module.

mod parser;
mod printer;

use std::fmt::{self, Display};

use serde::de::{self, DeserializeSeed, Visitor};
use serde::{Deserializer, Serialize, Serializer, ser};

pub use self::parser::Parser;
use self::printer::Printer;

type Result<T = (), E = Error> = std::result::Result<T, E>;
type Name = &'static str;
type Names = &'static [&'static str];

/// The name of the newtype that stands for finished text.
const RAW: &str = "$item::Raw";

/// The error of this format, which has a message and no position.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
#[expect(clippy::box_collection, reason = "a result with one pointer in it stays in registers")]
pub struct Error(Box<String>);

impl Error {
    #[cold]
    pub(crate) fn into_json(self) -> serde_json::Error {
        de::Error::custom(self)
    }

    #[cold]
    fn unexpected() -> Error {
        de::Error::custom("expected a value of another kind")
    }
}

#[inline]
fn expect<T>(token: Option<T>) -> Result<T> {
    match token {
        Some(token) => Ok(token),
        None => Err(Error::unexpected()),
    }
}

impl de::Error for Error {
    #[cold]
    fn custom<T: Display>(message: T) -> Error {
        Error(Box::new(message.to_string()))
    }
}

impl ser::Error for Error {
    #[cold]
    fn custom<T: Display>(message: T) -> Error {
        de::Error::custom(message)
    }
}

/// Whether `E` is the error type of this format. In an optimized build this is a constant.
#[inline]
pub(crate) fn is_direct<E>() -> bool {
    typeid::of::<E>() == typeid::of::<Error>()
}

/// Appends a value to `out`, byte for byte as serde_json would. The field names of a struct with serde's own derive are
/// not escaped.
#[inline]
pub fn print<T: Serialize>(value: &T, out: &mut String) -> serde_json::Result<()> {
    value.serialize(Printer::<false>(out)).map_err(Error::into_json)
}

pub(crate) fn to_string<T: Serialize>(value: &T) -> serde_json::Result<String> {
    let mut out = String::new();
    print(value, &mut out).map(|()| out)
}

/// Text that the printer copies as it is.
pub(crate) struct Raw<'a>(pub &'a str);

impl Serialize for Raw<'_> {
    #[inline]
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_newtype_struct(RAW, self.0)
    }
}

/// Gives the text of the parser's next value.
pub(crate) struct RawText;

impl<'de> DeserializeSeed<'de> for RawText {
    type Value = &'de str;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<&'de str, D::Error> {
        from.deserialize_newtype_struct(RAW, self)
    }
}

impl<'de> Visitor<'de> for RawText {
    type Value = &'de str;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    #[inline]
    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<&'de str, E> {
        Ok(text)
    }
}

/// Makes the parser take exactly these bytes, and gives whether they came next.
pub(crate) struct Literal(pub &'static str);

impl<'de> DeserializeSeed<'de> for Literal {
    type Value = bool;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<bool, D::Error> {
        from.deserialize_unit_struct(self.0, self)
    }
}

impl Visitor<'_> for Literal {
    type Value = bool;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }

    #[inline]
    fn visit_bool<E>(self, was_there: bool) -> Result<bool, E> {
        Ok(was_there)
    }
}

/// Makes the parser look ahead in an object for the key `tag`. The visitor gets an enum whose variant is the value of
/// that key, and whose content is the whole object.
#[inline]
pub(crate) fn read_by_tag<'de, D: Deserializer<'de>, V: Visitor<'de>>(
    from: D,
    tag: &'static str,
    visitor: V,
) -> Result<V::Value, D::Error> {
    from.deserialize_enum(tag, &[], visitor)
}

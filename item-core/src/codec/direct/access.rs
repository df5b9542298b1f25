//! What the parser gives a visitor: an array, an object, or an object with a tag.
//!
//! The closing bracket is taken when the visitor is told of the end, which spares the parser a copy of
//! each finished value. So the visitor of a list or map has to read to the end.

use std::mem;

use serde::de::{DeserializeSeed, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};

use super::{Error, Name, Names, Parser, Result, expect};

pub(super) struct Elements<'a, 'de> {
    parser: &'a mut Parser<'de>,
    is_first: bool,
}

impl<'a, 'de> Elements<'a, 'de> {
    #[inline]
    pub(super) fn new(parser: &'a mut Parser<'de>) -> Self {
        Elements { parser, is_first: true }
    }

    #[inline]
    fn has_next(&mut self) -> Result<bool> {
        expect(self.parser.lexer.has_next(b']', mem::take(&mut self.is_first)))
    }
}

impl<'de> SeqAccess<'de> for Elements<'_, 'de> {
    type Error = Error;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        if self.has_next()? { seed.deserialize(&mut *self.parser).map(Some) } else { Ok(None) }
    }
}

pub(super) struct Members<'a, 'de> {
    parser: &'a mut Parser<'de>,
    is_first: bool,
    keys: Names,
    /// One past the key that was read last, which is where the next usually is.
    next: usize,
    /// Empty if there is none.
    stamp: Name,
}

enum Ahead {
    /// It has been taken, as a literal.
    Known(usize),
    OtherKey,
    End,
    NoJson,
}

impl<'a, 'de> Members<'a, 'de> {
    #[inline]
    pub(super) fn new(parser: &'a mut Parser<'de>, keys: Names, stamp: Name) -> Self {
        Members { parser, is_first: true, keys, next: 0, stamp }
    }

    fn advance(&mut self) -> Ahead {
        let lexer = &mut self.parser.lexer;
        match lexer.has_next(b'}', mem::take(&mut self.is_first)) {
            Some(true) => lexer.peek(),
            Some(false) => return Ahead::End,
            None => return Ahead::NoJson,
        };
        if self.keys.get(self.next).is_some_and(|likely| lexer.literal_key(likely)) {
            self.next += 1;
            return Ahead::Known(self.next - 1);
        }
        self.search()
    }

    #[inline(never)]
    fn search(&mut self) -> Ahead {
        let lexer = &mut self.parser.lexer;
        if !self.stamp.is_empty() && lexer.literal_key(self.stamp) {
            return Ahead::Known(self.keys.len());
        }
        let Some(index) = self.keys.iter().position(|key| lexer.literal_key(key)) else {
            return Ahead::OtherKey;
        };
        self.next = index + 1;
        Ahead::Known(index)
    }
}

impl<'de> MapAccess<'de> for Members<'_, 'de> {
    type Error = Error;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        match self.advance() {
            Ahead::Known(index) => seed.deserialize(Key::Index(index)).map(Some),
            Ahead::OtherKey => {
                seed.deserialize(Key::Text(expect(self.parser.lexer.key())?)).map(Some)
            }
            Ahead::End => Ok(None),
            Ahead::NoJson => Err(Error::unexpected()),
        }
    }

    #[inline]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        seed.deserialize(&mut *self.parser)
    }
}

enum Key<'a> {
    Index(usize),
    Text(&'a str),
}

impl<'de> Deserializer<'de> for Key<'_> {
    type Error = Error;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self {
            Key::Index(index) => visitor.visit_u64(index as u64),
            Key::Text(text) => visitor.visit_str(text),
        }
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

/// The parser is at the value of a tag.
pub(super) struct Tagged<'a, 'de> {
    pub parser: &'a mut Parser<'de>,
    /// The offset of the object that has it.
    pub object: usize,
}

impl<'de> EnumAccess<'de> for Tagged<'_, 'de> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        let variant = seed.deserialize(&mut *self.parser)?;
        self.parser.lexer.seek(self.object);
        Ok((variant, self))
    }
}

impl<'de> VariantAccess<'de> for Tagged<'_, 'de> {
    type Error = Error;

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        seed.deserialize(self.parser)
    }

    fn unit_variant(self) -> Result<()> {
        Err(Error::unexpected())
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, _: V) -> Result<V::Value> {
        Err(Error::unexpected())
    }

    fn struct_variant<V: Visitor<'de>>(self, _: Names, _: V) -> Result<V::Value> {
        Err(Error::unexpected())
    }
}

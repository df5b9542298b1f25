//! What the parser gives a visitor: an array, an object, or an object with a tag.
//!
//! The closing bracket is taken when the visitor is told of the end, which spares the parser a copy of
//! each finished value. So the visitor of a list or map has to read to the end.

use serde::de::value::StrDeserializer;
use serde::de::{DeserializeSeed, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor};

use super::{Error, Names, Parser, Result, expect};

/// An array or object that is open.
pub(super) struct Sequence<'a, 'de> {
    parser: &'a mut Parser<'de>,
    /// The bytes left after the opening bracket, which tells whether an element is the first. A flag would not notice a
    /// key that is taken as a `Literal`.
    start: usize,
}

impl<'a, 'de> Sequence<'a, 'de> {
    #[inline(always)]
    pub(super) fn open(parser: &'a mut Parser<'de>, bracket: u8) -> Result<Self> {
        expect(parser.lexer.eat(bracket))?;
        Ok(Sequence { start: parser.lexer.rest().len(), parser })
    }

    #[inline(always)]
    fn has_next(&mut self, close: u8) -> Result<bool> {
        let lexer = &mut self.parser.lexer;
        expect(lexer.has_next(close, lexer.rest().len() == self.start))
    }
}

impl<'de> SeqAccess<'de> for Sequence<'_, 'de> {
    type Error = Error;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        if self.has_next(b']')? { seed.deserialize(&mut *self.parser).map(Some) } else { Ok(None) }
    }
}

impl<'de> MapAccess<'de> for Sequence<'_, 'de> {
    type Error = Error;

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        if !self.has_next(b'}')? {
            return Ok(None);
        }
        seed.deserialize(StrDeserializer::new(expect(self.parser.lexer.key())?)).map(Some)
    }

    /// Takes no punctuation, so that a struct can match a key with its comma and colon as one `Literal`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        seed.deserialize(&mut *self.parser)
    }
}

/// A tagged enum, with the parser at the value of its tag.
pub(super) struct Tagged<'a, 'de> {
    pub parser: &'a mut Parser<'de>,
    /// The offset of the object that has the tag.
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

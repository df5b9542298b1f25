//! Reads JSON from the lexer's tokens.

use item_model::{Exact, Lexer, integer_from_text};
use serde::de::value::StrDeserializer;
use serde::de::{DeserializeSeed, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};

use super::{Error, Name, Names, Result, expect};
use crate::codec::{Context, FieldType, Limits};

/// Reads values from a text. Whatever it accepts, serde_json reads as the same value.
pub struct Parser<'de> {
    pub lexer: Lexer<'de>,
    /// Whether to accept an integer as a string or with a fraction, and the key of a tag in any case.
    is_lenient: bool,
}

impl<'de> Parser<'de> {
    #[inline]
    pub fn new(text: &'de str, is_lenient: bool) -> Parser<'de> {
        Parser { lexer: Lexer::new(text), is_lenient }
    }

    /// Takes a value outside any list, in canonical spelling.
    #[inline]
    pub fn read<T: FieldType>(&mut self) -> Option<T> {
        T::read(self, &Context::new(), &Limits::NONE).ok()
    }

    #[inline]
    fn boolean(&mut self) -> Option<bool> {
        self.lexer.boolean()
    }

    fn unsigned(&mut self) -> Option<u64> {
        match self.lexer.natural() {
            None => self.any_integer()?.try_into().ok(),
            natural => natural,
        }
    }

    fn signed(&mut self) -> Option<i64> {
        match self.lexer.natural() {
            Some(value) => value.try_into().ok(),
            None => self.any_integer()?.try_into().ok(),
        }
    }

    #[inline(never)]
    fn any_integer(&mut self) -> Option<i128> {
        if self.is_lenient && self.lexer.peek() == b'"' {
            return integer_from_text(self.lexer.string()?);
        }
        let text = self.lexer.number()?;
        integer_from_text(text)
            .or_else(|| self.is_lenient.then(|| Exact::new(text).to_integer())?)
    }

    #[inline]
    fn single(&mut self) -> Option<f32> {
        self.lexer.single()
    }

    #[inline]
    fn double(&mut self) -> Option<f64> {
        self.lexer.double()
    }

    fn string(&mut self) -> Option<&str> {
        self.lexer.string()
    }

    /// Goes to the value of the key `tag` in the object that starts here.
    fn find_tag(&mut self, tag: &str) -> Option<()> {
        let is_lenient = self.is_lenient;
        self.lexer.find_key(|key| key == tag || is_lenient && key.eq_ignore_ascii_case(tag))
    }
}

macro_rules! scalars {
    ($($visit:ident($read:ident): $($method:ident)*;)*) => {$($(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            visitor.$visit(expect(self.$read())?)
        }
    )*)*};
}

impl<'de> Deserializer<'de> for &mut Parser<'de> {
    type Error = Error;

    scalars! {
        visit_bool(boolean): deserialize_bool;
        visit_u64(unsigned): deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64;
        visit_i64(signed): deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64;
        visit_f32(single): deserialize_f32;
        visit_f64(double): deserialize_f64;
        visit_str(string): deserialize_str deserialize_string;
    }

    forward_to_deserialize_any!(char bytes byte_buf unit tuple_struct struct identifier);

    /// Only an enum calls this, and an enum is a string or an object.
    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.lexer.peek() {
            b'"' => self.deserialize_str(visitor),
            _ => self.deserialize_map(visitor),
        }
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.lexer.word("null") {
            Some(()) => visitor.visit_none(),
            None => visitor.visit_some(self),
        }
    }

    /// Implements `RawText`.
    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: Name, visitor: V) -> Result<V::Value> {
        visitor.visit_borrowed_str(expect(self.lexer.value())?)
    }

    #[inline]
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_seq(Sequence::open(self, b'[')?)
    }

    /// A tuple's visitor does not read the closing bracket, so this does.
    #[inline]
    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        let tuple = self.deserialize_seq(visitor)?;
        expect(self.lexer.eat(b']')).map(|()| tuple)
    }

    #[inline]
    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_map(Sequence::open(self, b'{')?)
    }

    /// Implements `Literal`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        literal: Name,
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_bool(self.lexer.literal(literal))
    }

    /// Implements `read_by_tag`.
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        tag: Name,
        _: Names,
        visitor: V,
    ) -> Result<V::Value> {
        let object = self.lexer.offset();
        expect(self.find_tag(tag))?;
        visitor.visit_enum(Tagged { parser: self, object })
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        expect(self.lexer.skip_value())?;
        visitor.visit_unit()
    }
}

/// An array or object that is open.
///
/// The closing bracket is taken when the visitor is told of the end, which spares the parser a copy of
/// each finished value. So the visitor of a list or map has to read to the end.
struct Sequence<'a, 'de> {
    parser: &'a mut Parser<'de>,
    /// The bytes left after the opening bracket, which tells whether an element is the first. A flag would not notice a
    /// key that is taken as a `Literal`.
    start: usize,
}

impl<'a, 'de> Sequence<'a, 'de> {
    #[inline(always)]
    fn open(parser: &'a mut Parser<'de>, bracket: u8) -> Result<Self> {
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
struct Tagged<'a, 'de> {
    parser: &'a mut Parser<'de>,
    /// The offset of the object that has the tag.
    object: usize,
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

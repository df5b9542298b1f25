//! Reads JSON from the lexer's tokens.

use item_model::{Exact, Lexer, integer_from_text};
use serde::de::value::StrDeserializer;
use serde::de::{DeserializeSeed, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};

use super::{Error, RAW};

type Result<T> = std::result::Result<T, Error>;
type Name = &'static str;
type Names = &'static [&'static str];

pub(crate) struct Parser<'de> {
    pub lexer: Lexer<'de>,
    /// Whether an integer and the key of a tag may have their other spellings.
    is_lenient: bool,
}

#[inline]
fn expect<T>(token: Option<T>) -> Result<T> {
    match token {
        Some(token) => Ok(token),
        None => Err(Error::unexpected()),
    }
}

impl<'de> Parser<'de> {
    #[inline]
    pub(crate) fn new(text: &'de str, is_lenient: bool) -> Parser<'de> {
        Parser { lexer: Lexer::new(text), is_lenient }
    }

    #[inline]
    fn boolean(&mut self) -> Option<bool> {
        self.lexer.boolean()
    }

    fn unsigned(&mut self) -> Option<u64> {
        self.lexer.natural().or_else(|| self.any_integer()?.try_into().ok())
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

    fn single(&mut self) -> Option<f32> {
        self.lexer.number()?.parse().ok().filter(|value: &f32| value.is_finite())
    }

    fn double(&mut self) -> Option<f64> {
        self.lexer.number()?.parse().ok().filter(|value: &f64| value.is_finite())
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
        visit_str(string): deserialize_str deserialize_string deserialize_identifier;
    }

    forward_to_deserialize_any!(char bytes byte_buf unit unit_struct tuple_struct);

    /// Only an enum asks, and that is a string or an object.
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

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: Name,
        visitor: V,
    ) -> Result<V::Value> {
        match name {
            RAW => visitor.visit_borrowed_str(expect(self.lexer.value())?),
            _ => visitor.visit_newtype_struct(self),
        }
    }

    #[inline]
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        expect(self.lexer.eat(b'['))?;
        visitor.visit_seq(Sequence { parser: self, is_first: true })
    }

    /// The visitor of a tuple stops short of its end.
    #[inline]
    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        let tuple = self.deserialize_seq(visitor)?;
        expect(self.lexer.eat(b']')).map(|()| tuple)
    }

    #[inline]
    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        expect(self.lexer.eat(b'{'))?;
        visitor.visit_map(Sequence { parser: self, is_first: true })
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: Name,
        _: Names,
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_map(visitor)
    }

    /// With no variants, this is `read_by_tag`.
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: Name,
        variants: Names,
        visitor: V,
    ) -> Result<V::Value> {
        if !variants.is_empty() {
            return visitor.visit_enum(StrDeserializer::new(expect(self.string())?));
        }
        let object = self.lexer.offset();
        expect(self.find_tag(name))?;
        visitor.visit_enum(Tagged { parser: self, object })
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        expect(self.lexer.value())?;
        visitor.visit_unit()
    }
}

/// An array or object that is open. It takes the closing bracket when it tells of the end, which spares
/// each caller a copy of the finished value. So the visitor of a list or map has to read to the end.
struct Sequence<'a, 'de> {
    parser: &'a mut Parser<'de>,
    is_first: bool,
}

impl<'de> SeqAccess<'de> for Sequence<'_, 'de> {
    type Error = Error;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        if !expect(self.parser.lexer.has_next(b']', std::mem::take(&mut self.is_first)))? {
            return Ok(None);
        }
        seed.deserialize(&mut *self.parser).map(Some)
    }
}

impl<'de> MapAccess<'de> for Sequence<'_, 'de> {
    type Error = Error;

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        match expect(self.parser.lexer.next_key(std::mem::take(&mut self.is_first)))? {
            Some(key) => seed.deserialize(StrDeserializer::new(key)).map(Some),
            None => Ok(None),
        }
    }

    #[inline]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        seed.deserialize(&mut *self.parser)
    }
}

/// The parser is at the value of a tag.
struct Tagged<'a, 'de> {
    parser: &'a mut Parser<'de>,
    /// The offset of the object that has it.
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

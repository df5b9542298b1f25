//! Reads JSON from the lexer's tokens.

use item_model::{Exact, Lexer, integer_from_text};
use serde::de::Visitor;
use serde::{Deserializer, forward_to_deserialize_any};

use super::access::{Sequence, Tagged};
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

//! Writes JSON into a string.

use item_model::write_string;
use serde::ser::{self, Impossible};
use serde::{Serialize, Serializer};

use super::{Error, Name, RAW, Result};

/// The serializer. With `VERBATIM`, a string is already JSON and is copied as it is.
pub(super) struct Printer<'a, const VERBATIM: bool>(pub &'a mut String);

impl<'a, const VERBATIM: bool> Printer<'a, VERBATIM> {
    #[inline]
    fn push(self, text: &str) -> Result {
        self.0.push_str(text);
        Ok(())
    }

    #[inline]
    fn open(self, bracket: char) -> Result<Sequence<'a>> {
        self.0.push(bracket);
        Ok(Sequence { out: self.0, is_first: true })
    }
}

fn push_string(text: &str, out: &mut String) {
    // Writing to a string cannot fail.
    let _ = write_string(text, out);
}

fn push_unsigned(value: u64, out: &mut String) {
    match u8::try_from(value) {
        Ok(digit @ ..10) => out.push(char::from(b'0' + digit)),
        _ => out.push_str(itoa::Buffer::new().format(value)),
    }
}

fn push_signed(value: i64, out: &mut String) {
    if value < 0 {
        out.push('-');
    }
    push_unsigned(value.unsigned_abs(), out);
}

fn push_single(value: f32, out: &mut String) {
    let mut buffer = zmij::Buffer::new();
    out.push_str(if value.is_finite() { buffer.format_finite(value) } else { "null" });
}

fn push_double(value: f64, out: &mut String) {
    let mut buffer = zmij::Buffer::new();
    out.push_str(if value.is_finite() { buffer.format_finite(value) } else { "null" });
}

macro_rules! numbers {
    ($($push:ident: $($method:ident($type:ty))*;)*) => {$($(
        #[inline]
        fn $method(self, value: $type) -> Result {
            $push(value.into(), self.0);
            Ok(())
        }
    )*)*};
}

macro_rules! unused {
    ($($method:ident($($type:ty),*) -> $output:ty;)*) => {$(
        fn $method(self $(, _: $type)*) -> Result<$output> {
            Err(Error::unexpected())
        }
    )*};
}

impl<'a, const VERBATIM: bool> Serializer for Printer<'a, VERBATIM> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Sequence<'a>;
    type SerializeTuple = Sequence<'a>;
    type SerializeMap = Sequence<'a>;
    type SerializeStruct = Sequence<'a>;
    type SerializeTupleStruct = Impossible<(), Error>;
    type SerializeTupleVariant = Impossible<(), Error>;
    type SerializeStructVariant = Impossible<(), Error>;

    numbers! {
        push_unsigned: serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64);
        push_signed: serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64);
        push_single: serialize_f32(f32);
        push_double: serialize_f64(f64);
    }

    unused! {
        serialize_char(char) -> ();
        serialize_bytes(&[u8]) -> ();
        serialize_unit_struct(Name) -> ();
        serialize_tuple_struct(Name, usize) -> Self::SerializeTupleStruct;
        serialize_tuple_variant(Name, u32, Name, usize) -> Self::SerializeTupleVariant;
        serialize_struct_variant(Name, u32, Name, usize) -> Self::SerializeStructVariant;
    }

    #[inline]
    fn serialize_bool(self, value: bool) -> Result {
        if value { self.push("true") } else { self.push("false") }
    }

    #[inline]
    fn serialize_str(self, text: &str) -> Result {
        if VERBATIM {
            return self.push(text);
        }
        push_string(text, self.0);
        Ok(())
    }

    #[inline]
    fn serialize_none(self) -> Result {
        self.push("null")
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        value.serialize(self)
    }

    #[inline]
    fn serialize_unit(self) -> Result {
        self.push("null")
    }

    #[inline]
    fn serialize_unit_variant(self, _: Name, _: u32, variant: Name) -> Result {
        self.serialize_str(variant)
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: Name, value: &T) -> Result {
        if name == RAW { value.serialize(Printer::<true>(self.0)) } else { value.serialize(self) }
    }

    fn serialize_newtype_variant<T: ?Sized>(self, _: Name, _: u32, _: Name, _: &T) -> Result {
        Err(Error::unexpected())
    }

    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Result<Sequence<'a>> {
        self.open('[')
    }

    #[inline]
    fn serialize_tuple(self, _: usize) -> Result<Sequence<'a>> {
        self.open('[')
    }

    #[inline]
    fn serialize_map(self, _: Option<usize>) -> Result<Sequence<'a>> {
        self.open('{')
    }

    #[inline]
    fn serialize_struct(self, _: Name, _: usize) -> Result<Sequence<'a>> {
        self.open('{')
    }
}

/// An array or object that is open.
pub(super) struct Sequence<'a> {
    out: &'a mut String,
    is_first: bool,
}

impl Sequence<'_> {
    /// The printer for the next element or key, after any comma.
    #[inline]
    fn next(&mut self) -> Printer<'_, false> {
        if !std::mem::take(&mut self.is_first) {
            self.out.push(',');
        }
        Printer(self.out)
    }

    #[inline]
    fn close(self, bracket: char) -> Result {
        self.out.push(bracket);
        Ok(())
    }
}

macro_rules! arrays {
    ($($trait:ident)*) => {$(
        impl ser::$trait for Sequence<'_> {
            type Ok = ();
            type Error = Error;

            #[inline]
            fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
                value.serialize(self.next())
            }

            #[inline]
            fn end(self) -> Result {
                self.close(']')
            }
        }
    )*};
}

arrays!(SerializeSeq SerializeTuple);

impl ser::SerializeMap for Sequence<'_> {
    type Ok = ();
    type Error = Error;

    /// Every key that the codec has is a string.
    #[inline]
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result {
        key.serialize(self.next()).map(|()| self.out.push(':'))
    }

    /// Adds no punctuation, so that a struct can write a key with its comma and colon as one raw value.
    #[inline]
    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result {
        value.serialize(Printer::<false>(self.out))
    }

    #[inline]
    fn end(self) -> Result {
        self.close('}')
    }
}

impl ser::SerializeStruct for Sequence<'_> {
    type Ok = ();
    type Error = Error;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn serialize_field<T: Serialize + ?Sized>(&mut self, key: Name, value: &T) -> Result {
        let Printer(out) = self.next();
        out.push('"');
        out.push_str(key);
        out.push_str("\":");
        value.serialize(Printer::<false>(out))
    }

    #[inline]
    fn end(self) -> Result {
        self.close('}')
    }
}

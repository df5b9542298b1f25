//! Looks through a `foreign` value for what a save cannot hold. serde_json would write NaN as
//! `null` silently, and NUL as an escape that `jsonb` refuses.

use serde::ser::{self, Error as _};
use serde::{Serialize, Serializer};
use serde_json::{Error, Result};

use super::Limits;
use super::scalars::check_string;

pub(super) struct Probe;

macro_rules! pass {
    ($($method:ident($($type:ty),*) -> $output:ty = $value:expr;)*) => {$(
        fn $method(self $(, _: $type)*) -> Result<$output> {
            Ok($value)
        }
    )*};
}

macro_rules! look_inside {
    ($($method:ident($($type:ty),*);)*) => {$(
        fn $method<T: Serialize + ?Sized>(self $(, _: $type)*, value: &T) -> Result<()> {
            value.serialize(Probe)
        }
    )*};
}

type Name = &'static str;

impl Serializer for Probe {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Probe;
    type SerializeTuple = Probe;
    type SerializeTupleStruct = Probe;
    type SerializeTupleVariant = Probe;
    type SerializeMap = Probe;
    type SerializeStruct = Probe;
    type SerializeStructVariant = Probe;

    fn serialize_f32(self, value: f32) -> Result<()> {
        self.serialize_f64(value.into())
    }

    fn serialize_f64(self, value: f64) -> Result<()> {
        if value.is_finite() {
            return Ok(());
        }
        Err(Error::custom(format!("expected a finite number, found {value}")))
    }

    fn serialize_char(self, value: char) -> Result<()> {
        self.serialize_str(&value.to_string())
    }

    fn serialize_str(self, text: &str) -> Result<()> {
        check_string(text, &Limits::NONE).map_err(Error::custom)
    }

    look_inside! {
        serialize_some();
        serialize_newtype_struct(Name);
        serialize_newtype_variant(Name, u32, Name);
    }

    pass! {
        serialize_bool(bool) -> () = ();
        serialize_i8(i8) -> () = ();
        serialize_i16(i16) -> () = ();
        serialize_i32(i32) -> () = ();
        serialize_i64(i64) -> () = ();
        serialize_i128(i128) -> () = ();
        serialize_u8(u8) -> () = ();
        serialize_u16(u16) -> () = ();
        serialize_u32(u32) -> () = ();
        serialize_u64(u64) -> () = ();
        serialize_u128(u128) -> () = ();
        serialize_bytes(&[u8]) -> () = ();
        serialize_none() -> () = ();
        serialize_unit() -> () = ();
        serialize_unit_struct(Name) -> () = ();
        serialize_unit_variant(Name, u32, Name) -> () = ();
        serialize_seq(Option<usize>) -> Probe = Probe;
        serialize_tuple(usize) -> Probe = Probe;
        serialize_tuple_struct(Name, usize) -> Probe = Probe;
        serialize_tuple_variant(Name, u32, Name, usize) -> Probe = Probe;
        serialize_map(Option<usize>) -> Probe = Probe;
        serialize_struct(Name, usize) -> Probe = Probe;
        serialize_struct_variant(Name, u32, Name, usize) -> Probe = Probe;
    }
}

macro_rules! compound {
    ($($trait:ident { $($method:ident($($type:ty)?))* })*) => {$(
        impl ser::$trait for Probe {
            type Ok = ();
            type Error = Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self $(, _: $type)?, value: &T) -> Result<()> {
                value.serialize(Probe)
            })*

            fn end(self) -> Result<()> {
                Ok(())
            }
        }
    )*};
}

compound! {
    SerializeSeq { serialize_element() }
    SerializeTuple { serialize_element() }
    SerializeTupleStruct { serialize_field() }
    SerializeTupleVariant { serialize_field() }
    SerializeMap { serialize_key() serialize_value() }
    SerializeStruct { serialize_field(Name) }
    SerializeStructVariant { serialize_field(Name) }
}

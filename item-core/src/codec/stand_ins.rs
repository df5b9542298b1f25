//! Types that are stored as another.

use std::num::NonZero;

use item_model::{Integers, Length, Shape};
use serde::{Deserializer, Serializer, de, ser};

use super::{Context, FieldType, Kind, Limits, MapKey, Order, read_text, refuse};
use crate::describe::Builder;

/// Implements `FieldType` for a type that converts to and from another without fail. `for T` names a type parameter,
/// which has to be item data. The items after `;` go in the impl.
macro_rules! stored_as {
    (
        $type:ty as $stored:ty, $(for $parameter:ident $(: $bound:ident)?,)?
        write: |$value:ident| $write:expr,
        read: $read:expr
        $(; $($more:item)*)?
    ) => {
        const _: () = {
            use item_model::Shape;
            use serde::{Deserializer, Serializer};
            use $crate::codec::{Context, FieldType, Limits};
            use $crate::describe::Builder;

            impl<$($parameter: FieldType $(+ $bound)?)?> FieldType for $type {
                $($($more)*)?

                fn shape(builder: &mut Builder, limits: &Limits) -> Shape {
                    <$stored>::shape(builder, limits)
                }

                fn write<S: Serializer>(&self, to: S, cx: &Context, limits: &Limits) -> Result<S::Ok, S::Error> {
                    let $value = self;
                    <$stored>::write(&$write, to, cx, limits)
                }

                fn read<'de, D: Deserializer<'de>>(from: D, cx: &Context, limits: &Limits) -> Result<Self, D::Error> {
                    <$stored>::read(from, cx, limits).map($read)
                }
            }
        };
    };
}

pub(crate) use stored_as;

stored_as!(Box<T> as T, for T,
    write: |boxed| **boxed,
    read: Box::new;
    const KIND: Kind = T::KIND;
    const NULLABLE: bool = T::NULLABLE;

    fn missing() -> Option<Self> {
        T::missing().map(Box::new)
    }

    fn order(&self) -> Order<'_> {
        T::order(self)
    }
);

/// Stores `usize` and `isize` in 64 bits, so that the contract is the same on every platform.
macro_rules! sizes {
    ($($type:ty as $stored:ty),*) => {$(
        impl FieldType for $type {
            const KIND: Kind = <$stored>::KIND;

            fn shape(builder: &mut Builder, limits: &Limits) -> Shape {
                <$stored>::shape(builder, limits)
            }

            fn write<S: Serializer>(&self, to: S, cx: &Context, limits: &Limits) -> Result<S::Ok, S::Error> {
                (*self as $stored).write(to, cx, limits)
            }

            fn read<'de, D: Deserializer<'de>>(from: D, cx: &Context, limits: &Limits) -> Result<Self, D::Error> {
                <$stored>::read(from, cx, limits)?.try_into().map_err(de::Error::custom)
            }

            fn order(&self) -> Order<'_> {
                Order::Whole(*self as i128)
            }
        }

        impl MapKey for $type {
            fn from_key(key: &str) -> Option<Self> {
                <$stored>::from_key(key)?.try_into().ok()
            }
        }
    )*};
}

sizes!(usize as u64, isize as i64);

fn without_zero(shape: Shape) -> Shape {
    match shape {
        Shape::Integer(integers) => Shape::Integer(Integers::non_zero(integers.range)),
        other => other,
    }
}

macro_rules! non_zero {
    ($($type:ty)*) => {$(
        impl FieldType for NonZero<$type> {
            const KIND: Kind = Kind::non_zero(<$type>::MIN as i128, <$type>::MAX as i128);

            fn shape(builder: &mut Builder, limits: &Limits) -> Shape {
                without_zero(<$type>::shape(builder, limits))
            }

            fn write<S: Serializer>(&self, to: S, cx: &Context, limits: &Limits) -> Result<S::Ok, S::Error> {
                self.get().write(to, cx, limits)
            }

            fn read<'de, D: Deserializer<'de>>(from: D, cx: &Context, limits: &Limits) -> Result<Self, D::Error> {
                let number = NonZero::new(<$type>::read(from, cx, limits)?);
                number.ok_or_else(|| de::Error::custom("expected an integer other than 0"))
            }

            fn order(&self) -> Order<'_> {
                Order::Whole(self.get() as i128)
            }
        }
    )*};
}

non_zero!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);

const CHARACTER: Shape = Shape::String(Length::exactly(1), None);

impl FieldType for char {
    fn shape(_: &mut Builder, _: &Limits) -> Shape {
        CHARACTER
    }

    fn write<S: Serializer>(&self, to: S, _: &Context, limits: &Limits) -> Result<S::Ok, S::Error> {
        self.check_key(limits).map_err(ser::Error::custom)?;
        to.serialize_str(self.encode_utf8(&mut [0; 4]))
    }

    fn read<'de, D: Deserializer<'de>>(from: D, _: &Context, _: &Limits) -> Result<Self, D::Error> {
        read_text(from, "one character other than NUL", char::from_key)
    }

    fn order(&self) -> Order<'_> {
        Order::Printed(self.to_string())
    }
}

impl MapKey for char {
    fn from_key(key: &str) -> Option<char> {
        key.parse().ok().filter(|character| *character != '\0')
    }

    fn check_key(&self, _: &Limits) -> Result<(), String> {
        if *self == '\0' { Err(refuse(&CHARACTER, &"NUL")) } else { Ok(()) }
    }
}

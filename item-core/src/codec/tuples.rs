//! Tuples, which are arrays.

use std::fmt;
use std::marker::PhantomData;

use item_model::{Segment, Shape};
use serde::de::{self, SeqAccess, Visitor};
use serde::ser::{self, SerializeTuple};
use serde::{Deserializer, Serializer};

use super::{Bounded, Context, FieldType, Kind, Limits, Seed};
use crate::describe::Builder;

/// A tuple of references to the unnamed fields of a struct or variant.
pub trait Borrowed {
    fn write_all<S: Serializer>(self, to: S, cx: &Context) -> Result<S::Ok, S::Error>;
}

struct TupleVisitor<'a, T>(&'a Context, PhantomData<T>);

macro_rules! tuples {
    ($($count:literal: $($type:ident $index:tt)*;)*) => {$(
        impl<$($type: FieldType),*> Borrowed for ($(&$type,)*) {
            fn write_all<S: Serializer>(self, to: S, cx: &Context) -> Result<S::Ok, S::Error> {
                cx.enter().map_err(ser::Error::custom)?;
                let mut list = to.serialize_tuple($count)?;
                $(list
                    .serialize_element(&Bounded { value: self.$index, cx, limits: &Limits::NONE })
                    .inspect_err(|_| cx.failed_at_index($index))?;)*
                cx.leave();
                list.end()
            }
        }

        impl<'de, $($type: FieldType),*> Visitor<'de> for TupleVisitor<'_, ($($type,)*)> {
            type Value = ($($type,)*);

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "a list of exactly {} elements", $count)
            }

            fn visit_seq<List: SeqAccess<'de>>(self, mut list: List) -> Result<Self::Value, List::Error> {
                Ok(($(list
                    .next_element_seed(Seed::<$type>::new(self.0, &Limits::NONE))
                    .inspect(|_| self.0.read_at(|| Segment::Index($index)))
                    .inspect_err(|_| self.0.failed_at_index($index))?
                    .ok_or_else(|| de::Error::invalid_length($index, &self))?,)*))
            }
        }

        #[diagnostic::do_not_recommend]
        impl<$($type: FieldType),*> FieldType for ($($type,)*) {
            const KIND: Kind = Kind::PLAIN$(.holding($type::KIND))*;

            fn shape(builder: &mut Builder, _: &Limits) -> Shape {
                Shape::tuple(vec![$($type::shape(builder, &Limits::NONE)),*])
            }

            fn write<S: Serializer>(&self, to: S, cx: &Context, _: &Limits) -> Result<S::Ok, S::Error> {
                ($(&self.$index,)*).write_all(to, cx)
            }

            fn read<'de, From: Deserializer<'de>>(from: From, cx: &Context, _: &Limits) -> Result<Self, From::Error> {
                cx.enter().map_err(de::Error::custom)?;
                let tuple = from.deserialize_tuple($count, TupleVisitor::<Self>(cx, PhantomData))?;
                cx.leave();
                Ok(tuple)
            }
        }
    )*};
}

tuples! {
    1: A 0;
    2: A 0 B 1;
    3: A 0 B 1 C 2;
    4: A 0 B 1 C 2 D 3;
    5: A 0 B 1 C 2 D 3 E 4;
    6: A 0 B 1 C 2 D 3 E 4 F 5;
    7: A 0 B 1 C 2 D 3 E 4 F 5 G 6;
    8: A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7;
    9: A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8;
    10: A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9;
    11: A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10;
    12: A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11;
}

//! The standard library's ranges, in the form that serde gives them: `{"start": 1, "end": 6}`.

use std::ops;

use item_macros::ItemData;
use item_model::Shape;
use serde::{Deserializer, Serializer};

use crate::codec::{Context, FieldType, Limits};
use crate::describe::Builder;

/// From `start` up to `end`, which is not included.
#[derive(ItemData)]
#[item(crate = crate)]
struct Range<T> {
    start: T,
    end: T,
}

/// From `start` to `end`, both included.
#[derive(ItemData)]
#[item(crate = crate)]
struct RangeInclusive<T> {
    start: T,
    end: T,
}

macro_rules! range {
    ($name:ident, $to_ends:expr, $from_ends:expr) => {
        impl<T: FieldType + Clone> FieldType for ops::$name<T> {
            fn shape(builder: &mut Builder, limits: &Limits) -> Shape {
                $name::<T>::shape(builder, limits)
            }

            fn write<S: Serializer>(
                &self,
                to: S,
                cx: &Context,
                limits: &Limits,
            ) -> Result<S::Ok, S::Error> {
                let (start, end) = $to_ends(self.clone());
                $name::<T> { start, end }.write(to, cx, limits)
            }

            fn read<'de, D: Deserializer<'de>>(
                from: D,
                cx: &Context,
                limits: &Limits,
            ) -> Result<Self, D::Error> {
                $name::<T>::read(from, cx, limits).map(|own| $from_ends(own.start, own.end))
            }
        }
    };
}

range!(Range, |own: Self| (own.start, own.end), |start, end| start..end);
range!(RangeInclusive, Self::into_inner, Self::new);

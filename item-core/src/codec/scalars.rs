//! Booleans, numbers and strings.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::sync::Arc;

use item_model::{
    Integers, Json, NO_NUL, Precision, Shape, Text, excerpt, has_nul, integer_from_text,
};
use serde::de::{self, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use super::{Context, FieldType, Kind, Limits, MapKey, Order};
use crate::describe::Builder;

/// The message for a value that its shape does not admit.
#[cold]
pub fn refuse(shape: &Shape, found: &dyn Display) -> String {
    format!("expected {}, found {found}", shape.expected())
}

impl FieldType for bool {
    fn shape(_: &mut Builder, _: &Limits) -> Shape {
        Shape::Bool
    }

    #[inline]
    fn write<S: Serializer>(&self, to: S, _: &Context, _: &Limits) -> Result<S::Ok, S::Error> {
        to.serialize_bool(*self)
    }

    #[inline]
    fn read<'de, D: Deserializer<'de>>(from: D, _: &Context, _: &Limits) -> Result<Self, D::Error> {
        bool::deserialize(from)
    }
}

trait Number: Copy + PartialOrd + fmt::Debug {
    fn range(limits: &Limits) -> RangeInclusive<Self>;
    fn shape_within(limits: &Limits) -> Shape;
    fn is_multiple(self, step: i128) -> bool;

    /// Checks the limits. NaN and the infinities fail, since `range` is finite.
    #[inline]
    fn within(self, limits: &Limits) -> Result<Self, String> {
        if Self::range(limits).contains(&self)
            && limits.step.is_none_or(|step| self.is_multiple(step.whole))
        {
            return Ok(self);
        }
        Err(refuse(&Self::shape_within(limits), &format_args!("{self:?}")))
    }
}

macro_rules! number {
    ($type:ty, $part:ident, $kind:expr, $shape:expr, $order:expr) => {
        impl Number for $type {
            #[inline]
            fn range(limits: &Limits) -> RangeInclusive<Self> {
                let min = limits.min.map_or(Self::MIN, |bound| bound.$part as Self);
                min..=limits.max.map_or(Self::MAX, |bound| bound.$part as Self)
            }

            fn shape_within(limits: &Limits) -> Shape {
                let (range, step) = (Self::range(limits), limits.step.map_or(1, |step| step.whole));
                $shape((*range.start()).into()..=(*range.end()).into(), step)
            }

            #[inline]
            fn is_multiple(self, step: i128) -> bool {
                self as i128 % step == 0
            }
        }

        impl FieldType for $type {
            const KIND: Kind = $kind;
            const ORD_IS_ORDER: bool = true;

            fn shape(_: &mut Builder, limits: &Limits) -> Shape {
                Self::shape_within(limits)
            }

            #[inline]
            fn write<S: Serializer>(
                &self,
                to: S,
                _: &Context,
                limits: &Limits,
            ) -> Result<S::Ok, S::Error> {
                self.within(limits).map_err(ser::Error::custom)?.serialize(to)
            }

            #[inline]
            fn read<'de, D: Deserializer<'de>>(
                from: D,
                _: &Context,
                limits: &Limits,
            ) -> Result<Self, D::Error> {
                Self::deserialize(from)?.within(limits).map_err(de::Error::custom)
            }

            #[inline]
            fn order(&self) -> Order<'_> {
                $order((*self).into())
            }
        }
    };
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        number!(
            $type,
            whole,
            Kind::integer(<$type>::MIN as i128, <$type>::MAX as i128),
            |range, step| Shape::Integer(Integers::multiples(range, step)),
            Order::Whole
        );

        impl MapKey for $type {
            fn from_key(key: &str) -> Option<Self> {
                integer_from_text(key)?.try_into().ok()
            }
        }
    )*};
}

integers!(u8 u16 u32 u64 i8 i16 i32 i64);
number!(
    f32,
    real,
    Kind::float(f32::MAX as f64),
    |range, _| Shape::Float(Precision::Single, range),
    Order::of_float
);
number!(
    f64,
    real,
    Kind::float(f64::MAX),
    |range, _| Shape::Float(Precision::Double, range),
    Order::of_float
);

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn check_string(text: &str, limits: &Limits) -> Result<(), String> {
    // A character has one to four bytes, so the length in bytes usually settles the limit without counting.
    let fits = limits.length.contains(text.len()) && limits.length.contains(text.len().div_ceil(4));
    if fits && limits.pattern.is_none() && !has_nul(text) {
        Ok(())
    } else {
        check_string_fully(text, limits)
    }
}

fn check_string_fully(text: &str, limits: &Limits) -> Result<(), String> {
    if has_nul(text) {
        return Err(format!("expected {NO_NUL}"));
    }
    if !limits.length.contains(text.chars().count()) {
        return Err(refuse(&string_shape(limits), &text.chars().count()));
    }
    if limits.pattern.is_some_and(|pattern| !pattern().admits(text)) {
        return Err(refuse(&string_shape(limits), &excerpt(&Json::from(text))));
    }
    Ok(())
}

fn string_shape(limits: &Limits) -> Shape {
    Shape::String(limits.length, limits.pattern.map(|pattern| pattern().clone()))
}

macro_rules! strings {
    ($($type:ty),*) => {$(
        impl FieldType for $type {
            const KIND: Kind = Kind::STRING;
            const ORD_IS_ORDER: bool = true;

            fn shape(_: &mut Builder, limits: &Limits) -> Shape {
                string_shape(limits)
            }

            #[inline]
            fn write<S: Serializer>(&self, to: S, _: &Context, limits: &Limits) -> Result<S::Ok, S::Error> {
                check_string(self, limits).map_err(ser::Error::custom)?;
                to.serialize_str(self)
            }

            #[inline]
            fn read<'de, D: Deserializer<'de>>(from: D, _: &Context, limits: &Limits) -> Result<Self, D::Error> {
                let text = String::deserialize(from)?;
                check_string(&text, limits).map_err(de::Error::custom)?;
                Ok(text.into())
            }

            #[inline]
            fn order(&self) -> Order<'_> {
                Order::Text(self)
            }
        }

        impl MapKey for $type {
            #[inline]
            fn from_key(key: &str) -> Option<Self> {
                (!has_nul(key)).then(|| key.to_owned().into())
            }
        }
    )*};
}

strings!(String, Box<str>, Arc<str>, Cow<'static, str>);

/// Reads a string that `parse` accepts, without copying it first.
#[inline]
pub fn read_text<'de, D: Deserializer<'de>, T>(
    from: D,
    expected: &'static str,
    parse: impl FnOnce(&str) -> Option<T>,
) -> Result<T, D::Error> {
    from.deserialize_str(TextVisitor { expected, parse })
}

/// As `read_text`, for a kind of string that may have spellings of Unreal's.
#[inline]
pub fn read_text_of<'de, D: Deserializer<'de>, T>(
    from: D,
    cx: &Context,
    kind: Text,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<T, D::Error> {
    read_text(from, kind.expected(), |text| match parse(text) {
        None if cx.is_lenient() => parse(&kind.read_unreal(text)?),
        parsed => parsed,
    })
}

struct TextVisitor<F> {
    expected: &'static str,
    parse: F,
}

impl<T, F: FnOnce(&str) -> Option<T>> Visitor<'_> for TextVisitor<F> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.expected)
    }

    #[inline]
    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        (self.parse)(text).ok_or_else(|| E::invalid_value(Unexpected::Str(text), &self.expected))
    }
}

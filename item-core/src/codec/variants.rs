//! Enums: `"Variant"` without data, and `{"Variant": ..}` with. Those with a `tag` are in `tagged`.

use std::fmt;
use std::marker::PhantomData;

use item_model::{Segment, same_text, spells_variant};
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, Unexpected, Visitor};
use serde::ser::{self, SerializeMap};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Context;

/// An enum's variants, with those that have no data first.
pub struct Variants {
    pub names: &'static [&'static str],
    pub without_data: usize,
}

pub trait Enum: Sized {
    const VARIANTS: Variants;

    fn index(&self) -> usize;

    /// The variant at `index`, if it has no data.
    fn unit(index: usize) -> Option<Self>;

    fn write_data<S: Serializer>(&self, to: S, _: &Context) -> Result<S::Ok, S::Error> {
        to.serialize_unit()
    }

    /// `None` for a variant without data.
    fn read_data<'de, D: Deserializer<'de>>(
        _index: usize,
        _from: D,
        _: &Context,
    ) -> Option<Result<Self, D::Error>> {
        None
    }

    #[inline]
    fn name(&self) -> &'static str {
        Self::VARIANTS.names[self.index()]
    }

    #[inline]
    fn from_name(name: &str) -> Option<Self> {
        Self::unit(Self::VARIANTS.find(name)?)
    }

    fn from_unreal_name(name: &str) -> Option<Self> {
        Self::unit(Self::VARIANTS.find_spelled(name)?)
    }
}

impl Variants {
    #[inline]
    fn find(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|known| same_text(known, name))
    }

    /// Finds a variant in any spelling. A match of the whole text beats one after an `EEnumName::` prefix.
    fn find_spelled(&self, text: &str) -> Option<usize> {
        let whole = self.names.iter().position(|known| known.eq_ignore_ascii_case(text));
        whole.or_else(|| self.names.iter().position(|known| spells_variant(text, known)))
    }

    const fn has_data(&self) -> bool {
        self.without_data < self.names.len()
    }
}

#[inline]
pub fn write_enum<T: Enum, S: Serializer>(
    value: &T,
    to: S,
    cx: &Context,
) -> Result<S::Ok, S::Error> {
    if const { !T::VARIANTS.has_data() } {
        return to.serialize_str(value.name());
    }
    // A binary format cannot tell a string from a map, so there every variant is a map.
    if value.index() < T::VARIANTS.without_data && to.is_human_readable() {
        return to.serialize_str(value.name());
    }
    cx.enter().map_err(ser::Error::custom)?;
    let mut map = to.serialize_map(Some(1))?;
    map.serialize_entry(value.name(), &Data(value, cx))
        .inspect_err(|_| cx.failed_at_key(value.name()))?;
    cx.leave();
    map.end()
}

struct Data<'a, T>(&'a T, &'a Context);

impl<T: Enum> Serialize for Data<'_, T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.0.write_data(to, self.1)
    }
}

#[inline]
pub fn read_enum<'de, T: Enum, D: Deserializer<'de>>(from: D, cx: &Context) -> Result<T, D::Error> {
    if const { !T::VARIANTS.has_data() } {
        let index = NameSeed(T::VARIANTS, cx).deserialize(from)?;
        return T::unit(index).ok_or_else(|| de::Error::custom(NEEDS_DATA));
    }
    let is_binary = !from.is_human_readable();
    let visitor = EnumVisitor { cx, is_binary, value: PhantomData };
    if is_binary { from.deserialize_map(visitor) } else { from.deserialize_any(visitor) }
}

/// Reads an enum that is written as one of `numbers`, which are in the order of its variants.
pub fn read_numbered<'de, T: Enum, D: Deserializer<'de>>(
    from: D,
    numbers: &[i64],
) -> Result<T, D::Error> {
    let number = i64::deserialize(from)?;
    let variant = numbers.iter().position(|own| *own == number).and_then(T::unit);
    variant.ok_or_else(|| de::Error::custom(format!("expected one of {numbers:?}, found {number}")))
}

const NEEDS_DATA: &str = "expected an object, since this variant has data";

pub(super) struct NameSeed<'a>(pub Variants, pub &'a Context);

impl<'de> DeserializeSeed<'de> for NameSeed<'_> {
    type Value = usize;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<usize, D::Error> {
        from.deserialize_str(self)
    }
}

impl Visitor<'_> for NameSeed<'_> {
    type Value = usize;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name of a variant")
    }

    #[inline]
    fn visit_str<E: de::Error>(self, name: &str) -> Result<usize, E> {
        let NameSeed(variants, cx) = self;
        let found =
            variants.find(name).or_else(|| cx.is_lenient().then(|| variants.find_spelled(name))?);
        found.ok_or_else(|| E::unknown_variant(name, variants.names))
    }
}

struct EnumVisitor<'a, T> {
    cx: &'a Context,
    is_binary: bool,
    value: PhantomData<T>,
}

impl<'de, T: Enum> Visitor<'de> for EnumVisitor<'_, T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the name of a variant, or an object with one as its only key")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<T, E> {
        T::unit(NameSeed(T::VARIANTS, self.cx).visit_str(name)?)
            .ok_or_else(|| E::custom(NEEDS_DATA))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<T, A::Error> {
        let wrong = || de::Error::invalid_value(Unexpected::Map, &self);
        self.cx.enter().map_err(de::Error::custom)?;
        let index = map.next_key_seed(NameSeed(T::VARIANTS, self.cx))?.ok_or_else(wrong)?;
        let value = match T::unit(index) {
            Some(unit) if self.is_binary => map.next_value().map(|()| Some(unit))?,
            _ => map
                .next_value_seed(DataSeed(index, self.cx, PhantomData))
                .inspect_err(|_| self.cx.failed_at_key(T::VARIANTS.names[index]))?,
        };
        let value = value.ok_or_else(wrong)?;
        self.cx.read_at(|| Segment::Key(T::VARIANTS.names[index].to_owned()));
        if map.next_key::<IgnoredAny>()?.is_some() {
            return Err(wrong());
        }
        self.cx.leave();
        Ok(value)
    }
}

struct DataSeed<'a, T>(usize, &'a Context, PhantomData<T>);

impl<'de, T: Enum> DeserializeSeed<'de> for DataSeed<'_, T> {
    type Value = Option<T>;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Option<T>, D::Error> {
        T::read_data(self.0, from, self.1).transpose()
    }
}

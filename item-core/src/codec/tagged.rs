//! Enums with a `tag`: `{"kind": "Fire", "dps": 3}`.
//!
//! A binary format cannot look ahead for a key, so there they have the form of any other enum.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, MapDeserializer};
use serde::de::{self, DeserializeSeed, EnumAccess, MapAccess, VariantAccess, Visitor};
use serde::{Deserializer, Serializer};
use serde_json::value::{RawValue, to_raw_value};

use super::direct::{is_direct, read_by_tag};
use super::embedded::is_json;
use super::variants::NameSeed;
use super::verbatim::Verbatim;
use super::{
    Context, Enum, Key, Reader, Record, Writer, read_enum, read_record, read_text, write_enum,
};

pub fn write_tagged<T: Enum, S: Serializer>(
    value: &T,
    to: S,
    cx: &Context,
    tag: Key,
) -> Result<S::Ok, S::Error> {
    if !to.is_human_readable() {
        return write_enum(value, to, cx);
    }
    cx.offer_tag(tag, value.name());
    match value.index() < T::VARIANTS.without_data {
        true => Writer::open(to, cx, 0).close(),
        false => value.write_data(to, cx),
    }
}

pub fn read_tagged<'de, T: Enum, D: Deserializer<'de>>(
    from: D,
    cx: &Context,
    tag: Key,
) -> Result<T, D::Error> {
    if !from.is_human_readable() {
        return read_enum(from, cx);
    }
    let visitor = TaggedVisitor { cx, tag, value: PhantomData };
    match is_direct::<D::Error>() {
        true => read_by_tag(from, tag[0], visitor),
        false => from.deserialize_map(visitor),
    }
}

struct TaggedVisitor<'a, T> {
    cx: &'a Context,
    tag: Key,
    value: PhantomData<T>,
}

impl<'de, T: Enum> Visitor<'de> for TaggedVisitor<'_, T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "an object with the key {:?}", self.tag[0])
    }

    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<T, A::Error> {
        let (index, object) = tagged.variant_seed(NameSeed(T::VARIANTS, self.cx))?;
        self.cx.offer_tag(self.tag, T::VARIANTS.names[index]);
        object.newtype_variant_seed(self.variant(index)).inspect(|_| self.cx.read_a_variant())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<T, A::Error> {
        // Keys that come before the tag, as they may in `jsonb`, are buffered as text.
        let (mut waiting, mut index) = (Vec::new(), None);
        while let Some(key) = map.next_key_seed(OtherKey(self.tag[0]))? {
            match key {
                Some(key) => waiting.push((key, next_text(&mut map)?)),
                None if index.is_some() => return Err(de::Error::duplicate_field(self.tag[0])),
                None => {
                    let name = map.next_value_seed(NameSeed(T::VARIANTS, self.cx));
                    let own = name.inspect_err(|_| self.cx.failed_at_key(self.tag[0]))?;
                    if waiting.is_empty() {
                        return self.variant(own).deserialize(MapAccessDeserializer::new(map));
                    }
                    index = Some(own);
                }
            }
        }
        let index = index.ok_or_else(|| de::Error::missing_field(self.tag[0]))?;
        let members = waiting.iter().map(|(key, text)| (key.as_str(), &**text));
        self.variant(index).deserialize(MapDeserializer::new(members)).map_err(de::Error::custom)
    }
}

impl<'a, T> TaggedVisitor<'a, T> {
    fn variant(&self, index: usize) -> VariantSeed<'a, T> {
        VariantSeed { index, cx: self.cx, value: PhantomData }
    }
}

struct VariantSeed<'a, T> {
    index: usize,
    cx: &'a Context,
    value: PhantomData<T>,
}

impl<'de, T: Enum> DeserializeSeed<'de> for VariantSeed<'_, T> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<T, D::Error> {
        match T::unit(self.index) {
            Some(unit) => read_record(from, self.cx, &[], 0).map(|NoFields| unit),
            None => {
                T::read_data(self.index, from, self.cx).expect("a variant is a unit or has data")
            }
        }
    }
}

fn next_text<'de, A: MapAccess<'de>>(map: &mut A) -> Result<Box<RawValue>, A::Error> {
    if is_json::<A::Error>() {
        return map.next_value_seed(Verbatim);
    }
    to_raw_value(&map.next_value::<serde_json::Value>()?).map_err(de::Error::custom)
}

/// Reads a key, and gives `None` if it is this one.
struct OtherKey(&'static str);

impl<'de> DeserializeSeed<'de> for OtherKey {
    type Value = Option<String>;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Option<String>, D::Error> {
        read_text(from, "a key", |key| Some((key != self.0).then(|| key.to_owned())))
    }
}

struct NoFields;

impl Record for NoFields {
    fn read_fields<'de, A: MapAccess<'de>>(
        _: usize,
        from: &mut Reader<'_, 'de, A>,
    ) -> Option<Self> {
        from.first_field(&[(0, "}"); 2]).is_none().then_some(NoFields)
    }
}

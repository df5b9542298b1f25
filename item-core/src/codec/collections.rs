//! `Option`, lists, sets and maps.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::fmt;
use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;

use item_model::{Length, Segment, Shape};
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::ser::{self, SerializeMap, SerializeSeq};
use serde::{Deserializer, Serializer};

use super::direct::{self, Raw, is_direct};
use super::{
    Audience, Bounded, Context, FieldType, Folded, Kind, Limits, MapKey, Order, Seed, read_text,
};
use crate::describe::Builder;

impl<T: FieldType> FieldType for Option<T> {
    const KIND: Kind = T::KIND.optional(T::NULLABLE);
    const NULLABLE: bool = true;

    fn shape(builder: &mut Builder, limits: &Limits) -> Shape {
        Shape::Option(T::shape(builder, limits).into())
    }

    fn write<S: Serializer>(
        &self,
        to: S,
        cx: &Context,
        limits: &Limits,
    ) -> Result<S::Ok, S::Error> {
        match self {
            Some(value) => to.serialize_some(&Bounded { value, cx, limits }),
            None => to.serialize_none(),
        }
    }

    fn read<'de, D: Deserializer<'de>>(
        from: D,
        cx: &Context,
        limits: &Limits,
    ) -> Result<Self, D::Error> {
        from.deserialize_option(OptionVisitor(Seed::new(cx, limits)))
    }

    fn missing() -> Option<Self> {
        Some(None)
    }
}

/// Visits an option, given the seed of its content.
pub(super) struct OptionVisitor<S>(pub S);

impl<'de, T, S: DeserializeSeed<'de, Value = T>> Visitor<'de> for OptionVisitor<S> {
    type Value = Option<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value or null")
    }

    fn visit_none<E>(self) -> Result<Option<T>, E> {
        Ok(None)
    }

    fn visit_unit<E>(self) -> Result<Option<T>, E> {
        Ok(None)
    }

    fn visit_some<D: Deserializer<'de>>(self, from: D) -> Result<Option<T>, D::Error> {
        self.0.deserialize(from).map(Some)
    }
}

#[inline]
fn check_count(count: usize, length: Length, (whole, unit): (&str, &str)) -> Result<(), String> {
    if length.contains(count) {
        return Ok(());
    }
    Err(format!("expected {whole}{}, found {count}", length.of(unit)))
}

const LIST: (&str, &str) = ("a list", "element");
const MAP: (&str, &str) = ("an object", "key");
const REPEAT: &str = "expected no repeats in a set";

fn write_list<'a, T: FieldType, S: Serializer>(
    elements: impl ExactSizeIterator<Item = &'a T>,
    to: S,
    cx: &Context,
    length: Length,
) -> Result<S::Ok, S::Error> {
    check_count(elements.len(), length, LIST).map_err(ser::Error::custom)?;
    cx.enter().map_err(ser::Error::custom)?;
    let mut list = to.serialize_seq(Some(elements.len()))?;
    for (index, value) in elements.enumerate() {
        list.serialize_element(&Bounded { value, cx, limits: &Limits::NONE })
            .inspect_err(|_| cx.failed_at_index(index))?;
    }
    cx.leave();
    list.end()
}

/// Hands each element to `add`.
#[inline]
fn read_elements<'de, T: FieldType, D: Deserializer<'de>>(
    from: D,
    cx: &Context,
    length: Length,
    add: impl FnMut(T),
) -> Result<(), D::Error> {
    cx.enter().map_err(de::Error::custom)?;
    let count = from.deserialize_seq(ListVisitor(cx, add, PhantomData))?;
    cx.leave();
    check_count(count, length, LIST).map_err(de::Error::custom)
}

#[inline]
fn read_list<'de, T: FieldType, D: Deserializer<'de>>(
    from: D,
    cx: &Context,
    length: Length,
) -> Result<Vec<T>, D::Error> {
    let mut elements = Vec::new();
    read_elements(from, cx, length, |element| elements.push(element))?;
    Ok(elements)
}

struct ListVisitor<'a, T, F>(&'a Context, F, PhantomData<T>);

impl<'de, T: FieldType, F: FnMut(T)> Visitor<'de> for ListVisitor<'_, T, F> {
    type Value = usize;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(LIST.0)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<usize, A::Error> {
        let (ListVisitor(cx, mut add, _), mut count) = (self, 0);
        loop {
            match list.next_element_seed(Seed::new(cx, &Limits::NONE)) {
                Ok(Some(element)) => add(element),
                Ok(None) => return Ok(count),
                Err(error) => {
                    cx.failed_at_index(count);
                    return Err(error);
                }
            }
            cx.read_at(|| Segment::Index(count));
            count += 1;
        }
    }
}

macro_rules! list {
    ($list:ty where $($parameters:tt)*) => {
        impl<T: FieldType, $($parameters)*> FieldType for $list {
            const KIND: Kind = Kind::COUNTED.holding(T::KIND);

            fn shape(builder: &mut Builder, limits: &Limits) -> Shape {
                Shape::List(T::shape(builder, &Limits::NONE).into(), limits.length)
            }

            fn write<S: Serializer>(&self, to: S, cx: &Context, limits: &Limits) -> Result<S::Ok, S::Error> {
                write_list(self.iter(), to, cx, limits.length)
            }

            fn read<'de, D: Deserializer<'de>>(from: D, cx: &Context, limits: &Limits) -> Result<Self, D::Error> {
                read_list::<T, D>(from, cx, limits.length).map(Self::from)
            }
        }
    };
}

list!(Vec<T> where);
list!(VecDeque<T> where);
#[cfg(feature = "smallvec")]
list!(smallvec::SmallVec<A> where A: smallvec::Array<Item = T> + 'static);

impl<T: FieldType, const N: usize> FieldType for [T; N] {
    const KIND: Kind = Kind::PLAIN.holding(T::KIND);

    fn shape(builder: &mut Builder, _: &Limits) -> Shape {
        Shape::List(T::shape(builder, &Limits::NONE).into(), Length::exactly(N))
    }

    fn write<S: Serializer>(&self, to: S, cx: &Context, _: &Limits) -> Result<S::Ok, S::Error> {
        write_list(self.iter(), to, cx, Length::ANY)
    }

    fn read<'de, D: Deserializer<'de>>(
        from: D,
        cx: &Context,
        _: &Limits,
    ) -> Result<Self, D::Error> {
        read_list(from, cx, Length::ANY)?.try_into().map_err(|elements: Vec<T>| {
            de::Error::invalid_length(elements.len(), &format!("exactly {N} elements").as_str())
        })
    }
}

fn write_set<'a, T: FieldType, S: Serializer>(
    elements: impl ExactSizeIterator<Item = &'a T> + Clone,
    to: S,
    cx: &Context,
    length: Length,
) -> Result<S::Ok, S::Error> {
    let orders = || elements.clone().map(T::order);
    if orders().is_sorted_by(|a, b| a < b) {
        return write_list(elements, to, cx, length);
    }
    if orders().next() != Some(Order::Composite) {
        let mut sorted: Vec<&T> = elements.collect();
        sorted.sort_by_key(|element| element.order());
        let has_repeat = sorted.windows(2).any(|pair| pair[0].order() == pair[1].order());
        let written = write_list(sorted.into_iter(), to, cx, length)?;
        return if has_repeat { Err(ser::Error::custom(REPEAT)) } else { Ok(written) };
    }
    let mut sorted = sort_by_text(elements, cx).map_err(ser::Error::custom)?;
    if Audience::current() != Audience::Server {
        // Elements that differ only in hidden fields are one element to a client.
        sorted.dedup_by(|a, b| a.0 == b.0);
    }
    // Elements that differ only in a skipped field are one element on the wire.
    if sorted.windows(2).any(|pair| pair[0].0 == pair[1].0) {
        return Err(ser::Error::custom(REPEAT));
    }
    if !is_direct::<S::Error>() {
        return write_list(sorted.iter().map(|(_, element)| *element), to, cx, length);
    }
    // Reuses the sorted texts. Writing the elements again would double the work at each level of nested sets.
    check_count(sorted.len(), length, LIST).map_err(ser::Error::custom)?;
    to.collect_seq(sorted.iter().map(|(text, _)| Raw(text)))
}

fn sort_by_text<'a, T: FieldType>(
    elements: impl Iterator<Item = &'a T>,
    cx: &Context,
) -> serde_json::Result<Vec<(String, &'a T)>> {
    cx.enter().map_err(ser::Error::custom)?;
    let with_text = elements.enumerate().map(|(index, value)| {
        let text = direct::to_string(&Bounded { value, cx, limits: &Limits::NONE });
        Ok((text.inspect_err(|_| cx.failed_at_index(index))?, value))
    });
    let mut sorted = with_text.collect::<serde_json::Result<Vec<_>>>()?;
    cx.leave();
    sorted.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(sorted)
}

macro_rules! set {
    ($set:ty, sorted: $is_sorted:expr, where $($parameters:tt)*) => {
        impl<$($parameters)*> FieldType for $set {
            const KIND: Kind = Kind::COUNTED.holding(T::KIND);

            fn shape(builder: &mut Builder, limits: &Limits) -> Shape {
                Shape::Set(T::shape(builder, &Limits::NONE).into(), limits.length)
            }

            fn write<S: Serializer>(&self, to: S, cx: &Context, limits: &Limits) -> Result<S::Ok, S::Error> {
                if const { $is_sorted } {
                    return write_list(self.iter(), to, cx, limits.length);
                }
                write_set(self.iter(), to, cx, limits.length)
            }

            fn read<'de, D: Deserializer<'de>>(from: D, cx: &Context, limits: &Limits) -> Result<Self, D::Error> {
                let (mut set, mut is_distinct) = (Self::default(), true);
                read_elements(from, cx, limits.length, |element| is_distinct &= set.insert(element))?;
                cx.read_in_any_order();
                if is_distinct { Ok(set) } else { Err(de::Error::custom(REPEAT)) }
            }
        }
    };
}

set!(BTreeSet<T>, sorted: T::ORD_IS_ORDER, where T: FieldType + Ord);
set!(HashSet<T, H>, sorted: false, where T: FieldType + Eq + Hash, H: BuildHasher + Default + 'static);
#[cfg(feature = "indexmap")]
set!(indexmap::IndexSet<T, H>, sorted: false, where T: FieldType + Eq + Hash, H: BuildHasher + Default + 'static);

fn write_map<'a, K: MapKey, V: FieldType, S: Serializer>(
    members: impl Iterator<Item = (&'a K, &'a V)>,
    to: S,
    cx: &Context,
) -> Result<S::Ok, S::Error> {
    let mut sorted: Vec<_> = members.map(|(key, value)| (key.order(), key, value)).collect();
    sorted.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    write_members(sorted.iter().map(|(_, key, value)| (*key, *value)), to, cx)
}

fn write_members<'a, K: MapKey, V: FieldType, S: Serializer>(
    sorted: impl ExactSizeIterator<Item = (&'a K, &'a V)>,
    to: S,
    cx: &Context,
) -> Result<S::Ok, S::Error> {
    cx.enter().map_err(ser::Error::custom)?;
    let mut map = to.serialize_map(Some(sorted.len()))?;
    for (typed, value) in sorted {
        let key = typed.order();
        match (typed.check_key(&Limits::NONE), &key) {
            (Err(refusal), _) => Err(ser::Error::custom(refusal)),
            (_, Order::Text(text) | Order::Folded(Folded(text))) => map.serialize_key(*text),
            (_, Order::Whole(number)) => map.serialize_key(itoa::Buffer::new().format(*number)),
            _ => map.serialize_key(key.to_string().as_str()),
        }
        .and_then(|()| map.serialize_value(&Bounded { value, cx, limits: &Limits::NONE }))
        .inspect_err(|_| cx.failed_at_key(&key.to_string()))?;
    }
    cx.leave();
    map.end()
}

struct KeySeed<'a, K>(&'a Context, PhantomData<K>);

impl<'de, K: MapKey> DeserializeSeed<'de> for KeySeed<'_, K> {
    type Value = K;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<K, D::Error> {
        read_text(from, "a key of the map's key type", |key| match K::from_key(key) {
            None if self.0.is_lenient() => K::from_unreal_key(key),
            parsed => parsed,
        })
    }
}

/// Fills a map through `insert`, which tells whether the key was new.
struct MapVisitor<'a, M, K, V> {
    cx: &'a Context,
    insert: fn(&mut M, K, V) -> bool,
}

impl<'de, M: Default, K: MapKey, V: FieldType> Visitor<'de> for MapVisitor<'_, M, K, V> {
    type Value = M;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(MAP.0)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut from: A) -> Result<M, A::Error> {
        let mut map = M::default();
        self.cx.enter().map_err(de::Error::custom)?;
        while let Some(key) = from.next_key_seed(KeySeed::<K>(self.cx, PhantomData))? {
            key.mention(self.cx);
            let value = from
                .next_value_seed(Seed::new(self.cx, &Limits::NONE))
                .inspect_err(|_| self.cx.failed_at_key(&key.order().to_string()))?;
            self.cx.read_at(|| Segment::Key(key.order().to_string()));
            if !(self.insert)(&mut map, key, value) {
                return Err(de::Error::custom("expected each key of a map once"));
            }
        }
        self.cx.leave();
        Ok(map)
    }
}

macro_rules! map {
    ($map:ty, sorted: $is_sorted:expr, where $($parameters:tt)*) => {
        impl<V: FieldType, $($parameters)*> FieldType for $map {
            const KIND: Kind = Kind::COUNTED.holding(V::KIND);

            fn shape(builder: &mut Builder, limits: &Limits) -> Shape {
                let (key, value) = (K::key_shape(builder), V::shape(builder, &Limits::NONE));
                Shape::Map { key: key.into(), value: value.into(), length: limits.length }
            }

            fn write<S: Serializer>(&self, to: S, cx: &Context, limits: &Limits) -> Result<S::Ok, S::Error> {
                check_count(self.len(), limits.length, MAP).map_err(ser::Error::custom)?;
                if const { $is_sorted } { write_members(self.iter(), to, cx) } else { write_map(self.iter(), to, cx) }
            }

            fn read<'de, D: Deserializer<'de>>(from: D, cx: &Context, limits: &Limits) -> Result<Self, D::Error> {
                let insert = |map: &mut Self, key, value| map.insert(key, value).is_none();
                let map = from.deserialize_map(MapVisitor { cx, insert })?;
                check_count(map.len(), limits.length, MAP).map_err(de::Error::custom)?;
                Ok(map)
            }
        }
    };
}

map!(BTreeMap<K, V>, sorted: K::ORD_IS_ORDER, where K: MapKey + Ord);
map!(HashMap<K, V, H>, sorted: false, where K: MapKey + Eq + Hash, H: BuildHasher + Default + 'static);
#[cfg(feature = "indexmap")]
map!(indexmap::IndexMap<K, V, H>, sorted: false, where K: MapKey + Eq + Hash, H: BuildHasher + Default + 'static);

//! Reads a struct. Derived code supplies a table of keys and a line for each field.
//!
//! The reader remembers its first error and then does nothing, as the writer does.

use std::fmt;
use std::marker::PhantomData;

use item_model::{VERSION_KEY, same_text};
use serde::Deserializer;
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, Unexpected, Visitor};

use super::context::{Context, Stamp};
use super::direct::is_direct;

type Keys = &'static [&'static str];

/// A struct, or an enum with struct variants, of which `variant` says which to read.
pub trait Record: Sized {
    fn read_fields<'de, A: MapAccess<'de>>(
        variant: usize,
        from: &mut Reader<'_, 'de, A>,
    ) -> Option<Self>;
}

/// `needs_escapes` is whether JSON spells any of the keys otherwise than as it is.
#[inline]
pub fn read_record<'de, T: Record, D: Deserializer<'de>>(
    from: D,
    cx: &Context,
    keys: Keys,
    needs_escapes: bool,
    variant: usize,
) -> Result<T, D::Error> {
    let visitor = RecordVisitor { cx, keys, variant, record: PhantomData };
    match is_direct::<D::Error>() && !needs_escapes {
        true => from.deserialize_struct(cx.literal_stamp(), keys, visitor),
        false => from.deserialize_map(visitor),
    }
}

struct RecordVisitor<'a, T> {
    cx: &'a Context,
    keys: Keys,
    variant: usize,
    record: PhantomData<T>,
}

impl<'de, T: Record> Visitor<'de> for RecordVisitor<'_, T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    #[inline]
    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
        let mut reader = Reader::open(map, self.cx, self.keys);
        let record = T::read_fields(self.variant, &mut reader);
        match (record, reader.close()) {
            (Some(record), None) => Ok(record),
            (_, error) => Err(or_no_such_variant(error)),
        }
    }
}

/// Derived code gives up without an error only for a variant that has no fields to read.
#[cold]
fn or_no_such_variant<E: de::Error>(error: Option<E>) -> E {
    error.unwrap_or_else(|| E::custom("expected a variant with fields"))
}

pub struct Reader<'a, 'de, A: MapAccess<'de>> {
    map: A,
    error: Option<A::Error>,
    cx: &'a Context,
    table: Table,
}

impl<'a, 'de, A: MapAccess<'de>> Reader<'a, 'de, A> {
    #[inline]
    fn open(map: A, cx: &'a Context, keys: Keys) -> Self {
        let error = cx.enter().err().map(de::Error::custom);
        let (stamp, is_lenient) = (cx.claim_stamp(), cx.is_lenient());
        Reader {
            map,
            error,
            cx,
            table: Table { keys, next: 0, stamp, has_stamp: false, is_lenient },
        }
    }

    #[inline]
    fn close(self) -> Option<A::Error> {
        match (self.error, self.table.stamp) {
            // No version means 1.
            (None, Some(Stamp::Version(2..))) if !self.table.has_stamp => {
                Some(de::Error::missing_field(VERSION_KEY))
            }
            (None, _) => {
                self.cx.leave();
                None
            }
            (error, _) => error,
        }
    }

    #[inline]
    pub(super) fn context(&self) -> &'a Context {
        self.cx
    }

    /// The index of the next field's key.
    // Forcing this in a debug build would only slow the compiler down.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn next_field(&mut self) -> Option<usize> {
        while self.error.is_none() {
            match self.map.next_key_seed(&mut self.table) {
                Ok(Some(Key::Field)) => return Some(self.table.next - 1),
                Ok(Some(Key::Stamp)) => self.error = self.read_stamp().err(),
                Ok(Some(Key::Unknown)) => self.error = self.skip_value().err(),
                Ok(None) => break,
                Err(error) => self.error = Some(error),
            }
        }
        None
    }

    #[cold]
    fn skip_value(&mut self) -> Result<IgnoredAny, A::Error> {
        self.cx.skipped_a_key();
        self.map.next_value()
    }

    #[inline(never)]
    fn read_stamp(&mut self) -> Result<(), A::Error> {
        match self.table.stamp {
            Some(Stamp::Version(version)) if self.map.next_value::<u8>()? == version => Ok(()),
            Some(Stamp::Version(_)) => Err(de::Error::custom("expected the current version")),
            // The tag has been read already, to choose this variant.
            _ => self.map.next_value().map(|IgnoredAny| ()),
        }
    }

    /// Reads the value of the key that `next_field` gave.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn field<S: DeserializeSeed<'de>>(&mut self, slot: &mut Option<S::Value>, seed: S) {
        if slot.is_some() {
            return self.fail(None);
        }
        if let Err(error) = self.map.next_value_seed(Fill(slot, seed)) {
            self.fail(Some(error));
        }
    }

    /// The value of the last key is wrong, or with `None` the key is a repeat.
    #[cold]
    fn fail(&mut self, error: Option<A::Error>) {
        let key = self.table.keys[self.table.next - 1];
        if error.is_some() {
            self.cx.failed_at_key(key);
        }
        self.error = Some(error.unwrap_or_else(|| de::Error::duplicate_field(key)));
    }

    pub(super) fn require<T>(&mut self, value: Option<T>, index: usize) -> Option<T> {
        if value.is_none() && self.error.is_none() {
            self.error = Some(de::Error::missing_field(self.table.keys[index]));
        }
        value
    }
}

/// Puts a value in its slot at once, where returning it would copy it through each caller.
struct Fill<'a, T, S>(&'a mut Option<T>, S);

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Fill<'_, S::Value, S> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        *self.0 = Some(self.1.deserialize(from)?);
        Ok(())
    }
}

enum Key {
    Field,
    Stamp,
    Unknown,
}

/// Tells a struct's keys apart.
struct Table {
    keys: Keys,
    /// One past the key that was read last, which is where the next usually is.
    next: usize,
    stamp: Option<Stamp>,
    /// Whether the key of the stamp has come.
    has_stamp: bool,
    is_lenient: bool,
}

impl<'de> DeserializeSeed<'de> for &mut Table {
    type Value = Key;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Key, D::Error> {
        from.deserialize_str(self)
    }
}

impl Visitor<'_> for &mut Table {
    type Value = Key;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key")
    }

    /// From the direct parser, which has found the key as a literal.
    #[inline]
    fn visit_u64<E: de::Error>(self, index: u64) -> Result<Key, E> {
        if !is_direct::<E>() {
            return Err(E::invalid_type(Unexpected::Unsigned(index), &self));
        }
        if index < self.keys.len() as u64 {
            self.next = index as usize + 1;
            return Ok(Key::Field);
        }
        self.meet_stamp().ok_or_else(|| E::custom("expected each key once"))
    }

    #[inline]
    fn visit_str<E: de::Error>(self, key: &str) -> Result<Key, E> {
        if self.keys.get(self.next).is_some_and(|likely| same_text(likely, key)) {
            self.next += 1;
            return Ok(Key::Field);
        }
        self.search(key).ok_or_else(|| E::unknown_field(key, self.keys))
    }
}

impl Table {
    fn search(&mut self, key: &str) -> Option<Key> {
        match self.keys.iter().position(|known| same_text(known, key)) {
            Some(index) => {
                self.next = index + 1;
                Some(Key::Field)
            }
            None => self.search_further(key),
        }
    }

    #[inline]
    fn meet_stamp(&mut self) -> Option<Key> {
        (!std::mem::replace(&mut self.has_stamp, true)).then_some(Key::Stamp)
    }

    fn search_further(&mut self, key: &str) -> Option<Key> {
        let is_lenient = self.is_lenient;
        let spells =
            |known: &str| same_text(known, key) || is_lenient && known.eq_ignore_ascii_case(key);
        if self.stamp.is_some_and(|stamp| spells(stamp.key())) {
            return self.meet_stamp();
        }
        let Some(index) = self.keys.iter().position(|known| spells(known)) else {
            return is_lenient.then_some(Key::Unknown);
        };
        self.next = index + 1;
        Some(Key::Field)
    }
}

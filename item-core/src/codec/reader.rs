//! Reads a struct. Derived code supplies a table of keys and a line for each field.
//!
//! The reader remembers its first error and then does nothing, as the writer does.

use std::fmt;
use std::marker::PhantomData;

use item_model::{Json, Segment, VERSION_KEY, same_text};
use serde::Deserializer;
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, Visitor};

use super::context::{Context, Stamp};
use super::direct::{Literal, RawText, is_direct};

type Keys = &'static [&'static str];

/// The two texts most likely to come next: as the writer prints it, and as `jsonb` does. Each is a field's index with
/// its key and punctuation, such as `, "tier": `, or else the closing `}`.
pub type Guesses = [(usize, &'static str); 2];

/// A struct, or an enum with struct variants. `variant` is the index of the variant to read.
pub trait Record: Sized {
    fn read_fields<'de, A: MapAccess<'de>>(
        variant: usize,
        from: &mut Reader<'_, 'de, A>,
    ) -> Option<Self>;
}

#[inline]
pub fn read_record<'de, T: Record, D: Deserializer<'de>>(
    from: D,
    cx: &Context,
    keys: Keys,
    variant: usize,
) -> Result<T, D::Error> {
    from.deserialize_map(RecordVisitor { cx, keys, variant, record: PhantomData })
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

/// Derived code returns `None` without an error only for a variant that has no fields to read.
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

    /// As `next_field`, at the start of the object.
    // Inlining is forced only in optimized builds. In a debug build it would only slow the compiler down.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn first_field(&mut self, guesses: &Guesses) -> Option<usize> {
        if !is_direct::<A::Error>() || self.error.is_some() {
            return self.find_field();
        }
        if self.table.stamp.is_some() && self.take_stamp() {
            return self.next_field(guesses);
        }
        let [(written, tight), (sorted, spaced)] = *guesses;
        if tight == "}" {
            self.next_field(guesses)
        } else {
            self.next_field(&[(written, &tight[1..]), (sorted, &spaced[2..])])
        }
    }

    /// The index of the field whose key comes next. The guesses are constants in derived code, so a right guess costs
    /// only a comparison of a word or two.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn next_field(&mut self, &[written, sorted]: &Guesses) -> Option<usize> {
        if is_direct::<A::Error>() && self.error.is_none() && !self.cx.has_skipped_inside() {
            if self.take(written.1) {
                return self.guessed(written);
            }
            if self.take(sorted.1) {
                return self.guessed(sorted);
            }
        }
        self.find_field()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take(&mut self, literal: &'static str) -> bool {
        matches!(self.map.next_value_seed(Literal(literal)), Ok(true))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn guessed(&mut self, (index, literal): (usize, &str)) -> Option<usize> {
        self.table.next = index + 1;
        (literal != "}").then_some(index)
    }

    /// Takes the version or tag if it is the first key, where the writer puts it.
    #[inline(never)]
    fn take_stamp(&mut self) -> bool {
        self.table.has_stamp =
            self.table.stamp.is_some_and(|stamp| self.take(&stamp.key()[1][1..]));
        if self.table.has_stamp {
            self.error = self.read_stamp().err();
        }
        self.table.has_stamp
    }

    #[inline(never)]
    fn find_field(&mut self) -> Option<usize> {
        if self.error.is_none() {
            self.cx.read_at(|| Segment::Key(self.table.last_key().to_owned()));
            // `jsonb` sorts keys by length, so `schemaVersion` usually comes last.
            if is_direct::<A::Error>()
                && self.table.awaits_version()
                && self.take(r#", "schemaVersion": "#)
            {
                (self.table.has_stamp, self.error) = (true, self.read_stamp().err());
            }
        }
        while self.error.is_none() {
            match self.map.next_key_seed(&mut self.table) {
                Ok(Some(Key::Field)) => return Some(self.table.next - 1),
                Ok(Some(Key::Stamp)) => self.error = self.read_stamp().err(),
                Ok(Some(Key::Unknown(key))) => self.error = self.skip_value(key).err(),
                Ok(None) => break,
                Err(error) => self.error = Some(error),
            }
        }
        None
    }

    /// Skips the value of an unknown key. Only the direct parser has a lenient context, so `RawText` works.
    #[cold]
    fn skip_value(&mut self, key: String) -> Result<(), A::Error> {
        let value = Json::parse(self.map.next_value_seed(RawText)?).map_err(de::Error::custom)?;
        self.cx.skip(key, value);
        Ok(())
    }

    #[inline]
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

    /// Records an error in the value of the last key, or with `None` that the key is repeated.
    #[cold]
    fn fail(&mut self, error: Option<A::Error>) {
        let key = self.table.last_key();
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

/// Reads a value straight into its slot. Returning it would copy it through each caller.
struct Fill<'a, T, S>(&'a mut Option<T>, S);

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Fill<'_, S::Value, S> {
    type Value = ();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        *self.0 = Some(self.1.deserialize(from)?);
        Ok(())
    }
}

enum Key {
    Field,
    Stamp,
    Unknown(String),
}

/// Tells a struct's keys apart.
struct Table {
    keys: Keys,
    /// The index after the key that was read last, which is usually the index of the next key.
    next: usize,
    stamp: Option<Stamp>,
    /// Whether the stamp's key has been read.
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
    /// Whether a field has been read, and the version has not.
    fn awaits_version(&self) -> bool {
        self.next > 0 && !self.has_stamp && matches!(self.stamp, Some(Stamp::Version(_)))
    }

    fn last_key(&self) -> &'static str {
        self.keys[self.next - 1]
    }

    fn search(&mut self, key: &str) -> Option<Key> {
        match self.keys.iter().position(|known| same_text(known, key)) {
            Some(index) => {
                self.next = index + 1;
                Some(Key::Field)
            }
            None => self.search_further(key),
        }
    }

    fn search_further(&mut self, key: &str) -> Option<Key> {
        let is_lenient = self.is_lenient;
        let spells =
            |known: &str| same_text(known, key) || is_lenient && known.eq_ignore_ascii_case(key);
        if self.stamp.is_some_and(|stamp| spells(stamp.key()[0])) {
            return (!std::mem::replace(&mut self.has_stamp, true)).then_some(Key::Stamp);
        }
        let Some(index) = self.keys.iter().position(|known| spells(known)) else {
            return is_lenient.then(|| Key::Unknown(key.to_owned()));
        };
        self.next = index + 1;
        Some(Key::Field)
    }
}

//! Writes a struct. Derived code has a line for each field.
//!
//! The writer remembers its first error and then does nothing, which spares derived code a branch for
//! each field, and the user the time to compile it.

use serde::ser::{self, SerializeMap};
use serde::{Serialize, Serializer};

use super::context::{Context, Key, Stamp};
use super::direct::{Raw, is_direct};

pub struct Writer<'a, S: Serializer> {
    map: Result<S::SerializeMap, S::Error>,
    cx: &'a Context,
    is_empty: bool,
    can_omit: bool,
}

// Inlining is forced only in optimized builds. In a debug build it would only slow the compiler down.
impl<'a, S: Serializer> Writer<'a, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn open(to: S, cx: &'a Context, fields: usize) -> Self {
        let (can_omit, stamp) = (to.is_human_readable(), cx.claim_stamp());
        let map = match (cx.enter(), stamp) {
            (Ok(()), None) => to.serialize_map(Some(fields)),
            (Ok(()), Some(stamp)) => Self::open_with_stamp(to, stamp, fields),
            (Err(error), _) => Err(ser::Error::custom(error)),
        };
        Writer { map, cx, is_empty: stamp.is_none(), can_omit }
    }

    fn open_with_stamp(to: S, stamp: Stamp, fields: usize) -> Result<S::SerializeMap, S::Error> {
        let (mut map, [name, json]) = (to.serialize_map(Some(fields + 1))?, stamp.key());
        match is_direct::<S::Error>() {
            true => map.serialize_value(&Raw(&json[1..]))?,
            false => map.serialize_key(name)?,
        }
        match stamp {
            Stamp::Version(version) => map.serialize_value(&version)?,
            Stamp::Tag { name, .. } => map.serialize_value(name)?,
        }
        Ok(map)
    }

    /// Whether the format allows a key to be left out.
    pub(super) fn can_omit(&self) -> bool {
        self.can_omit
    }

    #[inline]
    pub(super) fn context(&self) -> &'a Context {
        self.cx
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn field(&mut self, key: Key, value: &impl Serialize) {
        if let Some(map) = self.key(key)
            && let Err(error) = map.serialize_value(value)
        {
            self.fail(key, error);
        }
    }

    /// Writes a key, and gives the map that takes its value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn key(&mut self, key @ [name, json]: Key) -> Option<&mut S::SerializeMap> {
        let map = self.map.as_mut().ok()?;
        let written = match (is_direct::<S::Error>(), std::mem::take(&mut self.is_empty)) {
            (true, true) => map.serialize_value(&Raw(&json[1..])),
            (true, false) => map.serialize_value(&Raw(json)),
            (false, _) => map.serialize_key(name),
        };
        if let Err(error) = written {
            self.fail(key, error);
        }
        self.map.as_mut().ok()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fail(&mut self, [name, _]: Key, error: S::Error) {
        self.cx.failed_at_key(name);
        self.map = Err(error);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn close(self) -> Result<S::Ok, S::Error> {
        let map = self.map?;
        self.cx.leave();
        map.end()
    }
}

//! The fast path: canonical entries at the current version, in either order of keys.
//!
//! It may refuse anything, and never says why. What it accepts, the careful path must read the same.

use std::sync::LazyLock;

use item_model::MAX_ENTRIES;
use memchr::memmem::Finder;
use serde::de::IgnoredAny;

use super::Loader;
use crate::codec::Context;
use crate::entry::{Entry, Typed};
use crate::type_info::TypeInfo;

const NAME: &str = "\"StructName\"";
const DATA: &str = "\"Data\"";

static NAME_FINDER: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new(NAME));

pub(super) fn list(text: &str, loader: Loader<'_>) -> Option<Vec<Entry>> {
    let mut cursor = Cursor(text);
    let mut entries: Vec<Entry> = Vec::new();
    cursor.eat("[")?;
    while cursor.eat("]").is_none() {
        if !entries.is_empty() {
            cursor.eat(",")?;
        }
        let typed = cursor.entry(loader)?;
        if entries.len() == MAX_ENTRIES || entries.iter().any(|entry| entry.is(typed.id)) {
            return None;
        }
        entries.push(Entry::Typed(typed));
    }
    cursor.skip_space();
    cursor.0.is_empty().then_some(entries)
}

pub(super) fn entry(text: &str, loader: Loader<'_>) -> Option<Typed> {
    Cursor(text).entry(loader)
}

/// The text that is left.
struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    #[inline]
    fn skip_space(&mut self) {
        while let [b' ' | b'\t' | b'\n' | b'\r', ..] = self.0.as_bytes() {
            self.0 = &self.0[1..];
        }
    }

    #[inline]
    fn eat(&mut self, token: &str) -> Option<()> {
        self.skip_space();
        self.0 = self.0.strip_prefix(token)?;
        Some(())
    }

    fn entry(&mut self, loader: Loader<'_>) -> Option<Typed> {
        self.eat("{")?;
        let typed = if let Some(name) = self.name() {
            self.eat(",")?;
            self.data(loader.find_exact(name)?)?
        } else {
            // The first `"StructName"` ahead may lie inside the data, so it is only a guess until
            // it proves to be the one that follows the data.
            let mut ahead = Cursor(&self.0[NAME_FINDER.find(self.0.as_bytes())?..]);
            let name_starts = ahead.0.len();
            let typed = self.data(loader.find_exact(ahead.name()?)?)?;
            self.eat(",")?;
            self.skip_space();
            (self.0.len() == name_starts).then(|| *self = ahead)?;
            typed
        };
        self.eat("}")?;
        Some(typed)
    }

    /// No type's name needs an escape, so one that has any is not found. Moves only on success.
    #[inline]
    fn name(&mut self) -> Option<&'a str> {
        let mut cursor = Cursor(self.0);
        cursor.eat(NAME)?;
        cursor.eat(":")?;
        cursor.eat("\"")?;
        let end = memchr::memchr(b'"', cursor.0.as_bytes())?;
        self.0 = &cursor.0[end + 1..];
        Some(&cursor.0[..end])
    }

    fn data(&mut self, info: &'static TypeInfo) -> Option<Typed> {
        self.eat(DATA)?;
        self.eat(":")?;
        if !info.described().reads_fast {
            return None;
        }
        let mut from = serde_json::Deserializer::from_str(self.0);
        let value = (info.read)(&mut from, &Context::entry(info.version)).ok()?;
        self.0 = &self.0[from.into_iter::<IgnoredAny>().byte_offset()..];
        Some(Typed::new(info, value))
    }
}

//! The state of one read or write.

use std::cell::Cell;

use item_model::{ENTRY_DEPTH, Json, MAX_DEPTH, Path, Segment, VERSION_KEY};

use super::mentions::{self, Mention};
use super::skipped::Skipped;

#[derive(Default)]
pub struct Context {
    depth: Cell<usize>,
    /// The extra key of the next struct, until that struct claims it.
    stamp: Cell<Option<Stamp>>,
    /// Whether the other spellings load too, and unknown keys are skipped.
    is_lenient: bool,
    /// A copy of `Skipped::depth`, which is quick to look up.
    skipped_depth: Cell<usize>,
    rare: Cell<Option<Box<RareState>>>,
}

/// The state that most reads and writes never need. It is boxed, so that a context is cheap to make and drop.
#[derive(Default)]
struct RareState {
    skipped: Option<Skipped>,
    /// The path of an error, innermost first. It is built as the error returns, so success costs nothing.
    trail: Vec<Segment>,
}

/// A key, and its JSON with the comma before it and the colon after it: `["tier", ",\"tier\":"]`.
pub type Key = &'static [&'static str; 2];

/// A key that a struct has besides its fields.
#[derive(Clone, Copy)]
pub(super) enum Stamp {
    /// The `schemaVersion` of an entry's data.
    Version(u8),
    /// The tag that names the struct's variant.
    Tag { key: Key, name: &'static str },
}

impl Stamp {
    #[inline]
    pub(super) fn key(self) -> Key {
        if let Stamp::Tag { key, .. } = self { key } else { &[VERSION_KEY, r#","schemaVersion":"#] }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("nested more than {MAX_DEPTH} levels deep")]
pub(crate) struct TooDeep;

impl Context {
    /// A strict context, for a value outside any list.
    #[inline]
    pub(crate) fn new() -> Context {
        Context::default()
    }

    /// A context for an entry's `Data`. `version` is `None` if a migration has taken `schemaVersion` out.
    #[inline]
    pub(crate) fn entry(version: Option<u8>) -> Context {
        let (depth, stamp) = (ENTRY_DEPTH.into(), version.map(Stamp::Version).into());
        Context { depth, stamp, ..Context::lenient() }
    }

    /// A context that takes every spelling, and skips unknown keys. The caller has to keep those keys.
    #[inline]
    pub(crate) fn lenient() -> Context {
        Context { is_lenient: true, ..Context::new() }
    }

    /// Records that a handle has been read.
    #[inline]
    pub fn mention(&self, handle: Mention) {
        mentions::mention(handle);
    }

    #[cold]
    fn edit_rare(&self, edit: impl FnOnce(&mut RareState)) {
        let mut rare = self.rare.take().unwrap_or_default();
        edit(&mut rare);
        self.rare.set(Some(rare));
    }

    #[inline]
    pub(crate) fn is_lenient(&self) -> bool {
        self.is_lenient
    }

    /// Keeps an unknown key of the object that is open.
    pub(super) fn skip(&self, key: String, value: Json) {
        self.edit_skipped(|skipped| skipped.add(self.depth.get(), key, value));
    }

    /// Records the key or index of the value just read, if that value had unknown keys.
    #[inline(always)]
    pub(super) fn read_at(&self, segment: impl FnOnce() -> Segment) {
        if self.has_skipped_inside() {
            self.edit_skipped(|skipped| skipped.enclose(self.depth.get(), segment()));
        }
    }

    /// Records that the value just read is one variant of a union.
    #[inline]
    pub(super) fn read_a_variant(&self) {
        if self.has_skipped_inside() {
            self.edit_skipped(Skipped::pin);
        }
    }

    /// Records that the value just read may be written in another order.
    #[inline]
    pub(super) fn read_in_any_order(&self) {
        if self.has_skipped_inside() {
            self.edit_skipped(Skipped::mark_reordered);
        }
    }

    /// Whether the value that has just been read had an unknown key.
    #[inline(always)]
    pub(super) fn has_skipped_inside(&self) -> bool {
        self.skipped_depth.get() > self.depth.get()
    }

    #[cold]
    fn edit_skipped(&self, edit: impl FnOnce(&mut Skipped)) {
        self.edit_rare(|rare| {
            let skipped = rare.skipped.get_or_insert_default();
            edit(skipped);
            self.skipped_depth.set(skipped.depth());
        });
    }

    #[inline]
    pub(crate) fn into_skipped(self) -> Option<Skipped> {
        self.rare.into_inner()?.skipped
    }

    #[inline]
    pub(super) fn offer_tag(&self, key: Key, name: &'static str) {
        self.stamp.set(Some(Stamp::Tag { key, name }));
    }

    #[inline]
    pub(super) fn claim_stamp(&self) -> Option<Stamp> {
        self.stamp.get().inspect(|_| self.stamp.set(None))
    }

    pub(crate) fn levels_left(&self) -> usize {
        MAX_DEPTH - self.depth.get()
    }

    /// Opens an array or object. An error ends the whole read or write, so only success has to call `leave`.
    #[inline]
    pub(super) fn enter(&self) -> Result<(), TooDeep> {
        if self.depth.get() == MAX_DEPTH {
            return Err(TooDeep);
        }
        self.depth.set(self.depth.get() + 1);
        Ok(())
    }

    #[inline]
    pub(super) fn leave(&self) {
        self.depth.set(self.depth.get() - 1);
    }

    #[cold]
    pub(super) fn failed_at_key(&self, key: &str) {
        self.edit_rare(|rare| rare.trail.push(Segment::Key(key.to_owned())));
    }

    #[cold]
    pub(super) fn failed_at_index(&self, index: usize) {
        self.edit_rare(|rare| rare.trail.push(Segment::Index(index)));
    }

    /// The path of the value that failed.
    pub(crate) fn into_path(self) -> Path {
        Path::from_inside_out(self.rare.take().map(|rare| rare.trail).unwrap_or_default())
    }
}

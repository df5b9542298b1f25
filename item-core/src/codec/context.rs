//! What one read or write carries along.

use std::cell::{Cell, RefCell};
use std::fmt;

use item_model::{ENTRY_DEPTH, MAX_DEPTH, Path, Segment};

#[derive(Default)]
pub struct Context {
    depth: Cell<usize>,
    /// The `schemaVersion` of the outermost struct, until that has claimed it.
    version: Cell<Option<u8>>,
    /// The key and the value of a variant's tag, until the variant's struct has claimed them.
    tag: Cell<Option<(&'static str, &'static str)>>,
    skips_unknown_keys: bool,
    /// Whether the serializer is known to be serde_json's, which can take finished text.
    writes_json: Cell<bool>,
    /// Grows as an error unwinds, so that the path costs nothing while all is well.
    trail: RefCell<Vec<Segment>>,
    /// The handles that have been read, if the caller wants them.
    mentions: Option<RefCell<Vec<u64>>>,
}

pub(crate) struct TooDeep;

impl fmt::Display for TooDeep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "nested more than {MAX_DEPTH} levels deep")
    }
}

impl Context {
    /// For a value on its own.
    pub(crate) fn new() -> Context {
        Context::default()
    }

    /// For an entry's `Data`, which carries its version.
    pub(crate) fn entry(version: u8) -> Context {
        let (depth, version) = (ENTRY_DEPTH.into(), Some(version).into());
        Context { depth, version, writes_json: true.into(), ..Context::new() }
    }

    /// For data that has been normalized, and whose unknown keys the caller keeps.
    pub(crate) fn normalized() -> Context {
        Context { skips_unknown_keys: true, ..Context::new() }
    }

    /// For a value on its own, whose handles the caller has to check.
    pub(super) fn noting_handles() -> Context {
        Context { mentions: Some(RefCell::default()), ..Context::new() }
    }

    #[inline]
    pub fn mention(&self, handle: u64) {
        if let Some(mentions) = &self.mentions {
            mentions.borrow_mut().push(handle);
        }
    }

    pub(super) fn into_mentions(self) -> Vec<u64> {
        self.mentions.map(RefCell::into_inner).unwrap_or_default()
    }

    pub(super) fn skips_unknown_keys(&self) -> bool {
        self.skips_unknown_keys
    }

    pub(super) fn writes_json(&self) -> bool {
        self.writes_json.get()
    }

    /// Runs `write`, which serializes with serde_json.
    pub(super) fn as_json<T>(&self, write: impl FnOnce() -> T) -> T {
        let outer = self.writes_json.replace(true);
        let written = write();
        self.writes_json.set(outer);
        written
    }

    #[inline]
    pub(super) fn claim_version(&self) -> Option<u8> {
        self.version.take()
    }

    pub(super) fn offer_tag(&self, key: &'static str, name: &'static str) {
        self.tag.set(Some((key, name)));
    }

    #[inline]
    pub(super) fn claim_tag(&self) -> Option<(&'static str, &'static str)> {
        self.tag.take()
    }

    pub(crate) fn levels_left(&self) -> usize {
        MAX_DEPTH - self.depth.get()
    }

    /// Opens an array or object. An error ends the whole job, so only success has to `leave`.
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
        self.trail.borrow_mut().push(Segment::Key(key.to_owned()));
    }

    #[cold]
    pub(super) fn failed_at_index(&self, index: usize) {
        self.trail.borrow_mut().push(Segment::Index(index));
    }

    /// Where the error was.
    pub(crate) fn into_path(self) -> Path {
        Path::from_inside_out(self.trail.into_inner())
    }
}

//! The saved form of a list of modules or fragments.
//!
//! Canonical input takes a short fast path. Whatever that refuses goes to one careful path, which
//! migrates it, normalizes its spelling, and then calls the same strict reader.

mod careful;
mod down;
mod fast;
mod save;

use item_model::{Role, decode};

pub(crate) use self::save::save;
use crate::entry::Entry;
use crate::type_info::TypeInfo;
use crate::{LoadError, Registry};

/// How a load finds its types.
#[derive(Clone, Copy)]
pub(crate) struct Loader<'a> {
    pub registry: &'a Registry,
    pub role: Role,
    /// Off only where the two paths are compared.
    pub fast: bool,
}

impl Loader<'_> {
    /// Each entry is either read or held.
    pub(crate) fn load(self, bytes: &[u8]) -> Result<Vec<Entry>, LoadError> {
        let text = decode(bytes)?;
        self.load_fast(&text).map_or_else(|| careful::list(&text, self), Ok)
    }

    /// `None` unless every entry is canonical and current.
    #[inline]
    pub(crate) fn load_fast(self, text: &str) -> Option<Vec<Entry>> {
        let mut entries = fast::list(text, self)?;
        for typed in entries.iter_mut().filter_map(Entry::typed_mut) {
            typed.after_load(typed.info.version);
        }
        Some(entries)
    }

    /// For the fast path, which takes only the canonical name.
    #[inline]
    fn find_exact(self, name: &str) -> Option<&'static TypeInfo> {
        self.registry.find_exact(name).filter(|info| self.fast && info.role == self.role)
    }
}

//! The saved form of a list of modules or fragments.
//!
//! Most input takes a short fast path. Whatever that refuses goes to one careful path, which migrates it,
//! normalizes its spelling, and then calls the same reader, or says why the entry is held.

mod careful;
mod down;
pub(crate) mod fast;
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
    /// Whether to use the fast path. Only the tests that compare the two paths turn it off.
    pub fast: bool,
}

impl Loader<'_> {
    /// Each entry is either read or held.
    pub(crate) fn load(self, bytes: &[u8]) -> Result<Vec<Entry>, LoadError> {
        let text = decode(bytes)?;
        fast::list(&text, self).map_or_else(|| careful::list(&text, self), Ok)
    }

    /// Finds a type by its newest name, for the fast path, which takes no former name.
    #[inline]
    fn find_current(self, name: &str) -> Option<&'static TypeInfo> {
        let in_any_case =
            || self.registry.find(name).filter(|info| info.name.eq_ignore_ascii_case(name));
        let found = self.registry.find_exact(name).or_else(in_any_case);
        found.filter(|info| self.fast && info.role == self.role)
    }
}

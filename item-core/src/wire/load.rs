//! Loads a list: each entry is either read or held.

use std::collections::HashSet;

use super::{Envelope, careful, decode, fast, split};
use crate::holders::Entry;
use crate::type_info::{Role, TypeInfo};
use crate::{Held, HoldReason, LoadError, Registry};

/// How a load finds its types.
#[derive(Clone, Copy)]
pub(crate) struct Loader<'a> {
    pub registry: &'a Registry,
    pub role: Role,
    /// Off only where the two paths are compared.
    pub fast: bool,
}

impl Loader<'_> {
    pub(super) fn find(self, name: &str) -> Option<&'static TypeInfo> {
        self.registry.find(name).filter(|info| info.role == self.role)
    }

    /// For the fast path, which takes only the canonical name.
    #[inline]
    pub(super) fn find_exact(self, name: &str) -> Option<&'static TypeInfo> {
        self.registry.find_exact(name).filter(|info| self.fast && info.role == self.role)
    }
}

pub(crate) fn load(bytes: &[u8], loader: Loader<'_>) -> Result<Vec<Entry>, LoadError> {
    let text = decode(bytes)?;
    if let Some(mut entries) = fast::list(&text, loader) {
        for typed in entries.iter_mut().filter_map(Entry::typed_mut) {
            typed.after_load(typed.info.version);
        }
        return Ok(entries);
    }

    let mut names = HashSet::new();
    let mut is_first = |name: &str| names.insert(name.to_ascii_lowercase());
    let entries = split(&text)?.into_iter().map(|raw| {
        let (name, read) = match fast::entry(raw.get(), loader) {
            Some(typed) => {
                let TypeInfo { name, version, .. } = *typed.info;
                (Some(name.to_owned()), Ok((typed, version)))
            }
            None => {
                let envelope = Envelope::open(raw);
                (envelope.name.clone(), careful::read(envelope, loader))
            }
        };
        let is_first = name.as_deref().is_none_or(&mut is_first);
        match if is_first { read } else { Err(HoldReason::Duplicate) } {
            Ok((mut typed, version)) => {
                typed.after_load(version);
                Entry::Typed(typed)
            }
            Err(reason) => {
                let held = Held::new(name, raw, reason);
                log::warn!("{held}");
                Entry::Held(held)
            }
        }
    });
    Ok(entries.collect())
}

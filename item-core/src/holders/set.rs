//! The storage that modules and fragments share.

use std::any::{Any, TypeId};
use std::fmt;

use super::{Entry, Held, Typed};
use crate::AddError;
use crate::type_info::{Erased, TypeInfo};

/// Entries in the order they came. Most items have none, so that case is one null pointer.
#[derive(Clone, Default)]
#[expect(clippy::box_collection, reason = "a bare `Vec` is three times as wide")]
pub(super) struct Set(Option<Box<Vec<Entry>>>);

impl Set {
    pub(super) const EMPTY: Set = Set(None);

    #[inline]
    pub(super) fn new(entries: Vec<Entry>) -> Set {
        Set((!entries.is_empty()).then(|| Box::new(entries)))
    }

    #[inline]
    pub(super) fn entries(&self) -> &[Entry] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }

    #[inline]
    pub(super) fn get<T: Any>(&self) -> Option<&T> {
        let entry = self.0.as_ref()?.iter().find(|entry| entry.is(TypeId::of::<T>()))?;
        entry.typed()?.any().downcast_ref()
    }

    #[inline]
    pub(super) fn get_mut<T: Any>(&mut self) -> Option<&mut T> {
        let entry = self.0.as_mut()?.iter_mut().find(|entry| entry.is(TypeId::of::<T>()))?;
        entry.typed_mut()?.any_mut().downcast_mut()
    }

    /// The first entry of that name. Any later one is a held duplicate.
    pub(super) fn named(&self, name: &str) -> Option<&Entry> {
        self.entries().iter().find(|entry| entry.is_named(name))
    }

    pub(super) fn add<T: Erased>(
        &mut self,
        info: &'static TypeInfo,
        value: T,
    ) -> Result<&mut T, AddError<T>> {
        match self.named(info.name) {
            None => {
                let entry = Entry::Typed(Typed::new(info, Box::new(value)));
                self.0.get_or_insert_with(|| Box::new(Vec::with_capacity(1))).push(entry);
            }
            Some(entry) if entry.is(TypeId::of::<T>()) => {}
            Some(entry) => return Err(AddError::new(value, info.name, entry.held().cloned())),
        }
        Ok(self.get_mut().expect("the value was there or has just been added"))
    }

    pub(super) fn remove<T: Any>(&mut self, name: &str) -> Option<T> {
        self.get::<T>()?;
        // Its held duplicates go too, or one would come alive at the next load.
        let Entry::Typed(typed) = self.take(|entry| entry.is_named(name)).swap_remove(0) else {
            return None;
        };
        (typed.value as Box<dyn Any>).downcast().ok().map(|value| *value)
    }

    pub(super) fn discard_held(&mut self, name: Option<&str>) -> Vec<Held> {
        let matches =
            |entry: &Entry| name.map_or(entry.name().is_none(), |name| entry.is_named(name));
        let taken = self.take(|entry| entry.held().is_some() && matches(entry));
        taken.iter().filter_map(Entry::held).cloned().collect()
    }

    fn take(&mut self, wanted: impl Fn(&Entry) -> bool) -> Vec<Entry> {
        let Some(entries) = &mut self.0 else { return Vec::new() };
        let taken = entries.extract_if(.., |entry| wanted(entry)).collect();
        if entries.is_empty() {
            self.0 = None;
        }
        taken
    }
}

/// The same entries, in any order.
impl PartialEq for Set {
    #[inline]
    fn eq(&self, other: &Set) -> bool {
        self.0.is_none() && other.0.is_none() || self.has_entries_of(other)
    }
}

impl Set {
    fn has_entries_of(&self, other: &Set) -> bool {
        if self.entries().len() != other.entries().len() {
            return false;
        }
        let mut unmatched: Vec<&Entry> = other.entries().iter().collect();
        self.entries().iter().all(|entry| {
            let twin = unmatched.iter().position(|other| *other == entry);
            twin.map(|index| unmatched.remove(index)).is_some()
        })
    }
}

impl fmt::Debug for Set {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.entries()).finish()
    }
}

//! The storage that modules and fragments share.

use std::any::{Any, TypeId};
use std::fmt;

use crate::entry::{Entry, Typed};
use crate::type_info::{Erased, TypeInfo};
use crate::{AddError, Held, SaveError};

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

    pub(super) fn replace_value(&mut self, new: Typed) {
        let mut all =
            self.0.iter_mut().flat_map(|entries| entries.iter_mut()).filter_map(Entry::typed_mut);
        all.find(|old| old.id == new.id).expect("the new value was made from it").value = new.value;
    }

    /// The readable entry of that name, or else the first held entry that would give that module.
    pub(super) fn named(&self, name: &str) -> Option<&Entry> {
        let mut typed = self.entries().iter().filter(|entry| entry.typed().is_some());
        let held = || self.entries().iter().find(|entry| entry.withholds(name));
        typed.find(|entry| entry.is_named(name)).or_else(held)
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
        // Removes its held duplicates too, or the next load would read one of them in its place.
        let mut taken = self.take(|entry| entry.is_named(name)).into_iter();
        let Entry::Typed(typed) = taken.find(|entry| entry.typed().is_some())? else { return None };
        (typed.value as Box<dyn Any>).downcast().ok().map(|value| *value)
    }

    pub(super) fn discard_held(&mut self, name: Option<&str>) -> Vec<Held> {
        let matches =
            |entry: &Entry| name.map_or(entry.name().is_none(), |name| entry.is_named(name));
        let taken = self.take(|entry| entry.held().is_some() && matches(entry));
        taken.iter().filter_map(Entry::held).cloned().collect()
    }

    pub(super) fn settle_unknown_keys(&mut self) -> Result<(), SaveError> {
        let entries = self.0.iter_mut().flat_map(|entries| entries.iter_mut());
        entries.filter_map(Entry::typed_mut).try_for_each(Typed::settle_unknown_keys)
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

impl PartialEq for Set {
    #[inline]
    fn eq(&self, other: &Set) -> bool {
        self.matches(other, Typed::eq)
    }
}

impl Set {
    /// Whether both have the same entries, in any order.
    #[inline]
    pub(super) fn matches(&self, other: &Set, is_same: fn(&Typed, &Typed) -> bool) -> bool {
        self.0.is_none() && other.0.is_none()
            || have_same_entries(self.entries(), other.entries(), is_same)
    }
}

fn have_same_entries(a: &[Entry], b: &[Entry], is_same: fn(&Typed, &Typed) -> bool) -> bool {
    fn sorted(entries: &[Entry]) -> Vec<&Entry> {
        let mut sorted: Vec<&Entry> = entries.iter().collect();
        sorted.sort_by_key(|entry| match entry {
            Entry::Typed(typed) => Ok(typed.id),
            Entry::Held(held) => Err(held.identity()),
        });
        sorted
    }
    let is_pair = |pair: (&Entry, &Entry)| match pair {
        (Entry::Typed(a), Entry::Typed(b)) => is_same(a, b),
        (a, b) => a.held() == b.held(),
    };
    if a.len() != b.len() {
        return false;
    }
    // Most lists are in the same order, and need no sorting.
    let is_in_step = |(a, b): &(&Entry, &Entry)| match (a, b) {
        (Entry::Typed(a), b) => b.is(a.id),
        (Entry::Held(a), b) => b.held().is_some_and(|b| a.json() == b.json()),
    };
    let in_step = a.iter().zip(b).take_while(is_in_step).count();
    a[..in_step].iter().zip(b).all(is_pair)
        && sorted(&a[in_step..]).into_iter().zip(sorted(&b[in_step..])).all(is_pair)
}

impl fmt::Debug for Set {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.entries()).finish()
    }
}

//! One place in a list: a typed value, or text that this build could not read.

mod splices;
mod unknown_keys;

use std::any::{Any, TypeId};
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use item_model::{Json, Members, Path, Problem, message_of};

use self::splices::Splices;
use self::unknown_keys::UnknownKeys;
use crate::codec::direct::Parser;
use crate::codec::{Context, Skipped};
use crate::type_info::{Described, Erased, TypeInfo};
use crate::{Held, SaveError};

/// The most bytes that are set aside for an entry before it is written.
const MAX_ROOM: usize = 2048;

#[derive(Clone)]
pub(crate) enum Entry {
    Typed(Typed),
    Held(Held),
}

impl Entry {
    pub(crate) fn name(&self) -> Option<&str> {
        match self {
            Entry::Typed(typed) => Some(typed.info.name),
            Entry::Held(held) => held.name(),
        }
    }

    /// Whether the entry has that name, or is held under a former name of the type with that name.
    pub(crate) fn is_named(&self, name: &str) -> bool {
        let newest = self.held().and_then(|held| held.stands_for().first()).map(String::as_str);
        [self.name(), newest].into_iter().flatten().any(|own| own.eq_ignore_ascii_case(name))
    }

    /// Whether it is held, and would give the module of that name if it were read.
    pub(crate) fn withholds(&self, name: &str) -> bool {
        self.held().is_some_and(|held| {
            self.is_named(name)
                || held.stands_for().iter().any(|own| own.eq_ignore_ascii_case(name))
        })
    }

    #[inline]
    pub(crate) fn is(&self, id: TypeId) -> bool {
        matches!(self, Entry::Typed(typed) if typed.id == id)
    }

    #[inline]
    pub(crate) fn typed(&self) -> Option<&Typed> {
        if let Entry::Typed(typed) = self { Some(typed) } else { None }
    }

    #[inline]
    pub(crate) fn typed_mut(&mut self) -> Option<&mut Typed> {
        if let Entry::Typed(typed) = self { Some(typed) } else { None }
    }

    #[inline]
    pub(crate) fn held(&self) -> Option<&Held> {
        if let Entry::Held(held) = self { Some(held) } else { None }
    }
}

impl fmt::Debug for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Entry::Typed(typed) => typed.value.fmt(f),
            Entry::Held(held) => held.fmt(f),
        }
    }
}

pub(crate) struct Typed {
    /// The value's `TypeId`, cached so that a search follows no pointer.
    pub id: TypeId,
    pub info: &'static TypeInfo,
    pub value: Box<dyn Erased>,
    unknown: Option<Arc<UnknownKeys>>,
}

impl Typed {
    #[inline]
    pub(crate) fn new(info: &'static TypeInfo, value: Box<dyn Erased>) -> Typed {
        Typed { id: (&*value as &dyn Any).type_id(), info, value, unknown: None }
    }

    /// Reads data that is in canonical spelling and has no `schemaVersion`.
    pub(crate) fn read(info: &'static TypeInfo, text: &str, cx: Context) -> Result<Typed, Problem> {
        match (info.read)(&mut Parser::new(text, false), &cx) {
            Ok(value) => Ok(Typed::new(info, value)),
            Err(error) => {
                let found = format!("one that it refuses: {}", message_of(&error.into_json()));
                Err(Problem {
                    path: cx.into_path(),
                    ..Problem::new("a value of the field's type", found)
                })
            }
        }
    }

    /// Keeps the unknown keys of the entry that the value has just been read from.
    pub(crate) fn keep_unknown_keys(&mut self, data: Json, others: Members) {
        self.unknown = Some(Arc::new(UnknownKeys::from_tree(self, data, others)));
    }

    /// As `keep_unknown_keys`, from the text of the data.
    pub(crate) fn keep_unknown_keys_in(&mut self, data: &str, skipped: Skipped) {
        self.unknown = Some(Arc::new(UnknownKeys::from_text(self, data, skipped)));
    }

    #[inline]
    pub(crate) fn has_unknown_keys(&self) -> bool {
        self.unknown.is_some()
    }

    /// Ties the unknown keys to the value as it is now. See `UnknownKeys::rebased`.
    pub(crate) fn settle_unknown_keys(&mut self) -> Result<(), SaveError> {
        if let Some(unknown) = &self.unknown {
            self.unknown = Some(Arc::new(unknown.rebased(self)?));
        }
        Ok(())
    }

    /// The unknown keys in the form that is quick to put back, if they have it.
    pub(crate) fn splices(&self) -> Option<&Splices> {
        self.unknown.as_ref()?.splices.as_ref()
    }

    /// The whole entry with its unknown keys put back, and the paths of the keys that no longer have a place. `None` if
    /// it was loaded with no unknown key.
    #[inline]
    pub(crate) fn with_unknown_keys(&self) -> Option<Result<(Json, Vec<Path>), SaveError>> {
        self.unknown.as_ref().map(|unknown| unknown.merge(self))
    }

    /// Writes the value's own `Data`, without the unknown keys that it came with.
    #[inline]
    pub(crate) fn write(&self, out: &mut String) -> Result<(), SaveError> {
        let cx = Context::entry(Some(self.info.version));
        let (start, written) = (out.len(), self.value.write(out, &cx));
        let needed = MAX_ROOM.min(out.len() - start + self.info.name.len() + 32);
        if needed > self.room() {
            self.info.room.store(needed, Ordering::Relaxed);
        }
        written.map_err(|error| SaveError::new(self.info.name, &cx.into_path(), error.to_string()))
    }

    /// Enough bytes for the whole entry, as a rule, so that a buffer seldom grows.
    #[inline]
    pub(crate) fn room(&self) -> usize {
        self.info.room.load(Ordering::Relaxed)
    }

    /// As `write`, to a string.
    pub(crate) fn to_json(&self) -> Result<String, SaveError> {
        let mut out = String::with_capacity(self.room());
        self.write(&mut out).map(|()| out)
    }

    #[inline]
    pub(crate) fn any(&self) -> &dyn Any {
        &*self.value
    }

    #[inline]
    pub(crate) fn any_mut(&mut self) -> &mut dyn Any {
        &mut *self.value
    }

    #[inline]
    pub(crate) fn after_load(&mut self) {
        if let Some(hook) = self.info.after_load {
            hook(self.any_mut());
        }
    }
}

impl Clone for Typed {
    fn clone(&self) -> Typed {
        Typed { value: self.value.boxed_clone(), unknown: self.unknown.clone(), ..*self }
    }
}

impl PartialEq for Typed {
    fn eq(&self, other: &Typed) -> bool {
        self.value.equals(other.any())
            && self.has_saved_fields_of(other)
            && self.has_unknown_keys_of(other)
    }
}

impl Typed {
    /// Whether the two would be equal after a save and a load, which forgets skipped fields.
    pub(crate) fn saves_as(&self, other: &Typed) -> bool {
        let may_be_alike = self.value.equals(other.any())
            || self.id == other.id && self.info.described().may_skip_fields;
        may_be_alike && self.has_saved_fields_of(other) && self.has_unknown_keys_of(other)
    }

    /// Compares two values of one type by what they write, since the type's own `PartialEq` may
    /// ignore a saved field.
    fn has_saved_fields_of(&self, other: &Typed) -> bool {
        let identity = |text: &str| {
            let Described { layout, .. } = self.info.described();
            Json::parse(text).ok().map(|data| layout.identity(&layout.root, &data))
        };
        match (self.to_json(), other.to_json()) {
            (Ok(a), Ok(b)) => a == b || identity(&a).is_some_and(|own| Some(own) == identity(&b)),
            (Err(_), Err(_)) => self.value.equals(other.any()),
            _ => false,
        }
    }

    fn has_unknown_keys_of(&self, other: &Typed) -> bool {
        // Both sets of keys are merged into `self`, so the results can differ only in unknown keys.
        let written = |unknown: &Option<Arc<UnknownKeys>>| match unknown {
            Some(unknown) => unknown.merge(self).ok().map(|(entry, _)| entry),
            None => UnknownKeys::default().merge(self).ok().map(|(entry, _)| entry),
        };
        match (&self.unknown, &other.unknown) {
            (None, None) => true,
            (Some(a), Some(b)) if Arc::ptr_eq(a, b) => true,
            (a, b) => written(a).is_some_and(|entry| Some(entry) == written(b)),
        }
    }
}

/// A module or fragment whose type is not known at compile time, for editors and scripts.
///
/// ```
/// use item_core::{StateModule, StateModules};
///
/// #[derive(Clone, Debug, PartialEq, StateModule)]
/// struct Attuned;
///
/// let mut modules = StateModules::new();
/// modules.add(Attuned)?;
/// let entry = modules.by_name("attuned").unwrap();
/// assert_eq!((entry.name(), entry.downcast_ref()), ("Attuned", Some(&Attuned)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct EntryRef<'a>(pub(crate) &'a Typed);

impl<'a> EntryRef<'a> {
    /// The type's name in JSON and schemas.
    pub fn name(self) -> &'static str {
        self.0.info.name
    }

    /// The type's version in this build.
    pub fn version(self) -> u8 {
        self.0.info.version
    }

    /// The value, if it is a `T`.
    pub fn downcast_ref<T: Any>(self) -> Option<&'a T> {
        self.0.any().downcast_ref()
    }

    /// The value as an entry's `Data`, without any unknown keys that it was loaded with.
    ///
    /// # Errors
    ///
    /// If the value would not pass its schema.
    pub fn to_json(self) -> Result<String, SaveError> {
        self.0.to_json()
    }
}

impl fmt::Debug for EntryRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.value.fmt(f)
    }
}

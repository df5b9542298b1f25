//! `StateModules` and `Fragments`, which have the same methods and the same storage.

use item_model::{Role, split};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::SaveEntry;
use super::set::Set;
use crate::codec::{deserialize_text, serialize_text};
use crate::entry::{Entry, Typed};
use crate::wire::{self, Loader};
use crate::{
    AddError, EntryRef, Fragment, Held, HoldReason, LoadError, Registry, SaveError, StateModule,
};

/// The state of one item: at most one module of each type.
///
/// It is one pointer wide, and allocates nothing while it is empty. Two are equal if they have the
/// same modules, held entries and unknown keys, in any order.
///
/// ```
/// use item_core::{StateModule, StateModules};
///
/// #[derive(Clone, Debug, PartialEq, StateModule)]
/// struct Charges {
///     left: u8,
/// }
///
/// let mut modules = StateModules::new();
/// modules.add(Charges { left: 3 })?.left -= 1;
///
/// let json = modules.to_json()?;
/// assert_eq!(json, r#"[{"StructName":"Charges","Data":{"schemaVersion":1,"left":2}}]"#);
/// assert_eq!(StateModules::from_json(&json)?.charges(), Some(&Charges { left: 2 }));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// It can be a field of your own serde struct. serde_json writes it as a list, and any other format
/// as a string of JSON.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StateModules(Set);

/// What a [`Definition`](crate::Definition) is made of: at most one fragment of each type.
///
/// It works as [`StateModules`] does, and saves in the same form.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fragments(Set);

macro_rules! list {
    ($list:ident, $member:ident, $role:expr) => {
        impl $list {
            /// An empty list.
            pub const fn new() -> $list {
                $list(Set::EMPTY)
            }

            /// The `T`, unless it is absent or held.
            #[inline]
            pub fn get<T: $member>(&self) -> Option<&T> {
                self.0.get()
            }

            /// The `T` for editing, unless it is absent or held.
            #[inline]
            pub fn get_mut<T: $member>(&mut self) -> Option<&mut T> {
                self.0.get_mut()
            }

            /// As `get`, but tells absent from held.
            ///
            /// # Errors
            ///
            /// If an entry of that name is held, or one that would give a `T` by `was` or `split`. Without a
            /// `T`, also if any entry is unknown, since a newer build may have renamed the `T`.
            pub fn try_get<T: $member>(&self) -> Result<Option<&T>, Held> {
                let held = match self.0.named(T::NAME) {
                    Some(entry) => entry.held(),
                    None => self.held().find(|held| *held.reason() == HoldReason::Unknown),
                };
                held.cloned().map_or_else(|| Ok(self.get()), Err)
            }

            /// Whether `get` would find a `T`.
            #[inline]
            pub fn has<T: $member>(&self) -> bool {
                self.get::<T>().is_some()
            }

            /// The readable entry of that name, in any ASCII case.
            pub fn by_name(&self, name: &str) -> Option<EntryRef<'_>> {
                self.0.named(name)?.typed().map(EntryRef)
            }

            /// Adds a value and returns it. If a `T` is there already, that one stays and is
            /// returned.
            ///
            /// # Errors
            ///
            /// While an entry that would give a `T` is held, since the value would replace state that
            /// this build cannot see.
            pub fn add<T: $member>(&mut self, value: T) -> Result<&mut T, AddError<T>> {
                self.0.add(T::info(), value)
            }

            /// Adds `T::default()`.
            ///
            /// # Errors
            ///
            /// As for `add`.
            pub fn add_default<T: $member + Default>(&mut self) -> Result<&mut T, AddError<T>> {
                self.add(T::default())
            }

            /// Takes the `T` out, and drops its held duplicates and unknown keys. If the entry
            /// itself is held, it stays.
            pub fn remove<T: $member>(&mut self) -> Option<T> {
                self.0.remove(T::NAME)
            }

            /// The readable entries, in order.
            pub fn iter(&self) -> impl Iterator<Item = EntryRef<'_>> {
                self.0.entries().iter().filter_map(Entry::typed).map(EntryRef)
            }

            /// The entries that this build could not read, in order.
            #[inline]
            pub fn held(&self) -> impl Iterator<Item = &Held> {
                self.0.entries().iter().filter_map(Entry::held)
            }

            /// Drops the held entries of that name for good, and returns them. `None` means those
            /// that have no name.
            pub fn discard_held<'a>(&mut self, name: impl Into<Option<&'a str>>) -> Vec<Held> {
                self.0.discard_held(name.into())
            }

            /// The number of entries that a save writes, including the held ones.
            pub fn len(&self) -> usize {
                self.0.entries().len()
            }

            /// Whether there is no entry, readable or held.
            pub fn is_empty(&self) -> bool {
                self.len() == 0
            }

            /// The list in canonical spelling, with held entries and unknown keys as they came. A
            /// type with `write` is at that version, unless going down would change its value.
            ///
            /// # Errors
            ///
            /// If a value would not pass its schema, as NaN would not, or the list is past a limit.
            pub fn to_json(&self) -> Result<String, SaveError> {
                wire::save(self.0.entries(), |report| log::warn!("{report}"))
            }

            /// Loads a list from text or bytes. An entry that cannot be read is no error: it is
            /// [held](Self::held).
            ///
            /// # Errors
            ///
            /// If the input is not JSON, not a list, or past a limit.
            pub fn from_json(json: impl AsRef<[u8]>) -> Result<$list, LoadError> {
                $list::from_json_with(Registry::global()?, json)
            }

            /// As `from_json`, with the types of `registry`.
            ///
            /// # Errors
            ///
            /// As for `from_json`.
            pub fn from_json_with(
                registry: &Registry,
                json: impl AsRef<[u8]>,
            ) -> Result<$list, LoadError> {
                let loader = Loader { registry, role: $role, fast: true };
                Ok($list(Set::new(loader.load(json.as_ref())?)))
            }

            /// What `to_json` writes, entry by entry.
            ///
            /// # Errors
            ///
            /// As for `to_json`.
            pub fn to_entries(&self) -> Result<Vec<SaveEntry>, SaveError> {
                let text = self.to_json()?;
                let entries = split(&text).and_then(|entries| {
                    entries.iter().map(|raw| SaveEntry::parse(raw.get().to_owned())).collect()
                });
                entries.map_err(|error| SaveError::of_list(&error))
            }

            /// Loads a list from its entries.
            ///
            /// # Errors
            ///
            /// If the list is past a limit.
            pub fn from_entries(entries: &[SaveEntry]) -> Result<$list, LoadError> {
                $list::from_entries_with(Registry::global()?, entries)
            }

            /// As `from_entries`, with the types of `registry`.
            ///
            /// # Errors
            ///
            /// As for `from_entries`.
            pub fn from_entries_with(
                registry: &Registry,
                entries: &[SaveEntry],
            ) -> Result<$list, LoadError> {
                let texts: Vec<&str> = entries.iter().map(SaveEntry::json).collect();
                $list::from_json_with(registry, format!("[{}]", texts.join(",")))
            }

            /// As `Deserialize`, with the types of `registry`.
            ///
            /// # Errors
            ///
            /// As for `from_json`.
            pub fn deserialize_with<'de, D: Deserializer<'de>>(
                registry: &Registry,
                deserializer: D,
            ) -> Result<$list, D::Error> {
                $list::from_json_with(registry, deserialize_text(deserializer)?.as_bytes())
                    .map_err(de::Error::custom)
            }
        }

        impl Serialize for $list {
            fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                serialize_text(&self.to_json().map_err(ser::Error::custom)?, to)
            }
        }

        impl<'de> Deserialize<'de> for $list {
            fn deserialize<D: Deserializer<'de>>(from: D) -> Result<$list, D::Error> {
                $list::deserialize_with(Registry::global().map_err(de::Error::custom)?, from)
            }
        }
    };
}

list!(StateModules, StateModule, Role::Module);
list!(Fragments, Fragment, Role::Fragment);

impl StateModules {
    /// The held entries that may still mean something, which is all but the [retired](crate::retire).
    #[inline]
    pub fn unreadable(&self) -> impl Iterator<Item = &Held> {
        self.held().filter(|held| *held.reason() != HoldReason::Retired)
    }

    /// Whether the two lists would be equal after a save and a load.
    #[inline]
    pub(crate) fn saves_as(&self, other: &StateModules) -> bool {
        self.0.matches(&other.0, Typed::saves_as)
    }

    pub(crate) fn replace_value(&mut self, new: Typed) {
        self.0.replace_value(new);
    }

    pub(crate) fn settle_unknown_keys(&mut self) -> Result<(), SaveError> {
        self.0.settle_unknown_keys()
    }
}

impl Fragments {
    /// A list of entries with distinct names, which it sorts by name.
    pub(crate) fn from_typed(mut entries: Vec<Entry>) -> Fragments {
        entries.sort_unstable_by(|a, b| a.name().cmp(&b.name()));
        Fragments(Set::new(entries))
    }
}

/// As `to_json`, and tells of each entry that cannot go down to the version that its type writes.
pub fn save_and_report(
    modules: &StateModules,
    report: impl FnMut(String),
) -> Result<String, SaveError> {
    wire::save(modules.0.entries(), report)
}

/// Loads without the fast path, so that a test can compare the two.
pub fn load_carefully(registry: &Registry, json: &[u8]) -> Result<StateModules, LoadError> {
    let loader = Loader { registry, role: Role::Module, fast: false };
    Ok(StateModules(Set::new(loader.load(json)?)))
}

/// Loads by the fast path alone, so that a test can tell that it ran.
pub fn load_fast(registry: &Registry, json: &str) -> Option<StateModules> {
    let loader = Loader { registry, role: Role::Module, fast: true };
    wire::fast::list(json, loader).map(|entries| StateModules(Set::new(entries)))
}

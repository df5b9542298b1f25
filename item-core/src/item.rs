use std::collections::BTreeMap;
use std::num::NonZeroU32;

use crate::entry::Typed;
use crate::{
    AddError, Definition, EntryRef, Handle, Held, SaveError, StateModule, StateModules, Tag, TagSet,
};

/// One item, or one stack of equal ones: its identity, what it is, and what it has become.
///
/// Every mutable access to its modules raises its [`revision`](Item::revision), so no caller can
/// forget to. Equality leaves the revision out.
///
/// ```
/// use item_core::{Definition, Fragments, Handle, Item, StateModule};
///
/// #[derive(Clone, Debug, Default, PartialEq, StateModule)]
/// struct Notches {
///     total: u32,
/// }
///
/// let sword = Definition::new("sword".parse()?, Fragments::new());
/// let mut item = Item::new("1".parse()?, sword);
/// item.add_default::<Notches>()?;
///
/// let saved_at = item.revision();
/// item.notches_mut().unwrap().total += 1;
/// assert!(item.revision() > saved_at);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Item {
    handle: Handle,
    definition: Definition,
    modules: StateModules,
    /// `None` while it would be empty, as it is for most items.
    extras: Option<Box<Extras>>,
    revision: u64,
    count: NonZeroU32,
    dirty_marks: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Extras {
    numbers: BTreeMap<Tag, f64>,
    tags: TagSet,
}

/// An item's number must be finite, or it could not be saved.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the number {0} must be finite")]
pub struct NotFinite(Tag);

impl Item {
    /// One item with no numbers, tags or modules, at revision 0.
    #[inline]
    pub fn new(handle: Handle, definition: Definition) -> Item {
        let (modules, count) = (StateModules::new(), NonZeroU32::MIN);
        Item { handle, definition, modules, extras: None, revision: 0, count, dirty_marks: 0 }
    }

    /// A copy under another handle, as the new part of a split stack is.
    #[must_use]
    pub fn copy_as(&self, handle: Handle) -> Item {
        Item { handle, revision: 0, ..self.clone() }
    }

    /// How many there are in this stack: at least 1.
    #[inline]
    pub fn count(&self) -> u32 {
        self.count.get()
    }

    /// Sets how many there are.
    #[inline]
    pub fn set_count(&mut self, count: NonZeroU32) {
        self.count = count;
    }

    /// Whether the two would be saved alike apart from handle and count, held entries and unknown keys
    /// included. Fields marked `skip` do not count, so a save and a load never change the answer.
    #[inline]
    pub fn stacks_with(&self, other: &Item) -> bool {
        self.definition.has_id_of(&other.definition)
            && self.extras == other.extras
            && self.modules.saves_as(&other.modules)
    }

    /// A number such as durability, charges or a rolled stat.
    pub fn number(&self, key: &Tag) -> Option<f64> {
        self.extras.as_ref()?.numbers.get(key).copied()
    }

    /// All the numbers, sorted by key.
    pub fn numbers(&self) -> impl Iterator<Item = (&Tag, f64)> {
        self.extras.iter().flat_map(|extras| &extras.numbers).map(|(key, value)| (key, *value))
    }

    /// Sets a number.
    ///
    /// # Errors
    ///
    /// If it is NaN or infinite.
    pub fn set_number(&mut self, key: Tag, value: f64) -> Result<(), NotFinite> {
        if !value.is_finite() {
            return Err(NotFinite(key));
        }
        self.edit_extras(|extras| extras.numbers.insert(key, value));
        Ok(())
    }

    /// Takes a number out.
    pub fn remove_number(&mut self, key: &Tag) -> Option<f64> {
        self.edit_extras(|extras| extras.numbers.remove(key))
    }

    /// The tags that this item has been given, such as `Item.Stolen`.
    pub fn tags(&self) -> &TagSet {
        static NONE: TagSet = TagSet::new();
        self.extras.as_ref().map_or(&NONE, |extras| &extras.tags)
    }

    /// Adds a tag, and tells whether it is new.
    pub fn add_tag(&mut self, tag: Tag) -> bool {
        self.edit_extras(|extras| extras.tags.insert(tag))
    }

    /// Removes a tag, and tells whether it was there.
    pub fn remove_tag(&mut self, tag: &Tag) -> bool {
        self.edit_extras(|extras| extras.tags.remove(tag))
    }

    fn edit_extras<T>(&mut self, edit: impl FnOnce(&mut Extras) -> T) -> T {
        let result = edit(self.extras.get_or_insert_default());
        self.extras.take_if(|extras| extras.numbers.is_empty() && extras.tags.is_empty());
        result
    }

    /// The item's identity.
    #[inline]
    pub fn handle(&self) -> Handle {
        self.handle
    }

    /// What the item is.
    #[inline]
    pub fn definition(&self) -> &Definition {
        &self.definition
    }

    /// Makes it an item of another definition, as when a catalog is reloaded. Its state stays.
    pub fn set_definition(&mut self, definition: Definition) {
        self.definition = definition;
    }

    /// A number that rises whenever the modules may have changed.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// All the modules, for reading and saving.
    pub fn modules(&self) -> &StateModules {
        &self.modules
    }

    /// Replaces all the modules, and returns the old ones with their held entries.
    pub fn set_modules(&mut self, modules: StateModules) -> StateModules {
        self.revision += 1;
        std::mem::replace(&mut self.modules, modules)
    }

    /// Gives a module another value of its type. Its unknown keys stay.
    pub(crate) fn replace_value(&mut self, new: Typed) {
        self.revision += 1;
        self.modules.replace_value(new);
    }

    /// Raises the revision, so that whoever watches the item reads it again.
    pub fn mark_modules_dirty(&mut self) {
        self.revision += 1;
        self.dirty_marks = self.dirty_marks.wrapping_add(1);
    }

    /// A number that changes with each `mark_modules_dirty`, and with nothing else. A system that compares an item
    /// before and after an edit uses it to report changes that the comparison cannot see.
    pub fn dirty_marks(&self) -> u32 {
        self.dirty_marks
    }

    /// See [`StateModules::get`].
    #[inline]
    pub fn get<T: StateModule>(&self) -> Option<&T> {
        self.modules.get()
    }

    /// See [`StateModules::get_mut`].
    #[inline]
    pub fn get_mut<T: StateModule>(&mut self) -> Option<&mut T> {
        self.modules.get_mut().inspect(|_| self.revision += 1)
    }

    /// See [`StateModules::try_get`].
    ///
    /// # Errors
    ///
    /// If an entry of that name is held.
    pub fn try_get<T: StateModule>(&self) -> Result<Option<&T>, Held> {
        self.modules.try_get()
    }

    /// See [`StateModules::has`].
    #[inline]
    pub fn has<T: StateModule>(&self) -> bool {
        self.modules.has::<T>()
    }

    /// See [`StateModules::by_name`].
    pub fn by_name(&self, name: &str) -> Option<EntryRef<'_>> {
        self.modules.by_name(name)
    }

    /// See [`StateModules::add`].
    ///
    /// # Errors
    ///
    /// While an entry of that name is held.
    pub fn add<T: StateModule>(&mut self, module: T) -> Result<&mut T, AddError<T>> {
        self.modules.add(module).inspect(|_| self.revision += 1)
    }

    /// See [`StateModules::add_default`].
    ///
    /// # Errors
    ///
    /// While an entry of that name is held.
    pub fn add_default<T: StateModule + Default>(&mut self) -> Result<&mut T, AddError<T>> {
        self.add(T::default())
    }

    /// See [`StateModules::remove`].
    pub fn remove<T: StateModule>(&mut self) -> Option<T> {
        self.modules.remove().inspect(|_| self.revision += 1)
    }

    /// See [`StateModules::discard_held`].
    pub fn discard_held<'a>(&mut self, name: impl Into<Option<&'a str>>) -> Vec<Held> {
        let discarded = self.modules.discard_held(name);
        self.revision += u64::from(!discarded.is_empty());
        discarded
    }
}

/// For the inventory. No part of the public interface.
#[doc(hidden)]
impl Item {
    /// Ends an edit: attaches each unknown key to its list element, or fails if it could belong to two.
    pub fn settle_unknown_keys(&mut self) -> Result<(), SaveError> {
        self.modules.settle_unknown_keys()
    }
}

impl PartialEq for Item {
    fn eq(&self, other: &Item) -> bool {
        (self.handle, self.count, self.definition.id(), &self.extras, &self.modules)
            == (other.handle, other.count, other.definition.id(), &other.extras, &other.modules)
    }
}

use crate::{AddError, Definition, EntryRef, Handle, Held, StateModule, StateModules};

/// One item: its identity, what it is, and what it has become.
///
/// Every mutable access to its modules raises its [`revision`](Item::revision), so no caller can
/// forget to. Equality leaves the revision out.
///
/// ```
/// use item_core::{Definition, Fragments, Handle, Item, StateModule};
///
/// #[derive(Clone, Debug, Default, PartialEq, StateModule)]
/// struct Kills {
///     total: u32,
/// }
///
/// let sword = Definition::new("sword".parse()?, Fragments::new());
/// let mut item = Item::new("1".parse()?, sword);
/// item.add_default::<Kills>()?;
///
/// let saved_at = item.revision();
/// item.kills_mut().unwrap().total += 1;
/// assert!(item.revision() > saved_at);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Item {
    handle: Handle,
    definition: Definition,
    modules: StateModules,
    revision: u64,
}

impl Item {
    /// An item with no modules, at revision 0.
    pub fn new(handle: Handle, definition: Definition) -> Item {
        Item { handle, definition, modules: StateModules::new(), revision: 0 }
    }

    /// The item's identity.
    pub fn handle(&self) -> Handle {
        self.handle
    }

    /// What the item is.
    pub fn definition(&self) -> &Definition {
        &self.definition
    }

    /// A number that has risen whenever the modules may have changed.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// All the modules, for reading and saving.
    pub fn modules(&self) -> &StateModules {
        &self.modules
    }

    /// Replaces all the modules, and returns the old ones with their held entries.
    pub fn set_modules(&mut self, modules: StateModules) -> StateModules {
        self.mark_modules_dirty();
        std::mem::replace(&mut self.modules, modules)
    }

    /// Raises the revision, so that whoever watches the item reads it again.
    pub fn mark_modules_dirty(&mut self) {
        self.revision += 1;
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

impl PartialEq for Item {
    fn eq(&self, other: &Item) -> bool {
        self.handle == other.handle
            && self.definition.id() == other.definition.id()
            && self.modules == other.modules
    }
}

use std::sync::Arc;

use crate::{DefinitionId, EntryRef, Fragment, Fragments};

/// What every item of one kind has in common: an id and its fragments.
///
/// It is immutable, and a clone shares the original.
///
/// ```
/// use item_core::{Definition, Fragment, Fragments};
///
/// #[derive(Clone, Debug, PartialEq, Fragment)]
/// struct Healing {
///     health: u16,
/// }
///
/// let mut fragments = Fragments::new();
/// fragments.add(Healing { health: 5 })?;
/// let salve = Definition::new("salve".parse()?, fragments);
/// assert_eq!(salve.healing(), Some(&Healing { health: 5 }));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Definition(Arc<Inner>);

#[derive(Debug, PartialEq)]
struct Inner {
    id: DefinitionId,
    fragments: Fragments,
    is_data: bool,
}

impl Definition {
    /// A definition with these fragments.
    pub fn new(id: DefinitionId, fragments: Fragments) -> Definition {
        Definition::from_parts(id, fragments, false)
    }

    pub(crate) fn from_parts(id: DefinitionId, fragments: Fragments, is_data: bool) -> Definition {
        Definition(Arc::new(Inner { id, fragments, is_data }))
    }

    /// The id by which a saved item finds its definition again.
    #[inline]
    pub fn id(&self) -> &DefinitionId {
        &self.0.id
    }

    /// Whether it only holds data for the game, as a loot table does, so that no item can be made of it.
    #[inline]
    pub fn is_data(&self) -> bool {
        self.0.is_data
    }

    /// All the fragments.
    #[inline]
    pub fn fragments(&self) -> &Fragments {
        &self.0.fragments
    }

    /// The fragment of type `T`.
    #[inline]
    pub fn get<T: Fragment>(&self) -> Option<&T> {
        self.fragments().get()
    }

    /// Whether there is a fragment of type `T`.
    #[inline]
    pub fn has<T: Fragment>(&self) -> bool {
        self.fragments().has::<T>()
    }

    /// The fragment of that name, in any ASCII case.
    pub fn by_name(&self, name: &str) -> Option<EntryRef<'_>> {
        self.fragments().by_name(name)
    }
}

use std::fmt;
use std::sync::{Arc, OnceLock};

use item_model::Json;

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
#[derive(Clone)]
pub struct Definition(Arc<Inner>);

struct Inner {
    id: DefinitionId,
    fragments: Fragments,
    is_data: bool,
    /// The texts for players by their paths, once one is asked for.
    texts: OnceLock<Box<[(String, String)]>>,
    bulk: OnceLock<Bulk>,
}

/// What an inventory asks of a definition several times for each move. It works that out once, from its own fragments.
#[allow(missing_docs, reason = "it is internal")]
pub struct Bulk {
    pub max_stack: u32,
    pub unit_weight: crate::Decimal,
    pub is_bag: bool,
    /// Of the id.
    pub hash: u8,
}

impl Bulk {
    /// `read` runs at the first call for a definition.
    #[inline]
    pub fn of(definition: &Definition, read: fn(&Definition) -> Bulk) -> &Bulk {
        definition.0.bulk.get_or_init(|| read(definition))
    }
}

impl PartialEq for Definition {
    fn eq(&self, other: &Definition) -> bool {
        (self.id(), self.fragments(), self.is_data())
            == (other.id(), other.fragments(), other.is_data())
    }
}

impl fmt::Debug for Definition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Inner { id, fragments, is_data, .. } = &*self.0;
        f.debug_struct("Definition")
            .field("id", id)
            .field("fragments", fragments)
            .field("is_data", is_data)
            .finish()
    }
}

impl Definition {
    /// A definition with these fragments.
    pub fn new(id: DefinitionId, fragments: Fragments) -> Definition {
        Definition::from_parts(id, fragments, false)
    }

    pub(crate) fn from_parts(id: DefinitionId, fragments: Fragments, is_data: bool) -> Definition {
        let (texts, bulk) = Default::default();
        Definition(Arc::new(Inner { id, fragments, is_data, texts, bulk }))
    }

    /// The id by which a saved item finds its definition again.
    #[inline]
    pub fn id(&self) -> &DefinitionId {
        &self.0.id
    }

    #[inline]
    pub(crate) fn has_id_of(&self, other: &Definition) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.id() == other.id()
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

    /// The text for players at a path such as `Display.name`.
    pub(crate) fn text(&self, path: &str) -> Option<&str> {
        let of = |fragment: EntryRef<'_>| {
            let data = Json::parse(&fragment.to_json().ok()?).ok()?;
            let texts = fragment.0.info.described().layout.texts(fragment.name(), &data);
            Some(Vec::from_iter(texts.into_iter().map(|(path, text)| (path, text.to_owned()))))
        };
        let texts =
            self.0.texts.get_or_init(|| self.fragments().iter().filter_map(of).flatten().collect());
        texts.iter().find(|(own, _)| own == path).map(|(_, text)| text.as_str())
    }
}

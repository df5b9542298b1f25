use std::collections::{BTreeSet, btree_set};
use std::fmt;

use item_model::Shape;
use serde::{Deserializer, Serializer};

use super::Tag;
use crate::codec::bridge::serde_and_schemars;
use crate::codec::{Context, FieldType, Kind, Limits};
use crate::describe::Builder;

/// A sorted set of [`Tag`]s.
///
/// ```
/// use item_core::{Tag, TagSet};
///
/// let tags = TagSet::from_iter([Tag::new("Item.Stolen")?]);
/// assert!(tags.matches(&Tag::new("Item")?));
/// assert!(!tags.contains(&Tag::new("Item")?));
/// # Ok::<(), item_core::ParseError>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TagSet(BTreeSet<Tag>);

impl TagSet {
    /// An empty set. It allocates nothing.
    pub const fn new() -> TagSet {
        TagSet(BTreeSet::new())
    }

    /// Adds a tag, and tells whether it is new. A tag that is already there keeps its spelling.
    pub fn insert(&mut self, tag: Tag) -> bool {
        self.0.insert(tag)
    }

    /// Removes a tag, but none under it, and tells whether it was there.
    pub fn remove(&mut self, tag: &Tag) -> bool {
        self.0.remove(tag)
    }

    /// Whether this very tag is in the set.
    pub fn contains(&self, tag: &Tag) -> bool {
        self.0.contains(tag)
    }

    /// Whether a tag in the set is `ancestor` or lies under it.
    pub fn matches(&self, ancestor: &Tag) -> bool {
        self.iter().any(|tag| tag.matches(ancestor))
    }

    /// The tags, in order.
    pub fn iter(&self) -> btree_set::Iter<'_, Tag> {
        self.0.iter()
    }

    /// The number of tags.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there is no tag.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl fmt::Debug for TagSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter().map(Tag::as_str)).finish()
    }
}

impl FromIterator<Tag> for TagSet {
    fn from_iter<I: IntoIterator<Item = Tag>>(tags: I) -> TagSet {
        let mut set = TagSet::new();
        set.extend(tags);
        set
    }
}

impl Extend<Tag> for TagSet {
    fn extend<I: IntoIterator<Item = Tag>>(&mut self, tags: I) {
        self.0.extend(tags);
    }
}

impl IntoIterator for TagSet {
    type Item = Tag;
    type IntoIter = btree_set::IntoIter<Tag>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a> IntoIterator for &'a TagSet {
    type Item = &'a Tag;
    type IntoIter = btree_set::Iter<'a, Tag>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl FieldType for TagSet {
    const KIND: Kind = Kind::COUNTED;

    fn shape(builder: &mut Builder, limits: &Limits) -> Shape {
        BTreeSet::<Tag>::shape(builder, limits)
    }

    fn write<S: Serializer>(
        &self,
        to: S,
        cx: &Context,
        limits: &Limits,
    ) -> Result<S::Ok, S::Error> {
        self.0.write(to, cx, limits)
    }

    fn read<'de, D: Deserializer<'de>>(
        from: D,
        cx: &Context,
        limits: &Limits,
    ) -> Result<Self, D::Error> {
        BTreeSet::read(from, cx, limits).map(TagSet)
    }
}

serde_and_schemars!(TagSet);

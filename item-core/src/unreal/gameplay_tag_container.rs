use std::collections::{BTreeSet, btree_set};

use super::{GameplayTag, record_type};

/// Unreal's `FGameplayTagContainer`: a sorted set, written as `{"gameplayTags": [..]}`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GameplayTagContainer {
    tags: BTreeSet<GameplayTag>,
}

impl GameplayTagContainer {
    /// An empty container.
    pub const fn new() -> GameplayTagContainer {
        GameplayTagContainer { tags: BTreeSet::new() }
    }

    /// Adds a tag, and tells whether it is new.
    pub fn insert(&mut self, tag: GameplayTag) -> bool {
        self.tags.insert(tag)
    }

    /// Removes a tag, but none under it, and tells whether it was there.
    pub fn remove(&mut self, tag: &GameplayTag) -> bool {
        self.tags.remove(tag)
    }

    /// Whether this very tag is in the container, as Unreal's `HasTagExact` tells.
    pub fn contains(&self, tag: &GameplayTag) -> bool {
        self.tags.contains(tag)
    }

    /// Whether a tag in the container is `ancestor` or lies under it, as Unreal's `HasTag` tells.
    pub fn matches(&self, ancestor: &GameplayTag) -> bool {
        self.iter().any(|tag| tag.matches(ancestor))
    }

    /// The tags, in order.
    pub fn iter(&self) -> btree_set::Iter<'_, GameplayTag> {
        self.tags.iter()
    }

    /// The number of tags.
    pub fn len(&self) -> usize {
        self.tags.len()
    }

    /// Whether there is no tag.
    pub fn is_empty(&self) -> bool {
        self.tags.is_empty()
    }
}

record_type!(GameplayTagContainer, "Unreal's FGameplayTagContainer.", { 0 tags: "gameplayTags" });

impl FromIterator<GameplayTag> for GameplayTagContainer {
    fn from_iter<I: IntoIterator<Item = GameplayTag>>(tags: I) -> GameplayTagContainer {
        let mut container = GameplayTagContainer::new();
        container.extend(tags);
        container
    }
}

impl Extend<GameplayTag> for GameplayTagContainer {
    fn extend<I: IntoIterator<Item = GameplayTag>>(&mut self, tags: I) {
        self.tags.extend(tags);
    }
}

impl IntoIterator for GameplayTagContainer {
    type Item = GameplayTag;
    type IntoIter = btree_set::IntoIter<GameplayTag>;

    fn into_iter(self) -> Self::IntoIter {
        self.tags.into_iter()
    }
}

impl<'a> IntoIterator for &'a GameplayTagContainer {
    type Item = &'a GameplayTag;
    type IntoIter = btree_set::Iter<'a, GameplayTag>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

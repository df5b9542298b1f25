use std::collections::{BTreeSet, btree_set};

use super::{GameplayTag, record_type};
use crate::values::set_of_tags;

/// Unreal's `FGameplayTagContainer`: a sorted set, written as `{"gameplayTags": [..]}`.
///
/// `contains` is the engine's `HasTagExact`, and `matches` is its `HasTag`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GameplayTagContainer {
    tags: BTreeSet<GameplayTag>,
}

set_of_tags!(GameplayTagContainer of GameplayTag);
record_type!(GameplayTagContainer, "Unreal's FGameplayTagContainer.", { 0 tags: "gameplayTags" });

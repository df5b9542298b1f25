//! The format of a save. Every later build must read what it writes.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::sync::LazyLock;

use item_core::__internal::{deserialize_text, serialize_text};
use item_core::{DefinitionId, Handle, SaveError, StateModules, Tag, TagSet};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::spec::Kind;
use crate::{
    Container, ContainerId, ContainerLayout, ContainerRules, ContainerSpec, Contents,
    EquipmentState, OwnerId, Placed, Slot,
};

/// The newest. Format 2 adds `exchanging`, a container's `transient`, and the rules `maxStack`,
/// `access` and `setApart`. A save with a closed bag has it too, since an older build would show what that holds.
pub(super) const FORMAT: u32 = 2;

/// Marks a saved bag that is closed to its owner, so that what it holds stays hidden under a catalog that has lost the bag.
/// As a tag it needs no column, and goes wherever the item is stored. No loaded item has it.
pub(crate) static CLOSED: LazyLock<Tag> =
    LazyLock::new(|| Tag::new("$Closed").expect("it is a valid tag"));

/// A whole save. Items are a flat list, so that the depth of the JSON does not grow with that of the
/// bags, and an item is a database row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Document {
    pub format: u32,
    /// The highest handle that has been issued, which may be that of an item that is gone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_handle: Option<Handle>,
    /// How many items have rolled dice, so that one seed does not repeat its rolls after a load.
    pub rolls: u64,
    pub containers: Vec<SavedContainer>,
    pub items: Vec<SavedItem>,
    pub cooldowns: Vec<SavedCooldown>,
    /// In a world's save, the owners whose exchanges a folder or a database does not have yet.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub exchanging: Vec<OwnerId>,
}

/// A bag's container is not saved: it is what the bag's definition says.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedContainer {
    pub id: ContainerId,
    pub kind: Kind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<OwnerId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tag: Option<Tag>,
    pub layout: ContainerLayout,
    pub rules: ContainerRules,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub transient: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SavedItem {
    pub handle: Handle,
    pub definition: DefinitionId,
    pub count: NonZeroU32,
    pub container: ContainerId,
    pub slot: Slot,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub equipment_state: Option<EquipmentState>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub numbers: BTreeMap<Tag, f64>,
    #[serde(default, skip_serializing_if = "TagSet::is_empty")]
    pub tags: TagSet,
    pub state_modules: SavedModules,
}

/// A module list as JSON text, so that a save needs no registry until it is loaded. `None` is the empty
/// list.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SavedModules(Option<Box<str>>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SavedCooldown {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<OwnerId>,
    pub definition: DefinitionId,
    pub microseconds_left: u64,
}

impl Document {
    /// A save with nothing in it, in the oldest format.
    pub fn empty() -> Document {
        let (last_handle, rolls, containers, items, cooldowns, exchanging) = Default::default();
        Document { format: 1, last_handle, rolls, containers, items, cooldowns, exchanging }
    }

    /// Each container's and cooldown's owner.
    pub(super) fn owners(&self) -> impl Iterator<Item = Option<OwnerId>> {
        let containers = self.containers.iter().map(|container| container.owner);
        containers.chain(self.cooldowns.iter().map(|cooldown| cooldown.owner))
    }

    /// Whether every container and cooldown is this owner's.
    pub fn belongs_to(&self, owner: OwnerId) -> bool {
        self.owners().all(|other| other == Some(owner))
    }

    /// The handles of the containers, and then of the items.
    pub fn handles(&self) -> impl Iterator<Item = Handle> {
        let containers = self.containers.iter().map(|container| container.id.handle());
        containers.chain(self.items.iter().map(|item| item.handle))
    }

    /// Takes out the items that `is_taken` holds for, with all that is in them.
    pub(crate) fn take_items(&mut self, is_taken: impl Fn(&SavedItem) -> bool) -> Vec<SavedItem> {
        let mut taken = Vec::from_iter(self.items.extract_if(.., |item| is_taken(item)));
        let mut searched = 0;
        while searched < taken.len() {
            let bags = FxHashSet::from_iter(taken[searched..].iter().map(|item| item.handle));
            searched = taken.len();
            taken.extend(self.items.extract_if(.., |item| bags.contains(&item.container.handle())));
        }
        taken
    }

    /// An estimate of the length of the JSON. Growing the buffer would take as long as filling it.
    pub(super) fn likely_length(&self) -> usize {
        const ROW: usize = 192;
        ROW * (1 + self.containers.len() + self.items.len() + self.cooldowns.len())
    }
}

impl SavedContainer {
    /// The oldest format that can hold this container. A save uses the oldest format it can, so that an
    /// older build can read it.
    pub(crate) fn format(&self) -> u32 {
        let ContainerRules { max_stack, access, set_apart, .. } = &self.rules;
        let has_newer_rule = max_stack.is_some() || access.is_some() || set_apart.is_some();
        if self.transient || has_newer_rule { 2 } else { 1 }
    }

    pub fn of(container: &Container) -> SavedContainer {
        let ContainerSpec { layout, rules, tag, owner, kind, is_transient: transient, .. } =
            container.spec.clone();
        let kind = if kind == Kind::Bag { Kind::Plain } else { kind };
        SavedContainer { id: container.id(), kind, owner, tag, layout, rules, transient }
    }

    pub(crate) fn spec(&self) -> ContainerSpec {
        let SavedContainer { kind, owner, tag, layout, rules, transient, .. } = self.clone();
        ContainerSpec { layout, rules, tag, owner, kind, is_transient: transient, fault: None }
    }
}

impl SavedItem {
    pub(crate) fn of(item: &Placed, contents: &Contents) -> Result<SavedItem, SaveError> {
        SavedItem::with(item, contents.bad_modules.get(&item.handle()).map(|bad| &*bad.as_loaded))
    }

    /// `bad_modules` is its list, if that could not be loaded.
    #[inline]
    pub(crate) fn with(item: &Placed, bad_modules: Option<&str>) -> Result<SavedItem, SaveError> {
        // Most items have no numbers, and `collect` would sort even then.
        let mut numbers = BTreeMap::new();
        numbers.extend(item.numbers().map(|(key, value)| (key.clone(), value)));
        let mut tags = item.tags().clone();
        if item.is_closed_bag() {
            tags.insert(CLOSED.clone());
        }
        Ok(SavedItem {
            handle: item.handle(),
            definition: item.definition().id().clone(),
            count: NonZeroU32::new(item.count()).expect("no stack is empty"),
            container: item.container,
            slot: item.slot.clone(),
            equipment_state: item.state,
            numbers,
            tags,
            state_modules: match bad_modules {
                Some(list) => SavedModules::from_valid(list),
                None => SavedModules::of(item.modules())?,
            },
        })
    }
}

/// The bags among these items that were closed to their owners.
pub(crate) fn closed_bags(items: &[SavedItem]) -> FxHashSet<ContainerId> {
    let closed = items.iter().filter(|item| item.tags.contains(&CLOSED));
    closed.map(|bag| ContainerId::of(bag.handle)).collect()
}

impl SavedModules {
    fn of(modules: &StateModules) -> Result<SavedModules, SaveError> {
        if modules.is_empty() {
            return Ok(SavedModules(None));
        }
        Ok(SavedModules::from_valid(&modules.to_json()?))
    }

    /// `json` must be valid JSON.
    pub(crate) fn from_valid(json: &str) -> SavedModules {
        SavedModules((json != "[]").then(|| json.into()))
    }

    pub fn json(&self) -> &str {
        self.0.as_deref().unwrap_or("[]")
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_none()
    }
}

impl Serialize for SavedModules {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            Some(list) => serialize_text(list, to),
            None => to.collect_seq([(); 0]),
        }
    }
}

impl<'de> Deserialize<'de> for SavedModules {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<SavedModules, D::Error> {
        deserialize_text(from).map(|list| SavedModules::from_valid(&list))
    }
}

//! What is where, and the ways to read that.

mod bags;
mod bookmarks;
mod cells;
mod container;
mod layout;
mod open_stacks;
mod placed;
mod policies;
mod store;
mod taken;
mod text;
mod upkeep;
mod visibility;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::Bound::{Excluded, Included, Unbounded};
use std::time::Duration;

use item_core::{Catalog, Decimal, Definition, DefinitionId, Handle, Tag};
use rustc_hash::FxHashMap;

pub(crate) use self::cells::{Cells, Footprint, rotations};
pub use self::container::Container;
pub use self::placed::Placed;
pub(crate) use self::policies::Policies;
pub use self::policies::{Arrival, GrantSource, Layout, Rule, Site};
pub(crate) use self::store::Key;
use self::store::Store;
use crate::exchange::Party;
use crate::fragments::{NestedContainerFragment, ValueFragment};
use crate::spec::Kind;
use crate::{ContainerId, ContainerSpec, Grant, OwnerId, Refusal, Rotation, Scope, Slot};

/// The reading side of an [`Inventory`](crate::Inventory), a [`Transaction`](crate::Transaction)
/// and a [`Replica`](crate::replication::Replica), each of which has these methods.
///
/// No order here depends on history: containers come by id, and items by slot.
pub struct Contents {
    pub(crate) catalog: Catalog,
    pub(crate) policies: Policies,
    pub(crate) items: Store,
    pub(crate) containers: FxHashMap<ContainerId, Container>,
    /// The top-level containers, which are those that are not bags.
    pub(crate) roots: BTreeSet<(Option<OwnerId>, ContainerId)>,
    pub(crate) attributes: FxHashMap<OwnerId, BTreeMap<Tag, f64>>,
    /// What has been granted and not yet revoked.
    pub(crate) granted: FxHashMap<Handle, Granted>,
    /// The module lists that could not be loaded. Their items are in recovery lists, without modules.
    pub(crate) bad_modules: FxHashMap<Handle, Box<BadModules>>,
    /// The time at which each cooldown ends.
    pub(crate) cooldowns: BTreeMap<Option<OwnerId>, BTreeMap<DefinitionId, Duration>>,
    pub(crate) now: Duration,
}

pub(crate) struct Granted {
    pub owner: OwnerId,
    pub grants: Vec<Grant>,
}

/// A list of modules that this build cannot load, or could not save again.
#[derive(Clone)]
pub(crate) struct BadModules {
    /// The list's JSON, which every save writes back unchanged.
    pub as_loaded: Box<str>,
    pub cause: String,
}

impl Contents {
    pub(crate) fn new(catalog: Catalog) -> Contents {
        let (policies, items, containers, roots, attributes, granted, cooldowns, now) =
            Default::default();
        Contents {
            catalog,
            policies,
            items,
            containers,
            roots,
            attributes,
            granted,
            bad_modules: FxHashMap::default(),
            cooldowns,
            now,
        }
    }

    /// The definitions.
    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// The item with that handle, unless the handle is stale.
    #[inline]
    pub fn item(&self, handle: Handle) -> Option<&Placed> {
        self.items.get(handle)
    }

    /// Every item, in recovery lists too.
    pub fn items(&self) -> impl Iterator<Item = &Placed> {
        self.containers().flat_map(|container| self.items_within(container.id()))
    }

    /// The items directly in a container. There are none in one that is gone.
    pub fn items_in(
        &self,
        container: ContainerId,
    ) -> impl ExactSizeIterator<Item = &Placed> + DoubleEndedIterator {
        let mut items: Vec<&Placed> =
            self.container(container).into_iter().flat_map(|found| self.members(found)).collect();
        items
            .sort_unstable_by(|a, b| a.slot.cmp(&b.slot).then_with(|| a.handle().cmp(&b.handle())));
        items.into_iter()
    }

    /// The items of a container or an owner, each bag followed by what is in it.
    pub fn items_within(&self, scope: impl Into<Scope>) -> impl Iterator<Item = &Placed> {
        let mut waiting: Vec<&Placed> =
            self.top_containers(scope.into()).flat_map(|top| self.items_in(top.id())).collect();
        waiting.reverse();
        std::iter::from_fn(move || {
            let item = waiting.pop()?;
            waiting.extend(
                item.inner_container().into_iter().flat_map(|inner| self.items_in(inner).rev()),
            );
            Some(item)
        })
    }

    /// As [`items_within`](Contents::items_within), without what is in containers that are
    /// [set apart](ContainerSpec::set_apart). These are the items that `consume_from` takes from.
    pub fn at_hand(&self, scope: impl Into<Scope>) -> impl Iterator<Item = &Placed> {
        let scope = scope.into();
        self.items_within(scope).filter(move |item| {
            let around = self.outwards(&self.containers[&item.container]);
            !around
                .take_while(|outer| scope != outer.id().into())
                .any(|outer| self.is_set_apart(outer))
        })
    }

    /// The item in a slot. In a grid, that is the one which covers the cell.
    pub fn item_at(&self, container: ContainerId, slot: &Slot) -> Option<&Placed> {
        let container = self.container(container)?;
        let mut members = self.members(container);
        match (container.layout(), slot) {
            (
                crate::ContainerLayout::Grid { width, .. },
                Slot::Cell { x, y, rotation: Rotation::None },
            ) if x < width => {
                let cell = u32::from(*y) * u32::from(*width) + u32::from(*x);
                members.find(|item| {
                    self.cells(container, item, &item.slot)
                        .is_some_and(|cells| cells.contains(&cell))
                })
            }
            _ => members.find(|item| item.slot == *slot),
        }
    }

    /// The container with that id.
    #[inline]
    pub fn container(&self, id: ContainerId) -> Option<&Container> {
        self.containers.get(&id)
    }

    /// The containers that are not bags, by owner.
    pub fn containers(&self) -> impl Iterator<Item = &Container> {
        self.roots.iter().map(|(_, id)| &self.containers[id])
    }

    /// An owner's containers that are not bags; with `None`, the unowned ones.
    pub fn containers_of(
        &self,
        owner: impl Into<Option<OwnerId>>,
    ) -> impl Iterator<Item = &Container> {
        self.containers_after(owner.into(), None)
    }

    /// The owner's first container that has this tag and is not a bag.
    pub fn find_container(
        &self,
        owner: impl Into<Option<OwnerId>>,
        tag: &str,
    ) -> Option<ContainerId> {
        self.containers_of(owner)
            .find(|container| {
                container.tag().is_some_and(|name| name.as_str().eq_ignore_ascii_case(tag))
            })
            .map(Container::id)
    }

    /// The list of an owner's items that had no place after a load or a roll, if there is one.
    pub fn recovery(&self, owner: impl Into<Option<OwnerId>>) -> Option<ContainerId> {
        self.recovery_list(owner.into(), false)
    }

    /// As [`recovery`](Contents::recovery), for items that came from a container which the owner may
    /// not touch, such as an escrow or a loot box. No client sees this list.
    pub fn hidden_recovery(&self, owner: OwnerId) -> Option<ContainerId> {
        self.recovery_list(Some(owner), true)
    }

    pub(crate) fn recovery_list(
        &self,
        owner: Option<OwnerId>,
        is_hidden: bool,
    ) -> Option<ContainerId> {
        let mut lists = self.containers_of(owner).filter(|container| container.is_recovery());
        lists.find(|list| list.spec.is_open() != is_hidden).map(Container::id)
    }

    /// The owner of a container. A bag belongs to whoever carries it.
    pub fn owner_of(&self, container: ContainerId) -> Option<OwnerId> {
        self.root(container)?.spec.owner
    }

    /// How many items of a definition there are. It can be named by an alias.
    pub fn total(&self, scope: impl Into<Scope>, definition: impl AsRef<str>) -> u64 {
        let id = self.resolve_alias(definition.as_ref());
        let items =
            self.unordered(scope.into()).filter(|item| item.definition().id().as_str() == id);
        items.map(|item| u64::from(item.count())).sum()
    }

    /// What all the items are worth in one currency, or `None` if a [`Decimal`] cannot hold that.
    pub fn value(&self, scope: impl Into<Scope>, currency: &Tag) -> Option<Decimal> {
        let worth = |item: &Placed| {
            let price = item.definition().get::<ValueFragment>()?.prices.get(currency)?;
            Some(i128::from(price.millionths()) * i128::from(item.count()))
        };
        Decimal::from_millionths(
            self.unordered(scope.into()).filter_map(worth).sum::<i128>().try_into().ok()?,
        )
    }

    /// All that an owner's items give, each with its item, as of the last commit.
    pub fn grants(&self, owner: OwnerId) -> impl Iterator<Item = (Handle, &Grant)> {
        let granted =
            self.items_within(owner).filter_map(|item| self.granted.get_key_value(&item.handle()));
        granted.flat_map(|(item, granted)| granted.grants.iter().map(|grant| (*item, grant)))
    }

    /// The value that the game has set for an owner's attribute, or 0.
    pub fn attribute(&self, owner: OwnerId, attribute: &Tag) -> f64 {
        self.attributes.get(&owner).and_then(|values| values.get(attribute)).copied().unwrap_or(0.0)
    }

    /// How long until an owner can use an item of this definition again.
    pub fn cooldown(
        &self,
        owner: impl Into<Option<OwnerId>>,
        definition: impl AsRef<str>,
    ) -> Duration {
        let id = self.resolve_alias(definition.as_ref());
        let end = self.cooldowns.get(&owner.into()).and_then(|ends| ends.get(id));
        end.map_or(Duration::ZERO, |end| end.saturating_sub(self.now))
    }
}

/// What the rest of the crate reads.
impl Contents {
    #[inline]
    pub(crate) fn key(&self, item: Handle) -> Result<Key, Refusal> {
        let Some(key) = self.items.key(item) else { return Err(Refusal::NoSuchItem { item }) };
        Ok(key)
    }

    #[inline]
    pub(crate) fn existing(&self, container: ContainerId) -> Result<&Container, Refusal> {
        // `ok_or` would build and drop a refusal on every success.
        match self.container(container) {
            Some(found) => Ok(found),
            None => Err(Refusal::NoSuchContainer { container }),
        }
    }

    /// As `containers_of`, for the containers whose id is above `after`.
    pub(crate) fn containers_after(
        &self,
        owner: Option<OwnerId>,
        after: Option<ContainerId>,
    ) -> impl Iterator<Item = &Container> {
        let lowest = ContainerId::of(Handle::new(0).expect("0 is a handle"));
        let start = after.map_or(Included((owner, lowest)), |after| Excluded((owner, after)));
        self.roots
            .range((start, Unbounded))
            .take_while(move |(other, _)| *other == owner)
            .map(|(_, id)| &self.containers[id])
    }

    pub(crate) fn site<'a>(&'a self, container: &'a Container) -> Site<'a> {
        Site { container, host: container.bag().and_then(|host| self.item(host)) }
    }

    /// The container inside each item of a definition, if that is a bag's.
    pub(crate) fn bag_spec(&self, definition: &Definition) -> Option<ContainerSpec> {
        Some(self.policies.with_assumed_rule(definition.get::<NestedContainerFragment>()?.spec()))
    }

    /// Whether a container is left out of what is given to, or taken from, its owner as a whole.
    #[inline]
    pub(crate) fn is_set_apart(&self, container: &Container) -> bool {
        !container.spec.is_open()
            || container.rules().set_apart.unwrap_or_else(|| self.is_sockets(container))
    }

    /// Whether the container, or any container around it, is set apart.
    pub(crate) fn is_within_apart(&self, container: &Container) -> bool {
        self.outwards(container).any(|outer| self.is_set_apart(outer))
    }

    pub(crate) fn members<'a>(
        &'a self,
        container: &'a Container,
    ) -> impl Iterator<Item = &'a Placed> {
        container.members.iter().map(|key| &self.items[*key])
    }

    /// A container and the containers around it, innermost first. The chain ends at a lifted bag.
    #[inline]
    pub(crate) fn outwards<'a>(
        &'a self,
        container: &'a Container,
    ) -> impl Iterator<Item = &'a Container> {
        let mut next = Some(container);
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let inner = next?;
                next = inner.bag().and_then(|bag| self.around(bag));
                Some(inner)
            },
        )
    }

    fn around(&self, bag: Handle) -> Option<&Container> {
        self.container(self.item(bag).filter(|bag| !bag.is_lifted())?.container)
    }

    #[inline]
    pub(crate) fn root(&self, container: ContainerId) -> Option<&Container> {
        self.outwards(self.container(container)?).last()
    }

    /// The side of an exchange that a container or a bag is on.
    #[inline]
    pub(crate) fn party_of(&self, container: ContainerId) -> Option<Party> {
        self.root(container).map(|root| Party::of(root.id(), &root.spec))
    }

    /// Whether only a save of the whole world stores this container: it is unowned, and neither the
    /// ground nor transient.
    pub(crate) fn is_only_in_world_saves(&self, container: ContainerId) -> bool {
        self.container(container).is_some_and(|Container { spec, .. }| {
            spec.owner.is_none() && spec.kind == Kind::Plain && !spec.is_transient
        })
    }

    /// As `owner_of`, but `None` in a recovery list, whose items grant nothing.
    pub(crate) fn active_owner(&self, container: ContainerId) -> Option<OwnerId> {
        self.root(container).filter(|root| !root.is_recovery())?.spec.owner
    }

    /// A container and all the bags inside it, each bag before the bags that it holds.
    pub(crate) fn inwards<'a>(
        &'a self,
        container: &'a Container,
    ) -> impl Iterator<Item = &'a Container> {
        self.inwards_where(container, |_| true)
    }

    /// As `inwards`, leaving out each container that `enters` rejects, with the bags inside it.
    fn inwards_where<'a>(
        &'a self,
        container: &'a Container,
        enters: impl Fn(&&Container) -> bool,
    ) -> impl Iterator<Item = &'a Container> {
        let (mut first, mut waiting) = (Some(container).filter(&enters), Vec::new());
        std::iter::from_fn(move || {
            let container = first.take().or_else(|| waiting.pop())?;
            waiting.extend(
                container.bags.iter().rev().map(|bag| &self.containers[bag]).filter(&enters),
            );
            Some(container)
        })
    }

    /// Whether the item is a bag that is not empty.
    pub(crate) fn holds_anything(&self, item: &Placed) -> bool {
        item.inner_container().is_some_and(|inner| !self.containers[&inner].is_empty())
    }

    /// How many levels of bags a container holds.
    pub(crate) fn height(&self, container: &Container) -> usize {
        container.bags.iter().map(|bag| 1 + self.height(&self.containers[bag])).max().unwrap_or(0)
    }

    pub(crate) fn top_containers(&self, scope: Scope) -> impl Iterator<Item = &Container> {
        let (one, owner) = match scope {
            Scope::Container(id) => (self.container(id), None),
            Scope::Owner(owner) => (None, Some(owner)),
        };
        let owned = owner.into_iter().flat_map(|owner| self.containers_of(owner));
        one.into_iter().chain(owned.filter(|top| !top.is_recovery()))
    }

    /// As `items_within`, without the cost of sorting.
    pub(crate) fn unordered(&self, scope: Scope) -> impl Iterator<Item = &Placed> {
        self.top_containers(scope)
            .flat_map(|top| self.inwards(top))
            .flat_map(|container| self.members(container))
    }

    /// Resolves an alias to the definition's id, which is what items and cooldowns store.
    pub(crate) fn resolve_alias<'a>(&'a self, id: &'a str) -> &'a str {
        self.catalog.get(id).map_or(id, |definition| definition.id().as_str())
    }

    /// An owner's cooldowns that are running, each with the time left.
    pub(crate) fn cooldowns_of(
        &self,
        owner: Option<OwnerId>,
    ) -> impl Iterator<Item = (&DefinitionId, Duration)> {
        let ends = self.cooldowns.get(&owner).into_iter().flatten();
        ends.filter(|(_, end)| **end > self.now)
            .map(|(definition, end)| (definition, *end - self.now))
    }
}

impl fmt::Debug for Contents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Contents")
            .field("containers", &self.containers.len())
            .field("items", &self.items.len())
            .finish_non_exhaustive()
    }
}

//! The game's code that only reads the contents: its layouts, rules and sources of grants.

use std::sync::Arc;

use item_core::{Item, Registry, RegistryError, Tag};

use super::{Container, Contents, Placed};
use crate::named::Named;
use crate::{ContainerLayout, ContainerRules, ContainerSpec, Grant, Refusal, Slot};

/// The part of a game's `Extensions` that the contents need.
#[derive(Clone, Default)]
pub(crate) struct Policies {
    pub layouts: Named<Arc<dyn Layout>>,
    pub rules: Named<Arc<dyn Rule>>,
    pub world_rules: Vec<Arc<dyn Rule>>,
    pub sources: Vec<Arc<dyn GrantSource>>,
    /// The tags given to `assume_set_apart`.
    pub assumed_apart: Vec<Tag>,
    pub registry: Option<Registry>,
}

impl Policies {
    pub(crate) fn registry(&self) -> Result<&Registry, RegistryError> {
        self.registry.as_ref().map_or_else(|| Registry::global(), Ok)
    }

    /// Whether a container has no `set_apart` rule, and a tag for which the game assumes one.
    pub(crate) fn assumes_apart(&self, spec: &ContainerSpec) -> bool {
        let has_tag = |apart| spec.tag.as_ref().is_some_and(|tag| tag.matches(apart));
        spec.rules.set_apart.is_none() && self.assumed_apart.iter().any(has_tag)
    }

    /// Gives a container from a save or a definition the rule that the game assumes for it.
    pub(crate) fn with_assumed_rule(&self, spec: ContainerSpec) -> ContainerSpec {
        if self.assumes_apart(&spec) { spec.set_apart() } else { spec }
    }

    /// Refuses a layout or a rule that is not registered.
    pub(crate) fn verify_container(
        &self,
        layout: &ContainerLayout,
        rules: &ContainerRules,
    ) -> Result<(), Refusal> {
        if let ContainerLayout::Custom(name) = layout {
            self.layouts.require("layout", name)?;
        }
        rules.custom.iter().try_for_each(|name| self.rules.require("rule", name).map(drop))
    }
}

impl Contents {
    /// Whether a rule of the game's is asked about what enters this container.
    #[inline]
    pub(crate) fn has_rules(&self, container: &Container) -> bool {
        !container.rules().custom.is_empty() || !self.policies.world_rules.is_empty()
    }
}

/// A container, with its host.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Site<'a> {
    /// The container.
    pub container: &'a Container,
    /// The item that the container is inside, such as the sword that has these sockets.
    pub host: Option<&'a Placed>,
}

/// A way for items to lie in a container.
///
/// It numbers the container's cells, and the inventory sees to it that none is covered twice. An edit
/// of a host after which an item would have no place is refused.
pub trait Layout: Send + Sync {
    /// The slots to try for an item, best first.
    fn slots(&self, item: &Item, site: Site<'_>) -> Vec<Slot>;

    /// The cells that an item would cover in a slot, or `None` if it cannot be there. The slot may
    /// come from a client, and so be any.
    ///
    /// By default an item can be in each [`Slot::Index`] that `slots` gives, and covers the cell of
    /// that number. A layout with other kinds of slot must implement this too.
    fn cells(&self, item: &Item, slot: &Slot, site: Site<'_>) -> Option<Vec<u32>> {
        let &Slot::Index(cell) = slot else { return None };
        self.slots(item, site).contains(slot).then(|| vec![cell])
    }

    /// Whether an item in this layout is equipped.
    fn equips(&self) -> bool {
        false
    }
}

/// A condition for entering a container. Any `Fn(&Arrival) -> Result<(), Refusal>` is one.
///
/// It is asked about each item that enters the container or a bag in it, about each that is
/// edited or sorted there, and about all of them when the container's host is edited. An item that
/// is [unreadable](item_core::StateModules::unreadable) is refused without the rule being asked.
pub trait Rule: Send + Sync {
    /// Lets the item in, or says why not.
    fn check(&self, arrival: &Arrival<'_>) -> Result<(), Refusal>;
}

impl<F: Fn(&Arrival<'_>) -> Result<(), Refusal> + Send + Sync> Rule for F {
    fn check(&self, arrival: &Arrival<'_>) -> Result<(), Refusal> {
        self(arrival)
    }
}

/// What a [`Rule`] is asked about.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Arrival<'a> {
    /// The item.
    pub item: &'a Item,
    /// How many of it are coming, which may be fewer than its own count.
    pub count: u32,
    /// The container that has the rule.
    pub container: &'a Container,
    /// The item that the container is inside, if it is a bag's.
    pub host: Option<&'a Placed>,
    /// The slot that the item would have in it. `None` if it will be in a bag there, or if the
    /// layout has no place for it. Where the caller names no slot, each free one of a named or
    /// custom layout is tried, and the first free one of a list or grid.
    pub slot: Option<&'a Slot>,
    /// False if the item will be in a bag in that container.
    pub is_direct: bool,
    /// The inventory before the item arrives. No container lists the arriving items.
    pub contents: &'a Contents,
}

/// Grants that follow from an item's state. Any `Fn(&Placed, Site, &Contents) -> Vec<Grant>` is one.
pub trait GrantSource: Send + Sync {
    /// All that the item gives now. The difference from before is granted and revoked.
    ///
    /// It is asked about an unbroken item that has an owner, whenever the item, its host or anything
    /// in it has changed. So read only those from `contents`. An item in an equipment slot of a host
    /// has its equipment state only while the host is worn and unbroken.
    fn grants(&self, item: &Placed, site: Site<'_>, contents: &Contents) -> Vec<Grant>;
}

impl<F: Fn(&Placed, Site<'_>, &Contents) -> Vec<Grant> + Send + Sync> GrantSource for F {
    fn grants(&self, item: &Placed, site: Site<'_>, contents: &Contents) -> Vec<Grant> {
        self(item, site, contents)
    }
}

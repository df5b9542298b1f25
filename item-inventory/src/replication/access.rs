//! What a player may do with a container, and the limit that the container itself sets.

use crate::{Container, ContainerId, ContainerSpec, Contents, Placed};

/// What a client may do with a container, and with the bags in it. Each level allows more than the one
/// before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, item_core::ItemData)]
#[non_exhaustive]
pub enum Access {
    /// Nothing of it is sent. So it is with all but the client's own, until the game says otherwise.
    Hidden,
    /// The client sees it.
    Look,
    /// The client sees it, and may put in and take out. So it is with the client's own.
    Touch,
}

impl ContainerSpec {
    /// The most that the container's rules let a player do.
    #[inline]
    pub(crate) fn most_access(&self) -> Access {
        self.rules.access.unwrap_or(Access::Touch)
    }

    /// Whether the container's rules let a player put in and take out.
    #[inline]
    pub(crate) fn is_open(&self) -> bool {
        self.most_access() == Access::Touch
    }
}

impl Container {
    pub(super) fn is_hidden_bag(&self) -> bool {
        self.bag().is_some() && self.spec.most_access() == Access::Hidden
    }
}

impl Contents {
    /// The outermost container around this one, unless a bag on the way hides its contents.
    pub(super) fn shown_root(&self, container: ContainerId) -> Option<&Container> {
        let mut around = self.outwards(self.container(container)?);
        around.try_fold(None, |_, own| (!own.is_hidden_bag()).then_some(Some(own)))?
    }

    /// Whether an item is in a bag that hides its contents, at any depth.
    pub(crate) fn is_in_hidden_bag(&self, item: &Placed) -> bool {
        self.shown_root(item.container).is_none()
    }

    /// The items that a viewer of the container sees, in no order.
    pub(super) fn shown_within(&self, container: ContainerId) -> impl Iterator<Item = &Placed> {
        let (mut first, mut waiting) = (self.container(container), Vec::new());
        let containers = std::iter::from_fn(move || {
            loop {
                let container = first.take().or_else(|| waiting.pop())?;
                if !container.is_hidden_bag() {
                    waiting.extend(container.bags.iter().map(|bag| &self.containers[bag]));
                    return Some(container);
                }
            }
        });
        containers.flat_map(|container| self.members(container))
    }
}

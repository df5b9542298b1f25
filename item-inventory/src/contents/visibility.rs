//! Which items a bag with `Access::Hidden` keeps from a viewer.

use super::{Container, Contents, Placed};
use crate::ContainerId;
use crate::spec::Access;

impl Container {
    pub(crate) fn is_hidden_bag(&self) -> bool {
        self.bag().is_some() && self.spec.most_access() == Access::Hidden
    }
}

impl Contents {
    /// The outermost container around this one, unless a bag on the way hides its contents.
    pub(crate) fn shown_root(&self, container: ContainerId) -> Option<&Container> {
        let mut around = self.outwards(self.container(container)?);
        around.try_fold(None, |_, outer| (!outer.is_hidden_bag()).then_some(Some(outer)))?
    }

    /// Whether an item is in a bag that hides its contents, at any depth.
    pub(crate) fn is_in_hidden_bag(&self, item: &Placed) -> bool {
        self.shown_root(item.container).is_none()
    }

    /// The items that a viewer of the container sees, in no order.
    pub(crate) fn shown_within(&self, container: ContainerId) -> impl Iterator<Item = &Placed> {
        self.top_containers(container.into())
            .flat_map(|top| self.inwards_where(top, |inner| !inner.is_hidden_bag()))
            .flat_map(|shown| self.members(shown))
    }
}

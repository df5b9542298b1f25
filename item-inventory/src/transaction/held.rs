//! Freezes an item that has an entry which this build cannot read. The entry may be what binds the
//! item to its owner, or what makes it precious.

use item_core::Item;

use super::{Options, Transaction};
use crate::{Container, ContainerId, Placed, Refusal, Scope};

/// Who holds the items of a top-level container: its owner, or the container itself if it is the
/// ground, is transient or has no owner. A frozen item may not move to another holder.
pub(super) fn holder_of(root: &Container) -> Scope {
    let owner = root.spec.owner.filter(|_| !root.is_ground() && !root.spec.is_transient);
    owner.map_or(Scope::Container(root.id()), Scope::Owner)
}

#[inline]
pub(super) fn is_unreadable(item: &Item) -> bool {
    item.modules().unreadable().next().is_some()
}

impl Transaction<'_> {
    /// Runs `body` as if each [unreadable](item_core::StateModules::unreadable) entry meant nothing.
    /// This is for support's tools.
    ///
    /// Outside it, an item with such an entry cannot change hands, pass a game's rule, lose the entry,
    /// or be used, consumed, destroyed or transformed.
    pub fn ignoring_held_entries<T>(&mut self, body: impl FnOnce(&mut Transaction<'_>) -> T) -> T {
        let options = Options { ignores_held: true, ..self.options };
        body(&mut Transaction { ledger: self.ledger, options })
    }

    #[inline]
    pub(super) fn verify_readable(&self, item: &Item) -> Result<(), Refusal> {
        match self.options.ignores_held {
            true => Ok(()),
            false if is_unreadable(item) => Err(Refusal::Held),
            false => self.verify_modules(item),
        }
    }

    /// As `verify_readable`, also for all that is in the item.
    pub(super) fn verify_all_readable(&self, item: &Placed) -> Result<(), Refusal> {
        self.verify_readable(item)?;
        item.inner_container().map_or(Ok(()), |inner| self.verify_contents_readable(inner))
    }

    pub(super) fn verify_contents_readable(&self, container: ContainerId) -> Result<(), Refusal> {
        self.unordered(container.into()).try_for_each(|item| self.verify_readable(item))
    }

    /// Refuses an edit that would unfreeze an item by dropping an unreadable entry.
    pub(super) fn verify_held_kept(&self, before: &Item, after: &Item) -> Result<(), Refusal> {
        let is_kept = |old| after.modules().unreadable().any(|new| new == old);
        if self.options.ignores_held || before.modules().unreadable().all(is_kept) {
            Ok(())
        } else {
            Err(Refusal::Held)
        }
    }
}

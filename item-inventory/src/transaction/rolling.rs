//! Keeps the odds of a roll out of a player's hands.
//!
//! A refusal gives the price of a roll back. A player who can have the bad outcomes refused, as by
//! leaving room only for the prize, can try until the prize comes. So after a roll, what does not fit
//! goes to the recovery list instead of being refused.

use item_core::Item;

use super::Transaction;
use crate::contents::Key;
use crate::{
    Container, ContainerId, ContainerLayout, Contents, Destination, Dice, ItemExt, OwnerId, Refusal,
};

/// Which refusals send the items to the recovery list instead.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Overflow {
    Never,
    /// For an item that is moved, which must not reach another owner past a rule.
    WithoutRoom,
    /// For an item that is new, or has changed where it lay.
    OnAnyMisfit,
}

impl Overflow {
    pub(super) fn covers(self, refusal: &Refusal) -> bool {
        match self {
            Overflow::Never => false,
            Overflow::WithoutRoom => refusal.is_for_room(),
            Overflow::OnAnyMisfit => refusal.is_misfit(),
        }
    }
}

impl Refusal {
    /// Whether a placement failed on a container's layout or limits.
    pub(super) fn is_for_room(&self) -> bool {
        matches!(
            self,
            Refusal::NoRoom { .. }
                | Refusal::SlotTaken { .. }
                | Refusal::DoesNotFit { .. }
                | Refusal::StackFull { .. }
                | Refusal::TooHeavy { .. }
                | Refusal::TooMany { .. }
                | Refusal::NestedTooDeep
        )
    }

    /// Whether a placement failed because the item does not go there, and not for a mistake in the
    /// call. A game's rule may give any refusal, so this lists the mistakes.
    pub(super) fn is_misfit(&self) -> bool {
        !matches!(
            self,
            Refusal::NoSuchItem { .. }
                | Refusal::NoSuchContainer { .. }
                | Refusal::NoSuchDefinition { .. }
                | Refusal::ZeroCount
                | Refusal::TooManyStacks
                | Refusal::OutOfHandles
                | Refusal::Invalid { .. }
        )
    }
}

impl Transaction<'_> {
    /// New dice. They are spent even if the transaction is refused.
    ///
    /// From here on, a full bag cannot undo the roll. An item that is created, changed or moved, and
    /// then does not fit, goes to its owner's
    /// [recovery](crate::Contents::recovery) list. The same holds once a new item has rolled.
    ///
    /// A new or edited item goes there if it has no room or breaks a rule, as does each item in it
    /// that loses its place. A moved item goes there only for lack of room in an owner's containers:
    /// a rule still refuses it.
    ///
    /// If a transaction's first roll is that of a new item, a full bag refuses the item as it would
    /// any other. Where the item's state could decide that, by stacking or by a rule, one roll decides
    /// whether it fits and a second makes the item. The closure of
    /// [`create_with`](Transaction::create_with) runs only for the second, so an item that a rule then
    /// keeps out goes to the recovery list.
    pub fn dice(&mut self) -> Dice {
        let dice = self.ledger.dice();
        self.ledger.spend_dice();
        self.ledger.has_rolled = true;
        dice
    }

    /// Returns `overflow` if the transaction has rolled, and otherwise `Never`.
    #[inline]
    pub(super) fn after_a_roll(&self, overflow: Overflow) -> Overflow {
        if self.ledger.has_rolled { overflow } else { Overflow::Never }
    }

    /// For a lifted item that cannot go back where it was. After a roll it goes to the recovery list,
    /// and otherwise the refusal stands.
    pub(super) fn recover_or(&mut self, key: Key, refusal: Refusal) -> Result<(), Refusal> {
        if !self.after_a_roll(Overflow::OnAnyMisfit).covers(&refusal) {
            return Err(refusal);
        }
        let owner = self.owner_of(self.items[key].container);
        self.ledger.recover(key, owner)
    }

    /// Refuses a bag that is not empty. After a roll, what is in it goes to the recovery list instead.
    pub(super) fn require_empty(&mut self, key: Key) -> Result<(), Refusal> {
        let Some(inner) = self.items[key].inner_container() else { return Ok(()) };
        if !self.containers[&inner].is_empty() && !self.ledger.has_rolled {
            return Err(Refusal::NotEmpty);
        }
        let owner = self.owner_of(inner);
        for item in self.lift_all(inner) {
            self.ledger.recover(item, owner)?;
        }
        Ok(())
    }
}

impl Contents {
    pub(super) fn is_recovered(&self, container: ContainerId) -> bool {
        self.root(container).is_some_and(Container::is_recovery)
    }

    pub(super) fn receiver(&self, to: &Destination) -> Option<OwnerId> {
        match to {
            Destination::Container(id) | Destination::Slot(id, _) => self.owner_of(*id),
            Destination::Owner(owner) => Some(*owner),
        }
    }

    /// Whether an item's rolled state can decide if it fits there: by stacking, or through a rule or a
    /// custom layout.
    pub(super) fn may_fit_by_state(&self, item: &Item, to: &Destination) -> bool {
        let reads_state = |container: &Container| {
            let rules = container.rules();
            matches!(container.layout(), ContainerLayout::Custom(_))
                || [&rules.allow, &rules.deny, &rules.custom].iter().any(|tags| !tags.is_empty())
        };
        item.max_stack() > 1
            || !self.policies.world_rules.is_empty()
            || match to {
                Destination::Container(id) | Destination::Slot(id, _) => {
                    self.container(*id).is_some_and(|to| self.outwards(to).any(reads_state))
                }
                Destination::Owner(owner) => {
                    let tops = self.top_containers((*owner).into());
                    tops.flat_map(|top| self.inwards(top)).any(reads_state)
                }
            }
    }
}

//! Chooses among an owner's containers and bags.

use super::Transaction;
use super::placement::Transfer;
use crate::fragments::ContainerPlacementFragment;
use crate::item_ext::bulk;
use crate::limits::MAX_NESTING;
use crate::{Container, ContainerId, OwnerId, Refusal};

/// One way to put items in a container: onto equal stacks, or into free slots.
#[derive(Clone, Copy, PartialEq)]
enum Step {
    TopUp,
    Fill,
}

fn takes_items(top: &Container) -> bool {
    !top.is_recovery() && !top.is_ground()
}

impl Transaction<'_> {
    /// Tries the containers that the item prefers, then equal stacks, then free slots.
    pub(super) fn give(&mut self, transfer: &mut Transfer, owner: OwnerId) -> Result<(), Refusal> {
        let steps =
            if transfer.can_merge(self) { &[Step::TopUp, Step::Fill][..] } else { &[Step::Fill] };
        let is_placed = self
            .preferred(transfer, owner)
            .into_iter()
            .any(|container| steps.iter().any(|step| self.offer(transfer, container, *step)))
            || steps.iter().any(|step| self.offer_everywhere(transfer, owner, *step));
        if is_placed { Ok(()) } else { Err(transfer.take_refusal(self)) }
    }

    fn preferred(&self, transfer: &Transfer, owner: OwnerId) -> Vec<ContainerId> {
        let placement = transfer.item(self).definition().get::<ContainerPlacementFragment>();
        let matching = placement.iter().flat_map(|fragment| &fragment.preferred).flat_map(|wish| {
            let all = self.receivers(owner, None).flat_map(|top| self.inwards(top));
            all.filter(move |to| to.tag().is_some_and(|tag| tag.matches(wish)))
        });
        let open = matching.filter(|to| !self.is_within_apart(to));
        open.filter(|to| transfer.may_equip || !self.equips(to)).map(Container::id).collect()
    }

    /// The owner's top-level containers that can be given items, for ids above `after`.
    fn receivers(
        &self,
        owner: OwnerId,
        after: Option<ContainerId>,
    ) -> impl Iterator<Item = &Container> {
        self.containers_after(Some(owner), after)
            .filter(move |top| takes_items(top) && !self.would_lose(top, owner))
    }

    /// Whether a top-level container is passed over because it is transient. Only an owner with no
    /// stored container to take items, such as a vendor, is given any there, and never a delivery.
    #[inline]
    pub(super) fn would_lose(&self, top: &Container, owner: OwnerId) -> bool {
        let stores =
            |own: &Container| !own.spec.is_transient && takes_items(own) && !self.is_set_apart(own);
        top.spec.is_transient && (self.options.is_arrival || self.containers_of(owner).any(stores))
    }

    /// Offers the items to each of the owner's containers. Each `offer` method returns whether all the
    /// items are placed.
    fn offer_everywhere(&mut self, transfer: &mut Transfer, owner: OwnerId, step: Step) -> bool {
        let (levels, mut after) = (self.deepest_for(transfer), None);
        loop {
            let Some(top) = self.receivers(owner, after).next().map(Container::id) else {
                return false;
            };
            if self.offer_within(transfer, top, step, levels) {
                return true;
            }
            after = Some(top);
        }
    }

    /// Offers the items to a container, and then to each bag in it, down to `levels` bags deep.
    fn offer_within(
        &mut self,
        transfer: &mut Transfer,
        to: ContainerId,
        step: Step,
        levels: u8,
    ) -> bool {
        let container = &self.containers[&to];
        if self.is_set_apart(container) {
            return false;
        }
        if !self.equips(container) && self.offer(transfer, to, step) {
            return true;
        }
        let mut after = None;
        loop {
            let bags = &self.containers[&to].bags;
            // A bag without a free slot can only refuse, so skip such bags once there is a refusal to
            // report.
            let is_selective = step == Step::Fill && transfer.has_final_refusal();
            after = if is_selective { bags.next_vacant(after, levels) } else { bags.next(after) };
            let Some(bag) = after else { return false };
            if self.offer_within(transfer, bag, step, levels.saturating_sub(1)) {
                return true;
            }
        }
    }

    fn offer(&mut self, transfer: &mut Transfer, to: ContainerId, step: Step) -> bool {
        let outcome = match step {
            Step::TopUp => self.top_up(transfer, to),
            Step::Fill => self.fill(transfer, to),
        };
        transfer.note(outcome);
        transfer.is_placed()
    }

    /// How many bags may be around the item, given the bags that it holds itself.
    fn deepest_for(&self, transfer: &Transfer) -> u8 {
        let item = transfer.item(self);
        let inner = self.container(ContainerId::of(item.handle()));
        let height = usize::from(bulk(item.definition()).is_bag)
            + inner.map_or(0, |inner| self.height(inner));
        MAX_NESTING.saturating_sub(height) as u8
    }
}

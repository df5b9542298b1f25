//! Moving, splitting, merging and swapping.

use std::num::NonZeroU32;

use item_core::Handle;

use super::Transaction;
use super::placement::Transfer;
use super::rolling::Overflow;
use crate::contents::{Key, rotations};
use crate::{Destination, Refusal, Slot};

impl Transaction<'_> {
    /// Moves a whole stack, or none of it. Returns the item's handle, or if all of it merged into
    /// other stacks, that of the last.
    pub fn move_to(&mut self, item: Handle, to: impl Into<Destination>) -> Result<Handle, Refusal> {
        let key = self.key(item)?;
        self.transfer(key, self.items[key].count(), &to.into())
    }

    /// Moves `count` of a stack, or none. Returns the stack that took the last of them.
    pub fn move_part(
        &mut self,
        item: Handle,
        count: u32,
        to: impl Into<Destination>,
    ) -> Result<Handle, Refusal> {
        self.transfer(self.key(item)?, count, &to.into())
    }

    fn transfer(&mut self, key: Key, count: u32, to: &Destination) -> Result<Handle, Refusal> {
        self.atomically(|tx| {
            let transfer = tx.take_for(key, count, to)?;
            tx.put(transfer, to)
        })
    }

    /// Moves as many as fit, up to `count`, and returns how many. The rest stay, with the handle. It
    /// is refused if none fits, but after a [roll](Transaction::dice) it returns 0.
    pub fn move_up_to(
        &mut self,
        item: Handle,
        count: u32,
        to: impl Into<Destination>,
    ) -> Result<u32, Refusal> {
        let (most, to) = (count.min(self.items[self.key(item)?].count()), to.into());
        self.up_to(most, |tx, count| tx.move_part(item, count, to.clone()))
    }

    /// Takes `count` off a stack as one new stack, which merges with nothing. Returns its handle.
    /// With all of the stack, it is the stack itself that goes.
    pub fn split(
        &mut self,
        item: Handle,
        count: u32,
        to: impl Into<Destination>,
    ) -> Result<Handle, Refusal> {
        let to = to.into();
        self.atomically(|tx| {
            let mut transfer = tx.take_for(tx.key(item)?, count, &to)?;
            transfer.merges = false;
            tx.put(transfer, &to)
        })
    }

    /// Returns one item of a stack by itself, so that it alone can be edited. It goes beside the
    /// stack, or if that is equipped or there is no room, elsewhere on its owner. A single item is
    /// returned as it is.
    pub fn single_out(&mut self, item: Handle) -> Result<Handle, Refusal> {
        let stack = &self.items[self.key(item)?];
        let (container, owner) = (stack.container, self.active_owner(stack.container));
        if stack.count() == 1 {
            return Ok(item);
        }
        let is_equipped = stack.state.is_some();
        let put = |tx: &mut Transaction<'_>, to: Destination, overflow| {
            tx.atomically(|tx| {
                let mut transfer = tx.take(tx.key(item)?, 1)?;
                (transfer.merges, transfer.may_equip, transfer.overflow) = (false, false, overflow);
                tx.put(transfer, &to)
            })
        };
        let last = self.after_a_roll(Overflow::OnAnyMisfit);
        match owner {
            Some(owner) if is_equipped => put(self, owner.into(), last),
            Some(owner) => put(self, container.into(), Overflow::Never)
                .or_else(|_| put(self, owner.into(), last)),
            None => put(self, container.into(), last),
        }
    }

    /// Adds all of one stack to another, which must be alike and have room. The first handle ends.
    pub fn merge(&mut self, item: Handle, into: Handle) -> Result<(), Refusal> {
        let [key, stack] = self.distinct_keys(item, into)?;
        self.atomically(|tx| {
            let mut transfer = tx.lift(key);
            tx.put_onto(&mut transfer, stack)
        })
    }

    /// Puts each of two items in the other's slot, turned if it has to be and may.
    pub fn swap(&mut self, a: Handle, b: Handle) -> Result<(), Refusal> {
        let keys = self.distinct_keys(a, b)?;
        let [for_a, for_b] = [self.places_of(keys[1], keys[0]), self.places_of(keys[0], keys[1])];
        let mut first = None;
        for places in for_a.iter().flat_map(|a| for_b.iter().map(move |b| [a, b])) {
            let outcome = self.atomically(|tx| {
                let transfers = keys.map(|key| tx.lift(key));
                transfers.into_iter().zip(places).try_for_each(|(mut transfer, to)| {
                    transfer.merges = false;
                    tx.put(transfer, to).map(drop)
                })
            });
            match outcome {
                Ok(()) => return Ok(()),
                Err(refusal) => _ = first.get_or_insert(refusal),
            }
        }
        Err(first.expect("each item has a place to try"))
    }

    /// The place of `occupant`, in each rotation that `incoming` can have, starting with its present
    /// rotation.
    fn places_of(&self, occupant: Key, incoming: Key) -> Vec<Destination> {
        let (occupant, incoming) = (&self.items[occupant], &self.items[incoming]);
        let Slot::Cell { x, y, .. } = occupant.slot else {
            return vec![(occupant.container, occupant.slot.clone()).into()];
        };
        let mut turns = rotations(incoming).to_vec();
        turns.sort_by_key(
            |turn| !matches!(incoming.slot, Slot::Cell { rotation, .. } if rotation == *turn),
        );
        turns
            .into_iter()
            .map(|rotation| (occupant.container, Slot::Cell { x, y, rotation }).into())
            .collect()
    }

    fn distinct_keys(&self, a: Handle, b: Handle) -> Result<[Key; 2], Refusal> {
        let keys = [self.key(a)?, self.key(b)?];
        if a == b { Err(Refusal::invalid("That is the same item twice.")) } else { Ok(keys) }
    }

    /// As `take`. After a roll, items without room may go to the receiving owner's recovery list. They
    /// never go to the unowned list, which would take them from their owner.
    #[inline]
    fn take_for(&mut self, key: Key, count: u32, to: &Destination) -> Result<Transfer, Refusal> {
        let mut transfer = self.take(key, count)?;
        if self.ledger.has_rolled && self.receiver(to).is_some() {
            transfer.overflow = Overflow::WithoutRoom;
        }
        Ok(transfer)
    }

    /// Lifts a stack, or takes a part off it.
    fn take(&mut self, key: Key, count: u32) -> Result<Transfer, Refusal> {
        let left = self.left_after(key, count)?;
        if left == 0 {
            return Ok(self.lift(key));
        }
        // The gate looks up unloadable modules by handle, and the part gets a new handle, so check
        // here.
        self.verify_modules(&self.items[key])?;
        let handle = self.ledger.next_handle()?;
        let mut part = self.items[key].copy_as(handle);
        part.set_count(NonZeroU32::new(count).ok_or(Refusal::ZeroCount)?);
        self.ledger.set_count(key, left);
        let mut transfer = Transfer::new(part, Some(self.items[key].container));
        transfer.parent = Some(self.items[key].handle());
        Ok(transfer)
    }
}

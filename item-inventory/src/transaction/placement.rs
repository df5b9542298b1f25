//! Finds places for a stack, and puts it there through the gate.

use std::mem;
use std::num::NonZeroU32;

use item_core::{Handle, Item};

use super::Transaction;
use super::gate::Candidate;
use super::rolling::Overflow;
use crate::contents::{Cells, Key};
use crate::limits::MAX_STACKS;
use crate::place::Position;
use crate::refusal::refusal;
use crate::{
    Container, ContainerId, Contents, Destination, EquipmentState, Event, ItemExt, Refusal, Slot,
};

enum Source {
    Lifted(Key),
    /// An item that is not in the inventory yet. It has the next handle, which is spent only if it gets
    /// a slot.
    New(Item),
}

/// A stack that is being placed, perhaps in several parts.
pub(super) struct Transfer {
    source: Source,
    /// How many of its items have no place yet.
    left: u32,
    pub from: Option<ContainerId>,
    /// If false, it is put down whole, in a slot of its own.
    pub merges: bool,
    /// The stack that it was split from, which it must not merge into.
    pub parent: Option<Handle>,
    /// If false, automatic placement equips nothing, whatever the item prefers.
    pub may_equip: bool,
    /// If true, its prerequisites are not checked.
    pub skips_prerequisites: bool,
    /// If true, it was in this container already, and the container's `max_stack` does not apply.
    pub keeps_size: bool,
    pub overflow: Overflow,
    /// The stack that took the latest part.
    last_stack: Option<Handle>,
    refusal: Option<Refusal>,
}

impl Transfer {
    #[inline]
    pub(super) fn new(item: Item, from: Option<ContainerId>) -> Transfer {
        Transfer::of(item.count(), Source::New(item), from)
    }

    #[inline]
    fn of(left: u32, source: Source, from: Option<ContainerId>) -> Transfer {
        Transfer {
            source,
            left,
            from,
            merges: true,
            parent: None,
            may_equip: true,
            skips_prerequisites: false,
            keeps_size: false,
            overflow: Overflow::Never,
            last_stack: None,
            refusal: None,
        }
    }

    #[inline]
    pub(super) fn item<'a>(&'a self, contents: &'a Contents) -> &'a Item {
        match &self.source {
            Source::Lifted(key) => &contents.items[*key],
            Source::New(item) => item,
        }
    }

    #[inline]
    fn candidate<'a>(
        &'a self,
        tx: &'a Transaction<'_>,
        count: u32,
        slot: Option<&'a Slot>,
    ) -> Candidate<'a> {
        let (from, skips_prerequisites, ignores_held) =
            (self.from, self.skips_prerequisites, tx.options.ignores_held);
        Candidate { item: self.item(tx), count, from, skips_prerequisites, ignores_held, slot }
    }

    /// The largest stack of this item that one slot of `to` takes.
    #[inline]
    fn limit(&self, contents: &Contents, to: &Container) -> u32 {
        let own = self.item(contents).max_stack();
        if own == 1 || self.keeps_size { own } else { own.min(contents.slot_limit(to)) }
    }

    pub(super) fn can_merge(&self, contents: &Contents) -> bool {
        self.merges && self.item(contents).max_stack() > 1
    }

    pub(super) fn is_placed(&self) -> bool {
        self.left == 0
    }

    /// Keeps the first refusal to report. One that only says that the item does not belong in that
    /// container gives way to a later one.
    pub(super) fn note(&mut self, outcome: Result<(), Refusal>) {
        if outcome.is_err() && !self.has_final_refusal() {
            self.refusal = outcome.err();
        }
    }

    /// Whether the refusal to report is final.
    pub(super) fn has_final_refusal(&self) -> bool {
        !matches!(
            self.refusal,
            None | Some(Refusal::NotAllowed { .. } | Refusal::DoesNotFit { .. })
        )
    }

    pub(super) fn take_refusal(&mut self, contents: &Contents) -> Refusal {
        self.refusal.take().unwrap_or_else(|| refusal!(NoRoom, self.item(contents)))
    }
}

impl Transaction<'_> {
    pub(super) fn lift(&mut self, key: Key) -> Transfer {
        self.ledger.lift(key);
        Transfer::of(self.items[key].count(), Source::Lifted(key), Some(self.items[key].container))
    }

    /// Places all the items, and returns the stack that took the last of them. After a refusal, the
    /// caller must undo the changes.
    #[inline]
    pub(super) fn put(
        &mut self,
        mut transfer: Transfer,
        to: &Destination,
    ) -> Result<Handle, Refusal> {
        let outcome = match to {
            Destination::Container(container) => self
                .top_up(&mut transfer, *container)
                .and_then(|()| self.fill(&mut transfer, *container)),
            Destination::Slot(container, slot) => self.put_at(&mut transfer, *container, slot),
            Destination::Owner(owner) => self.give(&mut transfer, *owner),
        };
        if let Err(refusal) = outcome {
            self.overflow(&mut transfer, to, refusal)?;
        }
        Ok(transfer.last_stack.expect("a transfer is never empty"))
    }

    /// Puts the unplaced items in the receiver's recovery list if `overflow` allows that, and otherwise
    /// returns the refusal.
    #[cold]
    fn overflow(
        &mut self,
        transfer: &mut Transfer,
        to: &Destination,
        refusal: Refusal,
    ) -> Result<(), Refusal> {
        if !transfer.overflow.covers(&refusal) {
            return Err(refusal);
        }
        // The gate may not have run, as when the receiver has no container.
        match transfer.source {
            Source::Lifted(key) if transfer.from.is_some() => {
                self.verify_all_readable(&self.items[key])?
            }
            Source::New(ref part) if transfer.from.is_some() => self.verify_readable(part)?,
            _ => {}
        }
        let owner = self.receiver(to);
        let is_hidden = match to {
            Destination::Container(id) | Destination::Slot(id, _) => self.ledger.is_closed(*id),
            Destination::Owner(_) => false,
        };
        // A new item has the next handle already, so a new list must not take that one.
        let next = self.ledger.unspent.pop();
        let list = self.ledger.recovery_list(owner, is_hidden);
        self.ledger.unspent.extend(next);
        let (slot, cells) = self.free_slot(&self.containers[&list], transfer.item(self))?;
        self.put_down(transfer, transfer.left, list, slot, cells)
    }

    /// Adds to the equal stacks that have room, lowest slot first.
    #[inline]
    pub(super) fn top_up(
        &mut self,
        transfer: &mut Transfer,
        to: ContainerId,
    ) -> Result<(), Refusal> {
        let contents = &self.ledger.contents;
        let (container, item) = (contents.existing(to)?, transfer.item(contents));
        let limit = transfer.limit(contents, container);
        if limit == 1 || !transfer.merges || container.is_ground() {
            return Ok(());
        }
        let mut stacks = mem::take(&mut self.ledger.stacks);
        contents.open_stacks(container, (item, transfer.left), limit, transfer.parent, &mut stacks);
        for &stack in &stacks {
            let there = &self.items[stack];
            let count = transfer.left.min(limit - there.count());
            let count = self.admitted(transfer, count, self.existing(to)?, Some(&there.slot))?;
            self.add_to_stack(transfer, count, stack);
            if transfer.left == 0 {
                break;
            }
        }
        self.ledger.stacks = stacks;
        Ok(())
    }

    /// Makes stacks of what is left, in the first free slots.
    #[inline]
    pub(super) fn fill(&mut self, transfer: &mut Transfer, to: ContainerId) -> Result<(), Refusal> {
        while transfer.left > 0 {
            let container = self.existing(to)?;
            let limit = transfer.limit(self, container);
            if transfer.left > limit && !transfer.merges {
                return Err(refusal!(StackFull, transfer.item(self), limit));
            }
            if transfer.left.div_ceil(limit) > MAX_STACKS {
                return Err(Refusal::TooManyStacks);
            }
            let ask = |slot: Option<&Slot>| {
                self.admitted(transfer, transfer.left.min(limit), container, slot)
            };
            let (count, (slot, cells)) = self.accepted_slot(container, transfer.item(self), ask)?;
            self.put_down(transfer, count, to, slot, cells)?;
        }
        Ok(())
    }

    fn put_at(
        &mut self,
        transfer: &mut Transfer,
        to: ContainerId,
        slot: &Slot,
    ) -> Result<(), Refusal> {
        let (container, item) = (self.existing(to)?, transfer.item(self));
        // A client may name any slot, and a rule is told only of a slot that exists.
        let is_real_slot = self.has_rules(container) && self.cells(container, item, slot).is_some();
        self.admit(
            transfer.candidate(self, transfer.left, is_real_slot.then_some(slot)),
            container,
        )?;
        let limit = transfer.limit(self, container);
        match self.free_cells(container, item, slot) {
            Ok(_) if transfer.left > limit => Err(refusal!(StackFull, item, limit)),
            Ok(cells) => self.put_down(transfer, transfer.left, to, slot.clone(), cells),
            Err(refusal) => match self
                .item_at(to, slot)
                .filter(|there| transfer.merges && limit > 1 && there.stacks_with(item))
            {
                Some(there) => self.put_onto(transfer, self.key(there.handle())?),
                None => Err(refusal),
            },
        }
    }

    /// Adds all the items to one stack.
    pub(super) fn put_onto(&mut self, transfer: &mut Transfer, stack: Key) -> Result<(), Refusal> {
        let (item, stack_item) = (transfer.item(self), &self.items[stack]);
        let limit = transfer.limit(self, &self.containers[&stack_item.container]);
        if !stack_item.stacks_with(item) {
            return Err(Refusal::NotAlike);
        }
        if transfer.left > limit.saturating_sub(stack_item.count()) {
            return Err(refusal!(StackFull, item, limit));
        }
        let candidate = transfer.candidate(self, transfer.left, Some(&stack_item.slot));
        self.admit(candidate, &self.containers[&stack_item.container])?;
        self.add_to_stack(transfer, transfer.left, stack);
        Ok(())
    }

    /// How many of `count` the gate lets in: all, or as many as weight and count leave room for.
    #[inline]
    fn admitted(
        &self,
        transfer: &Transfer,
        count: u32,
        to: &Container,
        slot: Option<&Slot>,
    ) -> Result<u32, Refusal> {
        let candidate = transfer.candidate(self, count, slot);
        match self.admit(candidate, to) {
            Err(Refusal::TooHeavy { .. } | Refusal::TooMany { .. })
                if transfer.merges && count > 1 =>
            {
                let count = self.room(candidate, to).max(1);
                self.admit(Candidate { count, ..candidate }, to).map(|()| count)
            }
            verdict => verdict.map(|()| count),
        }
    }

    #[inline]
    fn add_to_stack(&mut self, transfer: &mut Transfer, count: u32, stack: Key) {
        let into = self.items[stack].handle();
        self.ledger.set_count(stack, self.items[stack].count() + count);
        (transfer.left, transfer.last_stack) = (transfer.left - count, Some(into));
        self.note_poured(transfer, into, count);
        if let (0, Source::Lifted(key)) = (transfer.left, &transfer.source) {
            self.ledger.emit(Event::Merged { item: self.items[*key].handle(), into });
            self.ledger.remove(*key);
        }
    }

    /// Items that are created come from no stack.
    #[inline]
    fn note_poured(&mut self, transfer: &Transfer, into: Handle, count: u32) {
        let from = match transfer.source {
            Source::Lifted(key) => Some(self.items[key].handle()),
            Source::New(_) => transfer.parent,
        };
        if let Some(from) = from {
            self.ledger.note_poured(from, into, count);
        }
    }

    /// Makes a stack of `count` items in a free slot. The last part of an existing item keeps its
    /// handle.
    fn put_down(
        &mut self,
        transfer: &mut Transfer,
        count: u32,
        container: ContainerId,
        slot: Slot,
        cells: Cells,
    ) -> Result<(), Refusal> {
        let state = self.equips(&self.containers[&container]).then_some(EquipmentState::Worn);
        let mut at = Position { container, slot, state };
        let key = match transfer.source {
            Source::Lifted(key) if count == transfer.left => {
                self.ledger.set_count(key, count);
                let item = &self.items[key];
                if item.container == container {
                    at.state = state.and(item.state).or(state);
                }
                self.ledger.with_its_container(key, &at)
            }
            _ => {
                let handle = self.ledger.spend_handle()?;
                let mut part = transfer.item(self).copy_as(handle);
                part.set_count(NonZeroU32::new(count).expect("the gate admits at least one"));
                if let (Source::New(rest), true) = (&mut transfer.source, count < transfer.left) {
                    *rest = rest.copy_as(self.ledger.next_handle()?);
                }
                self.note_poured(transfer, handle, count);
                self.ledger.add(part, at.clone())
            }
        };
        (transfer.left, transfer.last_stack) =
            (transfer.left - count, Some(self.items[key].handle()));
        self.ledger.place(key, at, cells);
        Ok(())
    }
}

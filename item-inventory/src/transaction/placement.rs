//! Finds places for a stack, and puts it there through the gate.

use std::mem;
use std::num::NonZeroU32;

use item_core::{Handle, Item};

use super::gate::Cargo;
use super::rolling::Overflow;
use super::{MAX_STACKS, Transaction};
use crate::contents::Key;
use crate::layout::Cells;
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
pub(super) struct Load {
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
    pub is_qualified: bool,
    /// If true, it was in this container already, and the container's `max_stack` does not apply.
    pub keeps_size: bool,
    pub overflow: Overflow,
    /// The stack that took the latest part.
    landed: Option<Handle>,
    refusal: Option<Refusal>,
}

impl Load {
    #[inline]
    pub(super) fn new(item: Item, from: Option<ContainerId>) -> Load {
        Load::of(item.count(), Source::New(item), from)
    }

    #[inline]
    fn of(left: u32, source: Source, from: Option<ContainerId>) -> Load {
        Load {
            source,
            left,
            from,
            merges: true,
            parent: None,
            may_equip: true,
            is_qualified: false,
            keeps_size: false,
            overflow: Overflow::Never,
            landed: None,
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
    fn cargo<'a>(
        &'a self,
        tx: &'a Transaction<'_>,
        count: u32,
        slot: Option<&'a Slot>,
    ) -> Cargo<'a> {
        let (from, is_qualified, ignores_held) =
            (self.from, self.is_qualified, tx.terms.ignores_held);
        Cargo { item: self.item(tx), count, from, is_qualified, ignores_held, slot }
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
        if outcome.is_err() && !self.has_reason() {
            self.refusal = outcome.err();
        }
    }

    /// Whether the refusal to report is final.
    pub(super) fn has_reason(&self) -> bool {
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
    pub(super) fn lift(&mut self, key: Key) -> Load {
        self.ledger.lift(key);
        Load::of(self.items[key].count(), Source::Lifted(key), Some(self.items[key].container))
    }

    /// Places all the items, and returns the stack that took the last of them. After a refusal, the
    /// caller must undo the changes.
    #[inline]
    pub(super) fn put(&mut self, mut load: Load, to: &Destination) -> Result<Handle, Refusal> {
        let outcome = match to {
            Destination::Container(container) => {
                self.top_up(&mut load, *container).and_then(|()| self.fill(&mut load, *container))
            }
            Destination::Slot(container, slot) => self.put_at(&mut load, *container, slot),
            Destination::Owner(owner) => self.give(&mut load, *owner),
        };
        if let Err(refusal) = outcome {
            self.overflow(&mut load, to, refusal)?;
        }
        Ok(load.landed.expect("a load is never empty"))
    }

    /// Puts the unplaced items in the receiver's recovery list if `overflow` allows that, and otherwise
    /// returns the refusal.
    #[cold]
    fn overflow(
        &mut self,
        load: &mut Load,
        to: &Destination,
        refusal: Refusal,
    ) -> Result<(), Refusal> {
        if !load.overflow.covers(&refusal) {
            return Err(refusal);
        }
        // The gate may not have run, as when the receiver has no container.
        match load.source {
            Source::Lifted(key) if load.from.is_some() => {
                self.verify_all_readable(&self.items[key])?
            }
            Source::New(ref part) if load.from.is_some() => self.verify_readable(part)?,
            _ => {}
        }
        let owner = self.receiver(to);
        let meant_for = match to {
            Destination::Container(id) | Destination::Slot(id, _) => Some(*id),
            Destination::Owner(_) => None,
        };
        // A new item has the next handle already, so a new list must not take that one.
        let next = self.ledger.unspent.pop();
        let list = self.ledger.recovery_list(owner, meant_for);
        self.ledger.unspent.extend(next);
        let (slot, cells) = self.free_slot(&self.containers[&list], load.item(self))?;
        self.put_down(load, load.left, list, slot, cells)
    }

    /// Adds to the equal stacks that have room, lowest slot first.
    #[inline]
    pub(super) fn top_up(&mut self, load: &mut Load, to: ContainerId) -> Result<(), Refusal> {
        let contents = &self.ledger.contents;
        let (container, item) = (contents.existing(to)?, load.item(contents));
        let limit = load.limit(contents, container);
        if limit == 1 || !load.merges || container.is_ground() {
            return Ok(());
        }
        let mut stacks = mem::take(&mut self.ledger.stacks);
        contents.open_stacks(container, (item, load.left), limit, load.parent, &mut stacks);
        for &stack in &stacks {
            let there = &self.items[stack];
            let count = load.left.min(limit - there.count());
            let count = self.admitted(load, count, self.existing(to)?, Some(&there.slot))?;
            self.pour(load, count, stack);
            if load.left == 0 {
                break;
            }
        }
        self.ledger.stacks = stacks;
        Ok(())
    }

    /// Makes stacks of what is left, in the first free slots.
    #[inline]
    pub(super) fn fill(&mut self, load: &mut Load, to: ContainerId) -> Result<(), Refusal> {
        while load.left > 0 {
            let container = self.existing(to)?;
            let limit = load.limit(self, container);
            if load.left > limit && !load.merges {
                return Err(refusal!(StackFull, load.item(self), limit));
            }
            if load.left.div_ceil(limit) > MAX_STACKS {
                return Err(Refusal::TooManyStacks);
            }
            let ask =
                |slot: Option<&Slot>| self.admitted(load, load.left.min(limit), container, slot);
            let (count, (slot, cells)) = self.accepted_slot(container, load.item(self), ask)?;
            self.put_down(load, count, to, slot, cells)?;
        }
        Ok(())
    }

    fn put_at(&mut self, load: &mut Load, to: ContainerId, slot: &Slot) -> Result<(), Refusal> {
        let (container, item) = (self.existing(to)?, load.item(self));
        // A client may name any slot, and a rule is told only of a slot that exists.
        let is_told =
            !container.rules().custom.is_empty() && self.cells(container, item, slot).is_some();
        self.admit(load.cargo(self, load.left, is_told.then_some(slot)), container)?;
        let limit = load.limit(self, container);
        match self.free_cells(container, item, slot) {
            Ok(_) if load.left > limit => Err(refusal!(StackFull, item, limit)),
            Ok(cells) => self.put_down(load, load.left, to, slot.clone(), cells),
            Err(refusal) => match self
                .item_at(to, slot)
                .filter(|there| load.merges && limit > 1 && there.stacks_with(item))
            {
                Some(there) => self.put_onto(load, self.key(there.handle())?),
                None => Err(refusal),
            },
        }
    }

    /// Adds all the items to one stack.
    pub(super) fn put_onto(&mut self, load: &mut Load, stack: Key) -> Result<(), Refusal> {
        let (item, stack_item) = (load.item(self), &self.items[stack]);
        let limit = load.limit(self, &self.containers[&stack_item.container]);
        if !stack_item.stacks_with(item) {
            return Err(Refusal::NotAlike);
        }
        if load.left > limit.saturating_sub(stack_item.count()) {
            return Err(refusal!(StackFull, item, limit));
        }
        let cargo = load.cargo(self, load.left, Some(&stack_item.slot));
        self.admit(cargo, &self.containers[&stack_item.container])?;
        self.pour(load, load.left, stack);
        Ok(())
    }

    /// How many of `count` the gate lets in: all, or as many as weight and count leave room for.
    #[inline]
    fn admitted(
        &self,
        load: &Load,
        count: u32,
        to: &Container,
        slot: Option<&Slot>,
    ) -> Result<u32, Refusal> {
        let cargo = load.cargo(self, count, slot);
        match self.admit(cargo, to) {
            Err(Refusal::TooHeavy { .. } | Refusal::TooMany { .. }) if load.merges && count > 1 => {
                let count = self.room(cargo, to).max(1);
                self.admit(Cargo { count, ..cargo }, to).map(|()| count)
            }
            verdict => verdict.map(|()| count),
        }
    }

    #[inline]
    fn pour(&mut self, load: &mut Load, count: u32, stack: Key) {
        let into = self.items[stack].handle();
        self.ledger.set_count(stack, self.items[stack].count() + count);
        (load.left, load.landed) = (load.left - count, Some(into));
        if let (0, Source::Lifted(key)) = (load.left, &load.source) {
            self.ledger.say(Event::Merged { item: self.items[*key].handle(), into });
            self.ledger.remove(*key);
        }
    }

    /// Makes a stack of `count` items in a free slot. The last part of an existing item keeps its
    /// handle.
    fn put_down(
        &mut self,
        load: &mut Load,
        count: u32,
        container: ContainerId,
        slot: Slot,
        cells: Cells,
    ) -> Result<(), Refusal> {
        let state = self.equips(&self.containers[&container]).then_some(EquipmentState::Worn);
        let mut at = Position { container, slot, state };
        let key = match load.source {
            Source::Lifted(key) if count == load.left => {
                self.ledger.set_count(key, count);
                let item = &self.items[key];
                if item.container == container {
                    at.state = state.and(item.state).or(state);
                }
                self.ledger.with_its_container(key, &at)
            }
            _ => {
                let handle = self.ledger.spend_handle()?;
                let mut part = load.item(self).copy_as(handle);
                part.set_count(NonZeroU32::new(count).expect("the gate admits at least one"));
                if let (Source::New(rest), true) = (&mut load.source, count < load.left) {
                    *rest = rest.copy_as(self.ledger.next_handle()?);
                }
                self.ledger.add(part, at.clone())
            }
        };
        (load.left, load.landed) = (load.left - count, Some(self.items[key].handle()));
        self.ledger.place(key, at, cells);
        Ok(())
    }
}

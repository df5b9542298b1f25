//! Which cells an item covers in a container, and where there is room for it.

use item_core::{Handle, Item, Tag};

use super::cells::{Cells, Footprint, rotations};
use super::open_stacks::Opening;
use super::{Container, Contents, Key};
use crate::fragments::EquipmentFragment;
use crate::refusal::refusal;
use crate::{ContainerLayout, Refusal, Rotation, Slot};

/// The first place in a grid, in reading order, with room for the item in this rotation.
fn first_fit(
    grid: &Container,
    size: (u16, u16),
    item: &Item,
    rotation: Rotation,
) -> Option<(Slot, Cells)> {
    let (footprint, width) = (Footprint::of(item, rotation), u32::from(size.0));
    // The place at which the shape's first cell is `first`.
    let place = |first: u32| {
        let x = ((first % width) as usize).checked_sub(footprint.cells[0].1)?;
        let y = (first / width) as usize;
        Some((Slot::Cell { x: x as u16, y: y as u16, rotation }, footprint.at(x, y, size)?))
    };
    let search = |start| {
        let fits = |first: &u32| place(*first).is_some_and(|(_, cells)| grid.taken.are_free(cells));
        grid.taken.free_in(start..width * u32::from(size.1)).find(fits)
    };
    let first = match &grid.bookmarks {
        Some(bookmarks) => bookmarks.resume(&footprint, search),
        None => search(0),
    };
    place(first?).map(|(slot, cells)| (slot, cells.collect()))
}

impl Contents {
    #[inline]
    pub(crate) fn equips(&self, container: &Container) -> bool {
        match container.layout() {
            ContainerLayout::Slots(_) => true,
            ContainerLayout::Custom(name) => {
                self.policies.layouts.get(name).is_some_and(|layout| layout.equips())
            }
            ContainerLayout::List { .. } | ContainerLayout::Grid { .. } => false,
        }
    }

    /// Whether it equips, and is inside an item.
    #[inline]
    pub(crate) fn is_sockets(&self, container: &Container) -> bool {
        container.bag().is_some() && self.equips(container)
    }

    /// The largest stack that a container takes in one slot, whatever the item's Stack says.
    #[inline]
    pub(crate) fn slot_limit(&self, container: &Container) -> u32 {
        match container.rules().max_stack {
            Some(limit) => limit.max(1),
            None if self.is_sockets(container) => 1,
            None => u32::MAX,
        }
    }

    /// The cells that the item would cover in a slot, whether or not they are free.
    pub(crate) fn cells(&self, container: &Container, item: &Item, slot: &Slot) -> Option<Cells> {
        match (container.layout(), slot) {
            (ContainerLayout::List { slots }, Slot::Index(index)) => {
                (*index < slots.unwrap_or(u32::MAX)).then_some(Cells::One(*index))
            }
            (ContainerLayout::Grid { width, height }, Slot::Cell { x, y, rotation }) => {
                let footprint =
                    rotations(item).contains(rotation).then(|| Footprint::of(item, *rotation))?;
                footprint.at((*x).into(), (*y).into(), (*width, *height)).map(Iterator::collect)
            }
            (ContainerLayout::Slots(names), Slot::Named(name)) => {
                let equipment = item.definition().get::<EquipmentFragment>()?;
                let fits =
                    names.contains(name) && equipment.slots.iter().any(|slot| name.matches(slot));
                let is_covered = |other: &Tag| {
                    other == name || equipment.blocks.iter().any(|blocked| other.matches(blocked))
                };
                let covered = (0..).zip(names).filter(|(_, other)| is_covered(other));
                fits.then(|| covered.map(|(cell, _)| cell).collect())
            }
            (ContainerLayout::Custom(name), _) => {
                let layout = self.policies.layouts.get(name)?;
                layout.cells(item, slot, self.site(container)).map(Cells::from_iter)
            }
            _ => None,
        }
    }

    /// The cells that the item would cover in a slot, if all of them are free.
    pub(crate) fn free_cells(
        &self,
        container: &Container,
        item: &Item,
        slot: &Slot,
    ) -> Result<Cells, Refusal> {
        let cells = self.cells(container, item, slot).ok_or_else(|| refusal!(DoesNotFit, item))?;
        if container.taken.are_free(cells.iter().copied()) {
            Ok(cells)
        } else {
            Err(refusal!(SlotTaken, item))
        }
    }

    /// The slots of a named or custom layout that the item could have, free or not.
    pub(crate) fn offered_slots(&self, container: &Container, item: &Item) -> Vec<(Slot, Cells)> {
        let slots = match container.layout() {
            ContainerLayout::Slots(names) => names.iter().cloned().map(Slot::Named).collect(),
            ContainerLayout::Custom(name) => {
                let layout = self.policies.layouts.get(name);
                layout.map_or_else(Vec::new, |layout| layout.slots(item, self.site(container)))
            }
            ContainerLayout::List { .. } | ContainerLayout::Grid { .. } => Vec::new(),
        };
        slots
            .into_iter()
            .filter_map(|slot| self.cells(container, item, &slot).map(|cells| (slot, cells)))
            .collect()
    }

    /// The first free slot that `ask` accepts, with `ask`'s result. `ask` gets a slot only if the
    /// container has custom rules. If both `ask` and the layout refuse, `ask`'s refusal is returned.
    #[inline]
    pub(crate) fn accepted_slot<T>(
        &self,
        container: &Container,
        item: &Item,
        ask: impl Fn(Option<&Slot>) -> Result<T, Refusal>,
    ) -> Result<(T, (Slot, Cells)), Refusal> {
        if !self.has_rules(container) {
            return Ok((ask(None)?, self.free_slot(container, item)?));
        }
        let first = self.free_slot(container, item);
        let refusal = match ask(first.as_ref().ok().map(|(slot, _)| slot)) {
            Ok(value) => return Ok((value, first?)),
            Err(refusal) => refusal,
        };
        let free = self.offered_slots(container, item).into_iter();
        let free = free.filter(|(_, cells)| container.taken.are_free(cells.iter().copied()));
        free.skip(1).find_map(|place| Some((ask(Some(&place.0)).ok()?, place))).ok_or(refusal)
    }

    /// The first slot with room for the item.
    pub(crate) fn free_slot(
        &self,
        container: &Container,
        item: &Item,
    ) -> Result<(Slot, Cells), Refusal> {
        let taken = &container.taken;
        let found = match *container.layout() {
            ContainerLayout::List { slots } => taken
                .free_in(0..slots.unwrap_or(u32::MAX))
                .next()
                .map(|index| (Slot::Index(index), Cells::One(index))),
            // An item is turned only if it fits nowhere as it is.
            ContainerLayout::Grid { width, height } => rotations(item)
                .iter()
                .find_map(|&rotation| first_fit(container, (width, height), item, rotation)),
            ContainerLayout::Slots(_) | ContainerLayout::Custom(_) => {
                let offered = self.offered_slots(container, item);
                if offered.is_empty() {
                    return Err(refusal!(DoesNotFit, item));
                }
                offered.into_iter().find(|(_, cells)| taken.are_free(cells.iter().copied()))
            }
        };
        found.ok_or_else(|| refusal!(NoRoom, item))
    }

    /// Fills `found` with the stacks that `item` can join, lowest slot first, leaving out `except`. It
    /// may stop once they have room for `count` items. A stack is full at `limit`.
    #[inline]
    pub(crate) fn open_stacks(
        &self,
        container: &Container,
        (item, count): (&Item, u32),
        limit: u32,
        except: Option<Handle>,
        found: &mut Vec<Key>,
    ) {
        let is_alike = |key: &Key| {
            let stack = &self.items[*key];
            stack.count() < limit && Some(stack.handle()) != except && stack.stacks_with(item)
        };
        found.clear();
        let Some(index) = &container.open_stacks else {
            for index in memchr::memchr_iter(Opening::for_more(item).0, &container.openings) {
                found.extend(Some(container.members[index]).filter(is_alike));
            }
            return found.sort_unstable_by(|a, b| self.items[*a].slot.cmp(&self.items[*b].slot));
        };
        let mut left = count;
        for key in index.like(item).filter_map(|stack| self.items.key(stack)).filter(is_alike) {
            found.push(key);
            left = left.saturating_sub(limit - self.items[key].count());
            if left == 0 {
                break;
            }
        }
    }
}

//! Putting on and taking off.

use item_core::Handle;

use super::Transaction;
use crate::contents::Key;
use crate::place::Position;
use crate::refusal::refusal;
use crate::{ContainerId, Destination, EquipmentState, OwnerId, Refusal, Slot};

impl Transaction<'_> {
    /// Puts an item in a free equipment slot of its owner's. If none is free, it takes the place of
    /// what is in the way, which is unequipped. An item that is equipped stays as it is.
    ///
    /// To choose the slot, use [`move_to`](Transaction::move_to).
    pub fn equip(&mut self, item: Handle) -> Result<(), Refusal> {
        let (key, owner) = self.owned(item)?;
        let placed = &self.items[key];
        if placed.state.is_some() {
            return Ok(());
        }
        let mut choices: Vec<(ContainerId, Slot, Vec<Handle>)> = Vec::new();
        let tops = self.tops(owner.into()).filter(|top| !self.barred.contains(&top.id()));
        for container in
            tops.flat_map(|top| self.inwards(top)).filter(|container| self.equips(container))
        {
            for (slot, cells) in self.offered_slots(container, placed) {
                let in_the_way = self.items_in(container.id()).filter(|worn| {
                    self.covered(worn).as_slice().iter().any(|cell| cells.as_slice().contains(cell))
                });
                choices.push((
                    container.id(),
                    slot,
                    in_the_way.map(|worn| worn.handle()).collect(),
                ));
            }
        }
        choices.sort_by_key(|(.., in_the_way)| in_the_way.len());

        let (mut first, fallback) = (None, refusal!(NotEquippable, placed));
        for (container, slot, in_the_way) in choices {
            let outcome = self.attempt(|tx| {
                let mut load = tx.lift(key);
                load.merges = false;
                let displaced = in_the_way
                    .iter()
                    .map(|worn| Ok(tx.lift(tx.key(*worn)?)))
                    .collect::<Result<Vec<_>, Refusal>>()?;
                tx.put(load, &Destination::Slot(container, slot))?;
                displaced.into_iter().try_for_each(|load| tx.stow(load, owner).map(drop))
            });
            match outcome {
                Ok(()) => return Ok(()),
                Err(refusal) => _ = first.get_or_insert(refusal),
            }
        }
        Err(first.unwrap_or(fallback))
    }

    /// Moves an equipped item to another of its owner's containers. Returns the stack that it is in.
    pub fn unequip(&mut self, item: Handle) -> Result<Handle, Refusal> {
        let (key, owner) = self.owned(item)?;
        self.items[key].state.ok_or_else(|| refusal!(NotEquipped, self.items[key]))?;
        self.attempt(|tx| {
            let load = tx.lift(key);
            tx.stow(load, owner)
        })
    }

    /// Holsters or draws an equipped item.
    pub fn set_equipment_state(
        &mut self,
        item: Handle,
        state: EquipmentState,
    ) -> Result<(), Refusal> {
        let key = self.key(item)?;
        let item = &self.items[key];
        item.state.ok_or_else(|| refusal!(NotEquipped, item))?;
        let (at, cells) = (Position { state: Some(state), ..item.position() }, self.covered(item));
        self.ledger.lift(key);
        self.ledger.place(key, at, cells);
        Ok(())
    }

    fn stow(
        &mut self,
        mut load: super::placement::Load,
        owner: OwnerId,
    ) -> Result<Handle, Refusal> {
        load.may_equip = false;
        self.put(load, &Destination::Owner(owner))
    }

    fn owned(&self, item: Handle) -> Result<(Key, OwnerId), Refusal> {
        let key = self.key(item)?;
        let item = &self.items[key];
        Ok((key, self.owner_of(item.container).ok_or_else(|| refusal!(NoOwner, item))?))
    }
}

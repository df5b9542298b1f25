//! Putting on and taking off.

use item_core::Handle;

use super::Transaction;
use super::placement::Transfer;
use crate::contents::{Cells, Key};
use crate::place::Position;
use crate::refusal::refusal;
use crate::{ContainerId, Destination, EquipmentState, OwnerId, Refusal, Slot};

impl Transaction<'_> {
    /// Puts an item in a free equipment slot of its owner's. If none is free, it takes the place of
    /// what is in the way, which is unequipped. An item that is equipped stays as it is.
    ///
    /// To choose the slot, use [`equip_at`](Transaction::equip_at).
    pub fn equip(&mut self, item: Handle) -> Result<(), Refusal> {
        let (key, owner) = self.owned(item)?;
        let placed = &self.items[key];
        if placed.state.is_some() {
            return Ok(());
        }
        let mut choices: Vec<(ContainerId, Slot, Vec<Handle>)> = Vec::new();
        let tops = self.top_containers(owner.into()).filter(|top| !self.would_lose(top, owner));
        let all = tops.flat_map(|top| self.inwards(top));
        for container in all.filter(|to| self.equips(to) && !self.is_within_apart(to)) {
            for (slot, cells) in self.offered_slots(container, placed) {
                choices.push((container.id(), slot, self.in_the_way(container.id(), &cells, item)));
            }
        }
        choices.sort_by_key(|(.., in_the_way)| in_the_way.len());

        let (mut first, fallback) = (None, refusal!(NotEquippable, placed));
        for (container, slot, in_the_way) in choices {
            match self.displace(key, (container, slot), &in_the_way, owner) {
                Ok(()) => return Ok(()),
                Err(refusal) => _ = first.get_or_insert(refusal),
            }
        }
        Err(first.unwrap_or(fallback))
    }

    /// Puts an item in this equipment slot. All that is in its way goes to the container's owner, as
    /// a sword and a shield do for a two-handed sword.
    pub fn equip_at(
        &mut self,
        item: Handle,
        container: ContainerId,
        slot: Slot,
    ) -> Result<(), Refusal> {
        let (key, to) = (self.key(item)?, self.existing(container)?);
        let placed = &self.items[key];
        let owner = self.owner_of(container).filter(|_| self.equips(to));
        let owner = owner.ok_or_else(|| refusal!(NotEquippable, placed))?;
        let cells = self.cells(to, placed, &slot).ok_or_else(|| refusal!(DoesNotFit, placed))?;
        let in_the_way = self.in_the_way(container, &cells, item);
        self.displace(key, (container, slot), &in_the_way, owner)
    }

    /// The items that cover any of these cells, other than `except`.
    fn in_the_way(&self, container: ContainerId, cells: &Cells, except: Handle) -> Vec<Handle> {
        let overlapping = self
            .items_in(container)
            .filter(|worn| self.covered(worn).iter().any(|cell| cells.contains(cell)));
        overlapping.map(|worn| worn.handle()).filter(|worn| *worn != except).collect()
    }

    fn displace(
        &mut self,
        key: Key,
        to: (ContainerId, Slot),
        others: &[Handle],
        owner: OwnerId,
    ) -> Result<(), Refusal> {
        self.atomically(|tx| {
            let mut transfer = tx.lift(key);
            transfer.merges = false;
            let displaced = others.iter().map(|worn| Ok(tx.lift(tx.key(*worn)?)));
            let displaced = displaced.collect::<Result<Vec<_>, Refusal>>()?;
            tx.put(transfer, &to.into())?;
            displaced.into_iter().try_for_each(|transfer| tx.stow(transfer, owner).map(drop))
        })
    }

    /// Moves an equipped item to another of its owner's containers. Returns the stack that it is in.
    pub fn unequip(&mut self, item: Handle) -> Result<Handle, Refusal> {
        let (key, owner) = self.owned(item)?;
        self.items[key].state.ok_or_else(|| refusal!(NotEquipped, self.items[key]))?;
        self.atomically(|tx| {
            let transfer = tx.lift(key);
            tx.stow(transfer, owner)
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

    fn stow(&mut self, mut transfer: Transfer, owner: OwnerId) -> Result<Handle, Refusal> {
        transfer.may_equip = false;
        self.put(transfer, &Destination::Owner(owner))
    }

    fn owned(&self, item: Handle) -> Result<(Key, OwnerId), Refusal> {
        let key = self.key(item)?;
        let item = &self.items[key];
        Ok((key, self.owner_of(item.container).ok_or_else(|| refusal!(NoOwner, item))?))
    }
}

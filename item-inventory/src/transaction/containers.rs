//! Operations on a container as a whole.

use std::cmp::Reverse;

use super::Transaction;
use super::gate::Candidate;
use super::held::holder_of;
use super::rolling::Overflow;
use crate::contents::{Footprint, Key};
use crate::fragments::{DisplayFragment, RarityFragment};
use crate::place::Position;
use crate::{
    ContainerId, ContainerLayout, ContainerSpec, Destination, ItemExt, Placed, Refusal, Rotation,
    Slot,
};

/// Which checks are skipped when items are put back in their container.
#[derive(Clone, Copy)]
pub(super) struct Readmission {
    pub skips_prerequisites: bool,
    /// A stack that was stored above the container's limit stays, unless the limit has just fallen.
    pub keeps_size: bool,
    pub overflow: Overflow,
}

impl Transaction<'_> {
    /// Adds an empty container. It is refused if it names a layout or rule that is not registered.
    pub fn add_container(&mut self, spec: ContainerSpec) -> Result<ContainerId, Refusal> {
        self.verify_spec(&spec)?;
        let id = ContainerId::of(self.ledger.spend_handle()?);
        self.ledger.open(id, spec);
        Ok(id)
    }

    /// Removes an empty container that is not a bag.
    pub fn remove_container(&mut self, container: ContainerId) -> Result<(), Refusal> {
        self.verify_no_bag(container)?;
        if !self.containers[&container].is_empty() {
            return Err(Refusal::NotEmpty);
        }
        self.ledger.close(container);
        Ok(())
    }

    /// Changes the layout, rules, tag or owner of a container that is not a bag. `change` is given the
    /// present spec. Every item must pass the new rules, and keeps its slot if it can.
    ///
    /// ```
    /// # use item_inventory::{ContainerLayout, ContainerSpec, Inventory};
    /// # let mut world = Inventory::new(item_core::Catalog::default());
    /// let stash = world.add_container(ContainerSpec::grid(4, 4).tag("Stash"))?;
    /// let larger = ContainerLayout::Grid { width: 8, height: 8 };
    /// world.transact(|tx| tx.change_container(stash, |spec| spec.layout(larger)))?;
    /// assert_eq!(world.find_container(None, "Stash"), Some(stash));
    /// # Ok::<(), item_inventory::Refusal>(())
    /// ```
    pub fn change_container(
        &mut self,
        container: ContainerId,
        change: impl FnOnce(ContainerSpec) -> ContainerSpec,
    ) -> Result<(), Refusal> {
        self.verify_no_bag(container)?;
        if self.containers[&container].is_recovery() {
            return Err(Refusal::TakeOnly);
        }
        let before = &self.containers[&container];
        let spec = change(before.spec.clone());
        self.verify_spec(&spec)?;
        let (has_same_owner, holder) = (before.spec.owner == spec.owner, holder_of(before));
        let is_readable = self.verify_contents_readable(container);
        self.atomically(|tx| {
            let (keys, mut options) = tx.respecify(container, spec);
            if holder != holder_of(&tx.containers[&container]) {
                is_readable?;
            }
            options.skips_prerequisites &= has_same_owner;
            tx.readmit_all(keys, container, options)
        })
    }

    /// Lifts all that is directly in a container, and changes the container.
    pub(super) fn respecify(
        &mut self,
        id: ContainerId,
        spec: ContainerSpec,
    ) -> (Vec<Key>, Readmission) {
        let keys = self.lift_all(id);
        let (did_equip, limit) =
            (self.equips(&self.containers[&id]), self.slot_limit(&self.containers[&id]));
        self.ledger.respecify(id, spec);
        let now = &self.containers[&id];
        let (skips_prerequisites, keeps_size) =
            (did_equip || !self.equips(now), self.slot_limit(now) >= limit);
        (keys, Readmission { skips_prerequisites, keeps_size, overflow: Overflow::Never })
    }

    /// Sorts by rarity rank, highest first, then category, name and count. In a grid the largest
    /// items go first. Stacks are not merged.
    pub fn sort(&mut self, container: ContainerId) -> Result<(), Refusal> {
        let is_grid = matches!(self.existing(container)?.layout(), ContainerLayout::Grid { .. });
        self.sort_by_key(container, |item| {
            let area = is_grid.then(|| Footprint::of(item, Rotation::None).area());
            let rank = item.definition().get::<RarityFragment>().map_or(0, |rarity| rarity.rank);
            let display = item.definition().get::<DisplayFragment>();
            let category = display.and_then(|display| display.category.clone());
            let name = item.display_name().to_owned();
            (Reverse((area, rank)), category.is_none(), category, name, Reverse(item.count()))
        })
    }

    /// Puts the items in the first free slots, lowest key first. It is refused if they do not all fit
    /// in that order.
    pub fn sort_by_key<K: Ord>(
        &mut self,
        container: ContainerId,
        mut key: impl FnMut(&Placed) -> K,
    ) -> Result<(), Refusal> {
        self.existing(container)?;
        self.atomically(|tx| {
            let mut lifted = tx.lift_all(container);
            lifted.sort_by_cached_key(|item| key(&tx.items[*item]));
            for key in lifted {
                let (to, item) = (&tx.containers[&container], &tx.items[key]);
                let obeys = |slot: Option<&Slot>| {
                    tx.obeys_rules(Candidate::staying(item, container, slot), to, true)
                };
                // The item is in the container already, so a rule counts only if it accepts the old
                // slot and not the new.
                let ask = |slot: Option<&Slot>| match slot.map(|_| obeys(slot)) {
                    Some(Err(refusal)) if obeys(Some(&item.slot)).is_ok() => Err(refusal),
                    _ => Ok(()),
                };
                let ((), (slot, cells)) = tx.accepted_slot(to, item, ask)?;
                tx.ledger.place(key, Position { slot, ..tx.items[key].position() }, cells);
            }
            Ok(())
        })
    }

    /// Lifts the items that are directly in a container, and returns them by slot.
    pub(super) fn lift_all(&mut self, container: ContainerId) -> Vec<Key> {
        let items = self.items_in(container);
        let keys: Vec<Key> = items.filter_map(|item| self.items.key(item.handle())).collect();
        keys.iter().for_each(|key| self.ledger.lift(*key));
        keys
    }

    /// Puts lifted items back in their container, each in its old slot if it can.
    pub(super) fn readmit_all(
        &mut self,
        keys: Vec<Key>,
        container: ContainerId,
        options: Readmission,
    ) -> Result<(), Refusal> {
        let (mut displaced, in_place) =
            (Vec::new(), Readmission { overflow: Overflow::Never, ..options });
        for key in keys {
            let to = (container, self.items[key].slot.clone()).into();
            if self.atomically(|tx| tx.readmit(key, &to, in_place)).is_err() {
                displaced.push(key);
            }
        }
        displaced.into_iter().try_for_each(|key| self.readmit(key, &container.into(), options))
    }

    /// Puts a lifted item down whole, checked as if it came from outside.
    fn readmit(&mut self, key: Key, to: &Destination, options: Readmission) -> Result<(), Refusal> {
        let mut transfer = self.lift(key);
        (transfer.merges, transfer.from, transfer.overflow) = (false, None, options.overflow);
        (transfer.skips_prerequisites, transfer.keeps_size) =
            (options.skips_prerequisites, options.keeps_size);
        self.put(transfer, to).map(drop)
    }

    fn verify_spec(&self, spec: &ContainerSpec) -> Result<(), Refusal> {
        let invalid =
            |cause: &str| Refusal::invalid(format_args!("this container cannot be made: {cause}"));
        spec.verify().map_err(|cause| invalid(&cause))?;
        if self.policies.assumes_apart(spec) {
            // It would be set apart only from its next load on.
            return Err(invalid("`assume_set_apart` has its tag, so give it `.set_apart()`"));
        }
        self.policies.verify_container(&spec.layout, &spec.rules)
    }

    fn verify_no_bag(&self, container: ContainerId) -> Result<(), Refusal> {
        match self.existing(container)?.bag() {
            Some(_) => Err(Refusal::invalid(
                "a bag's container is its item's; destroy the item, or change its definition",
            )),
            None => Ok(()),
        }
    }
}

//! Puts items back where they were, under a catalog that may have changed.

use std::fmt;
use std::num::NonZeroU32;

use item_core::{Catalog, Definition, DefinitionId, Fragments, Handle};
use rustc_hash::FxHashSet;

use super::Ledger;
use crate::contents::{Cells, Key};
use crate::item_ext::bulk;
use crate::limits::{MAX_NESTING, MAX_STACKS};
use crate::place::Position;
use crate::{Container, ContainerId, EquipmentState, ItemExt, OwnerId, Placed, Refusal, Slot};

/// What a load or a new catalog could not put back.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Loaded {
    recovered: Vec<Recovered>,
    pub(crate) doubled: Vec<Doubled>,
}

impl Loaded {
    /// The items that have just gone to a recovery list.
    pub fn recovered(&self) -> &[Recovered] {
        &self.recovered
    }

    /// The items that a [`Keeper`](crate::Keeper) has left out, since their handles are in use.
    pub fn doubled(&self) -> &[Doubled] {
        &self.doubled
    }
}

/// An item of a joining owner that someone else has too. It is not in the inventory, nor is what it holds, and each
/// save has it as it came.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Doubled {
    /// The item.
    pub item: Handle,
    /// What it is.
    pub definition: DefinitionId,
    /// Who has the other one. `None` if that is in an unowned container.
    pub holder: Option<OwnerId>,
}

impl fmt::Display for Doubled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let holder =
            self.holder.map_or("an unowned container".to_owned(), |owner| format!("owner {owner}"));
        write!(f, "{} (item {}) is set aside: {holder} has it too", self.definition, self.item)
    }
}

/// An item that went to its owner's [recovery](crate::Contents::recovery) list.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recovered {
    /// The item.
    pub item: Handle,
    /// What it is.
    pub definition: DefinitionId,
    /// Whose it is.
    pub owner: Option<OwnerId>,
    /// Where it was.
    pub from: ContainerId,
    /// Why it is no longer there.
    pub misfit: Misfit,
    /// What exactly is missing or wrong, where the misfit does not say.
    detail: Option<String>,
}

/// Why an item could not be put back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Misfit {
    /// The catalog lacks its definition. It can be taken out once that is back.
    UnknownDefinition,
    /// The stack was over its limit, and this much of it found no free slot in its container, or no
    /// handle. Taking it out splits it.
    StackTooLarge,
    /// Its container has no place for it.
    NoRoom,
    /// The item that it was in is no longer a bag. If that bag was closed to its owner, this goes to the
    /// [hidden list](crate::Contents::hidden_recovery).
    BagGone,
    /// Its container names a layout or rule that is not registered. The container stays, and takes
    /// nothing until a build has them.
    NotRegistered,
    /// Its list of modules cannot be loaded, or could not be saved again. The item shows no modules,
    /// and is saved with the list as it came. It can be taken out once a build can do both.
    BadModules,
}

impl fmt::Display for Recovered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let why = match self.misfit {
            Misfit::UnknownDefinition => "the catalog lacks its definition",
            Misfit::StackTooLarge => "the stack is over its limit",
            Misfit::NoRoom => "its container has no place for it",
            Misfit::BagGone => "what it was in is no longer a bag",
            Misfit::NotRegistered => "its container cannot be used",
            Misfit::BadModules => "its modules cannot be used",
        };
        write!(f, "{} (item {}) was recovered: {why}", self.definition, self.item)?;
        self.detail.iter().try_for_each(|detail| write!(f, ": {detail}"))
    }
}

/// A lifted item that is to be put back at its last position.
pub(crate) struct Lifted {
    pub key: Key,
    pub owner: Option<OwnerId>,
    /// How many bags were around it.
    pub depth: u8,
}

/// The definition with this id, or one without fragments if the catalog lacks it.
pub(crate) fn definition_in(catalog: &Catalog, id: &DefinitionId) -> Definition {
    catalog.get(id).cloned().unwrap_or_else(|| Definition::new(id.clone(), Fragments::new()))
}

impl Ledger {
    /// Puts lifted items back, checking only layouts and the items' own stack limits. Rules, a
    /// container's largest stack and prerequisites apply only to items that arrive.
    ///
    /// What is recovered from one of the bags that `were_closed` goes to the hidden list.
    pub(crate) fn restore(
        &mut self,
        items: &[Lifted],
        were_closed: &FxHashSet<ContainerId>,
    ) -> Result<Loaded, Refusal> {
        let (mut displaced, mut oversized) = (Vec::new(), Vec::new());
        for lifted in items {
            let item = &self.contents.items[lifted.key];
            if item.count() > item.max_stack() {
                oversized.push(lifted);
            }
            let old_slot = |container| self.contents.free_cells(container, item, &item.slot).ok();
            match self.former_container(lifted).ok().and_then(old_slot) {
                Some(cells) => self.put_back(lifted.key, item.container, item.slot.clone(), cells),
                None => displaced.push(lifted),
            }
        }

        // Only now is it known which slots are free.
        let mut loaded = Loaded::default();
        let mut recover = |ledger: &mut Ledger, lifted: &Lifted, misfit| {
            let container = ledger.contents.items[lifted.key].container;
            let is_hidden = ledger.is_closed(container)
                || ledger.around(container).any(|outer| were_closed.contains(&outer));
            ledger.send_to_recovery(lifted, misfit, is_hidden).map(|own| loaded.recovered.push(own))
        };
        for lifted in displaced {
            let item = &self.contents.items[lifted.key];
            let other_slot =
                |container| self.contents.free_slot(container, item).map_err(|_| Misfit::NoRoom);
            match self.former_container(lifted).and_then(other_slot) {
                Ok((slot, cells)) => self.put_back(lifted.key, item.container, slot, cells),
                Err(misfit) => recover(self, lifted, misfit)?,
            }
        }

        // Oversized stacks come last, so that their parts take no slot that another item needs.
        for lifted in oversized {
            let container = &self.contents.containers[&self.contents.items[lifted.key].container];
            if !container.is_recovery() && !self.split_in_place(lifted.key) {
                recover(self, lifted, Misfit::StackTooLarge)?;
            }
        }
        Ok(loaded)
    }

    /// Splits a stack that is over its limit into the free slots of its container, and tells whether
    /// all of it has a place. If not, the stack is left lifted, with the items that have none.
    fn split_in_place(&mut self, key: Key) -> bool {
        let item = &self.contents.items[key];
        let (at, limit) = (item.position(), item.max_stack());
        let container = &self.contents.containers[&at.container];
        let size = limit.min(self.contents.slot_limit(container));
        // A part in another equipment slot would give its grants again.
        let most_parts = if self.contents.equips(container) { 0 } else { MAX_STACKS };
        for _ in 0..most_parts {
            let item = &self.contents.items[key];
            let excess = item.count() - limit;
            let free = self.contents.free_slot(&self.contents.containers[&at.container], item);
            let Ok((slot, cells)) = free else { break };
            if !self.split_off(key, excess.min(size), Position { slot, ..at.clone() }, cells) {
                break;
            }
        }

        let item = &self.contents.items[key];
        let (fits, cells) = (item.count() <= limit, self.contents.covered(item));
        self.lift(key);
        if fits {
            let key = self.with_its_container(key, &at);
            self.place(key, at, cells);
        } else {
            self.split_off(key, limit, at, cells);
        }
        fits
    }

    /// Splits `count` items off into a new stack. Returns false if `count` is 0 or there is no handle.
    fn split_off(&mut self, key: Key, count: u32, at: Position, cells: Cells) -> bool {
        let Some(count) = NonZeroU32::new(count) else { return false };
        let Ok(handle) = self.spend_handle() else { return false };
        let mut part = self.contents.items[key].copy_as(handle);
        part.set_count(count);
        self.set_count(key, self.contents.items[key].count() - count.get());
        let part = self.add(part, at.clone());
        self.place(part, at, cells);
        self.note_poured(self.contents.items[key].handle(), handle, count.get());
        true
    }

    /// Puts a lifted item in its owner's recovery list.
    fn send_to_recovery(
        &mut self,
        lifted: &Lifted,
        misfit: Misfit,
        is_hidden: bool,
    ) -> Result<Recovered, Refusal> {
        let item = &self.contents.items[lifted.key];
        let recovered = Recovered {
            item: item.handle(),
            definition: item.definition().id().clone(),
            owner: lifted.owner,
            from: item.container,
            misfit,
            detail: self.detail(item, misfit),
        };
        self.recover_as(lifted.key, lifted.owner, is_hidden).map(|()| recovered)
    }

    /// The container that the item was in, or why the item cannot go back there.
    fn former_container(&self, lifted: &Lifted) -> Result<&Container, Misfit> {
        let item = &self.contents.items[lifted.key];
        match self.contents.container(item.container) {
            Some(list) if list.is_recovery() => Ok(list),
            _ if self.contents.bad_modules.contains_key(&item.handle()) => Err(Misfit::BadModules),
            _ if item.definition().fragments().is_empty()
                && self.contents.catalog.get(item.definition().id()).is_none() =>
            {
                Err(Misfit::UnknownDefinition)
            }
            None => Err(Misfit::BagGone),
            Some(container) if self.unregistered(container).is_some() => Err(Misfit::NotRegistered),
            _ if usize::from(lifted.depth) >= MAX_NESTING && bulk(item.definition()).is_bag => {
                Err(Misfit::NoRoom)
            }
            Some(container) => Ok(container),
        }
    }

    pub(crate) fn unregistered(&self, container: &Container) -> Option<Refusal> {
        self.contents.policies.verify_container(container.layout(), container.rules()).err()
    }

    fn detail(&self, item: &Placed, misfit: Misfit) -> Option<String> {
        match misfit {
            Misfit::BadModules => Some(self.contents.bad_modules[&item.handle()].cause.clone()),
            Misfit::NotRegistered => {
                Some(self.unregistered(self.contents.container(item.container)?)?.to_string())
            }
            _ => None,
        }
    }

    fn put_back(&mut self, key: Key, container: ContainerId, slot: Slot, cells: Cells) {
        let is_equipped = self.contents.equips(&self.contents.containers[&container]);
        let state =
            is_equipped.then(|| self.contents.items[key].state.unwrap_or(EquipmentState::Worn));
        self.place(key, Position { container, slot, state }, cells);
    }
}

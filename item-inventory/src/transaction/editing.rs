//! An item's state changes.

use item_core::__internal::save_and_report;
use item_core::{Handle, Item, StateModule};

use super::Transaction;
use super::gate::Cargo;
use crate::fragments::NestedContainerFragment;
use crate::refusal::refusal;
use crate::{Container, ItemExt, Refusal};

impl Transaction<'_> {
    /// Edits one module of a whole stack, and returns what `edit` does. It is refused if the item has
    /// no such module, or as [`edit_item`](Transaction::edit_item) is.
    pub fn edit<M: StateModule, T>(
        &mut self,
        item: Handle,
        edit: impl FnOnce(&mut M) -> T,
    ) -> Result<T, Refusal> {
        self.edit_item(item, |item| {
            item.try_get::<M>()?;
            match item.get_mut() {
                Some(module) => Ok(edit(module)),
                None => Err(refusal!(NoModule, item, module: M::NAME)),
            }
        })
    }

    /// Gives a whole stack this module, in place of the one of its type if it has one. It is refused
    /// while that one is held, or as [`edit_item`](Transaction::edit_item) is.
    pub fn set_module<M: StateModule>(&mut self, item: Handle, module: M) -> Result<(), Refusal> {
        self.edit_item(item, |item| {
            match item.get_mut() {
                Some(old) => *old = module,
                None => _ = item.add(module)?,
            }
            Ok(())
        })
    }

    /// Edits the modules, numbers and tags of a whole stack. [`single_out`](Transaction::single_out)
    /// gives one item of it.
    ///
    /// It is refused if the result could not be saved, if it has another count, or if it would break
    /// a rule of its container. An edit of a host is refused if something in it would no longer fit.
    pub fn edit_item<T>(
        &mut self,
        item: Handle,
        edit: impl FnOnce(&mut Item) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let key = self.key(item)?;
        let before = &self.items[key];
        self.verify_not_recovered(before)?;
        let (mut edited, at) = (before.item.clone(), before.position());
        let value = edit(&mut edited)?;
        verify(before, &edited)?;
        if edited == before.item && edited.dirty_marks() == before.dirty_marks() {
            return Ok(value);
        }
        self.attempt(|tx| {
            let guests = tx.obedient_guests(key);
            tx.ledger.lift(key);
            let container = &tx.containers[&at.container];
            let obeys = |item: &Item| {
                tx.obeys_rules(Cargo::staying(item, at.container, Some(&at.slot)), container, true)
            };
            // A rule that the item was already breaking, as after a new catalog, does not freeze it.
            obeys(&edited).or_else(|refusal| {
                if obeys(&tx.items[key]).is_ok() { Err(refusal) } else { Ok(()) }
            })?;
            let cells = tx.free_cells(container, &edited, &at.slot)?;
            tx.ledger.replace(key, edited);
            tx.ledger.place(key, at, cells);
            tx.refit_guests(key, &guests)?;
            Ok(value)
        })
    }

    /// Makes a whole stack one of another definition, with the same handle, modules, numbers and
    /// tags. No creation hook runs.
    ///
    /// It passes the gate as a new item would, and keeps its slot if it can. So does all that is in
    /// it, and so a bag can become what is no bag only while it is empty.
    pub fn transform(&mut self, item: Handle, definition: impl AsRef<str>) -> Result<(), Refusal> {
        let key = self.key(item)?;
        let before = &self.items[key];
        self.verify_not_recovered(before)?;
        let (mut after, at) = (before.item.clone(), before.position());
        after.set_definition(self.item_definition(definition.as_ref())?.clone());
        let bag = after.definition().get::<NestedContainerFragment>().map(|bag| bag.spec());
        if after.count() > after.max_stack() {
            return Err(refusal!(StackFull, after, limit: after.max_stack()));
        }
        if bag.is_none() && self.holds_anything(before) {
            return Err(Refusal::NotEmpty);
        }
        let (inner, container) = (before.inner_container(), at.container);
        self.attempt(|tx| {
            let Some((inner, spec)) = inner.zip(bag) else {
                tx.ledger.remove(key);
                let key = tx.ledger.add(after, at);
                return tx.readmit_all(vec![key], container, false);
            };
            let guests: Vec<Handle> = tx.items_in(inner).map(|guest| guest.handle()).collect();
            let guests = tx.lift_all(&guests)?;
            tx.ledger.lift(key);
            tx.ledger.replace(key, after);
            let did_equip = tx.equips(&tx.containers[&inner]);
            tx.ledger.respecify(inner, spec);
            let stays = did_equip || !tx.equips(&tx.containers[&inner]);
            tx.readmit_all(vec![key], container, false)?;
            tx.readmit_all(guests, inner, stays)
        })
    }

    pub(super) fn verify_not_recovered(&self, item: &crate::Placed) -> Result<(), Refusal> {
        if self.root(item.container).is_some_and(Container::is_recovery) {
            Err(Refusal::TakeOnly)
        } else {
            Ok(())
        }
    }
}

/// Refuses what the game's code may not make of an item. An item that could not be saved would fail
/// the whole save, long after the mistake.
pub(super) fn verify(before: &Item, after: &Item) -> Result<(), Refusal> {
    let is_same_kind =
        std::ptr::eq(before.definition().fragments(), after.definition().fragments());
    if !is_same_kind || before.handle() != after.handle() || before.count() != after.count() {
        return Err(Refusal::invalid(
            "an edit cannot change an item's handle, definition or count",
        ));
    }
    // A module's own `PartialEq` may overlook a field that is saved.
    let may_differ =
        || after.revision() != before.revision() || after.modules() != before.modules();
    if !after.modules().is_empty() && may_differ() {
        save_and_report(after.modules(), drop).map_err(Refusal::invalid)?;
    }
    Ok(())
}

//! An item's state changes.

use item_core::__internal::save_and_report;
use item_core::{Handle, Item, StateModule};

use super::Transaction;
use super::gate::Cargo;
use crate::refusal::refusal;
use crate::{Container, Refusal};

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

    /// Edits the modules, numbers and tags of a whole stack. [`single_out`](Transaction::single_out)
    /// gives one item of it.
    ///
    /// It is refused if the result could not be saved, if it has another count, or if it would break
    /// a rule of its container.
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
            tx.ledger.lift(key);
            let container = &tx.containers[&at.container];
            let obeys = |item: &Item| {
                tx.obeys_rules(
                    Cargo {
                        item,
                        count: item.count(),
                        from: Some(at.container),
                        is_qualified: true,
                    },
                    container,
                    true,
                )
            };
            // A rule that the item was already breaking, as after a new catalog, does not freeze it.
            obeys(&edited).or_else(|refusal| {
                if obeys(&tx.items[key]).is_ok() { Err(refusal) } else { Ok(()) }
            })?;
            let cells = tx.free_cells(container, &edited, &at.slot)?;
            tx.ledger.replace(key, edited);
            tx.ledger.place(key, at, cells);
            Ok(value)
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

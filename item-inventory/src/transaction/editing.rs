//! Edits and transformations of an item.

use item_core::__internal::save_and_report;
use item_core::{Item, StateModule};

use super::containers::Readmission;
use super::gate::Candidate;
use super::held::is_unreadable;
use super::rolling::Overflow;
use super::{Target, Transaction};
use crate::refusal::refusal;
use crate::storable::verify_storable;
use crate::{Contents, ItemExt, Refusal};

impl Transaction<'_> {
    /// Edits one module of an item, and returns what `edit` does. It is refused if the item has no
    /// such module, or as [`edit_item`](Transaction::edit_item) is.
    pub fn edit<M: StateModule, T>(
        &mut self,
        item: impl Into<Target>,
        edit: impl FnOnce(&mut M) -> T,
    ) -> Result<T, Refusal> {
        self.edit_item(item, |item| {
            item.try_get::<M>()?;
            match item.get_mut() {
                Some(module) => Ok(edit(module)),
                None => Err(refusal!(NoModule, item, module: M::NAME.to_owned())),
            }
        })
    }

    /// Gives an item this module, in place of the one of its type if it has one. It is refused while
    /// that one is held, or as [`edit_item`](Transaction::edit_item) is.
    pub fn set_module<M: StateModule>(
        &mut self,
        item: impl Into<Target>,
        module: M,
    ) -> Result<(), Refusal> {
        self.edit_item(item, |item| {
            match item.get_mut() {
                Some(old) => *old = module,
                None => _ = item.add(module)?,
            }
            Ok(())
        })
    }

    /// Sets one field of a module whose type is not known here, as [`Item::set_field`] does. It is refused if the value
    /// does not fit, or as [`edit_item`](Transaction::edit_item) is.
    pub fn set_field(
        &mut self,
        item: impl Into<Target>,
        module: &str,
        path: &str,
        value: impl Into<serde_json::Value>,
    ) -> Result<(), Refusal> {
        self.edit_item(item, |item| item.set_field(module, path, value).map_err(Refusal::invalid))
    }

    /// Edits the modules, numbers and tags of an item. A stack of several is refused, unless it is
    /// named as a [`Target::WholeStack`].
    ///
    /// It is also refused if the result could not be stored and loaded again, if it has another count,
    /// or if it would break a rule of its container. An edit of a host is refused if something in it
    /// would no longer fit.
    pub fn edit_item<T>(
        &mut self,
        item: impl Into<Target>,
        edit: impl FnOnce(&mut Item) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let key = self.target(item.into())?;
        let before = &self.items[key];
        let (mut edited, at) = (before.item.clone(), before.position());
        let value = edit(&mut edited)?;
        self.verify_held_kept(before, &edited)?;
        let has_new_modules = self.finish_edit(before, &mut edited)?;
        if !has_new_modules
            && edited.numbers().eq(before.numbers())
            && (edited.tags(), edited.dirty_marks()) == (before.tags(), before.dirty_marks())
        {
            return Ok(value);
        }
        // An item that is unreadable already can be edited where it lies.
        let ignores_held =
            self.options.ignores_held || is_unreadable(before) || !is_unreadable(&edited);
        self.atomically(|tx| {
            let contained = tx.contents_passing_rules(key);
            tx.ledger.lift(key);
            let container = &tx.containers[&at.container];
            let obeys = |item: &Item| {
                let candidate = Candidate::staying(item, at.container, Some(&at.slot));
                tx.obeys_rules(Candidate { ignores_held, ..candidate }, container, true)
            };
            // A rule that the item was already breaking, as after a new catalog, does not block the
            // edit.
            let cells = match obeys(&edited) {
                Err(refusal) if obeys(&tx.items[key]).is_ok() => Err(refusal),
                _ => tx.free_cells(container, &edited, &at.slot),
            };
            tx.ledger.replace(key, edited);
            match cells {
                Ok(cells) => tx.ledger.place(key, at, cells),
                Err(refusal) => tx.recover_or(key, refusal)?,
            }
            tx.refit_contents(key, &contained)?;
            Ok(value)
        })
    }

    /// Makes an item one of another definition, with the same handle, modules, numbers and tags. No
    /// creation hook runs. A stack of several is refused, unless it is named as a
    /// [`Target::WholeStack`].
    ///
    /// The item and its contents pass the gate as new items would, and keep their slots if they can. A
    /// bag must be empty to become an item that is not a bag.
    pub fn transform(
        &mut self,
        item: impl Into<Target>,
        definition: impl AsRef<str>,
    ) -> Result<(), Refusal> {
        let key = self.target(item.into())?;
        let before = &self.items[key];
        self.verify_readable(before)?;
        let (mut after, at) = (before.item.clone(), before.position());
        after.set_definition(self.item_definition(definition.as_ref())?.clone());
        let bag = self.bag_spec(after.definition());
        let overflow = self.after_a_roll(Overflow::OnAnyMisfit);
        if overflow == Overflow::Never && after.count() > after.max_stack() {
            return Err(refusal!(StackFull, after, limit: after.max_stack()));
        }
        let (inner, container) = (before.inner_container(), at.container);
        let host_options = Readmission { skips_prerequisites: false, keeps_size: true, overflow };
        self.atomically(|tx| {
            let Some((inner, spec)) = inner.zip(bag) else {
                tx.require_empty(key)?;
                tx.ledger.remove(key);
                let key = tx.ledger.add(after, at);
                return tx.readmit_all(vec![key], container, host_options);
            };
            let (contained, options) = tx.respecify(inner, spec);
            tx.ledger.lift(key);
            tx.ledger.replace(key, after);
            tx.readmit_all(vec![key], container, host_options)?;
            tx.readmit_all(contained, inner, Readmission { overflow, ..options })
        })
    }
}

impl Contents {
    /// Validates an item that the game's code has edited, and tells whether its modules have changed.
    /// It refuses modules that could not be stored, since the save would fail long after the mistake.
    pub(super) fn finish_edit(&self, before: &Item, after: &mut Item) -> Result<bool, Refusal> {
        let is_same_kind =
            std::ptr::eq(before.definition().fragments(), after.definition().fragments());
        if !is_same_kind || before.handle() != after.handle() || before.count() != after.count() {
            return Err(Refusal::invalid(
                "an edit cannot change an item's handle, definition or count",
            ));
        }
        if after.modules() == before.modules() {
            return Ok(false);
        }
        let registry = self.policies.registry().map_err(Refusal::invalid)?;
        if let Some(module) = after.modules().iter().find(|module| !registry.reads(*module)) {
            return Err(Refusal::invalid(format_args!(
                "this inventory's registry lacks {}, so it would not load again; see `Extensions::registry`",
                module.name()
            )));
        }
        after.settle_unknown_keys().map_err(Refusal::invalid)?;
        let list = save_and_report(after.modules(), drop).map_err(Refusal::invalid)?;
        verify_storable(&list).map_err(Refusal::invalid)?;
        Ok(true)
    }
}

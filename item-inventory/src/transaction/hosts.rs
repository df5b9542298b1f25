//! Checks that the items inside a host, such as the gems in a sword, still fit after the host is
//! edited.

use item_core::Handle;

use super::Transaction;
use super::gate::Candidate;
use crate::contents::Key;
use crate::{Container, ContainerLayout, Refusal};

impl Transaction<'_> {
    /// The items in a host that pass the custom rules before an edit. An item that already fails, as
    /// after a new catalog, must not block edits of its host.
    pub(super) fn contents_passing_rules(&mut self, host: Key) -> Vec<Handle> {
        let Some(inner) = self.inner(host).filter(|inner| self.has_rules(inner)) else {
            return Vec::new();
        };
        let mut contained: Vec<_> =
            self.items_within(inner.id()).map(|item| item.handle()).collect();
        contained.retain(|item| self.recheck_rules(*item).is_ok());
        contained
    }

    /// After an edit, each item in the host must still fit its slot, and those in `passing` must still
    /// pass the rules.
    pub(super) fn refit_contents(&mut self, host: Key, passing: &[Handle]) -> Result<(), Refusal> {
        let is_custom = |inner: &&Container| matches!(inner.layout(), ContainerLayout::Custom(_));
        if let Some(inner) = self.inner(host).filter(is_custom).map(Container::id) {
            for key in self.lift_all(inner) {
                let item = &self.items[key];
                match self.free_cells(&self.containers[&inner], item, &item.slot) {
                    Ok(cells) => self.ledger.place(key, self.items[key].position(), cells),
                    Err(refusal) => self.recover_or(key, refusal)?,
                }
            }
        }
        for &item in passing {
            if let Err(refusal) = self.recheck_rules(item) {
                let key = self.key(item)?;
                self.ledger.lift(key);
                self.recover_or(key, refusal)?;
            }
        }
        Ok(())
    }

    fn inner(&self, host: Key) -> Option<&Container> {
        self.container(self.items[host].inner_container()?)
    }

    /// Checks the rules again for an item in its present slot.
    fn recheck_rules(&mut self, item: Handle) -> Result<(), Refusal> {
        let (key, trial) = (self.key(item)?, self.ledger.trial());
        trial.ledger.lift(key);
        let (contents, item) = (&trial.ledger.contents, &trial.ledger.contents.items[key]);
        let candidate = Candidate::staying(item, item.container, Some(&item.slot));
        contents.obeys_rules(candidate, &contents.containers[&item.container], true)
    }
}

//! Checks that the items inside a host, such as the gems in a sword, still fit after the host is
//! edited.

use item_core::Handle;

use super::Transaction;
use super::gate::Cargo;
use crate::contents::Key;
use crate::{Container, ContainerLayout, Refusal};

impl Transaction<'_> {
    /// The items in a host that pass the custom rules before an edit. An item that already fails, as
    /// after a new catalog, must not block edits of its host.
    pub(super) fn guests_passing_rules(&mut self, host: Key) -> Vec<Handle> {
        let Some(inner) = self.inner(host).filter(|inner| !inner.rules().custom.is_empty()) else {
            return Vec::new();
        };
        let mut guests: Vec<_> =
            self.items_within(inner.id()).map(|guest| guest.handle()).collect();
        guests.retain(|guest| self.ask_again(*guest).is_ok());
        guests
    }

    /// After an edit, each item in the host must still fit its slot, and those in `passing` must still
    /// pass the rules.
    pub(super) fn refit_guests(&mut self, host: Key, passing: &[Handle]) -> Result<(), Refusal> {
        let is_custom = |inner: &&Container| matches!(inner.layout(), ContainerLayout::Custom(_));
        if let Some(inner) = self.inner(host).filter(is_custom).map(Container::id) {
            let guests: Vec<Handle> = self.items_in(inner).map(|guest| guest.handle()).collect();
            for key in self.lift_all(&guests)? {
                let guest = &self.items[key];
                match self.free_cells(&self.containers[&inner], guest, &guest.slot) {
                    Ok(cells) => self.ledger.place(key, self.items[key].position(), cells),
                    Err(refusal) => self.recover_or(key, refusal)?,
                }
            }
        }
        for &guest in passing {
            if let Err(refusal) = self.ask_again(guest) {
                let key = self.key(guest)?;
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
    fn ask_again(&mut self, item: Handle) -> Result<(), Refusal> {
        let (key, trial) = (self.key(item)?, self.ledger.trial());
        trial.ledger.lift(key);
        let (contents, item) = (&trial.ledger.contents, &trial.ledger.contents.items[key]);
        let cargo = Cargo::staying(item, item.container, Some(&item.slot));
        contents.obeys_rules(cargo, &contents.containers[&item.container], true)
    }
}

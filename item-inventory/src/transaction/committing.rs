//! The game's last word on a transaction.

use super::{Departure, Transaction};
use crate::Refusal;
use crate::ledger::Change;

impl Transaction<'_> {
    /// Runs the hooks, and then the rules on departures. After a refusal, the caller must undo the changes.
    #[inline]
    pub(crate) fn prepare_commit(&mut self) -> Result<(), Refusal> {
        if self.extensions().watches_commits { self.ask_the_game() } else { Ok(()) }
    }

    #[inline(never)]
    fn ask_the_game(&mut self) -> Result<(), Refusal> {
        let read = |tx: &Transaction<'_>| {
            let mut changes = tx.ledger.changes();
            changes.retain(|change| {
                change.is_real() || change.after.is_some() && !change.into.is_empty()
            });
            (tx.ledger.length(), changes)
        };
        let (mut length, mut changes) = read(self);
        if changes.is_empty() {
            return Ok(());
        }
        for hook in &self.extensions().commit_hooks {
            hook(self, &changes)?;
            if self.ledger.length() != length {
                (length, changes) = read(self);
            }
        }
        changes.iter().try_for_each(|change| self.verify_departures(change, &changes))
    }

    /// `all` is sorted by item.
    fn verify_departures(&self, change: &Change, all: &[Change]) -> Result<(), Refusal> {
        let Some(item) = &change.before else { return Ok(()) };
        let is_left = |own: &&Change| own.after.is_some() || own.sent.is_some();
        let others = change.into.iter().filter_map(|into| {
            all.binary_search_by_key(into, |own| own.item).ok().map(|at| &all[at])
        });
        let places = [change]
            .into_iter()
            .filter(is_left)
            .chain(others)
            .map(|own| (own.after.as_ref().map(|now| now.container), own.owner_after));
        let destroyed = (change.destroyed() > 0).then_some((None, None));
        for (to, new_owner) in places
            .chain(destroyed)
            .filter(|place| *place != (Some(item.container), change.owner_before))
        {
            let departure =
                Departure { item, owner: change.owner_before, to, new_owner, contents: self };
            self.extensions().departure_rules.iter().try_for_each(|rule| rule(&departure))?;
        }
        Ok(())
    }
}

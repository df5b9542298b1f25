//! The game's last word on a transaction.

use super::{Departure, Transaction};
use crate::ledger::Change;
use crate::limits::MAX_NESTING;
use crate::refusal::refusal;
use crate::spec::Access;
use crate::{Placed, Refusal};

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
            // Any of the changes may be the reason.
            hook(self, &changes).map_err(|refusal| self.masked(refusal, &changes, &changes))?;
            if self.ledger.length() != length {
                (length, changes) = read(self);
            }
        }
        changes.iter().try_for_each(|change| {
            self.verify_departures(change, &changes)
                .map_err(|refusal| self.masked(refusal, [change], &changes))
        })
    }

    /// If one of `causes` was in a hidden bag, the refusal could tell what that hides. So it gives way to
    /// one that names only the outermost such bag. `all` is sorted by item.
    fn masked<'a>(
        &'a self,
        refusal: Refusal,
        causes: impl IntoIterator<Item = &'a Change>,
        all: &'a [Change],
    ) -> Refusal {
        let earliest = |change: &'a Change| change.before.as_ref().or(change.after.as_ref());
        let bag_of = |item: &&'a Placed| {
            let bag = item.container.handle();
            let changed = all.binary_search_by_key(&bag, |change| change.item);
            changed.map_or(self.item(bag), |at| earliest(&all[at]))
        };
        let hides = |bag: &&Placed| {
            self.bag_spec(bag.definition()).is_some_and(|spec| spec.most_access() == Access::Hidden)
        };
        let hidden_by = causes.into_iter().filter_map(earliest).find_map(|item| {
            std::iter::successors(bag_of(&item), bag_of).take(MAX_NESTING).filter(hides).last()
        });
        hidden_by.map_or(refusal, |bag| refusal!(NotAllowed, bag))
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

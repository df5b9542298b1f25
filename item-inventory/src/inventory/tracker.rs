//! What a keeper's inventory notes at each commit, so that an autosave looks only at what has changed.

use item_core::Handle;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::exchange::Party;
use crate::ledger::Ledger;
use crate::{Contents, OwnerId, Refusal};

#[derive(Default)]
pub(crate) struct Tracker {
    /// The owners who have joined and are not leaving. Only their things may change.
    pub playing: FxHashSet<OwnerId>,
    /// The owners who have changed since their last save was taken, each with the changed items. The
    /// items of an exchange are listed under just one of its owners, since they are all saved together.
    pub changed: FxHashMap<OwnerId, FxHashSet<Handle>>,
    /// The owners whose stored items are up to date, but for those in `changed`. A load or a new
    /// catalog can change any item, so after those the next save has every item.
    pub up_to_date: FxHashSet<OwnerId>,
}

impl Tracker {
    /// Refuses a transaction that could not be stored whole.
    pub(crate) fn admit(&self, parties: &[Party], contents: &Contents) -> Result<(), Refusal> {
        for party in parties {
            match *party {
                Party::Owner(owner) if !self.playing.contains(&owner) => {
                    return Err(Refusal::invalid(format_args!(
                        "owner {owner} has not joined, or is leaving, so this could not be stored"
                    )));
                }
                Party::Unowned(id) if contents.is_only_in_world_saves(id) => {
                    return Err(Refusal::invalid(format_args!(
                        "container {id} would not be stored; give it an owner who has joined, or make \
                         it `transient` if what is in it may be lost"
                    )));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Records what a transaction has changed. Call it before the commit, which clears the log.
    pub(crate) fn note(&mut self, parties: &[Party], ledger: &Ledger) {
        let mut owners = parties.iter().filter_map(Party::owner);
        let Some(first) = owners.next() else { return };
        let items = self.changed.entry(first).or_default();
        items.extend(ledger.touched_items());
        if parties.len() > 1 {
            // A bag's contents change owner with the bag.
            let touched: FxHashSet<Handle> = ledger.touched_items().collect();
            let bags =
                touched.iter().filter_map(|bag| ledger.contents.item(*bag)?.inner_container());
            let inside = bags.flat_map(|bag| ledger.contents.unordered(bag.into()));
            items.extend(inside.map(|item| item.handle()));
        }
        owners.for_each(|owner| _ = self.changed.entry(owner).or_default());
    }
}

//! What a keeper's inventory notes at each commit, so that an autosave looks only at what has changed.

use item_core::Handle;
use rustc_hash::{FxHashMap, FxHashSet};

use super::recording::Recorder;
use crate::exchange::Party;
use crate::ledger::Ledger;
use crate::save::format::SavedItem;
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
    /// The items of each owner's save that were not loaded, since their handles were in use.
    pub set_aside: FxHashMap<OwnerId, Vec<SavedItem>>,
    pub recorder: Option<Recorder>,
}

impl Tracker {
    /// Refuses a transaction that could not be stored whole.
    pub(crate) fn admit(&self, parties: &[Party], ledger: &Ledger) -> Result<(), Refusal> {
        let contents = &ledger.contents;
        for party in parties {
            match *party {
                Party::Owner(owner) if !self.playing.contains(&owner) => {
                    return Err(Refusal::invalid(format_args!(
                        "owner {owner} has not joined, or is leaving, so this could not be stored"
                    )));
                }
                Party::Owner(owner) if !self.set_aside.is_empty() => {
                    self.verify_set_aside(owner, contents)?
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
        // The owners come first.
        if parties.first().and_then(Party::owner).is_none() && ledger.parcels().next().is_some() {
            return Err(Refusal::invalid(
                "a delivery is stored with the save of an owner whom its transaction changes, and this one changes none",
            ));
        }
        Ok(())
    }

    /// Refuses what would keep an owner's save from loading: one handle in it twice, or an item without its container.
    fn verify_set_aside(&self, owner: OwnerId, contents: &Contents) -> Result<(), Refusal> {
        let (all, is_own) = (self.set_aside.get(&owner).map_or(&[][..], Vec::as_slice), |id| {
            contents.party_of(id) == Some(Party::Owner(owner))
        });
        let handles = FxHashSet::from_iter(all.iter().map(|item| item.handle));
        let is_sound = |item: &&SavedItem| {
            let is_bag =
                || contents.item(item.container.handle()).is_some_and(|bag| is_own(bag.container));
            (handles.contains(&item.container.handle()) || is_own(item.container) || is_bag())
                && !contents.item(item.handle).is_some_and(|twin| is_own(twin.container))
        };
        all.iter().find(|item| !is_sound(item)).map_or(Ok(()), |item| {
            Err(Refusal::invalid(format_args!("owner {owner} has a copy of item {} set aside, which must keep its place and stay the only one", item.handle)))
        })
    }

    /// Records what a transaction has changed. Call it before the commit, which clears the log.
    pub(crate) fn note(&mut self, parties: &[Party], ledger: &Ledger) -> Result<(), Refusal> {
        let mut owners = parties.iter().filter_map(Party::owner);
        let first = owners.next();
        if let Some(recorder) = &mut self.recorder {
            recorder.draft(first, parties.len() > 1, ledger)?;
        }
        let Some(first) = first else { return Ok(()) };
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
        Ok(())
    }
}

//! Joining, leaving and reverting.
//!
//! Each step notifies the game's listeners last, so that a panic in one leaves the keeper consistent.

use item_core::Handle;

use super::worker::Job;
use super::{Keeper, Member, Notice, StorageError, tracker};
use crate::exchange::Party;
use crate::panics::DeferredPanic;
use crate::save::format::{Document, SavedItem};
use crate::{ContainerId, DepartureCause, Doubled, OwnerId, Save};

/// After so many clashes, the item really is in two owners' saves, and is set aside.
const MAX_CLASHES: u8 = 3;

/// A joining owner whose save has an item that is in the inventory already. Either the save was read
/// too early, or the item's `holders` are stale. The keeper writes the holders to find out which, and
/// then reads the save again. A write that fails shows neither, so the join waits for the next.
pub(super) struct Postponed {
    pub owner: OwnerId,
    /// Those who have been neither stored nor discarded since.
    pub holders: Vec<OwnerId>,
}

impl Keeper {
    /// Begins to load an owner: a player, or a guild or a zone whose containers must last.
    /// [`Joined`](Notice::Joined) or [`NotJoined`](Notice::NotJoined) follows.
    ///
    /// It does nothing for an owner who is here or joining. An owner who is leaving leaves first.
    pub fn join(&mut self, owner: OwnerId) {
        match self.members.get_mut(&owner) {
            Some(member) => member.returns = member.is_leaving,
            None => {
                self.members.insert(owner, Member::default());
                self.worker.send(Job::Read(owner));
            }
        }
    }

    /// Stores an owner and takes it out, after which [`Left`](Notice::Left) follows. From this call
    /// on, a transaction that would change its things is refused.
    pub fn leave(&mut self, owner: OwnerId) {
        let Some(member) = self.members.get_mut(&owner) else {
            return self.report(Notice::Left { owner });
        };
        (member.is_leaving, member.returns) = (true, false);
        tracker(&mut self.inventory).playing.remove(&owner);
        // It need not wait for its holders any longer.
        self.postponed
            .iter_mut()
            .filter(|join| join.owner == owner)
            .for_each(|join| join.holders.clear());
        self.resume_joins(&[]);
        self.note_cooldowns(owner);
        self.continue_leaving(owner);
    }

    /// Takes an owner back to what is stored, with all its [group](crate::Inventory::group_of), as a
    /// conflict does. A write that has begun still counts.
    pub fn revert(&mut self, owner: OwnerId) {
        self.discard(owner, None);
    }

    /// Marks an owner as changed if time has passed since its cooldowns were stored. Time passes
    /// outside transactions, so the next `join` would otherwise restore the old time left.
    pub(super) fn note_cooldowns(&mut self, owner: OwnerId) {
        if self.members[&owner].cooldowns_as_of.is_some_and(|then| then < self.now) {
            tracker(&mut self.inventory).changed.entry(owner).or_default();
        }
    }

    pub(super) fn arrive(&mut self, owner: OwnerId, read: Result<Option<Save>, StorageError>) {
        if self.members[&owner].is_leaving {
            return self.depart(owner, Notice::Left { owner });
        }
        let (is_new, mut save) = match read {
            Ok(Some(save)) => (false, save),
            Ok(None) => (true, Save::stored(Document::empty(), owner, None)),
            Err(error) => return self.depart(owner, Notice::NotJoined { owner, error }),
        };
        if !save.document.belongs_to(owner) {
            let error = StorageError::new("its save has things that are not its own");
            return self.depart(owner, Notice::NotJoined { owner, error });
        }
        let (set_aside, doubled) = match self.members[&owner].clashes {
            MAX_CLASHES => self.take_doubled(&mut save.document),
            _ => Default::default(),
        };
        let mut panics = DeferredPanic::default();
        let error = match panics.run(|| self.inventory.commit_load(&save)) {
            Some(Ok(mut loaded)) => {
                loaded.doubled = doubled;
                tracker(&mut self.inventory)
                    .set_aside
                    .extend((!set_aside.is_empty()).then_some((owner, set_aside)));
                let cooldowns_as_of = (!save.document.cooldowns.is_empty()).then_some(self.now);
                let member = Member { is_loaded: true, cooldowns_as_of, ..Member::default() };
                let joining = self.members.insert(owner, member).expect("it is joining");
                tracker(&mut self.inventory).playing.insert(owner);
                self.report(Notice::Joined { owner, is_new, loaded });
                // A new owner has no container yet. After a conflict, deliveries wait for the next autosave,
                // since each begins a write, which could conflict and reload the owner without end.
                if !is_new && !joining.follows_conflict {
                    self.ask_for_deliveries(vec![owner]);
                }
                return self.inventory.notify();
            }
            Some(Err(_)) if self.postpone(owner, &save) => return,
            Some(Err(error)) => StorageError::new(error),
            None => StorageError::new("the game's code panicked while it was loaded"),
        };
        self.depart(owner, Notice::NotJoined { owner, error });
        panics.resume();
    }

    /// Takes the items that are here already out of a save, with what is in them.
    fn take_doubled(&self, document: &mut Document) -> (Vec<SavedItem>, Vec<Doubled>) {
        let taken = document.take_items(|item| self.item(item.handle).is_some());
        let doubled = taken.iter().filter_map(|item| {
            let holder = self.owner_of(self.item(item.handle)?.container);
            Some(Doubled { item: item.handle, definition: item.definition.clone(), holder })
        });
        let doubled = doubled.collect();
        (taken, doubled)
    }

    /// Postpones a join whose save has items that are here already. Returns false if it has none, or
    /// has clashed too often.
    fn postpone(&mut self, owner: OwnerId, save: &Save) -> bool {
        if self.members[&owner].clashes == MAX_CLASHES {
            return false;
        }
        let Some(holders) = self.write_holders(save.document.handles()) else { return false };
        self.members.get_mut(&owner).expect("it is joining").clashes += 1;
        self.postponed.push(Postponed { owner, holders });
        self.resume_joins(&[]);
        true
    }

    /// Queues a write of each group that has one of these handles, which a stale group does not survive. It gives an
    /// owner of each, or `None` if no handle is in use.
    pub(super) fn write_holders(
        &mut self,
        handles: impl Iterator<Item = Handle>,
    ) -> Option<Vec<OwnerId>> {
        let party = |handle: Handle| {
            self.party_of(self.item(handle).map_or(ContainerId::of(handle), |item| item.container))
        };
        let mut parties: Vec<Party> = handles.filter_map(party).collect();
        if parties.is_empty() {
            return None;
        }
        parties.sort_unstable();
        parties.dedup();
        let holder = |party| self.exchanges.group_of(party).owners().first().copied();
        let holders: Vec<OwnerId> = parties.into_iter().filter_map(holder).collect();
        for &holder in &holders {
            tracker(&mut self.inventory).changed.entry(holder).or_default();
            self.due.push_first(holder);
        }
        Some(holders)
    }

    /// Notes that these owners are stored or discarded, and reads each joining owner who waits for no other.
    pub(super) fn resume_joins(&mut self, settled: &[OwnerId]) {
        let is_ready = |join: &mut Postponed| {
            join.holders.retain(|holder| !settled.contains(holder));
            join.holders.is_empty()
        };
        for ready in self.postponed.extract_if(.., is_ready) {
            self.worker.send(Job::Read(ready.owner));
        }
    }

    /// Removes a leaving owner once it is stored, and until then queues its write.
    pub(super) fn continue_leaving(&mut self, owner: OwnerId) {
        if self.is_stored(owner) {
            let alone = self.group_of(owner);
            debug_assert!(alone.is_alone(), "to store an owner ends its links");
            self.inventory.commit_discard(&alone, DepartureCause::Unloaded);
            self.depart(owner, Notice::Left { owner });
            self.inventory.notify();
        } else if tracker(&mut self.inventory).changed.contains_key(&owner) {
            self.due.push_first(owner);
        }
    }

    /// Discards an owner's group, and reloads the members who are not leaving.
    pub(super) fn discard(&mut self, owner: OwnerId, error: Option<StorageError>) {
        if !self.members.get(&owner).is_some_and(|member| member.is_loaded) {
            return;
        }
        let group = self.group_of(owner);
        self.inventory.commit_discard(&group, DepartureCause::Discarded);
        self.resume_joins(group.owners());
        for &owner in group.owners() {
            self.report(Notice::Reverted { owner, error: error.clone() });
            if self.members[&owner].is_leaving {
                self.depart(owner, Notice::Left { owner });
            } else {
                self.forget(owner);
                self.join(owner);
                self.members.get_mut(&owner).expect("it is joining").follows_conflict =
                    error.is_some();
            }
        }
        self.inventory.notify();
    }

    /// Forgets an owner whose things are no longer in the inventory, and reports `notice`.
    fn depart(&mut self, owner: OwnerId, notice: Notice) {
        let returns = self.members[&owner].returns;
        self.forget(owner);
        self.inventory.ledger.contents.attributes.remove(&owner);
        self.report(notice);
        if returns {
            self.join(owner);
        }
    }

    fn forget(&mut self, owner: OwnerId) {
        self.members.remove(&owner);
        self.due.remove(owner);
        let tracker = tracker(&mut self.inventory);
        tracker.playing.remove(&owner);
        tracker.changed.remove(&owner);
        tracker.up_to_date.remove(&owner);
        tracker.set_aside.remove(&owner);
        tracker.recorder.iter_mut().for_each(|recorder| _ = recorder.pending.remove(&owner));
        self.worker.send(Job::Forget(owner));
    }
}

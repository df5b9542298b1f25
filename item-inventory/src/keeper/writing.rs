//! Sends the groups that are due to the worker, and handles the outcomes of their writes.

use std::collections::VecDeque;
use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering;

use rustc_hash::FxHashSet;

use super::worker::Job;
use super::{Keeper, Notice, StorageError, tracker};
use crate::panics::DeferredPanic;
use crate::save::history::Detail;
use crate::{ExchangeGroup, GroupSave, OwnerId};

/// The most writes that the worker has at once. It bounds the work of one frame, and how long a
/// read waits for its turn.
const MAX_WRITES: usize = 64;

/// The queue of owners to write.
#[derive(Default)]
pub(super) struct Due {
    /// May also have stale entries, which are those that `owners` lacks.
    order: VecDeque<OwnerId>,
    owners: FxHashSet<OwnerId>,
    /// Owners whose group is being written. They return to the front of the queue when a write ends.
    blocked: Vec<OwnerId>,
}

impl Due {
    pub(super) fn push(&mut self, owner: OwnerId) {
        if self.owners.insert(owner) {
            self.order.push_back(owner);
        }
    }

    pub(super) fn push_first(&mut self, owner: OwnerId) {
        self.owners.insert(owner);
        self.order.push_front(owner);
    }

    pub(super) fn remove(&mut self, owner: OwnerId) {
        self.owners.remove(&owner);
    }

    fn next(&mut self) -> Option<OwnerId> {
        std::iter::from_fn(|| self.order.pop_front()).find(|owner| self.owners.contains(owner))
    }
}

impl Keeper {
    pub(super) fn send_writes(&mut self) {
        let mut busy: FxHashSet<OwnerId> = FxHashSet::default();
        while self.writes.len() < MAX_WRITES
            && let Some(owner) = self.due.next()
        {
            if !busy.contains(&owner) {
                let group = self.group_of(owner);
                if !group.owners().iter().any(|owner| self.members[owner].is_being_written) {
                    self.begin_write(group);
                    continue;
                }
                busy.extend(group.owners());
            }
            self.due.blocked.push(owner);
        }
    }

    fn begin_write(&mut self, group: ExchangeGroup) {
        let owners = group.owners().to_vec();
        let (mut touched, mut whole) = (FxHashSet::default(), FxHashSet::default());
        for &owner in &owners {
            self.due.remove(owner);
            let tracker = tracker(&mut self.inventory);
            touched.extend(tracker.changed.remove(&owner).into_iter().flatten());
            if tracker.up_to_date.insert(owner) || !self.takes_changes {
                whole.insert(owner);
            }
        }
        let take = || self.inventory.take_group(group, touched, |owner| whole.contains(&owner));
        // A `foreign` type that panics as it is saved must not keep all the others from being stored.
        match catch_unwind(AssertUnwindSafe(take)) {
            Ok(Ok(mut saves)) => {
                if let Some(recorder) = self.inventory.recorder() {
                    saves.outbox.is_recorded = recorder.detail > Detail::Nothing;
                    owners
                        .iter()
                        .filter_map(|owner| recorder.pending.remove(owner))
                        .for_each(|own| saves.outbox.append(own));
                    saves.outbox.records.sort_by_key(|record| record.at);
                }
                for (owner, save) in saves.saves() {
                    let member = self.members.get_mut(&owner).expect("only members are linked");
                    member.is_being_written = true;
                    let has_cooldowns = !save.document.cooldowns.is_empty();
                    member.cooldowns_as_of = has_cooldowns.then_some(self.inventory.now);
                }
                let delivered = saves.outbox.arrived.iter().filter_map(|(owner, key)| {
                    let from = *self.members.get(owner)?.arrived.get(key)?;
                    Some(Notice::Delivered { owner: *owner, from, key: key.clone() })
                });
                self.writes.push_back(delivered.collect());
                self.worker.send(Job::Write(saves));
            }
            Ok(Err(error)) => self.fail(owners, StorageError::new(error)),
            Err(_) => self.fail(owners, StorageError::new("a module panicked as it was saved")),
        }
    }

    pub(super) fn end_write(&mut self, saves: GroupSave, outcome: Result<(), StorageError>) {
        let delivered = self.writes.pop_front().expect("replies come in order");
        self.due.blocked.drain(..).for_each(|owner| self.due.order.push_front(owner));
        // Skip the owners who were reverted during the write. They are not loaded yet, since their
        // reads are queued behind it.
        let mut owners = saves.group().owners().to_vec();
        owners.retain(|owner| {
            self.members
                .get_mut(owner)
                .is_some_and(|member| mem::take(&mut member.is_being_written))
        });
        if outcome.is_ok() {
            saves.capture.settle();
        }
        // A storage that wraps one of ours can fail after ours has stored all.
        let is_stored = saves.capture.is_stored.load(Ordering::Relaxed);
        if is_stored {
            for (owner, key) in &saves.outbox.arrived {
                if let Some(member) = self.members.get_mut(owner) {
                    member.arrived.remove(key);
                }
            }
            self.notices.extend(delivered);
        }
        match outcome {
            Ok(()) => {
                self.resume_joins(&owners);
                owners.retain(|owner| self.members[owner].is_leaving);
                // A listener that panics as one owner leaves must not keep the others here.
                let mut panics = DeferredPanic::default();
                for owner in owners {
                    panics.run(|| self.continue_leaving(owner));
                }
                panics.resume();
            }
            Err(_) if owners.is_empty() => {}
            Err(error) if error.is_conflict() => self.discard(owners[0], Some(error)),
            Err(error) => {
                if let Some(recorder) = self.inventory.recorder().filter(|_| !is_stored) {
                    recorder.pending.entry(owners[0]).or_default().append(saves.outbox);
                }
                self.fail(owners, error)
            }
        }
    }

    /// Reports a failed write. The next autosave writes these owners again, with all their items.
    fn fail(&mut self, owners: Vec<OwnerId>, error: StorageError) {
        let tracker = tracker(&mut self.inventory);
        for owner in &owners {
            tracker.changed.entry(*owner).or_default();
            tracker.up_to_date.remove(owner);
        }
        self.report(Notice::Failed { owners, error });
    }
}

//! What a keeper does with its storage's archive: deliveries, old records, and questions.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use super::worker::Job;
use super::{Archive, Keeper, Notice, StorageError, tracker};
use crate::panics::DeferredPanic;
use crate::save::history::{Delivery, Detail};

/// The time between two looks for old records, once there are none.
const PRUNE_INTERVAL: Duration = Duration::from_secs(60);

pub(super) struct Rounds {
    /// How long records are kept.
    keep: Duration,
    /// `None` while the storage is at it.
    next_prune: Option<Instant>,
    /// How many lists of deliveries the worker has not given yet.
    pub asked: usize,
}

impl Rounds {
    pub(super) fn new() -> Rounds {
        Rounds {
            keep: Duration::from_secs(90 * 24 * 60 * 60),
            next_prune: Some(Instant::now()),
            asked: 0,
        }
    }
}

impl Keeper {
    /// Sets how much the [history](crate::history) records, and how long a record is kept at least. The default is
    /// [`Detail::Economy`] for 90 days. An audit still counts the records that have gone.
    #[must_use]
    pub fn with_history(mut self, detail: Detail, keep: Duration) -> Keeper {
        self.inventory.recorder().into_iter().for_each(|recorder| recorder.detail = detail);
        self.rounds.keep = keep;
        self
    }

    /// Runs `question` on the keeper's thread, after the writes that have begun, and gives its result through a channel.
    /// Saves wait meanwhile.
    pub fn ask<T: Send + 'static>(
        &mut self,
        question: impl FnOnce(&mut dyn Archive) -> Result<T, StorageError> + Send + 'static,
    ) -> Receiver<Result<T, StorageError>> {
        let (answer, receiver) = channel();
        let ask = move |archive: Result<&mut dyn Archive, StorageError>| {
            let outcome = catch_unwind(AssertUnwindSafe(|| archive.and_then(question)));
            _ = answer.send(
                outcome.unwrap_or_else(|_| Err(StorageError::new("the question has panicked"))),
            );
        };
        self.worker.send(Job::Ask(Box::new(ask)));
        receiver
    }

    pub(super) fn begin_round(&mut self) {
        if self.inventory.recorder().is_none() {
            return;
        }
        if self.rounds.asked == 0 {
            let playing = tracker(&mut self.inventory).playing.iter().copied().collect();
            self.ask_for_deliveries(playing);
        }
        if self.rounds.next_prune.take_if(|next| *next <= Instant::now()).is_some() {
            self.worker.send(Job::Prune(
                SystemTime::now()
                    .checked_sub(self.rounds.keep)
                    .unwrap_or(UNIX_EPOCH)
                    .max(UNIX_EPOCH),
            ));
        }
    }

    pub(super) fn ask_for_deliveries(&mut self, owners: Vec<crate::OwnerId>) {
        if self.inventory.recorder().is_some() && !owners.is_empty() {
            self.rounds.asked += 1;
            self.worker.send(Job::Due(owners));
        }
    }

    pub(super) fn end_prune(&mut self, outcome: Result<bool, StorageError>) {
        self.rounds.next_prune = Some(
            Instant::now()
                + if matches!(outcome, Ok(true)) { Duration::ZERO } else { PRUNE_INTERVAL },
        );
        outcome
            .err()
            .into_iter()
            .for_each(|error| self.report(Notice::Failed { owners: Vec::new(), error }));
    }

    pub(super) fn deliver(&mut self, due: Result<Vec<Delivery>, StorageError>) {
        self.rounds.asked -= 1;
        let due = due
            .map_err(|error| self.report(Notice::Failed { owners: Vec::new(), error }))
            .unwrap_or_default();
        let mut panics = DeferredPanic::default();
        for delivery in due {
            // It is listed until the save that has it is stored.
            if !self.is_playing(delivery.to)
                || self.members[&delivery.to].arrived.contains_key(&delivery.key)
            {
                continue;
            }
            let outcome = self.inventory.commit_arrival(&delivery);
            let Delivery { key, to: owner, from, items, .. } = delivery;
            let member = self.members.get_mut(&owner).expect("it is playing");
            match outcome {
                Ok(()) => {
                    member.waiting.remove(&key);
                    member.arrived.insert(key, from);
                    // A hook may have undone all that it brought.
                    tracker(&mut self.inventory).changed.entry(owner).or_default();
                    self.due.push(owner);
                    panics.run(|| self.inventory.notify());
                }
                Err(refusal) if member.waiting.insert(key.clone()) => {
                    // A stale copy of the sender may still have the items, and only a write finds that out.
                    self.write_holders(items.iter().map(|item| item.handle));
                    self.report(Notice::Waiting { owner, key, refusal })
                }
                Err(_) => {}
            }
        }
        panics.resume();
    }
}

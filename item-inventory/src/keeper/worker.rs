//! The thread that does a keeper's I/O. It takes its jobs in order, and replies in that order.

use std::sync::Mutex;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::thread::{self, JoinHandle};
use std::time::SystemTime;

use super::{Archive, Storage, StorageError};
use crate::panics::lock;
use crate::save::history::Delivery;
use crate::{GroupSave, HandleSource, OwnerId, Save};

pub(super) enum Job {
    Read(OwnerId),
    Write(GroupSave),
    Refill,
    Due(Vec<OwnerId>),
    Prune(SystemTime),
    Ask(Box<Question>),
    /// This job has no reply.
    Forget(OwnerId),
}

type Question = dyn FnOnce(Result<&mut dyn Archive, StorageError>) + Send;

pub(super) enum Reply {
    Read(OwnerId, Result<Option<Save>, StorageError>),
    Written(GroupSave, Result<(), StorageError>),
    Refilled(Result<(), StorageError>),
    Due(Result<Vec<Delivery>, StorageError>),
    Pruned(Result<bool, StorageError>),
    Answered,
}

pub(super) struct Worker {
    /// `None` only during `drop`.
    jobs: Option<Sender<Job>>,
    /// The lock only makes a keeper `Sync`.
    replies: Mutex<Receiver<Reply>>,
    thread: Option<JoinHandle<()>>,
    /// How many replies are yet to be taken.
    pending: usize,
}

impl Worker {
    /// Waits for the storage to start, and tells whether it has an archive.
    pub(super) fn start(
        mut storage: impl Storage,
    ) -> Result<(Worker, Box<dyn HandleSource>, bool), StorageError> {
        let ((jobs, inbox), (outbox, replies), (started, start)) =
            (channel(), channel(), channel());
        let work = move || {
            _ = started.send(storage.start().map(|handles| (handles, storage.archive().is_some())));
            for job in inbox {
                _ = outbox.send(match job {
                    Job::Read(owner) => Reply::Read(owner, storage.read(owner)),
                    Job::Write(saves) => {
                        let outcome = storage.write(&saves);
                        Reply::Written(saves, outcome)
                    }
                    Job::Refill => Reply::Refilled(storage.refill()),
                    Job::Due(owners) => {
                        Reply::Due(archive(&mut storage).and_then(|own| own.due(&owners)))
                    }
                    Job::Prune(before) => {
                        Reply::Pruned(archive(&mut storage).and_then(|own| own.prune(before)))
                    }
                    Job::Ask(question) => {
                        question(archive(&mut storage));
                        Reply::Answered
                    }
                    Job::Forget(owner) => {
                        storage.forget(owner);
                        continue;
                    }
                });
            }
        };
        let thread = thread::Builder::new().name("item keeper".to_owned()).spawn(work);
        let thread = Some(thread.map_err(StorageError::new)?);
        let worker = Worker { jobs: Some(jobs), replies: Mutex::new(replies), thread, pending: 0 };
        let (handles, has_archive) = start.recv().expect(DIED)?;
        Ok((worker, handles, has_archive))
    }

    pub(super) fn send(&mut self, job: Job) {
        self.pending += usize::from(!matches!(job, Job::Forget(_)));
        self.jobs.as_ref().and_then(|jobs| jobs.send(job).ok()).expect(DIED);
    }

    pub(super) fn is_alive(&self) -> bool {
        self.thread.as_ref().is_some_and(|thread| !thread.is_finished())
    }

    /// The next reply. With `waits`, it blocks for one unless no job is pending.
    pub(super) fn reply(&mut self, waits: bool) -> Option<Reply> {
        if self.pending == 0 {
            return None;
        }
        let replies = lock(&self.replies);
        let reply = match replies.try_recv() {
            Err(TryRecvError::Empty) if !waits => return None,
            Err(_) => replies.recv().expect(DIED),
            Ok(reply) => reply,
        };
        self.pending -= 1;
        Some(reply)
    }
}

fn archive(storage: &mut impl Storage) -> Result<&mut dyn Archive, StorageError> {
    storage.archive().ok_or_else(|| StorageError::new("this storage has no `Archive`"))
}

const DIED: &str = "the keeper's storage has panicked";

/// Waits for the storage to be dropped, so that its folder can be opened again at once.
impl Drop for Worker {
    fn drop(&mut self) {
        self.jobs = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}

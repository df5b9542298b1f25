//! What one client has yet to acknowledge. It records when things changed, and not their values, which
//! are read when a packet is made. A frozen update is the exception.

use std::collections::BTreeMap;

use item_core::Handle;
use rustc_hash::FxHashMap;

use super::messages::Note;
use super::parcel::Outgoing;
use super::sent_refusal::SentRefusal;
use crate::{ContainerId, DepartureCause, Payload, Refusal};

/// A client that is more changes behind than this gets a snapshot.
const MAX_CHANGES: usize = 4096;

/// A client that leaves so many answers unacknowledged has its requests wait.
const MAX_ANSWERS: usize = 256;

/// A client's requests also wait once its unacknowledged answers have this many bytes. An answer can
/// quote a request, and is repeated in every packet.
const MAX_ANSWER_BYTES: usize = 32 << 10;

#[derive(Clone, Copy)]
pub(super) enum Part {
    /// The item came into view, left it, or may have another owner.
    Whole,
    Position,
    Count,
    Numbers,
    Tags,
    Modules,
}

/// For each part of an item, the sequence number of its last change.
#[derive(Clone, Copy, Default)]
pub(super) struct Marks([u64; 6]);

impl Marks {
    pub(super) fn of(&self, part: Part) -> u64 {
        self.0[part as usize]
    }
}

/// An update that is encoded once and then repeated unchanged. A snapshot is frozen because each new
/// one would raise another `Reset`, and a large update because its pieces must match.
struct Frozen {
    update: Outgoing,
    has_cooldowns: bool,
}

pub(super) struct Answered {
    at: u64,
    pub request: u64,
    pub outcome: Result<Option<Payload>, SentRefusal>,
}

#[derive(Default)]
pub(super) struct Backlog {
    pub acknowledged: u64,
    /// The number of the last packet. What changes now belongs to the next.
    sent: u64,
    has_news: bool,
    /// The sequence number of the last snapshot. Until it is acknowledged, every packet is a snapshot.
    snapshot: u64,
    /// Later changes are not sent until this update is acknowledged.
    frozen: Option<Frozen>,
    pub items: BTreeMap<Handle, Marks>,
    pub containers: BTreeMap<ContainerId, u64>,
    pub cooldowns: u64,
    pub notes: Vec<(u64, Note)>,
    /// The items that were removed in the client's view, each with a sequence number and the cause.
    pub departures: BTreeMap<Handle, (u64, DepartureCause)>,
    pub answers: Vec<Answered>,
    /// For each top-level container in view, the first packet that has all of its changes.
    pub changed: FxHashMap<ContainerId, u64>,
}

impl Backlog {
    pub(super) fn new() -> Backlog {
        let mut backlog = Backlog::default();
        backlog.start_over();
        backlog
    }

    fn stamp(&mut self) -> u64 {
        self.has_news = true;
        self.sent + 1
    }

    /// Forgets the changes in favour of a snapshot.
    pub(super) fn start_over(&mut self) {
        self.snapshot = self.stamp();
        self.frozen = None;
        self.forget_changes();
    }

    fn forget_changes(&mut self) {
        (self.items, self.containers, self.notes, self.departures) = Default::default();
    }

    /// Keeps the update that was just made.
    pub(super) fn freeze(&mut self, update: Outgoing, has_cooldowns: bool) -> &mut Outgoing {
        if self.needs_snapshot() {
            self.snapshot = self.sent;
            self.forget_changes();
        }
        &mut self.frozen.insert(Frozen { update, has_cooldowns }).update
    }

    pub(super) fn frozen(&self) -> Option<&Outgoing> {
        self.frozen.as_ref().map(|frozen| &frozen.update)
    }

    /// The update that has been frozen and not acknowledged, if there is one.
    pub(super) fn repeat(&mut self) -> Option<&mut Outgoing> {
        if self.frozen.as_ref()?.has_cooldowns {
            // The frozen cooldowns are out of date by now, so the next update sends them again.
            self.mark_cooldowns();
        }
        self.frozen.as_mut().map(|frozen| &mut frozen.update)
    }

    /// Stops repeating an update that shows what the client may no longer see.
    pub(super) fn withdraw(&mut self) {
        if self.frozen.is_some() {
            self.start_over();
        }
    }

    pub(super) fn needs_snapshot(&self) -> bool {
        self.acknowledged < self.snapshot
    }

    fn bound(&mut self) {
        if self.items.len() + self.containers.len() + self.notes.len() > MAX_CHANGES {
            self.start_over();
        }
    }

    pub(super) fn mark(&mut self, item: Handle, part: Part) {
        self.items.entry(item).or_default().0[part as usize] = self.stamp();
        self.bound();
    }

    pub(super) fn mark_container(&mut self, container: ContainerId) {
        let now = self.stamp();
        self.containers.insert(container, now);
        self.bound();
    }

    pub(super) fn note_changed(&mut self, root: ContainerId) {
        self.changed.insert(root, self.sent + 1);
    }

    pub(super) fn mark_cooldowns(&mut self) {
        self.cooldowns = self.stamp();
    }

    pub(super) fn note(&mut self, note: Note) {
        let now = self.stamp();
        self.notes.push((now, note));
        self.bound();
    }

    /// The caller also marks the item, so `MAX_CHANGES` bounds the departures too.
    pub(super) fn note_departure(&mut self, item: Handle, cause: DepartureCause) {
        let now = self.stamp();
        self.departures.insert(item, (now, cause));
    }

    pub(super) fn has_room_for_answer(&self) -> bool {
        let size = |answer: &Answered| {
            answer
                .outcome
                .as_ref()
                .map_or_else(SentRefusal::len, |value| value.as_ref().map_or(0, Payload::len))
        };
        self.answers.len() < MAX_ANSWERS
            && self.answers.iter().map(size).sum::<usize>() < MAX_ANSWER_BYTES
    }

    pub(super) fn answer(&mut self, request: u64, outcome: Result<Option<Payload>, Refusal>) {
        let (at, outcome) = (self.stamp(), outcome.map_err(SentRefusal::new));
        self.answers.push(Answered { at, request, outcome });
    }

    /// The number of a packet that is made now, or `None` if the client has everything.
    pub(super) fn next_packet(&mut self) -> Option<u64> {
        self.sent += u64::from(std::mem::take(&mut self.has_news));
        (self.sent > self.acknowledged).then_some(self.sent)
    }

    pub(super) fn acknowledge(&mut self, sequence: u64) {
        if self.acknowledged < sequence && sequence <= self.sent {
            self.acknowledged = sequence;
            self.frozen.take_if(|frozen| frozen.update.sequence() <= sequence);
            self.items.retain(|_, marks| marks.0.iter().any(|at| *at > sequence));
            self.containers.retain(|_, at| *at > sequence);
            self.notes.retain(|(at, _)| *at > sequence);
            self.departures.retain(|_, (at, _)| *at > sequence);
            self.answers.retain(|answer| answer.at > sequence);
        }
    }
}

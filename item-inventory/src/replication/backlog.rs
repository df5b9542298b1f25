//! What one client has yet to acknowledge. Apart from a snapshot, it holds when things changed and not
//! their values: those are read when a packet is made.

use std::collections::BTreeMap;

use item_core::Handle;

use super::packet::Note;
use crate::ContainerId;

/// A client that is more changes behind than this gets a snapshot.
const MAX_CHANGES: usize = 4096;

/// A client that leaves so many answers unacknowledged has its requests wait.
const MAX_ANSWERS: usize = 256;

/// So does one whose refusals have this much text. They can quote a request, and go in every packet.
const MAX_REFUSAL_BYTES: usize = 32 << 10;

#[derive(Clone, Copy)]
pub(super) enum Part {
    /// It came into view, left it, or is seen with other eyes.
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

/// It is made once, and sent again as it is. A replica ignores the repeats, whereas each newer
/// snapshot would be one more `Reset`.
struct Snapshot {
    packet: Vec<u8>,
    has_cooldowns: bool,
}

#[derive(Default)]
pub(super) struct Backlog {
    pub acknowledged: u64,
    /// The number of the last packet. What changes now belongs to the next.
    sent: u64,
    has_news: bool,
    /// Until this is acknowledged, every packet is a snapshot.
    snapshot: u64,
    /// That snapshot, once it is made. What changes from then on waits for its acknowledgement.
    made: Option<Snapshot>,
    pub items: BTreeMap<Handle, Marks>,
    pub containers: BTreeMap<ContainerId, u64>,
    pub cooldowns: u64,
    pub notes: Vec<(u64, Note)>,
    /// Each with its sequence number and the number of its request.
    pub answers: Vec<(u64, u64, Result<(), String>)>,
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
        (self.made, self.items, self.containers, self.notes) = Default::default();
    }

    /// Keeps the packet that was just made, if it is a snapshot.
    pub(super) fn keep_snapshot(&mut self, packet: &[u8], has_cooldowns: bool) {
        if self.needs_snapshot() {
            self.snapshot = self.sent;
            self.made = Some(Snapshot { packet: packet.to_vec(), has_cooldowns });
            (self.items, self.containers, self.notes) = Default::default();
        }
    }

    /// The snapshot that has been sent and not acknowledged, if there is one.
    pub(super) fn repeat_snapshot(&mut self) -> Option<Vec<u8>> {
        if self.made.as_ref()?.has_cooldowns {
            // They have run on since it was made.
            self.mark_cooldowns();
        }
        self.made.as_ref().map(|made| made.packet.clone())
    }

    /// Stops repeating a snapshot that shows what the client may no longer see.
    pub(super) fn withdraw_snapshot(&mut self) {
        if self.made.is_some() {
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

    pub(super) fn mark_cooldowns(&mut self) {
        self.cooldowns = self.stamp();
    }

    pub(super) fn note(&mut self, note: Note) {
        let now = self.stamp();
        self.notes.push((now, note));
        self.bound();
    }

    pub(super) fn has_room_for_answer(&self) -> bool {
        let refusals = self.answers.iter().filter_map(|(.., answer)| answer.as_ref().err());
        self.answers.len() < MAX_ANSWERS
            && refusals.map(String::len).sum::<usize>() < MAX_REFUSAL_BYTES
    }

    pub(super) fn answer(&mut self, request: u64, answer: Result<(), String>) {
        let now = self.stamp();
        self.answers.push((now, request, answer));
    }

    /// The number of a packet that is made now, or `None` if the client has everything.
    pub(super) fn next_packet(&mut self) -> Option<u64> {
        self.sent += u64::from(std::mem::take(&mut self.has_news));
        (self.sent > self.acknowledged).then_some(self.sent)
    }

    pub(super) fn acknowledge(&mut self, sequence: u64) {
        if self.acknowledged < sequence && sequence <= self.sent {
            self.acknowledged = sequence;
            self.made.take_if(|_| self.snapshot <= sequence);
            self.items.retain(|_, marks| marks.0.iter().any(|at| *at > sequence));
            self.containers.retain(|_, at| *at > sequence);
            self.notes.retain(|(at, _)| *at > sequence);
            self.answers.retain(|(at, ..)| *at > sequence);
        }
    }
}

use std::collections::VecDeque;
use std::mem;
use std::time::Duration;

use item_core::{Catalog, Handle};

use super::apply::apply;
use super::packet::{Entry, Message, Reply, Update};
use super::{Answer, PacketError, Request, RequestId};
use crate::Extensions;
use crate::layout::Cells;
use crate::ledger::Ledger;
use crate::listeners::{Listeners, listenable};
use crate::save::definition_in;

/// A client's copy of what the server lets it see. It is only ever in a state that the server had.
///
/// It is read through the methods of [`Contents`](crate::Contents), and raises the events that the
/// server did. The [module's page](super) has an example.
pub struct Replica {
    ledger: Ledger,
    listeners: Listeners,
    /// 0 until the first snapshot.
    epoch: u64,
    sequence: u64,
    owes_reply: bool,
    unanswered: VecDeque<Request>,
    /// The id of the first of those.
    oldest: u64,
    /// The id of this epoch's first request, which the server knows as 0.
    first_of_epoch: u64,
    answers: Vec<(RequestId, Answer)>,
}

listenable!(Replica);

impl Replica {
    /// A replica that is empty until its first packet. An item whose definition `catalog` lacks is
    /// shown without fragments.
    pub fn new(catalog: Catalog) -> Replica {
        let (listeners, epoch, sequence, owes_reply, unanswered, oldest, first_of_epoch, answers) =
            Default::default();
        Replica {
            ledger: Ledger::new(catalog, 0),
            listeners,
            epoch,
            sequence,
            owes_reply,
            unanswered,
            oldest,
            first_of_epoch,
            answers,
        }
    }

    /// Sets the game's behaviours, sources of grants and registry. Do it before the first packet.
    #[must_use]
    pub fn with_extensions(mut self, extensions: Extensions) -> Replica {
        self.ledger.contents.extensions = extensions;
        self
    }

    /// Takes a packet from the server. One that is old or repeated is ignored.
    pub fn receive(&mut self, packet: &[u8]) -> Result<(), PacketError> {
        let mut update = Update::decode(packet)?;
        self.owes_reply = true;
        let follows =
            update.base.is_none_or(|base| update.epoch == self.epoch && base <= self.sequence);
        if !follows || (update.epoch, update.sequence) <= (self.epoch, self.sequence) {
            return Ok(());
        }
        let answers: Vec<Entry> =
            update.entries.extract_if(.., |entry| matches!(entry, Entry::Answer(..))).collect();
        let (epoch, sequence, is_snapshot) = (update.epoch, update.sequence, update.base.is_none());

        let savepoint = self.ledger.savepoint();
        apply(savepoint.ledger, update, self.sequence)?;
        savepoint.commit(&mut self.listeners.events);

        if epoch != self.epoch && self.epoch != 0 {
            while self.settle(Answer::Lost) {}
            self.first_of_epoch = self.oldest;
        }
        (self.epoch, self.sequence) = (epoch, sequence);
        for entry in answers {
            if let Entry::Answer(number, answer) = entry
                && number == self.oldest - self.first_of_epoch
            {
                self.settle(answer.map_or_else(Answer::Refused, |()| Answer::Done));
            }
        }
        self.listeners.tell(&self.ledger.contents, is_snapshot);
        Ok(())
    }

    /// Answers the oldest request, if there is one.
    fn settle(&mut self, answer: Answer) -> bool {
        let was_waiting = self.unanswered.pop_front().is_some();
        if was_waiting {
            self.answers.push((RequestId(self.oldest), answer));
            self.oldest += 1;
        }
        was_waiting
    }

    /// What to send to the server now, or `None` if there is nothing to acknowledge or ask.
    pub fn packet(&mut self) -> Option<Vec<u8>> {
        let waiting =
            self.unanswered.iter().take(if self.epoch == 0 { 0 } else { Reply::MAX_REQUESTS });
        let reply = Reply {
            epoch: self.epoch,
            sequence: self.sequence,
            first: self.oldest - self.first_of_epoch,
            requests: waiting.cloned().collect(),
        };
        (mem::take(&mut self.owes_reply) || !reply.requests.is_empty()).then(|| reply.encode())
    }

    /// Asks the server for something. Requests are judged in order, and once each.
    pub fn request(&mut self, request: Request) -> RequestId {
        self.unanswered.push_back(request);
        RequestId(self.oldest + self.unanswered.len() as u64 - 1)
    }

    /// Takes the answers that have come since the last call, in the order of their requests.
    pub fn answers(&mut self) -> Vec<(RequestId, Answer)> {
        mem::take(&mut self.answers)
    }

    /// Lets time pass, for cooldowns and [behaviours](crate::Behaviour).
    pub fn tick(&mut self, elapsed: Duration) {
        self.ledger.contents.pass_time(elapsed);
        for handle in self.listeners.instances.handles() {
            if let Some((instance, item)) =
                self.listeners.instances.get_mut(handle).zip(self.ledger.contents.item(handle))
            {
                instance.ticked(item, elapsed);
            }
        }
    }

    /// Swaps in another catalog. Where items are stays the server's to say.
    pub fn set_catalog(&mut self, catalog: Catalog) {
        let handles: Vec<Handle> = self.items().map(|item| item.handle()).collect();
        let savepoint = self.ledger.savepoint();
        let ledger = &mut *savepoint.ledger;
        for key in handles
            .into_iter()
            .filter_map(|handle| ledger.contents.items.key(handle))
            .collect::<Vec<_>>()
        {
            let (mut item, at) =
                (ledger.contents.items[key].item.clone(), ledger.contents.items[key].position());
            item.set_definition(definition_in(&catalog, item.definition().id()));
            ledger.lift(key);
            ledger.replace(key, item);
            ledger.place(key, at, Cells::none());
        }
        ledger.set_catalog(catalog);
        savepoint.commit(&mut self.listeners.events);
        self.listeners.tell(&self.ledger.contents, false);
    }
}

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::time::Duration;

use item_core::Catalog;

use super::apply::{apply, update_cells};
use super::messages::{Entry, Reply, Update};
use super::outbox::Outbox;
use super::packet::Message;
use super::parcel::{Incoming, Piece, checked_limit};
use super::{Access, Answer, Asker, PacketError, Request, RequestId, Seen};
use crate::contents::Cells;
use crate::event::set_departure_causes;
use crate::ledger::{Ledger, definition_in};
use crate::listeners::{Listeners, listenable};
use crate::{ContainerId, DepartureCause, Extensions, OwnerId, Payload, Refusal, Transaction};

/// The largest update that a replica takes, unless the game sets another limit.
const UPDATE_LIMIT: usize = 32 << 20;

/// A client's copy of what the server lets it see. It is only ever in a state that the server had.
///
/// It is read through the methods of [`Contents`](crate::Contents), and raises the events that the
/// server did. The [module's page](super) has an example.
pub struct Replica {
    ledger: Ledger,
    extensions: Extensions,
    listeners: Listeners,
    /// 0 until the first snapshot.
    epoch: u64,
    sequence: u64,
    owes_reply: bool,
    /// The owner that the client plays. `None` until the first snapshot.
    owner: Option<OwnerId>,
    /// The containers that the client can only look at.
    untouchable: BTreeSet<ContainerId>,
    incoming: Option<Incoming>,
    packet_limit: usize,
    update_limit: usize,
    outbox: Outbox,
}

listenable!(Replica);

impl Replica {
    /// A replica that is empty until its first packet. An item whose definition `catalog` lacks is
    /// shown without fragments.
    pub fn new(catalog: Catalog) -> Replica {
        let mut ledger = Ledger::new(catalog, 0);
        ledger.can_send = true;
        Replica {
            ledger,
            extensions: Extensions::default(),
            listeners: Listeners::default(),
            epoch: 0,
            sequence: 0,
            owes_reply: false,
            owner: None,
            untouchable: BTreeSet::new(),
            incoming: None,
            packet_limit: Reply::MAX_BYTES,
            update_limit: UPDATE_LIMIT,
            outbox: Outbox::default(),
        }
    }

    /// Keeps each packet to so many bytes. A request that alone is larger is refused. Do it before the
    /// first request.
    ///
    /// # Panics
    ///
    /// If that is below 256.
    #[must_use]
    pub fn with_packet_limit(self, bytes: usize) -> Replica {
        Replica { packet_limit: checked_limit(bytes).min(Reply::MAX_BYTES), ..self }
    }

    /// Refuses an update of more than so many bytes, whole or in pieces, as
    /// [`TooLarge`](PacketError::TooLarge). The default is 32 MiB. A snapshot is one update.
    #[must_use]
    pub fn with_update_limit(self, bytes: usize) -> Replica {
        Replica { update_limit: bytes, ..self }
    }

    /// Takes a packet from the server. One that is old or repeated is ignored.
    pub fn receive(&mut self, packet: &[u8]) -> Result<(), PacketError> {
        self.verify_size(packet.len())?;
        if !Piece::is_kind_of(packet) {
            return self.take(Update::decode(packet)?);
        }
        let piece = Piece::decode(packet)?;
        self.verify_size(piece.least_total())?;
        self.owes_reply = true;
        if piece.parcel > (self.epoch, self.sequence)
            && let Some(whole) = Incoming::add(&mut self.incoming, piece)?
        {
            self.verify_size(whole.len())?;
            self.take(Update::decode(&whole)?)?;
        }
        Ok(())
    }

    fn verify_size(&self, bytes: usize) -> Result<(), PacketError> {
        let limit = self.update_limit;
        if bytes <= limit { Ok(()) } else { Err(PacketError::TooLarge { limit }) }
    }

    fn take(&mut self, update: Update) -> Result<(), PacketError> {
        self.owes_reply = true;
        let follows =
            update.base.is_none_or(|base| update.epoch == self.epoch && base <= self.sequence);
        if !follows || (update.epoch, update.sequence) <= (self.epoch, self.sequence) {
            return Ok(());
        }
        let (epoch, sequence, is_snapshot) = (update.epoch, update.sequence, update.base.is_none());
        let (mut answers, mut causes, mut owner) = (Vec::new(), BTreeMap::new(), self.owner);
        for entry in &update.entries {
            match entry {
                Entry::Answer(number, outcome) => answers.push((
                    *number,
                    outcome
                        .clone()
                        .map_or_else(|sent| Answer::Refused(sent.read()), |()| Answer::Done),
                )),
                Entry::Value(number, value) => {
                    answers.push((*number, Answer::Value(value.clone())))
                }
                Entry::Departure(item, cause) => _ = causes.insert(*item, *cause),
                Entry::Cooldowns(player, _) => owner = Some(OwnerId::new(*player)),
                _ => {}
            }
        }

        let savepoint = self.ledger.savepoint();
        let described = apply(savepoint.ledger, update, self.sequence)?;
        savepoint.commit(&mut self.listeners.events);

        if epoch != self.epoch && self.epoch != 0 {
            self.outbox.lose_all();
        }
        (self.epoch, self.sequence, self.owner) = (epoch, sequence, owner);
        self.incoming.take_if(|incoming| incoming.parcel <= (epoch, sequence));
        self.note_access(described);
        for (number, outcome) in answers {
            self.outbox.answer(number, outcome);
        }
        set_departure_causes(&mut self.listeners.events, |item| {
            causes.get(&item.get()).copied().unwrap_or(DepartureCause::OutOfView)
        });
        self.listeners.notify(&self.ledger.contents, &self.extensions, is_snapshot);
        Ok(())
    }

    fn note_access(&mut self, described: Vec<(ContainerId, bool)>) {
        if described.is_empty() {
            return;
        }
        self.untouchable.retain(|id| self.ledger.contents.container(*id).is_some());
        for (id, may_touch) in described {
            _ = if may_touch { self.untouchable.remove(&id) } else { self.untouchable.insert(id) };
        }
    }

    /// What to send to the server now, or `None` if there is nothing to acknowledge or ask.
    pub fn packet(&mut self) -> Option<Vec<u8>> {
        let room = if self.epoch == 0 { 0 } else { self.packet_limit - Reply::OVERHEAD };
        let (first, requests) = self.outbox.oldest(room);
        let receipt = self.incoming.as_ref().map(Incoming::receipt);
        let reply = Reply { epoch: self.epoch, sequence: self.sequence, first, requests, receipt };
        let is_due = mem::take(&mut self.owes_reply) || !reply.requests.is_empty();
        is_due.then(|| reply.encode())
    }

    /// Asks the server for something. Requests are carried out in order, and once each.
    pub fn request(&mut self, request: Request) -> RequestId {
        self.outbox.push(self.sendable(request))
    }

    fn sendable(&self, request: Request) -> Request {
        let fits = Reply::size_of(&request) <= self.packet_limit - Reply::OVERHEAD;
        if fits { request } else { Request::Command(Payload::too_large()) }
    }

    /// What the server would say to a request, as far as this replica can tell, such as for the
    /// colour of a drag. It leaves no trace.
    ///
    /// It knows nothing that is hidden or filtered, no guard, and no request that is still on its
    /// way. Its dice are not the server's.
    pub fn dry_run(&mut self, request: &Request) -> Result<(), Refusal> {
        self.dry_run_with(request, &())
    }

    /// As [`dry_run`](Replica::dry_run), with what a command gets from [`Transaction::context`].
    pub fn dry_run_with(
        &mut self,
        request: &Request,
        context: &(impl Any + Send + Sync),
    ) -> Result<(), Refusal> {
        let (request, untouchable) = (self.sendable(request.clone()), &self.untouchable);
        let others = |root| if untouchable.contains(&root) { Access::Look } else { Access::Touch };
        let asker =
            Asker { others: &others, ..Asker::local(self.owner.ok_or(Refusal::OutOfReach)?) };
        self.ledger.dry_run(|ledger| {
            let tx = &mut Transaction::new(ledger, &self.extensions);
            tx.with_context(context, |tx| request.carry_out(tx, &asker, &mut 0, |_| Ok(())))?;
            tx.prepare_commit()
        })
    }

    /// A container as this replica has it now. Take it when the container is drawn, and put it in the command that confirms.
    pub fn seen(&self, container: ContainerId) -> Seen {
        Seen { container, epoch: self.epoch, sequence: self.sequence }
    }

    /// Takes the answers that have come since the last call, in the order of their requests.
    pub fn answers(&mut self) -> Vec<(RequestId, Answer)> {
        self.outbox.take_answers()
    }

    /// Lets time pass, for cooldowns and [behaviours](crate::Behaviour).
    pub fn tick(&mut self, elapsed: Duration) {
        self.ledger.contents.pass_time(elapsed);
        for handle in self.listeners.instances.handles() {
            self.listeners.instances.tick(handle, &self.ledger.contents, elapsed);
        }
    }

    /// Swaps in another catalog. No item moves, since the server decides where items are.
    pub fn set_catalog(&mut self, catalog: Catalog) {
        let keys = Vec::from_iter(self.items().filter_map(|item| self.items.key(item.handle())));
        let savepoint = self.ledger.savepoint();
        let ledger = &mut *savepoint.ledger;
        for key in keys {
            let placed = &ledger.contents.items[key];
            let (mut item, at) = (placed.item.clone(), placed.position());
            item.set_definition(definition_in(&catalog, item.definition().id()));
            ledger.lift(key);
            ledger.replace(key, item);
            ledger.place(key, at, Cells::none());
        }
        ledger.set_catalog(catalog);
        let containers: Vec<_> = ledger.contents.containers.keys().copied().collect();
        containers.into_iter().for_each(|container| update_cells(ledger, container));
        savepoint.commit(&mut self.listeners.events);
        self.listeners.notify(&self.ledger.contents, &self.extensions, false);
    }
}

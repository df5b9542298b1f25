use std::any::Any;
use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};

use super::client::Client;
use super::compose::Composer;
use super::filters::Filters;
use super::messages::Reply;
use super::packet::{Message, malformed};
use super::parcel::{Outgoing, checked_limit};
use super::routing::Router;
use super::sent_refusal::fault;
use super::{Access, Asker, ClientId, Filtered, PacketError, Request, Viewer};
use crate::handles::nanoseconds;
use crate::panics::DeferredPanic;
use crate::{ContainerId, Contents, Dice, EventQueue, Inventory, OwnerId, Payload, Refusal};

/// Once a packet's requests have involved this many items, the remaining requests wait. The replica
/// sends them again in its next packet.
const ITEMS_PER_PACKET: usize = 1024;

type Guard = dyn Fn(OwnerId, &Request, &Contents) -> Result<(), Refusal> + Send + Sync;

/// The side that has the [`Inventory`]. Every method must be given the one that it was made with.
///
/// It does no I/O and trusts its caller to know which client a packet came from. The
/// [module's page](super) has an example.
pub struct Server {
    /// Paused while no client is connected, since the game may then never drain it.
    events: EventQueue,
    router: Router,
    filters: Filters,
    guards: Vec<Box<Guard>>,
    /// The newest connection's epoch, which is also its client's id.
    last_epoch: u64,
    packet_limit: usize,
}

impl Server {
    /// A server with no clients. While it has any, it keeps the inventory's events until the next call
    /// of [`packet`](Server::packet).
    pub fn new(inventory: &mut Inventory) -> Server {
        let events = inventory.event_queue();
        events.set_paused(true);
        Server {
            events,
            router: Router::default(),
            filters: Filters::default(),
            guards: Vec::new(),
            last_epoch: 0,
            packet_limit: usize::MAX,
        }
    }

    /// Sends what `filter` returns in place of each value of its type, or with `None`, nothing. It takes
    /// a module, an [`ItemNumber`](super::ItemNumber) or an [`ItemTag`](super::ItemTag).
    ///
    /// This is for what depends on the state of the game. What a type hides with `#[item(visible = ..)]`
    /// or `visible_if` needs no filter, and stays hidden after one.
    ///
    /// An item is filtered again when its modules, numbers or tags change, when it becomes or stops
    /// being the client's own, when an [attribute](Viewer::attribute) that a filter has read changes, and
    /// after [`refilter`](Server::refilter).
    #[must_use]
    pub fn with_filter<T: Filtered>(
        mut self,
        filter: impl Fn(T, &Viewer<'_>) -> Option<T> + Send + Sync + 'static,
    ) -> Server {
        T::add(Box::new(filter), &mut self.filters);
        self
    }

    /// Adds a check of the game's own, such as of distance, that each request and command must pass.
    #[must_use]
    pub fn with_guard(
        mut self,
        guard: impl Fn(OwnerId, &Request, &Contents) -> Result<(), Refusal> + Send + Sync + 'static,
    ) -> Server {
        self.guards.push(Box::new(guard));
        self
    }

    /// Keeps each packet to so many bytes, by sending a larger update in pieces.
    ///
    /// # Panics
    ///
    /// If that is below 256.
    #[must_use]
    pub fn with_packet_limit(self, bytes: usize) -> Server {
        Server { packet_limit: checked_limit(bytes), ..self }
    }

    /// Adds a client who plays `owner`, and so sees and may touch that owner's containers. Each new
    /// [`Replica`](super::Replica) needs a connection of its own.
    pub fn connect(&mut self, inventory: &Inventory, owner: OwnerId) -> ClientId {
        self.catch_up(inventory);
        self.events.set_paused(false);
        self.last_epoch = new_epoch(inventory).max(self.last_epoch + 1);
        let id = ClientId(self.last_epoch);
        self.router.connect(id, Client::new(owner, self.last_epoch), inventory);
        id
    }

    /// Forgets a client.
    pub fn disconnect(&mut self, inventory: &Inventory, client: ClientId) {
        self.catch_up(inventory);
        self.router.disconnect(client, inventory);
        self.events.set_paused(self.router.clients.is_empty());
    }

    /// Opens, shows or closes a container that is not the client's own, for this connection. The
    /// container's own [`access`](crate::ContainerRules::access) is the most that this can give.
    ///
    /// It ends when the container changes its owner. It lasts through an unload and a load, for up to 1,024
    /// absent containers for each client.
    ///
    /// # Panics
    ///
    /// For less than `Touch` on a bag, or on the client's own container unless that takes a grant back.
    /// Both are limited by their rules, which outlast a connection.
    #[track_caller]
    pub fn set_access(
        &mut self,
        inventory: &Inventory,
        client: ClientId,
        container: ContainerId,
        access: Access,
    ) {
        self.catch_up(inventory);
        self.router.set_access(client, container, access, inventory);
    }

    /// Runs the [filters](Server::with_filter) again on all that a client sees, when state of the
    /// game's own that they read has changed.
    pub fn refilter(&mut self, inventory: &Inventory, client: ClientId) {
        self.catch_up(inventory);
        self.router.resend(client, inventory);
    }

    /// What to send to a client now, or `None` if it has acknowledged everything or is not connected.
    /// Each packet makes the earlier ones needless, so call this at the rate that you want to send.
    /// A snapshot is repeated until it is acknowledged, and later changes follow it.
    ///
    /// A module that cannot be saved, as a filter may return, is not sent, and is logged as a warning.
    pub fn packet(&mut self, inventory: &Inventory, client: ClientId) -> Option<Vec<u8>> {
        self.catch_up(inventory);
        let known = self.router.clients.get(&client)?;
        if known.attributes.are_stale(known.owner, inventory) {
            self.router.resend(client, inventory);
        }
        let (client, limit) = (self.router.clients.get_mut(&client)?, self.packet_limit);
        if let Some(frozen) = client.backlog.repeat() {
            return Some(frozen.packet(limit));
        }
        let sequence = client.backlog.next_packet()?;
        let composer = Composer { client, contents: inventory, filters: &self.filters };
        let packet = composer.update(sequence).encode();
        if packet.len() <= limit && !client.backlog.needs_snapshot() {
            return Some(packet);
        }
        let has_cooldowns = inventory.cooldowns_of(Some(client.owner)).next().is_some();
        let update = Outgoing::new((client.epoch, sequence), packet);
        Some(client.backlog.freeze(update, has_cooldowns).packet(limit))
    }

    /// Whether the next [`packet`](Server::packet) would be a further piece of the update that the
    /// last one was a piece of. Send until this is false, or as many as your link takes at once.
    pub fn has_more(&self, client: ClientId) -> bool {
        let client = self.router.clients.get(&client);
        let frozen = client.and_then(|client| client.backlog.frozen());
        frozen.is_some_and(|update| update.has_more(self.packet_limit))
    }

    /// Takes a client's packet. Each new request in it is carried out or refused, in a transaction of
    /// its own. Once the requests have involved 1,024 items, the rest wait for the client's next
    /// packet.
    pub fn receive(
        &mut self,
        inventory: &mut Inventory,
        client: ClientId,
        packet: &[u8],
    ) -> Result<(), PacketError> {
        self.receive_with(inventory, client, packet, &())
    }

    /// As [`receive`](Server::receive), with state of the game's own, such as prices, which a command gets from
    /// [`Transaction::context`](crate::Transaction::context).
    pub fn receive_with(
        &mut self,
        inventory: &mut Inventory,
        id: ClientId,
        packet: &[u8],
        context: &(impl Any + Send + Sync),
    ) -> Result<(), PacketError> {
        if packet.len() > Reply::MAX_BYTES {
            let most = Reply::MAX_BYTES;
            return Err(malformed(format_args!("a client's packet has at most {most} bytes")));
        }
        let reply = Reply::decode(packet)?;
        if reply.requests.len() > Reply::MAX_REQUESTS {
            let most = Reply::MAX_REQUESTS;
            return Err(malformed(format_args!("a packet has at most {most} requests")));
        }
        let client = self.router.clients.get_mut(&id).ok_or(PacketError::NotConnected)?;
        if let Some((receipt, update)) = reply.receipt.zip(client.backlog.repeat()) {
            update.take_receipt(receipt);
        }
        if reply.epoch > client.epoch {
            // The replica knew a server whose clock was ahead of this one's.
            client.start_after(reply.epoch)?;
        }
        if reply.epoch < client.epoch {
            return Ok(());
        }
        client.backlog.acknowledge(reply.sequence);

        let answered = client.next_request.checked_sub(reply.first);
        let answered = answered.ok_or_else(|| malformed("it skips a request"))?;
        let mut budget = ITEMS_PER_PACKET;
        for request in reply.requests.into_iter().skip(answered.try_into().unwrap_or(usize::MAX)) {
            // The last change may have ended the client's access to a container.
            self.catch_up(inventory);
            let client = self.router.clients.get_mut(&id).expect("it is connected");
            if budget == 0 || !client.backlog.has_room_for_answer() {
                break;
            }
            // Answers go in order, so even a request that panics must get one.
            let mut panics = DeferredPanic::default();
            let answer = panics
                .run(|| carry_out(&request, client, &self.guards, &mut budget, inventory, context));
            let answer = answer.unwrap_or_else(|| Err(fault()));
            let is_committed = answer.is_ok();
            client.backlog.answer(client.next_request, answer);
            client.next_request += 1;
            panics.resume();
            if is_committed {
                inventory.notify();
            }
        }
        Ok(())
    }

    fn catch_up(&mut self, inventory: &Inventory) {
        self.router.follow(&self.events.drain(), inventory);
    }
}

/// A number that an earlier run is unlikely to have used, and that tells nothing of the seed.
fn new_epoch(inventory: &Inventory) -> u64 {
    static CONNECTIONS: AtomicU64 = AtomicU64::new(0);
    nanoseconds().unwrap_or_else(|| {
        let start = Dice::new(inventory.ledger.seed, u64::MAX).bits() >> 2;
        start + CONNECTIONS.fetch_add(1, Ordering::Relaxed)
    })
}

fn carry_out(
    request: &Request,
    client: &Client,
    guards: &[Box<Guard>],
    budget: &mut usize,
    inventory: &mut Inventory,
    context: &(impl Any + Send + Sync),
) -> Result<Option<Payload>, Refusal> {
    let asker = Asker {
        owner: client.owner,
        others: &|root| client.granted(root),
        is_unchanged: &|root, seen| client.is_unchanged(root, seen),
    };
    let guard = |contents: &Contents| {
        guards.iter().try_for_each(|guard| guard(client.owner, request, contents))
    };
    let is_recorded = inventory.recorder().is_some();
    inventory.commit(|tx, _| {
        if is_recorded {
            // The client chooses the letter case of a command's name.
            let command = tx
                .extensions()
                .commands
                .get(request.name())
                .filter(|_| matches!(request, Request::Command(_)));
            tx.by(client.owner).because(command.map_or(request.name(), |runner| runner.name));
        }
        tx.with_context(context, |tx| request.carry_out(tx, &asker, budget, guard))?;
        Ok(tx.answered().cloned())
    })
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server")
            .field("clients", &self.router.clients.len())
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use item_core::Catalog;

    use super::*;
    use crate::ContainerSpec;

    #[test]
    fn events_are_kept_only_while_a_client_is_connected() {
        let mut world = Inventory::new(Catalog::from_files([("items.toml", "[rock]")]).unwrap());
        let mut server = Server::new(&mut world);
        let kept = |server: &Server, world: &mut Inventory| {
            world.add_container(ContainerSpec::list(1)).unwrap();
            server.events.drain().len()
        };
        assert_eq!(kept(&server, &mut world), 0);
        let client = server.connect(&world, OwnerId::new(1));
        assert_eq!(kept(&server, &mut world), 1);
        server.disconnect(&world, client);
        assert_eq!(kept(&server, &mut world), 0);
    }
}

//! Shows an inventory to clients, over any transport that may lose, repeat and reorder packets.
//!
//! The [`Server`] sends each client what has changed since its last acknowledgement. A [`Replica`]
//! is read as an inventory is, and changes nothing: it sends [`Request`]s and the game's own
//! [`Command`]s, which the server carries out or refuses.
//!
//! ```
//! use item_core::Catalog;
//! use item_inventory::replication::{Replica, Request, Server};
//! use item_inventory::{ContainerSpec, Inventory, OwnerId, Slot};
//!
//! let catalog = Catalog::from_files([("items.toml", "[sword]")])?;
//! let (mut world, player) = (Inventory::new(catalog.clone()), OwnerId::new(1));
//! let bag = world.add_container(ContainerSpec::list(4).owner(player))?;
//! let sword = world.transact(|tx| tx.create("sword", 1, bag))?;
//!
//! let mut server = Server::new(&mut world);
//! let client = server.connect(&world, player);
//! let mut replica = Replica::new(catalog);
//! replica.request(Request::move_to(sword, (bag, Slot::Index(3))));
//!
//! while let Some(packet) = server.packet(&world, client) {
//!     replica.receive(&packet)?;
//!     if let Some(reply) = replica.packet() {
//!         server.receive(&mut world, client, &reply)?;
//!     }
//! }
//! assert_eq!(replica.item(sword).unwrap().slot(), &Slot::Index(3));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod apply;
mod backlog;
mod client;
mod compose;
mod filters;
mod messages;
mod outbox;
mod overrides;
mod packet;
mod parcel;
mod replica;
mod request;
mod routing;
mod sent_refusal;
mod server;
mod viewer;
mod wire;

pub use self::client::ClientId;
pub use self::filters::{Filtered, ItemNumber, ItemTag};
pub use self::packet::PacketError;
pub use self::replica::Replica;
pub use self::request::{Answer, Request, RequestId};
pub use self::server::Server;
pub use self::viewer::Viewer;
pub use crate::asker::{Asker, Seen};
pub use crate::place::Subject;
pub use crate::spec::Access;
pub use crate::transaction::Command;

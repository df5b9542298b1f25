//! An inventory that never loses or duplicates an item.
//!
//! An item is a definition from a [`Catalog`](item_core::Catalog), whose [`fragments`] decide what
//! it can do. It is always in exactly one container, and changes only in a [`Transaction`], which
//! happens whole or not at all.
//!
//! ```
//! use item_core::Catalog;
//! use item_inventory::{ContainerSpec, Inventory, OwnerId};
//!
//! let file = "[arrow.fragments]\nStack = { max = 64 }\nWeight = { weight = 0.1 }";
//! let mut world = Inventory::new(Catalog::from_files([("items.toml", file)])?);
//! let player = OwnerId::new(1);
//! let bag = world.add_container(ContainerSpec::list(10).owner(player).max_weight(20))?;
//!
//! world.transact(|tx| tx.create("arrow", 150, bag))?;
//! assert_eq!(world.items_in(bag).map(|item| item.count()).collect::<Vec<_>>(), [64, 64, 22]);
//!
//! let refusal = world.transact(|tx| tx.create("arrow", 100, bag)).unwrap_err();
//! assert_eq!(refusal.to_string(), "arrow is too heavy; the limit is 20.");
//! assert_eq!(world.total(player, "arrow"), 150);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Keeper`] stores the players of a running game, and a [`Save`] is the whole world as one JSON
//! document. [`replication`] shows the inventory to clients.

mod asker;
mod contents;
mod dice;
mod event;
mod exchange;
pub mod fragments;
mod grant;
mod handles;
pub mod history;
mod ids;
mod instances;
mod inventory;
mod item_ext;
mod keeper;
mod ledger;
mod limits;
mod listeners;
mod named;
mod panics;
mod payload;
mod place;
mod refusal;
pub mod replication;
mod save;
mod spec;
mod storable;
mod transaction;

pub use contents::{Arrival, Container, Contents, GrantSource, Layout, Placed, Rule, Site};
pub use dice::Dice;
pub use event::{DepartureCause, Event};
pub use exchange::ExchangeGroup;
pub use grant::Grant;
pub use handles::{Counter, HandleSource};
pub use ids::{ContainerId, OwnerId};
pub use inventory::Inventory;
pub use item_ext::ItemExt;
pub use keeper::{Keeper, Notice, Storage, StorageError};
pub use ledger::{Change, Doubled, Loaded, Misfit, Recovered};
pub use listeners::{EventQueue, Subscription};
pub use payload::Payload;
pub use place::{Destination, EquipmentState, Rotation, Scope, Slot};
pub use refusal::Refusal;
pub use save::{GroupSave, Save, SaveFileError, SaveFolder};
pub use spec::{ContainerLayout, ContainerRules, ContainerSpec};
pub use transaction::{
    Action, Behaviour, Creation, CreationHook, Departure, Extensions, Target, Transaction, Usage,
};

/// What `item-postgres` and `item-cli`, at exactly this version, build on. No part of the public interface.
#[doc(hidden)]
pub mod __internal {
    pub use crate::save::format::{Document, SavedContainer, SavedCooldown, SavedItem};
    pub use crate::save::history::{Counts, Delivery, Goods, Outbox, history_in, story_in};
    pub use crate::save::{Attempt, Revision, deliveries_in, holders_in, owners_in};
}

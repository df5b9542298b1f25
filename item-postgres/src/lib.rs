//! Characters' items in PostgreSQL, for many servers at once.
//!
//! A [`Database`] is the storage of a [`Keeper`](item_inventory::Keeper). It has a row for each item,
//! and writes a character only if nobody else has since it was loaded.
//!
//! ```no_run
//! use item_inventory::{ContainerSpec, Inventory, Keeper, Notice, OwnerId};
//! use item_postgres::Database;
//!
//! # fn play(catalog: item_core::Catalog) -> Result<(), Box<dyn std::error::Error>> {
//! let mut world = Keeper::new(Inventory::new(catalog), Database::new("postgresql:///game")?)?;
//! world.join(OwnerId::new(1));
//! loop {
//!     for notice in world.poll() {
//!         if let Notice::Joined { owner, is_new: true, .. } = notice {
//!             world.add_container(ContainerSpec::grid(10, 4).owner(owner))?;
//!         }
//!     }
//!     // The rest of the frame.
//! }
//! # }
//! ```
//!
//! A [`Store`] is the `async` side of the same tables, for a service or a tool: it makes a [`Trade`]
//! between characters who are anywhere, imports a save, and runs a backfill. For TLS, turn on a
//! feature of sqlx in your own dependency on it.

mod backfill;
mod changes;
mod character;
mod database;
mod error;
mod handles;
mod history;
mod migrations;
mod outbox;
mod statement;
mod store;
mod stuck;
mod trade;

pub use backfill::Batch;
pub use character::Character;
pub use database::Database;
pub use error::{StoreError, TradeRefusal};
pub use handles::Handles;
pub use store::Store;
pub use stuck::Stuck;
pub use trade::{Offered, Trade};

/// Every Rust block in the manual's page is compiled.
#[cfg(doctest)]
#[doc = include_str!("../../docs/postgres.md")]
struct Manual;

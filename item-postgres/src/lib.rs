//! Characters' items in PostgreSQL, for many servers at once.
//!
//! A [`Store`] keeps a row for each item. A save writes the rows that changed, and only if nobody
//! else has written the character since it was loaded. A [`Trade`] moves items between two
//! characters, and [`Handles`] are leased so that no two servers issue the same one.
//!
//! ```no_run
//! use item_inventory::{Inventory, OwnerId};
//! use item_postgres::Store;
//!
//! # async fn play(catalog: item_core::Catalog) -> Result<(), Box<dyn std::error::Error>> {
//! let store = Store::new(sqlx::PgPool::connect("postgresql:///game").await?);
//! store.migrate().await?;
//! let mut world = Inventory::new(catalog).with_handles(store.lease(10_000).await?);
//!
//! let mut hero = store.load(OwnerId::new(1)).await?;
//! world.load(hero.stored())?;
//! world.transact(|tx| tx.create("sword", 1, hero.id()))?;
//! let save = world.save_owner(hero.id())?;
//! store.save(&mut hero, &save).await?;
//! # Ok(())
//! # }
//! ```
//!
//! The game chooses sqlx's runtime and TLS, by the features of its own dependency on it.

mod backfill;
mod changes;
mod character;
mod error;
mod handles;
mod migrations;
mod pending;
mod statement;
mod store;
mod stuck;
mod trade;

pub use backfill::Batch;
pub use character::Character;
pub use error::StoreError;
pub use handles::Handles;
pub use store::Store;
pub use stuck::Stuck;
pub use trade::{Offered, Trade, TradeRefusal};

/// Every Rust block in the manual's page is compiled.
#[cfg(doctest)]
#[doc = include_str!("../../docs/postgres.md")]
struct Manual;

//! What has happened to each item, stored with the saves.
//!
//! A [`Keeper`](crate::Keeper) stores a [`Record`] of each commit together with the save that has its result. So the history
//! never shows what a crash or a conflict undid. The storage's [`Archive`] answers questions, audits and restores.
//!
//! ```
//! use item_core::Catalog;
//! use item_inventory::{ContainerSpec, Inventory, Keeper, OwnerId, SaveFolder};
//!
//! # let path = tempfile::tempdir()?;
//! let catalog = Catalog::from_files([("items.toml", "[sword]")])?;
//! let mut world = Keeper::new(Inventory::new(catalog), SaveFolder::open(&path)?)?;
//! let player = OwnerId::new(7);
//! world.join(player);
//! world.flush()?;
//! world.add_container(ContainerSpec::list(20).owner(player))?;
//! let sword = world.transact(|tx| tx.because("Quest").create("sword", 1, player))?;
//! world.transact(|tx| tx.by(player).destroy(sword))?;
//! world.flush()?;
//!
//! let story = world.ask(move |archive| archive.story(sword)).recv()??;
//! assert!(story[1].entries[0].is_destruction() && story[1].actor == Some(player));
//!
//! world.ask(move |archive| archive.restore(sword, None, "ticket 42")).recv()??;
//! world.flush()?;
//! assert!(world.item(sword).is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use crate::keeper::Archive;
pub use crate::save::history::{Audit, Detail, Difference, Entry, Flow, Holder, Record, State};

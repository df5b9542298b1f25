//! The items of an online action RPG. Each module adds one feature to the [`Extensions`] that the
//! server and its clients share.

pub mod affixes;
mod binding;
pub mod crafting;
pub mod loot;
pub mod mail;
pub mod shop;
pub mod sockets;
pub mod trading;

use item_core::{Catalog, CatalogError, ItemData};
use item_inventory::{ContainerId, ContainerSpec, Extensions, OwnerId, Refusal, Transaction};

/// The game's own reasons for a refusal, which a client can match on.
#[derive(Debug, PartialEq, ItemData, thiserror::Error)]
#[expect(missing_docs, reason = "each has its text")]
pub enum Why {
    #[error("That is not for sale.")]
    NotForSale,
    #[error("The vendor keeps that for the one who sold it.")]
    Reserved,
    #[error("That does not work on this item.")]
    WrongItem,
    #[error("That is bound to you.")]
    Bound,
}

/// The definitions. They are compiled in, since WebAssembly has no files.
pub fn catalog() -> Result<Catalog, CatalogError> {
    Catalog::from_files([("items.toml", include_str!("../items.toml"))])
}

/// All that the game adds to the inventory.
pub fn extensions() -> Extensions {
    let features = [
        affixes::add,
        binding::add,
        crafting::add,
        loot::add,
        mail::add,
        shop::add,
        sockets::add,
        trading::add,
    ];
    features.iter().fold(Extensions::new(), |all, add| add(all))
}

/// A player's containers.
#[derive(Clone, Copy, Debug)]
pub struct Hero {
    /// Where loot and purchases go.
    pub pack: ContainerId,
    /// The equipment.
    pub worn: ContainerId,
    /// It is set apart, so nothing is given to it or paid from it.
    pub stash: ContainerId,
}

impl Hero {
    /// Gives a new player those containers.
    pub fn join(tx: &mut Transaction<'_>, player: OwnerId) -> Result<Hero, Refusal> {
        Ok(Hero {
            pack: tx.add_container(ContainerSpec::list(16).owner(player).tag("Pack"))?,
            worn: tx.add_container(ContainerSpec::slots(["Slot.MainHand"]).owner(player))?,
            stash: tx
                .add_container(ContainerSpec::list(8).owner(player).tag("Stash").set_apart())?,
        })
    }
}

//! Mail to a player who may be offline, for a postage that the game sets.

use item_core::{Handle, ItemData};
use item_inventory::replication::{Asker, Command};
use item_inventory::{Extensions, OwnerId, Refusal, Transaction};

/// The gold that a parcel costs. Give it to `Server::receive_with`.
#[derive(Clone, Copy, Debug)]
pub struct Postage(pub u32);

/// Sends an item. It answers with a [`Receipt`].
#[derive(Debug, ItemData)]
pub struct Mail {
    /// One of the player's items.
    pub item: Handle,
    /// Who is to get it.
    pub to: OwnerId,
}

/// The answer to a [`Mail`].
#[derive(Debug, PartialEq, ItemData)]
pub struct Receipt {
    /// The gold that it has cost.
    pub paid: u32,
}

pub(crate) fn add(extensions: Extensions) -> Extensions {
    extensions.command::<Mail>()
}

impl Command for Mail {
    fn run(self, tx: &mut Transaction<'_>, asker: &Asker<'_>) -> Result<(), Refusal> {
        let &Postage(paid) = tx.context().ok_or(Refusal::new("The post office is closed."))?;
        asker.must_own(tx, self.item)?;
        tx.send(self.item, self.to)?;
        tx.consume_from(asker.owner(), "gold", paid)?;
        tx.answer(&Receipt { paid })
    }
}

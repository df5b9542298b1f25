//! A vendor who buys at half price, and lets the seller buy back for the same.

use item_core::{Fragment, Handle, ItemData, StateModule};
use item_inventory::replication::{Asker, Command};
use item_inventory::{
    ContainerId, ContainerSpec, Extensions, OwnerId, Refusal, Target, Transaction,
};

use crate::Why;

/// The owner of the shelf.
pub const VENDOR: OwnerId = OwnerId::new(-1);

#[derive(Clone, Debug, PartialEq, Fragment)]
struct Price {
    #[item(min = 2)]
    gold: u32,
}

#[derive(Clone, Debug, PartialEq, StateModule)]
struct Sold {
    by: OwnerId,
}

pub(crate) fn add(extensions: Extensions) -> Extensions {
    extensions.command::<Buy>().command::<Sell>()
}

/// Makes the shelf, with the vendor's goods and gold. Let clients look at it, and not touch.
pub fn open(tx: &mut Transaction<'_>) -> Result<ContainerId, Refusal> {
    let shelf = tx.add_container(ContainerSpec::endless().owner(VENDOR).tag("Shelf"))?;
    for (goods, count) in [("gold", 500), ("ingot", 20), ("orb", 20), ("ruby", 3), ("sapphire", 3)]
    {
        tx.create(goods, count, shelf)?;
    }
    Ok(shelf)
}

fn pay(tx: &mut Transaction<'_>, from: OwnerId, to: OwnerId, gold: u32) -> Result<(), Refusal> {
    tx.consume_from(from, "gold", gold)?;
    tx.create("gold", gold, to)?;
    Ok(())
}

/// Buys from the shelf.
#[derive(Debug, ItemData)]
pub struct Buy {
    /// A stack on the shelf.
    pub item: Handle,
    /// How many to buy.
    #[item(min = 1, max = 20)]
    pub count: u32,
}

impl Command for Buy {
    fn run(self, tx: &mut Transaction<'_>, asker: &Asker<'_>) -> Result<(), Refusal> {
        // Only items directly on the shelf are for sale: not a gem in a sword there, nor another
        // player's item.
        let shelved = |shelf| tx.items_in(shelf).find(|item| item.handle() == self.item);
        let item = tx.containers_of(VENDOR).find_map(|shelf| shelved(shelf.id()));
        let offer = item.and_then(|item| Some((item.definition().price()?.gold, item.sold())));
        let each = match offer.ok_or(Refusal::because(Why::NotForSale))? {
            (price, None) => price,
            (price, Some(sold)) if sold.by == asker.owner() => price / 2,
            _ => return Err(Refusal::because(Why::Reserved)),
        };
        let bought = tx.acting_for(VENDOR, |tx| {
            pay(tx, asker.owner(), VENDOR, each * self.count)?;
            tx.move_part(self.item, self.count, asker.owner())
        })?;
        tx.edit_item(Target::WholeStack(bought), |item| Ok(item.remove::<Sold>()))?;
        Ok(())
    }
}

/// Sells a whole stack, with all that is in it.
#[derive(Debug, ItemData)]
pub struct Sell {
    /// One of the player's items.
    pub item: Handle,
}

impl Command for Sell {
    fn run(self, tx: &mut Transaction<'_>, asker: &Asker<'_>) -> Result<(), Refusal> {
        asker.must_own(tx, self.item)?;
        let item = tx.item(self.item);
        let gold = item.and_then(|item| Some(item.definition().price()?.gold / 2 * item.count()));
        let gold = gold.ok_or(Refusal::because(Why::NotForSale))?;
        tx.set_module(Target::WholeStack(self.item), Sold { by: asker.owner() })?;
        tx.acting_for(VENDOR, |tx| {
            tx.move_to(self.item, VENDOR)?;
            pay(tx, VENDOR, asker.owner(), gold)
        })
    }
}

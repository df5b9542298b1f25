//! Loot tables, which can name other tables.

use item_core::{Catalog, Definition, DefinitionId, Fragment, ItemData};
use item_inventory::{Destination, Extensions, Refusal, Transaction};

/// The level of the monster that drops an item. Creation hooks read it.
#[derive(Clone, Copy, Debug)]
pub struct Level(pub u8);

#[derive(Clone, Debug, PartialEq, Fragment)]
struct LootTable {
    #[item(default = 1)]
    rolls: u8,
    #[item(min_len = 1)]
    drops: Vec<Drop>,
}

#[derive(Clone, Debug, PartialEq, ItemData)]
struct Drop {
    /// An item, or another table.
    id: DefinitionId,
    #[item(min = 1)]
    weight: u32,
    #[item(default = 1, min = 1)]
    count: u32,
}

pub(crate) fn add(extensions: Extensions) -> Extensions {
    extensions.catalog_check(|table, catalog| {
        let is_endless = !ends_within(8, table, catalog);
        is_endless.then(|| "its tables nest more than 8 deep".to_owned()).into_iter().collect()
    })
}

fn ends_within(depth: u8, definition: &Definition, catalog: &Catalog) -> bool {
    let drops = definition.loot_table().into_iter().flat_map(|table| &table.drops);
    let mut inner = drops.filter_map(|drop| catalog.get(&drop.id));
    inner.all(|inner| depth > 0 && ends_within(depth - 1, inner, catalog))
}

/// Rolls a table. What has no room goes to its owner's recovery list.
pub fn roll(
    tx: &mut Transaction<'_>,
    table: &str,
    level: Level,
    to: impl Into<Destination>,
) -> Result<(), Refusal> {
    tx.with_context(&level, |tx| make(tx, table, 1, &to.into()))
}

fn make(tx: &mut Transaction<'_>, id: &str, count: u32, to: &Destination) -> Result<(), Refusal> {
    let Some(table) = tx.catalog().get(id).and_then(|definition| definition.loot_table()).cloned()
    else {
        tx.create(id, count, to.clone())?;
        return Ok(());
    };
    let mut dice = tx.dice();
    (0..count * u32::from(table.rolls))
        .filter_map(|_| dice.choose(&table.drops, |drop| drop.weight))
        .try_for_each(|drop| make(tx, drop.id.as_ref(), drop.count, to))
}

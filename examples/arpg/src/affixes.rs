//! Rolled affixes, and the orb that rolls them again.

use std::collections::BTreeMap;

use item_core::{Catalog, DefinitionId, Fragment, Handle, Item, ItemData, StateModule, Tag};
use item_inventory::replication::{Asker, Command};
use item_inventory::{
    Contents, Creation, Dice, EquipmentState, Extensions, Grant, Placed, Refusal, Site, Transaction,
};

use crate::Why;
use crate::loot::Level;

/// Gives each new item affixes.
#[derive(Clone, Debug, PartialEq, Fragment)]
struct Magic {
    pool: DefinitionId,
}

#[derive(Clone, Debug, PartialEq, Fragment)]
struct AffixPool {
    affixes: Vec<Affix>,
}

#[derive(Clone, Debug, PartialEq, ItemData)]
struct Affix {
    attribute: Tag,
    /// The least item level.
    level: u8,
    weight: u32,
    #[item(min = 1)]
    best: i32,
}

/// What an item has rolled.
#[derive(Clone, Debug, PartialEq, StateModule)]
pub struct Affixes {
    /// The item level.
    pub level: u8,
    /// How many orbs have been used on it.
    pub rerolls: u32,
    /// What it adds to each attribute while it is worn.
    pub bonuses: BTreeMap<Tag, i32>,
}

pub(crate) fn add(extensions: Extensions) -> Extensions {
    extensions.command::<Reroll>().creation_hook(enchant).grant_source(grants)
}

fn enchant(item: &mut Item, dice: &mut Dice, creation: &Creation<'_>) -> Result<(), Refusal> {
    let level = creation.context::<Level>().map_or(1, |level| level.0);
    if let Some(bonuses) = roll(item, level, creation.catalog, dice) {
        item.add(Affixes { level, rerolls: 0, bonuses })?;
    }
    Ok(())
}

fn roll(item: &Item, level: u8, catalog: &Catalog, dice: &mut Dice) -> Option<BTreeMap<Tag, i32>> {
    let pool = &catalog.get(&item.definition().magic()?.pool)?.affix_pool()?.affixes;
    let one = |_| {
        let affix =
            dice.choose(pool, |affix| if affix.level <= level { affix.weight } else { 0 })?;
        Some((affix.attribute.clone(), dice.roll(1..=affix.best.into()) as i32))
    };
    Some((0..2).filter_map(one).collect())
}

fn grants(item: &Placed, _: Site<'_>, _: &Contents) -> Vec<Grant> {
    let worn = item.affixes().filter(|_| item.equipment_state() == Some(EquipmentState::Worn));
    let bonuses = worn.into_iter().flat_map(|affixes| &affixes.bonuses);
    bonuses.map(|(name, amount)| Grant::Attribute(name.clone(), (*amount).into())).collect()
}

/// Uses that orb on that item.
#[derive(Debug, ItemData)]
pub struct Reroll {
    /// A stack of orbs.
    pub orb: Handle,
    /// An item that has affixes.
    pub item: Handle,
}

impl Command for Reroll {
    fn run(self, tx: &mut Transaction<'_>, asker: &Asker<'_>) -> Result<(), Refusal> {
        asker.must_own(tx, self.orb)?;
        asker.must_own(tx, self.item)?;
        let is_orb = tx.item(self.orb).is_some_and(|orb| orb.definition().id().as_str() == "orb");
        let item = tx.item(self.item).filter(|_| is_orb).cloned();
        let Some((item, old)) = item.as_ref().and_then(|item| Some((item, item.affixes()?))) else {
            return Err(Refusal::because(Why::WrongItem));
        };
        tx.consume(self.orb, 1)?;

        let mut dice = tx.dice();
        let bonuses = roll(item, old.level, tx.catalog(), &mut dice).unwrap_or_default();
        tx.set_module(self.item, Affixes { level: old.level, rerolls: old.rerolls + 1, bonuses })
    }
}

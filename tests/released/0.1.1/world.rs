//! The types of the game that wrote `saves`.
#![allow(dead_code, reason = "the fields are loaded and saved, and not read")]

use std::collections::BTreeMap;

use item_core::{Catalog, DefinitionId, Fragment, Item, ItemData, StateModule, Tag};
use item_inventory::{Extensions, Inventory, Layout, Site, Slot};

#[derive(Clone, Debug, PartialEq, StateModule)]
struct Affixes {
    level: u8,
    rerolls: u32,
    bonuses: BTreeMap<Tag, i32>,
}

#[derive(Clone, Debug, PartialEq, StateModule)]
struct Sockets {
    #[item(max_len = 6)]
    colours: Vec<Colour>,
}

#[derive(Clone, Copy, Debug, PartialEq, ItemData)]
enum Colour {
    Red,
    Blue,
}

#[derive(Clone, Debug, PartialEq, Fragment)]
struct Gem {
    colour: Colour,
}

#[derive(Clone, Debug, PartialEq, Fragment)]
struct Price {
    gold: u32,
}

#[derive(Clone, Debug, PartialEq, Fragment)]
struct Magic {
    pool: DefinitionId,
}

#[derive(Clone, Debug, PartialEq, Fragment)]
struct Recipe {
    base: DefinitionId,
    needs: BTreeMap<DefinitionId, u32>,
    makes: DefinitionId,
}

#[derive(Clone, Debug, PartialEq, Fragment)]
struct AffixPool {
    affixes: Vec<Affix>,
}

#[derive(Clone, Debug, PartialEq, ItemData)]
struct Affix {
    attribute: Tag,
    level: u8,
    weight: u32,
    best: i32,
}

#[derive(Clone, Debug, PartialEq, Fragment)]
struct LootTable {
    #[item(default = 1)]
    rolls: u8,
    drops: Vec<Loot>,
}

#[derive(Clone, Debug, PartialEq, ItemData)]
struct Loot {
    id: DefinitionId,
    weight: u32,
    #[item(default = 1)]
    count: u32,
}

struct ByColour;

fn colours(site: Site<'_>) -> &[Colour] {
    site.host.and_then(|host| host.sockets()).map_or(&[], |sockets| &sockets.colours)
}

impl Layout for ByColour {
    fn slots(&self, _: &Item, site: Site<'_>) -> Vec<Slot> {
        (0..colours(site).len() as u32).map(Slot::Index).collect()
    }

    fn cells(&self, item: &Item, slot: &Slot, site: Site<'_>) -> Option<Vec<u32>> {
        let &Slot::Index(socket) = slot else { return None };
        let fits = item.definition().gem()?.colour == *colours(site).get(socket as usize)?;
        fits.then(|| vec![socket])
    }

    fn equips(&self) -> bool {
        true
    }
}

pub fn empty() -> Inventory {
    let catalog = Catalog::from_files([("items.toml", include_str!("items.toml"))]).unwrap();
    Inventory::new(catalog).with_extensions(Extensions::new().layout("Layout.Sockets", ByColour))
}

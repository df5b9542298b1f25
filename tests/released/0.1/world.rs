//! The game that wrote `save.json` and `tables.sql`.

use item_core::{Catalog, Item};
use item_inventory::{Arrival, Behaviour, Extensions, Inventory, Layout, Site, Slot};

#[derive(Default)]
struct Pet;

impl Behaviour for Pet {}

struct Pouches;

impl Layout for Pouches {
    fn slots(&self, _: &Item, _: Site<'_>) -> Vec<Slot> {
        (0..3).map(Slot::Index).collect()
    }

    fn cells(&self, _: &Item, slot: &Slot, _: Site<'_>) -> Option<Vec<u32>> {
        let &Slot::Index(pouch @ 0..3) = slot else { return None };
        Some(vec![pouch])
    }
}

pub fn empty() -> Inventory {
    let catalog = Catalog::from_files([("items.toml", include_str!("items.toml"))]).unwrap();
    let extensions = Extensions::new()
        .behaviour("Pet", Pet::default)
        .layout("Layout.Pouches", Pouches)
        .rule("Rule.Anything", |_: &Arrival<'_>| Ok(()));
    Inventory::new(catalog).with_extensions(extensions)
}

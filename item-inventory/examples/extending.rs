//! A game's own fragment, rule and layout: a potion belt whose pouches differ in size, and which
//! will not have fire beside frost.
//!
//! `cargo run -p item-inventory --example extending`

use std::error::Error;

use item_core::{Catalog, Fragment, Item, ItemData};
use item_inventory::{
    Arrival, ContainerSpec, Extensions, Inventory, ItemExt, Layout, Refusal, Site, Slot,
};

/// What is in a bottle.
#[derive(Clone, Debug, PartialEq, Fragment)]
struct Brew {
    element: Element,
    /// In millilitres.
    #[item(min = 1)]
    volume: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, ItemData)]
enum Element {
    Fire,
    Frost,
}

const ITEMS: &str = r#"
[spark.fragments]
Display = { name = "Vial of Sparks" }
Brew = { element = "Fire", volume = 50 }

[blaze.fragments]
Display = { name = "Flask of Blaze" }
Brew = { element = "Fire", volume = 400 }

[rime.fragments]
Display = { name = "Vial of Rime" }
Brew = { element = "Frost", volume = 50 }

[belt.fragments]
Display = { name = "Potion Belt" }
NestedContainer = { layout = { Custom = "Layout.Pouches" }, rules = { custom = ["Rule.OneElement"] } }
"#;

/// Each pouch takes one bottle, of up to its volume.
struct Pouches([u16; 3]);

impl Layout for Pouches {
    /// The tightest first, to keep the large one free.
    fn slots(&self, _: &Item, _: Site<'_>) -> Vec<Slot> {
        let mut pouches = [0, 1, 2];
        pouches.sort_by_key(|pouch| self.0[*pouch as usize]);
        pouches.map(Slot::Index).into()
    }

    fn cells(&self, item: &Item, slot: &Slot, _: Site<'_>) -> Option<Vec<u32>> {
        let &Slot::Index(pouch) = slot else { return None };
        (item.definition().brew()?.volume <= *self.0.get(pouch as usize)?).then(|| vec![pouch])
    }
}

fn one_element(arrival: &Arrival<'_>) -> Result<(), Refusal> {
    let element = |item: &Item| item.definition().brew().map(|brew| brew.element);
    let Some(coming) = element(arrival.item) else { return Ok(()) };
    let mut present = arrival.contents.items_within(arrival.container.id());
    match present.find(|item| element(item).is_some_and(|own| own != coming)) {
        Some(other) => {
            Err(Refusal::new(format!("That would react with {}.", other.display_name())))
        }
        None => Ok(()),
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let extensions = Extensions::new()
        .layout("Layout.Pouches", Pouches([500, 100, 100]))
        .rule("Rule.OneElement", one_element);
    let catalog = Catalog::from_files([("potions.toml", ITEMS)])?;
    let mut world = Inventory::new(catalog).with_extensions(extensions);
    assert_eq!(world.check_catalog(), [""; 0]);

    let table = world.add_container(ContainerSpec::endless().tag("Table"))?;
    let belt = world.transact(|tx| tx.create("belt", 1, table))?;
    let pouches = world.item(belt).and_then(|belt| belt.inner_container()).ok_or("no pouches")?;

    let mut outcomes = Vec::new();
    for potion in ["spark", "blaze", "blaze", "rime"] {
        let outcome = match world.transact(|tx| tx.create(potion, 1, pouches)) {
            Ok(bottle) => format!("{:?}", world.item(bottle).ok_or("no bottle")?.slot()),
            Err(refusal) => refusal.to_string(),
        };
        println!("{potion}: {outcome}");
        outcomes.push(outcome);
    }
    println!("\n{}", world.view(table));
    assert_eq!(
        outcomes,
        [
            "Index(1)",
            "Index(0)",
            "There is no room for Flask of Blaze.",
            "That would react with Flask of Blaze."
        ]
    );
    Ok(())
}

#[test]
fn the_example_runs() {
    main().unwrap();
}

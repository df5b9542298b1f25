//! Saving and loading a world in which every tenth item has a module.

use item_benches::{catalog, world};
use item_core::StateModule;
use item_inventory::{Inventory, Save};
use serde::{Deserialize, Serialize};

use crate::measure::{Table, Target, race_parts, time};

#[derive(Clone, Debug, PartialEq, StateModule)]
struct Inscribed {
    text: String,
    kills: u32,
}

/// The same JSON, as someone would declare it for serde.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct PlainSave {
    format: u32,
    last_handle: String,
    rolls: u64,
    containers: Vec<PlainContainer>,
    items: Vec<PlainItem>,
    cooldowns: Vec<()>,
}

#[derive(Serialize, Deserialize)]
struct PlainContainer {
    id: String,
    kind: String,
    owner: String,
    layout: PlainLayout,
    rules: PlainRules,
}

#[derive(Serialize, Deserialize)]
enum PlainLayout {
    List { slots: Option<u32> },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct PlainRules {
    max_weight: Option<f64>,
    max_count: Option<u32>,
    allow: Vec<String>,
    deny: Vec<String>,
    custom: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct PlainItem {
    handle: String,
    definition: String,
    count: u32,
    container: String,
    slot: PlainSlot,
    state_modules: Vec<PlainEntry>,
}

#[derive(Serialize, Deserialize)]
enum PlainSlot {
    Index(u32),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
struct PlainEntry {
    struct_name: String,
    data: PlainData,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct PlainData {
    schema_version: u8,
    text: String,
    kills: u32,
}

pub fn run(table: &mut Table) {
    let catalog = catalog();
    let mut world = world(catalog.clone(), 100_000);
    for item in world.items().step_by(10).map(|item| item.handle()).collect::<Vec<_>>() {
        let module = Inscribed { text: "For a friend".to_owned(), kills: 12 };
        let item = item_inventory::Target::WholeStack(item);
        world.transact(|tx| tx.edit_item(item, |item| Ok(item.add(module).map(drop)?))).unwrap();
    }
    let json = world.save().unwrap().to_json();
    let plain: PlainSave = serde_json::from_str(&json).unwrap();
    assert!(serde_json::to_string(&plain).unwrap() == json, "the two write different JSON");

    let load = || {
        let mut world = Inventory::new(catalog.clone());
        world.load(&Save::from_json(&json).unwrap()).unwrap();
        world
    };
    let [save, plain_save, load, plain_load] = race_parts(
        30,
        [
            &mut || time(|| world.save().unwrap().to_json()),
            &mut || time(|| serde_json::to_string(&plain).unwrap()),
            &mut || time(load),
            &mut || time(|| serde_json::from_str::<PlainSave>(&json).unwrap()),
        ],
    );
    table.ratio("save 100,000 items", save, ("serde_json", plain_save), Target::AtMost(1.25));
    table.ratio("load 100,000 items", load, ("serde_json", plain_load), Target::AtMost(1.75));
}

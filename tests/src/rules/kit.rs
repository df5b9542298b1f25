//! The modules that the cases in `conformance/rules.json` are about.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, SystemTime};

use item_core::unreal::{GameplayTag, Guid, Timespan};
use item_core::{Date, Decimal, Handle, ItemData, RawJson, Registry, StateModule, Tag, Uuid};

/// Every key can be left out.
#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(register = false)]
pub struct Kit {
    #[item(default = 7)]
    pub count: i64,
    #[item(default)]
    pub big: u64,
    #[item(default)]
    pub flag: bool,
    #[item(default)]
    pub name: String,
    #[item(default)]
    pub numbers: Vec<i64>,
    #[item(default)]
    pub words: Vec<String>,
    #[item(default)]
    pub tags: BTreeSet<Tag>,
    #[item(default)]
    pub gems: Vec<Gem>,
    #[item(default)]
    pub by_name: BTreeMap<String, Option<u8>>,
    #[item(default)]
    pub by_slot: BTreeMap<i8, Tag>,
    #[item(default)]
    pub by_tag: BTreeMap<Tag, u8>,
    #[item(omit_none)]
    pub omitted: Option<u8>,
    #[item(rename = "max-hp")]
    pub max_hp: Option<u8>,
    pub maybe: Option<bool>,
    pub maybe_list: Option<Vec<u8>>,
    pub single: Option<f32>,
    pub double: Option<f64>,
    pub price: Option<Decimal>,
    pub tag: Option<Tag>,
    pub element: Option<GameplayTag>,
    pub gem: Option<Gem>,
    pub pair: Option<(String, u8)>,
    pub state: Option<State>,
    pub effect: Option<Effect>,
    pub trigger: Option<Trigger>,
    pub at: Option<SystemTime>,
    pub day: Option<Date>,
    pub wait: Option<Duration>,
    pub span: Option<Timespan>,
    pub id: Option<Uuid>,
    pub guid: Option<Guid>,
    pub owner: Option<Handle>,
    #[item(default)]
    pub raw: RawJson,
}

#[derive(Clone, Debug, PartialEq, ItemData)]
pub struct Gem {
    pub kind: Tag,
    #[item(default = 1, max = 10)]
    pub level: u8,
}

#[derive(Clone, Debug, PartialEq, ItemData)]
pub enum State {
    Sealed,
    Awakened,
}

#[derive(Clone, Debug, PartialEq, ItemData)]
pub enum Effect {
    Nothing,
    Heal(u32),
    Burn { dps: u8 },
}

#[derive(Clone, Debug, PartialEq, ItemData)]
#[item(tag = "kind")]
pub enum Trigger {
    Never,
    Hit { chance: u8 },
    Kill { chance: u8, foe: Tag },
}

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(register = false)]
pub struct Mark;

pub fn registry() -> Registry {
    Registry::builder().module::<Kit>().module::<Mark>().build().unwrap()
}

/// The declaration of the occasion `trade`.
pub const TRADE: &str = r#"
[occasions.trade]
seller = "OwnerId"
party = ["OwnerId"]
count = "Integer"
name = "String"
flag = "Boolean"
price = "Number"
zone = "Tag"
grace = "Duration"
span = "Timespan"
day = "Date"
id = "Uuid"
guid = "Guid"
"#;

/// Every value of `trade`: those of `given`, and the usual ones for the others.
pub fn trade(given: &serde_json::Value) -> serde_json::Value {
    let mut all = serde_json::json!({
        "seller": "42", "party": ["7", "42"], "count": 2, "name": "a", "flag": true, "price": 0.5, "zone": "Town.Market",
        "grace": "PT2H", "span": "-00000000.00:01:00.000000000", "day": "2026-01-31",
        "id": "123E4567-e89b-42d3-a456-426614174000", "guid": "0000000000000000000000000000ABCD", "now": "2026-01-31T12:00:00Z",
    });
    all.as_object_mut().unwrap().extend(given.as_object().unwrap().clone());
    all
}

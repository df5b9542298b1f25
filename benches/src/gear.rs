//! The second set of types: modules with options, maps, sets, limits, a tagged union, and long, escaped
//! and non-ASCII strings.

use std::collections::{BTreeMap, BTreeSet};

use item_core::unreal::GameplayTag;
use item_core::{Handle, ItemData, Registry, StateModule, TagSet};
use serde::{Deserialize, Serialize};

use crate::sets::{Kind, Set, twins};

#[derive(Clone, Debug, PartialEq, ItemData)]
#[item(tag = "kind")]
pub enum Enchantment {
    Dormant,
    Burning {
        #[item(max = 500)]
        dps: u16,
        seconds: Option<f32>,
    },
    Warding {
        against: String,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind")]
pub enum PlainEnchantment {
    Dormant,
    Burning { dps: u16, seconds: Option<f32> },
    Warding { against: String },
}

macro_rules! module {
    ($(#[$options:meta])* $ours:ident $plain:ident) => {
        twins!(#[item(register = false)] $(#[$options])* StateModule $ours $plain {
            #[item(min_len = 1, max_len = 64)]
            name: String | String,
            #[item(max_len = 2000)]
            lore: String | String,
            engraving: Option<String> | Option<String>,
            crafter: Option<Handle> | Option<String>,
            #[item(max = 100)]
            quality: u8 | u8,
            #[item(min = 0, max = 1)]
            durability: f32 | f32,
            price: u64 | u64,
            soulbound: bool | bool,
            #[item(max_len = 16)]
            stats: BTreeMap<String, i32> | BTreeMap<String, i32>,
            resistances: BTreeMap<GameplayTag, f32> | BTreeMap<String, f32>,
            tags: TagSet | BTreeSet<String>,
            sockets: BTreeSet<u8> | BTreeSet<u8>,
            #[item(max_len = 4)]
            enchantments: Vec<Enchantment> | Vec<PlainEnchantment>,
        });
    };
}

macro_rules! modules {
    ($($ours:ident $plain:ident)*) => {
        $(module!($ours $plain);)*

        const KINDS: &[Kind] = &[$(Kind::of::<$ours, $plain>()),*];

        fn registry() -> Registry {
            Registry::builder()$(.module::<$ours>())*.module::<Antique>().build().unwrap()
        }
    };
}

modules! {
    Gear0 Plain0 Gear1 Plain1 Gear2 Plain2 Gear3 Plain3
    Gear4 Plain4 Gear5 Plain5 Gear6 Plain6 Gear7 Plain7
}

module! {
    #[allow(clippy::duplicated_attributes, reason = "clippy takes the two `to` for one")]
    #[item(version = 3, write = 2, history = "history")]
    #[item(migrate(
        to = 2,
        rename("title", "name"),
        rename("enchantments[].damage", "enchantments[].dps"),
        remove("debugNote")
    ))]
    #[item(migrate(to = 3, rename("story", "lore"), scale("price", 100), add("soulbound", false)))]
    Antique PlainAntique
}

pub const GEAR: Set = Set {
    name: "gear",
    registry,
    kinds: KINDS,
    data,
    list_of_structs: "enchantments",
    unreal: &[
        (r#""Burning""#, r#""EEnchantment::Burning""#),
        (r#""Warding""#, r#""EEnchantment::Warding""#),
        (r#""Dormant""#, r#""EEnchantment::Dormant""#),
        (r#""Damage.Fire""#, r#""(TagName=\"Damage.Fire\")""#),
        (r#""Damage.Frost""#, r#""(TagName=\"Damage.Frost\")""#),
    ],
    aged: Kind::of::<Antique, PlainAntique>(),
    first_version: &[
        (r#""name""#, r#""debugNote":"","title""#),
        (r#""dps""#, r#""damage""#),
        (r#""lore""#, r#""story""#),
        (r#"00,"soulbound":false"#, ""),
    ],
};

const NAMES: [&str; 3] = ["Épée de l’aube", "暁の剣", "Blade of the Ninth Dawn"];

const LORE: &str = concat!(
    r#"Forged in the last winter of the old kingdom, when the smiths of Ærwick had nothing left "#,
    r#"to burn but their own looms.\n\n\"Carry it north,\" she said, \"and do not look back.\"\n"#,
    r#"It has changed hands eleven times since — never once by sale, and never in daylight."#,
);

/// About 750 bytes.
fn data(seed: usize) -> String {
    let (name, quality, price) = (NAMES[seed / 3 % 3], seed % 101, (seed + 1) * 700);
    let (engraving, crafter) = match seed % 2 {
        0 => (r#""Für Åsa ❤""#, "null".to_owned()),
        _ => ("null", format!(r#""{}""#, (1 << 60) + seed as u64)),
    };
    let (durability, dps) = ((seed % 997) as f32 / 997.0, seed % 500);
    let keys = [
        format!(r#""name":"{name}","lore":"{LORE}","engraving":{engraving},"crafter":{crafter}"#),
        format!(r#""quality":{quality},"durability":{durability:?},"price":{price}"#),
        r#""soulbound":false"#.to_owned(),
        format!(r#""stats":{{"agility":-2,"armour":{seed},"luck":7,"strength":{quality}}}"#),
        r#""resistances":{"Damage.Fire":0.25,"Damage.Frost":0.1}"#.to_owned(),
        r#""tags":["Item.Crafted","Item.Weapon.Sword","Quest.North"],"sockets":[0,2,5]"#.to_owned(),
        format!(r#""enchantments":[{{"kind":"Burning","dps":{dps},"seconds":2.5}}"#),
        r#"{"kind":"Warding","against":"undead"},{"kind":"Dormant"}]"#.to_owned(),
    ];
    format!("{{{}}}", keys.join(","))
}

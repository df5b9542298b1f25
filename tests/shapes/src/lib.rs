//! Modules of random shapes, compiled with the real derive. See `build/` for how they are made.

use item_core::Registry;

/// One module in several builds of a game.
pub struct Builds {
    pub name: &'static str,
    pub registries: Vec<Registry>,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tint {
    pub name: String,
}

include!(concat!(env!("OUT_DIR"), "/shapes.rs"));

#[derive(Clone, Debug, PartialEq, item_core::ItemData)]
#[item(tag = "kind")]
pub enum Charm {
    Spent,
    Live {
        #[item(pattern = "^[^a-c]{1,2}$")]
        word: String,
        #[item(multiple_of = 3, omit_none)]
        uses: Option<i16>,
        grade: Grade,
    },
}

#[derive(Clone, Debug, PartialEq, item_core::ItemData)]
#[item(integer)]
pub enum Grade {
    Low = -4,
    High = 4,
}

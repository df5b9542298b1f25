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

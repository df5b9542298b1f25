//! The first set of types: thirty-two modules of nested structs and short strings. Each has a twin with
//! serde's derives and typetag's registration.

use item_core::unreal::{GameplayTag, SoftObjectPath};
use item_core::{ItemData, Registry, StateModule};
use serde::{Deserialize, Serialize};

use crate::sets::{Kind, List, Set, twins};
use crate::spellings;

#[derive(Clone, Debug, PartialEq, ItemData)]
pub enum Stage {
    Sealed,
    Awakened,
}

#[derive(Serialize, Deserialize)]
pub enum PlainStage {
    Sealed,
    Awakened,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PlainTag {
    tag_name: String,
}

twins!(ItemData Roll PlainRoll { modifier_id: String | String, tier: u8 | u8, value: f32 | f32 });
twins!(ItemData Echo PlainEcho { rolled_modifier: Roll | PlainRoll, is_revealed: bool | bool, is_active: bool | bool });
twins!(ItemData Desire PlainDesire { task_tag: GameplayTag | PlainTag, progress: i32 | i32, target: i32 | i32 });

#[typetag::serde(tag = "StructName", content = "Data")]
pub trait Tagged {}

macro_rules! module {
    ($(#[$options:meta])* $ours:ident $plain:ident) => {
        twins!($(#[$options])* StateModule $ours $plain {
            state: Stage | PlainStage,
            echo_mods: Vec<Echo> | Vec<PlainEcho>,
            active_desire: Desire | PlainDesire,
            era: GameplayTag | PlainTag,
            pool_ref: SoftObjectPath | String,
        });
    };
}

macro_rules! modules {
    ($($ours:ident $plain:ident $name:literal)*) => {
        $(
            module!($ours $plain);

            #[typetag::serde(name = $name)]
            impl Tagged for $plain {}
        )*

        const KINDS: &[Kind] = &[$(Kind::of::<$ours, $plain>()),*];
    };
}

modules! {
    State00 Plain00 "State00" State01 Plain01 "State01" State02 Plain02 "State02"
    State03 Plain03 "State03" State04 Plain04 "State04" State05 Plain05 "State05"
    State06 Plain06 "State06" State07 Plain07 "State07" State08 Plain08 "State08"
    State09 Plain09 "State09" State10 Plain10 "State10" State11 Plain11 "State11"
    State12 Plain12 "State12" State13 Plain13 "State13" State14 Plain14 "State14"
    State15 Plain15 "State15" State16 Plain16 "State16" State17 Plain17 "State17"
    State18 Plain18 "State18" State19 Plain19 "State19" State20 Plain20 "State20"
    State21 Plain21 "State21" State22 Plain22 "State22" State23 Plain23 "State23"
    State24 Plain24 "State24" State25 Plain25 "State25" State26 Plain26 "State26"
    State27 Plain27 "State27" State28 Plain28 "State28" State29 Plain29 "State29"
    State30 Plain30 "State30" State31 Plain31 "State31"
}

module! {
    #[allow(clippy::duplicated_attributes, reason = "clippy takes the two `to` for one")]
    #[item(register = false, version = 3, write = 2, history = "history")]
    #[item(migrate(
        to = 2,
        rename("desire", "activeDesire"),
        add("echoMods[].isActive", true),
        replace("state", "Dormant", "Sealed"),
        remove("debugNote")
    ))]
    #[item(migrate(to = 3, rename("deeds", "activeDesire.progress"), add("activeDesire.target", 1000)))]
    Heirloom PlainHeirloom
}

pub const REMNANTS: Set = Set {
    name: "remnants",
    registry: || Registry::builder().linked().module::<Heirloom>().build().unwrap(),
    kinds: KINDS,
    data,
    list_of_structs: "echoMods",
    unreal: &[(r#""Awakened""#, r#""EStage::Awakened""#)],
    aged: Kind::of::<Heirloom, PlainHeirloom>(),
    first_version: &[
        (r#","isActive":true"#, ""),
        (r#""activeDesire""#, r#""debugNote":"","desire""#),
        (r#"},"progress""#, r#"}},"deeds""#),
        (r#","target":1000}"#, ""),
    ],
};

/// Lists as the game writes them, or as `jsonb` prints them.
pub fn lists(count: usize, from_jsonb: bool) -> Vec<List> {
    REMNANTS.lists(count, if from_jsonb { spellings::jsonb } else { str::to_owned })
}

/// About 300 bytes.
fn data(seed: usize) -> String {
    let (tier, value, progress) = (seed % 11, (seed % 997) as f32 / 8.0, seed % 1000);
    let roll = format!(r#"{{"modifierId":"Fire","tier":{tier},"value":{value:?}}}"#);
    let echo = format!(r#"[{{"rolledModifier":{roll},"isRevealed":true,"isActive":true}}]"#);
    let task = r#""taskTag":{"tagName":"Desire.Kill.Any"}"#;
    let desire = format!(r#"{{{task},"progress":{progress},"target":1000}}"#);
    let era = r#""era":{"tagName":"Era.Debug"}"#;
    let pool = r#""poolRef":"/Game/DataAssets/Items/RemnantItems.RemnantItems""#;
    format!(r#"{{"state":"Awakened","echoMods":{echo},"activeDesire":{desire},{era},{pool}}}"#)
}

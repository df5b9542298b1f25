//! Thirty-two modules, each with a twin that has serde's derives and typetag's registration.

use item_core::unreal::{GameplayTag, SoftObjectPath};
use item_core::{ItemData, StateModule};
use serde::{Deserialize, Serialize};

/// Declares a type for us, and one of the same JSON for serde.
macro_rules! twins {
    ($derive:ident $ours:ident $plain:ident { $($field:ident: $our_type:ty | $plain_type:ty),* $(,)? }) => {
        #[derive(Clone, Debug, PartialEq, $derive)]
        pub struct $ours {
            $($field: $our_type),*
        }

        #[derive(Serialize, Deserialize)]
        #[serde(rename_all = "camelCase")]
        pub struct $plain {
            $($field: $plain_type),*
        }
    };
}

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

/// A plain value that can write itself, as a caller who knew its type would.
pub trait Plain {
    fn to_json(&self) -> String;
}

pub struct Kind {
    pub name: &'static str,
    /// Parses and drops, with no box.
    pub parse: fn(&str),
    pub keep: fn(&str) -> Box<dyn Plain>,
}

macro_rules! modules {
    ($($ours:ident $plain:ident $name:literal)*) => {
        $(
            twins!(StateModule $ours $plain {
                state: Stage | PlainStage,
                echo_mods: Vec<Echo> | Vec<PlainEcho>,
                active_desire: Desire | PlainDesire,
                era: GameplayTag | PlainTag,
                pool_ref: SoftObjectPath | String,
            });

            #[typetag::serde(name = $name)]
            impl Tagged for $plain {}

            impl Plain for $plain {
                fn to_json(&self) -> String {
                    serde_json::to_string(self).unwrap()
                }
            }
        )*

        pub const KINDS: &[Kind] = &[$(Kind {
            name: $name,
            parse: |data| drop(std::hint::black_box(serde_json::from_str::<$plain>(data).unwrap())),
            keep: |data| Box::new(serde_json::from_str::<$plain>(data).unwrap()),
        }),*];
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

/// One list: its text, and the kind and bare data of each entry.
pub struct List {
    pub text: String,
    pub entries: Vec<(&'static Kind, String)>,
}

/// Lists of one to three entries of about 350 bytes. With `data_first`, every object has its keys
/// in the order that `jsonb` gives them.
pub fn lists(count: usize, data_first: bool) -> Vec<List> {
    let list = |index: usize| {
        let (texts, entries): (Vec<String>, Vec<_>) = (0..=index % 3)
            .map(|position| {
                let kind = &KINDS[(index * 7 + position * 11) % KINDS.len()];
                let (text, data) = entry(kind.name, index, data_first);
                (text, (kind, data))
            })
            .unzip();
        List { text: format!("[{}]", texts.join(",")), entries }
    };
    (0..count).map(list).collect()
}

fn entry(name: &str, seed: usize, data_first: bool) -> (String, String) {
    let (tier, value, progress) = (seed % 11, (seed % 997) as f32 / 8.0, seed % 1000);
    let (era, task) =
        (r#""era":{"tagName":"Era.Debug"}"#, r#""taskTag":{"tagName":"Desire.Kill.Any"}"#);
    let pool = r#""poolRef":"/Game/DataAssets/Items/RemnantItems.RemnantItems""#;
    if data_first {
        let roll = format!(r#"{{"tier":{tier},"value":{value:?},"modifierId":"Fire"}}"#);
        let echo = format!(r#"[{{"isActive":true,"isRevealed":true,"rolledModifier":{roll}}}]"#);
        let desire = format!(r#"{{"target":1000,{task},"progress":{progress}}}"#);
        let keys =
            format!(r#"{era},"state":"Awakened",{pool},"echoMods":{echo},"activeDesire":{desire}"#);
        (
            format!(r#"{{"Data":{{{keys},"schemaVersion":1}},"StructName":"{name}"}}"#),
            format!("{{{keys}}}"),
        )
    } else {
        let roll = format!(r#"{{"modifierId":"Fire","tier":{tier},"value":{value:?}}}"#);
        let echo = format!(r#"[{{"rolledModifier":{roll},"isRevealed":true,"isActive":true}}]"#);
        let desire = format!(r#"{{{task},"progress":{progress},"target":1000}}"#);
        let keys =
            format!(r#""state":"Awakened","echoMods":{echo},"activeDesire":{desire},{era},{pool}"#);
        (
            format!(r#"{{"StructName":"{name}","Data":{{"schemaVersion":1,{keys}}}}}"#),
            format!("{{{keys}}}"),
        )
    }
}

//! What the direct reader and writer must agree with: serde_json, and the careful path.

use item_core::__internal::{Parser, load_carefully, print};
use item_core::{Registry, StateModule, StateModules};
use item_model::{Json, Parsed, nests_deeper_than};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use crate::REGISTRY;
use crate::types::{Collections, Engine, Loose, Mixed, Nested, Outside, Ruled, Scalars};

/// Calls a generic function with each module of [`REGISTRY`] that has fields, and gives the results.
macro_rules! for_each_module {
    ($function:ident $arguments:tt) => {
        for_each_module!($function $arguments: Scalars Collections Nested Outside Ruled Mixed Loose Engine)
    };
    ($function:ident $arguments:tt: $($type:ident)*) => {
        [$($function::<$type> $arguments),*]
    };
}

/// The tree takes what serde_json takes, and prints what means the same to it.
pub fn assert_tree_agrees(text: &str) {
    let is_json = serde_json::from_str::<&RawValue>(text).is_ok() && !nests_deeper_than(text, 128);
    assert_eq!(Parsed::from_text(text).is_ok(), is_json, "{text}");
    if let Ok(value) = serde_json::from_str::<serde_json::Value>(text) {
        let printed = Json::parse(text).unwrap().to_string();
        assert_eq!(serde_json::from_str(&printed).ok(), Some(value), "{text}");
    }
}

/// Reads bare data as each module, directly and with serde_json. Tells whether any of them took it.
pub fn assert_serde_json_agrees(data: &str) -> bool {
    fn agrees<T: StateModule + Serialize + DeserializeOwned>(data: &str) -> bool {
        let mut parser = Parser::new(data, false);
        let ours = parser.read::<T>().filter(|_| parser.lexer.end().is_some());
        let theirs = serde_json::from_str::<T>(data).ok();
        // serde_json lets half a surrogate pair pass in a value that a foreign type skips.
        if Json::parse(data).is_ok() || ours.is_some() {
            assert_eq!(ours, theirs, "{data}");
        }
        let Some((ours, theirs)) = ours.zip(theirs) else { return false };
        let mut printed = String::new();
        let printed = print(&ours, &mut printed).map(|()| printed);
        assert_eq!(printed.ok(), serde_json::to_string(&theirs).ok(), "{data}");
        true
    }
    for_each_module!(agrees(data)).contains(&true)
}

/// A list loads to the same values, held entries and saved bytes with and without the fast path.
pub fn assert_paths_agree(registry: &Registry, list: &[u8]) {
    let (fast, careful) =
        (StateModules::from_json_with(registry, list), load_carefully(registry, list));
    let shown = String::from_utf8_lossy(list);
    assert_eq!(fast, careful, "{shown}");
    if let (Ok(fast), Ok(careful)) = (fast, careful) {
        let held =
            |modules: &StateModules| Vec::from_iter(modules.held().map(|held| format!("{held:#}")));
        assert_eq!((fast.to_json(), held(&fast)), (careful.to_json(), held(&careful)), "{shown}");
    }
}

/// Both paths put the unknown keys of `list` in the same places, once its values are those of `edited`.
pub fn assert_edits_agree(list: &str, edited: &str) {
    fn edit<T: StateModule>(modules: &mut StateModules, edited: &StateModules) {
        if let Some((value, new)) = modules.get_mut::<T>().zip(edited.get::<T>()) {
            value.clone_from(new);
        }
    }
    let Ok(values) = StateModules::from_json_with(&REGISTRY, edited) else { return };
    let loads =
        [StateModules::from_json_with(&REGISTRY, list), load_carefully(&REGISTRY, list.as_bytes())];
    let [fast, careful] = loads.map(|modules| {
        let mut modules = modules.ok()?;
        for_each_module!(edit(&mut modules, &values));
        Some(modules.to_json())
    });
    assert_eq!(fast, careful, "{list}\n{edited}");
}

/// The data of each entry of a list, without its version.
pub fn bare_data(list: &Json) -> Vec<Json> {
    let all = list.elements().iter().filter_map(|entry| entry.get("Data").cloned());
    let bare = all.map(|mut data| {
        data.remove("schemaVersion");
        data
    });
    bare.collect()
}

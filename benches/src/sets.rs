//! What a set of types gives the benchmark of loading and saving.

use std::hint::black_box;

use item_core::{Registry, StateModule};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Declares a type for us, and one of the same JSON for serde.
macro_rules! twins {
    ($(#[$options:meta])* $derive:ident $ours:ident $plain:ident {
        $($(#[$limits:meta])* $field:ident: $our_type:ty | $plain_type:ty),* $(,)?
    }) => {
        #[derive(Clone, Debug, PartialEq, $derive)]
        $(#[$options])*
        pub struct $ours {
            $($(#[$limits])* $field: $our_type),*
        }

        #[derive(Serialize, Deserialize)]
        #[serde(rename_all = "camelCase")]
        pub struct $plain {
            $($field: $plain_type),*
        }
    };
}

pub(crate) use twins;

/// A plain value that can write itself, as a caller who knew its type would.
pub trait Plain {
    fn with_serde_json(&self) -> String;
    fn with_sonic(&self) -> String;
}

impl<T: Serialize> Plain for T {
    fn with_serde_json(&self) -> String {
        serde_json::to_string(self).unwrap()
    }

    fn with_sonic(&self) -> String {
        sonic_rs::to_string(self).unwrap()
    }
}

/// A module, and the ways to read its plain twin.
pub struct Kind {
    name: &'static str,
    version: u8,
    /// Parses and drops, with no box.
    pub with_serde_json: fn(&str),
    pub with_sonic: fn(&str),
    pub keep: fn(&str) -> Box<dyn Plain>,
}

impl Kind {
    pub const fn of<Ours: StateModule, Twin: Serialize + DeserializeOwned + 'static>() -> Kind {
        Kind {
            name: Ours::NAME,
            version: Ours::VERSION,
            with_serde_json: |data| drop(black_box(serde_json::from_str::<Twin>(data).unwrap())),
            with_sonic: |data| drop(black_box(sonic_rs::from_str::<Twin>(data).unwrap())),
            keep: |data| Box::new(serde_json::from_str::<Twin>(data).unwrap()),
        }
    }

    fn entry(&self, version: u8, data: &str) -> String {
        let (name, keys) = (self.name, &data[1..]);
        format!(r#"{{"StructName":"{name}","Data":{{"schemaVersion":{version},{keys}}}"#)
    }
}

/// Pieces of text, each with what takes its place.
pub type Edits = &'static [(&'static str, &'static str)];

pub fn edited(text: &str, edits: Edits) -> String {
    edits.iter().fold(text.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old} is not in {text}");
        text.replace(old, new)
    })
}

pub struct Set {
    pub name: &'static str,
    pub registry: fn() -> Registry,
    /// Modules at version 1, all with the same fields.
    pub kinds: &'static [Kind],
    /// Their bare data in canonical spelling, from a seed.
    pub data: fn(usize) -> String,
    /// The key of a list of objects in that data.
    pub list_of_structs: &'static str,
    /// How Unreal spells its variants and the keys of its maps.
    pub unreal: Edits,
    /// A module with those fields at version 3, which writes version 2.
    pub aged: Kind,
    /// What makes version 1 of its data.
    pub first_version: Edits,
}

/// One list: its text, and the kind and bare data of each entry.
pub struct List {
    pub text: String,
    pub entries: Vec<(&'static Kind, String)>,
}

impl Set {
    /// Lists of one to three entries. Both the list and the bare data go through `print`.
    pub fn lists(&'static self, count: usize, print: fn(&str) -> String) -> Vec<List> {
        let list = |index: usize| {
            let data = (self.data)(index);
            let kinds = (0..=index % 3)
                .map(|position| &self.kinds[(index * 7 + position * 11) % self.kinds.len()]);
            let texts: Vec<_> = kinds.clone().map(|kind| kind.entry(kind.version, &data)).collect();
            let entries = kinds.map(|kind| (kind, print(&data))).collect();
            List { text: print(&format!("[{}]", texts.join(","))), entries }
        };
        (0..count).map(list).collect()
    }

    /// Lists of the aged module at version 1. The bare data is what that migrates to.
    pub fn old_lists(&'static self, count: usize) -> Vec<List> {
        let list = |data: String| List {
            text: format!("[{}]", self.aged.entry(1, &edited(&data, self.first_version))),
            entries: vec![(&self.aged, data)],
        };
        (0..count).map(self.data).map(list).collect()
    }
}

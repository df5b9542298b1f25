//! Game items from plain structs.
//!
//! One derive gives a struct its registration, typed accessors, a JSON form that PostgreSQL can
//! query, and a JSON Schema.
//!
//! ```
//! use item_core::unreal::GameplayTag;
//! use item_core::{StateModule, StateModules};
//!
//! /// What a corrupting craft did to an item.
//! #[derive(Clone, Debug, PartialEq, StateModule)]
//! pub struct CorruptedState {
//!     pub kind: GameplayTag,
//!     #[item(max = 10)]
//!     pub tier: u8,
//! }
//!
//! let mut modules = StateModules::new();
//! modules.add(CorruptedState { kind: "Corruption.Void".parse()?, tier: 2 })?;
//!
//! let loaded = StateModules::from_json(modules.to_json()?)?;
//! assert_eq!(loaded.corrupted_state().unwrap().tier, 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! An item has two halves. [`Fragment`](trait@Fragment)s say what it is, and live on a shared
//! [`Definition`]. [`StateModule`](trait@StateModule)s say what this one [`Item`] has become, and
//! are saved with it. If two items of one definition could differ in something, it is a module.
//!
//! A load never drops what it cannot read: see [`Held`]. The `item-schema` crate exports the schemas.

#[doc(hidden)]
mod accessors;
mod catalog;
#[doc(hidden)]
mod codec;
mod definition;
#[doc(hidden)]
mod describe;
mod entry;
mod error;
mod held;
mod holders;
#[doc(hidden)]
mod hook;
mod item;
#[doc(hidden)]
mod linked;
#[doc(hidden)]
mod older;
pub mod reflect;
mod registry;
mod second_impl;
mod shown;
mod traits;
#[doc(hidden)]
mod type_info;
pub mod unreal;
mod values;
mod wire;

pub use catalog::{Catalog, CatalogError, CatalogProblem};
pub use definition::Definition;
pub use entry::EntryRef;
pub use error::{Mismatch, SaveError};
pub use held::{AddError, Held, HoldReason};
pub use holders::{Fragments, SaveEntry, StateModules};
pub use item::{Item, NotFinite};
pub use item_macros::{Fragment, ItemData, StateModule};
#[doc(inline)]
pub use item_model::{LoadError, RegistryError};
pub use registry::{Registry, RegistryBuilder};
pub use traits::{Fragment, ItemData, StateModule};
pub use values::{Date, Decimal, DefinitionId, Handle, ParseError, RawJson, Tag, TagSet, Uuid};

/// What derived code names. No part of the public interface.
#[doc(hidden)]
pub mod __private {
    pub use std::borrow::Cow;
    pub use std::default::Default;
    pub use std::option::Option::{self, None, Some};
    pub use std::primitive::{bool, f64, i64, i128, str, u8, usize};
    pub use std::result::Result;
    pub use std::string::String;
    pub use std::sync::LazyLock;

    #[cfg(any(target_family = "wasm", all(windows, target_env = "gnu")))]
    pub use inventory;
    #[cfg(not(any(target_family = "wasm", all(windows, target_env = "gnu"))))]
    pub use linkme;
    pub use schemars::{JsonSchema, Schema, SchemaGenerator};
    pub use serde::de::MapAccess;
    pub use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub use crate::__register as register;
    pub use crate::accessors::{HoldsFragments, HoldsModules};
    pub use crate::codec::bridge::{deserialize, json_schema, schema_name, serialize};
    pub use crate::codec::{
        Adapter, AsForeign, Audience, Blank, Borrowed, Bound, Context, Direct, Enum, FieldType,
        Foreign, Kind, Limits, MapKey, Nullable, OmitNone, Reader, Record, Variants, Via, Writer,
        read_enum, read_numbered, read_record, read_tagged, read_text, write_enum, write_tagged,
    };
    pub use crate::describe::Builder;
    pub use crate::hook::{DeclaredStep, HookData, run_hook};
    pub use crate::linked::*;
    pub use crate::older::Older;
    pub use crate::type_info::{Declaration, Declared, TypeInfo, after_load};
    pub use crate::{
        __unchanged as remove_Deserialize_from_your_derives,
        __unchanged as remove_JsonSchema_from_your_derives,
        __unchanged as remove_Serialize_from_your_derives,
    };
    pub use item_model::{Length, Order, Pattern, Shape, Text};

    pub use crate::{Fragment, StateModule};

    /// What a module or fragment has to be.
    pub trait Storable: Clone + std::fmt::Debug + PartialEq + Send + Sync {}

    impl<T: Clone + std::fmt::Debug + PartialEq + Send + Sync> Storable for T {}

    pub fn identify<T: 'static>() -> (std::any::TypeId, &'static str) {
        (std::any::TypeId::of::<T>(), std::any::type_name::<T>())
    }

    pub fn pattern(source: &str) -> Pattern {
        Pattern::new(source).expect("the derive has read the pattern")
    }

    /// A placeholder for code that a compile error has already refused, so that no second error follows.
    pub fn refused<T>() -> T {
        unreachable!("the derive reported an error")
    }
}

/// What the other crates, at exactly this version, build on. No part of the public interface.
#[doc(hidden)]
pub mod __internal {
    pub use crate::catalog::{
        DefinitionFile, DefinitionFiles, Found, FragmentType, Resolution, Resolved, Source, Stated,
        Translation, Translations, Unstated, Written,
    };
    pub use crate::codec::bridge::{from_json, to_json};
    pub use crate::codec::direct::{Parser, print};
    pub use crate::codec::{Audience, Mention, deserialize_text, serialize_text};
    pub use crate::definition::Bulk;
    pub use crate::holders::{load_carefully, load_fast, save_and_report};
    pub use crate::shown::{restricted_modules, to_json_for, undeclared_parts};
    pub use crate::type_info::TypeInfo;
    pub use item_model::decode_text;
}

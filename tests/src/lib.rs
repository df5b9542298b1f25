//! What the tests share: types that use every field type, values of them, and damaged payloads.

pub mod awkward;
pub mod by_hand;
pub mod clients;
pub mod direct;
pub mod histories;
pub mod mutate;
pub mod releases;
pub mod rules;
pub mod types;
pub mod values;

use std::sync::LazyLock;

use item_core::{Registry, StateModules};
use item_model::Json;
use item_schema::{Contract, Exporter};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use tempfile::TempDir;

use crate::types::{Collections, Empty, Engine, Loose, Mixed, Nested, Outside, Ruled, Scalars};

/// The modules in `types`.
pub static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
    let builder = Registry::builder().module::<Scalars>().module::<Collections>();
    let builder = builder.module::<Ruled>().module::<Mixed>().module::<Loose>().module::<Engine>();
    builder.module::<Nested>().module::<Outside>().module::<Empty>().build().unwrap()
});

pub static CONTRACT: LazyLock<Contract> =
    LazyLock::new(|| Contract::read(exported(&REGISTRY)).unwrap());

/// A registry of one module.
pub fn only<T: item_core::StateModule>() -> Registry {
    Registry::builder().module::<T>().build().unwrap()
}

/// A registry of one module, `M`, with these options and fields.
#[macro_export]
macro_rules! m {
    ($([$($options:tt)*])? { $($fields:tt)* }) => {{
        #[derive(Clone, Debug, PartialEq, item_core::StateModule)]
        #[allow(clippy::duplicated_attributes, reason = "clippy takes the two `to` for one")]
        #[item(register = false, $($($options)*)?)]
        struct M { $($fields)* }
        $crate::only::<M>()
    }};
}

/// A new folder with the schemas of these types.
pub fn exported(registry: &Registry) -> TempDir {
    let folder = TempDir::new().unwrap();
    Exporter::new(registry).export(&folder).unwrap();
    folder
}

pub fn load(json: impl AsRef<[u8]>) -> StateModules {
    StateModules::from_json_with(&REGISTRY, json).unwrap()
}

pub fn tree(json: &str) -> Json {
    Json::parse(json).unwrap()
}

/// A list of one entry at version 1. `keys` are the rest of its `Data`.
pub fn list_of(name: &str, keys: &str) -> String {
    let comma = if keys.is_empty() { "" } else { "," };
    format!(r#"[{{"StructName":"{name}","Data":{{"schemaVersion":1{comma}{keys}}}}}]"#)
}

/// Seeded, so that every run sees the same cases.
pub fn runner(cases: u32) -> TestRunner {
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::XorShift))
}

/// The first `count` values of a strategy.
pub fn generate<S: Strategy>(count: usize, strategy: S) -> Vec<S::Value> {
    let mut runner = runner(0);
    (0..count).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}

/// Every Rust block in the manual is compiled and run. `install/run` does the tutorial's.
///
/// They are linked into one program, so no two may declare a module of the same name.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../README.md")]
    struct Readme;
    #[doc = include_str!("../../docs/attributes.md")]
    struct Attributes;
    #[doc = include_str!("../../docs/modules.md")]
    struct Modules;
    #[doc = include_str!("../../docs/contract.md")]
    struct Contract;
    #[doc = include_str!("../../docs/changing.md")]
    struct Changing;
    #[doc = include_str!("../../docs/rules.md")]
    struct Rules;
    #[doc = include_str!("../../docs/schema-first.md")]
    struct SchemaFirst;
    #[doc = include_str!("../../docs/unreal.md")]
    struct Unreal;
    #[doc = include_str!("../../docs/definitions.md")]
    struct Definitions;
    #[doc = include_str!("../../docs/inventory.md")]
    struct Inventory;
    #[doc = include_str!("../../docs/saves.md")]
    struct Saves;
    #[doc = include_str!("../../docs/replication.md")]
    struct Replication;
}

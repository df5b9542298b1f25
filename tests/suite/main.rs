//! The tests that need only Rust, in one program so that it is linked once.

mod api;
mod catalog;
mod check;
mod computing;
mod contract_files;
mod export;
mod findings;
mod generators;
mod held;
mod holders;
mod import;
mod laws;
mod layers;
mod limits;
mod lineages;
mod matching;
mod migration_laws;
mod migrations;
mod rollback;
mod saving;
mod serde_and_schemars;
mod spellings;
mod unknown_keys;
mod value_types;

//! The contract between a game and its backend: a folder of JSON Schema files.
//!
//! The game [exports](export) the folder from its types, and keeps it current with one test:
//!
//! ```no_run
//! # extern crate item_core as my_game;
//! use my_game as _; // links the crate, and so its types
//!
//! item_schema::assert_current("schemas"); // UPDATE_SCHEMAS=1 cargo test rewrites them
//! ```
//!
//! Everything else works from those files alone, with no Rust type of the game's:
//!
//! ```no_run
//! use item_schema::{Contract, Validator};
//!
//! let validator = Validator::new(&Contract::read("schemas")?);
//! let verdict = validator.validate_new(std::fs::read("payload.json")?);
//! verdict.findings().for_each(|finding| println!("{finding}"));
//! verdict.violations().iter().for_each(|violation| println!("{violation}"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod check;
mod compile;
mod contract;
mod definitions;
mod error;
mod export;
#[doc(hidden)]
mod files;
#[doc(hidden)]
mod generate;
#[doc(hidden)]
mod import;
#[doc(hidden)]
mod input;
mod migrate;
mod report;
mod rules;
#[doc(hidden)]
mod sample;
#[doc(hidden)]
mod unreal;
mod validate;

pub use contract::Contract;
pub use error::Error;
pub use export::{Exported, Exporter, assert_current, export};
#[doc(inline)]
pub use generate::{generate_rust, generate_rust_except};
pub use migrate::{Migrated, Rollback, Unmigrated};
pub use report::{Change, Report};
pub use validate::{EntryVerdict, Finding, Validator, Verdict, Violation};

/// What the `items` command, at exactly this version, builds on. No part of the public interface.
#[doc(hidden)]
pub mod __internal {
    pub mod generate {
        pub use crate::generate::*;
    }

    pub use item_model::{Difference, Role};

    pub use crate::check::warn_of_stale_bundles;
    pub use crate::contract::{
        has_rules, read_schemas, read_unproved, rules_on_change, schema_path,
    };
    pub use crate::definitions::migrate_definitions;
    pub use crate::files::{read as read_file, read_stdin};
    pub use crate::import::{Import, Imported};
    pub use crate::input::{Input, Places, Seen, Selector};
    pub use crate::migrate::{Kept, Row, migrate_input};
    pub use crate::report::paragraphs;
    pub use crate::sample::Sampler;
    pub use crate::unreal::{Structs, holds_headers, import_headers};
    pub use crate::validate::{
        Breach, OldLists, Reported, Tally, excerpt, list_path, validate_input, version_of,
    };
}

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
//!
//! # Features
//!
//! Reading a folder, exporting it and the [check](check()) need none, so a game's schema test can turn off the default ones.
//!
//! | feature | default | gives |
//! |---|---|---|
//! | `validate` | yes | `Validator`, `Contract::migrate`, `Rollback` and `Client`, for a backend |
//! | `generate-rust` | yes | `generate_rust`, for a build script |
//! | `generate` | | the module `generate`, with every target |
//! | `import` | | the module `import`, for JSON Schemas and Unreal headers |
//! | `definitions` | | the module `definitions`, which shows, checks and migrates designers' files |
//! | `sheets` | | the module `definitions::sheet`, which edits those in a spreadsheet |

// Each feature uses its own part of the contract's internals. A build with all of them finds dead code.
#![cfg_attr(
    not(all(feature = "generate", feature = "import", feature = "sheets")),
    allow(dead_code, unused_imports)
)]

mod check;
#[cfg(feature = "validate")]
mod client;
mod compile;
mod contract;
#[cfg(feature = "definitions")]
pub mod definitions;
#[cfg(feature = "validate")]
mod entries;
mod error;
mod export;
mod files;
mod finding;
#[cfg(feature = "generate-rust")]
pub mod generate;
#[cfg(feature = "import")]
pub mod import;
mod markdown;
#[cfg(feature = "validate")]
mod migrate;
mod names;
mod rules;
mod sample;
#[cfg(any(feature = "generate", feature = "import"))]
mod unreal;
#[cfg(feature = "validate")]
mod validate;
mod view;

pub use check::check;
#[cfg(feature = "validate")]
pub use client::{Client, ClientSave, MergeError, Merged, Served};
#[cfg(feature = "validate")]
pub use contract::ClientKind;
pub use contract::Contract;
pub use error::Error;
pub use export::{Exported, Exporter, assert_current, export};
pub use finding::{Finding, Report};
#[cfg(feature = "generate-rust")]
pub use generate::build_script::{generate_rust, generate_rust_except};
#[cfg(feature = "validate")]
#[doc(no_inline)]
pub use item_core::LoadError;
#[cfg(feature = "validate")]
pub use migrate::{Migrated, Rollback};
#[cfg(feature = "validate")]
pub use validate::{EntryVerdict, Occasion, Validator, Verdict};

/// For the Python package, which pins this crate's exact version. It has no stable interface.
#[cfg(feature = "validate")]
#[doc(hidden)]
pub mod __internal {
    pub use crate::entries::*;
}

/// For this repository's tests and benchmarks. It has no stable interface.
#[cfg(feature = "testing")]
#[doc(hidden)]
pub mod testing {
    pub use crate::sample::Sampler;

    pub fn read_unproved(
        dir: impl AsRef<std::path::Path>,
    ) -> Result<crate::Contract, crate::Error> {
        crate::Contract::read_unproved(dir.as_ref())
    }
}

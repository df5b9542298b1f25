//! Tools for the definition files that designers write.
//!
//! ```
//! # std::env::set_current_dir("..")?;
//! use item_schema::Contract;
//! use item_schema::definitions::{self, Definitions};
//!
//! let contract = Contract::read("schemas")?;
//! assert!(definitions::validate(&contract, "examples/remnant/items")?.is_valid());
//! print!("{}", Definitions::read(&contract, "examples/remnant/items")?.show("iron_sword")?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod changes;
mod compare;
mod displacing;
mod folder;
#[cfg(feature = "sheets")]
mod json;
mod release;
mod retired;
mod review;
mod rewrite;
#[cfg(feature = "sheets")]
pub mod sheet;
mod shipped;
mod show;
mod stacks;
mod tags;
mod texts;
mod toml;
mod validation;
mod values;

pub use self::changes::Change;
pub use self::folder::Definitions;
pub use self::review::{Review, check};
pub use self::rewrite::migrate;
pub use self::show::{Shown, sample};
pub use self::stacks::{Stacks, Touched};
pub use self::validation::{Validation, validate};

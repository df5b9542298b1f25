//! Definitions as a spreadsheet, in `.xlsx` or `.csv`. The text files stay the truth.
//!
//! ```
//! # std::env::set_current_dir("..")?;
//! # let scratch = tempfile::tempdir()?;
//! # let file = scratch.path().join("items.xlsx");
//! use item_schema::Contract;
//! use item_schema::definitions::Definitions;
//! use item_schema::definitions::sheet::{Apply, Export};
//!
//! let definitions = Definitions::read(&Contract::read("schemas")?, "examples/remnant/items")?;
//! Export::default().write(&definitions, &file)?;
//! let edits = Apply::default().read(definitions, &file)?;
//! assert!(edits.review().changes().is_empty());
//! edits.write()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod apply;
mod cells;
mod columns;
mod csv;
mod draft;
mod edits;
mod export;
mod grid;
mod header;
mod layer;
mod memory;
mod translating;
mod workbook;
mod xlsx;

pub use self::apply::{Apply, Edits};
pub use self::export::Export;

//! Adds types that were declared elsewhere to a schema folder, as `items import` does.
//!
//! An import writes nothing until [`Imported::write`] is called.

mod draft;
mod headers;
mod rows;
mod schema;
mod yaml;

pub use item_model::Role;

pub use self::draft::Imported;
pub use self::headers::{Structs, holds_headers, import_headers};
pub use self::rows::{Census, Position, Rows};
pub use self::schema::Import;

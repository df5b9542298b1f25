//! Adds types that were declared elsewhere to a schema folder, as `items import` does.
//!
//! An import writes nothing until [`Imported::write`] is called.

mod draft;
mod headers;
mod schema;

pub use item_model::Role;

pub use self::draft::Imported;
pub use self::headers::{Structs, holds_headers, import_headers};
pub use self::schema::Import;

//! The saved form of a list of modules or fragments.
//!
//! Canonical input takes a short fast path. Whatever that refuses goes to one careful path, which
//! mends the spelling against the shape and then calls the same strict reader.

mod careful;
mod envelope;
mod fast;
mod list;
mod load;
mod mend;
mod notes;
mod pairing;
mod save;
mod unknown_keys;

pub use envelope::Envelope;
pub(crate) use envelope::take_version;
pub use list::{decode, split};
pub(crate) use load::{Loader, load};
pub use mend::mend;
pub use notes::{Note, NoteKind, Notes, within_data};
pub(crate) use save::{save, save_data};
pub(crate) use unknown_keys::{UnknownKeys, carry_unknown_keys};

pub const NAME_KEY: &str = "StructName";
pub const DATA_KEY: &str = "Data";
pub const VERSION_KEY: &str = "schemaVersion";

/// The size of a list, as UTF-8.
pub const MAX_BYTES: usize = 16 << 20;
pub const MAX_ENTRIES: usize = 1024;
/// Arrays and objects open at once, counting the list.
pub const MAX_DEPTH: usize = 100;

/// Above this, a `schemaVersion` is not newer but nonsense. Every language can hold it.
pub const MAX_VERSION: i32 = i32::MAX;

pub(crate) const NO_NUL: &str = "a string without NUL, which PostgreSQL cannot store";

/// Ends every message about a type that should be there and is not.
pub const LINK_HINT: &str =
    "a crate that is never named is not linked and registers nothing: add `use my_game as _;`";

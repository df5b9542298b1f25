//! The keys and limits of a saved list.

use std::fmt;

/// The key of an entry's name.
pub const NAME_KEY: &str = "StructName";
/// The key of an entry's data.
pub const DATA_KEY: &str = "Data";
/// The key of the version, inside the data.
pub const VERSION_KEY: &str = "schemaVersion";

/// The largest size of a list, in bytes of UTF-8.
pub const MAX_BYTES: usize = 16 << 20;
/// The most entries in a list.
pub const MAX_ENTRIES: usize = 1024;
/// The deepest nesting of arrays and objects, counting the list.
pub const MAX_DEPTH: usize = 100;
/// The levels of nesting around a `Data`: the list and the entry.
pub const ENTRY_DEPTH: usize = 2;

/// The largest valid `schemaVersion`, chosen so that every language can hold it.
pub const MAX_VERSION: i32 = i32::MAX;

/// Completes "expected ..", for a string that holds NUL.
pub const NO_NUL: &str = "a string without NUL, which PostgreSQL cannot store";

/// Ends every message about a type that should be there and is not.
pub const LINK_HINT: &str =
    "a crate that is never named is not linked and registers nothing: add `use my_game as _;`";

/// Which kind of list a type is an entry of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// State that is saved with an item.
    Module,
    /// A part of a definition.
    Fragment,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Role::Module { "module" } else { "fragment" })
    }
}

//! The sets that hold modules and fragments, and what is in them.

mod entry;
mod held;
mod lists;
mod save_entry;
mod set;

pub use entry::EntryRef;
pub(crate) use entry::{Entry, Typed};
pub use held::{Held, HoldReason};
pub(crate) use lists::save_alike;
pub use lists::{Fragments, StateModules, load_carefully};
pub use save_entry::SaveEntry;

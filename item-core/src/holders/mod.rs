//! The sets that hold modules and fragments.

mod lists;
mod save_entry;
mod set;

pub use lists::{Fragments, StateModules, load_carefully, load_fast, save_and_report};
pub use save_entry::SaveEntry;

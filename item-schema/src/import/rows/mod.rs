//! Infers a contract from stored lists.
//!
//! `lists` and `place` count what the rows hold, in one pass and without a tree. `modules`, `shapes` and `scalars`
//! then guess from the counts, and `notes` words the evidence.

mod counts;
mod kind;
mod lists;
mod modules;
mod notes;
mod place;
mod scalars;
mod shapes;

pub use self::counts::Position;
pub use self::lists::{Census, Rows};

//! Serves any build of a client that neither migrates nor keeps what it does not know.

mod edits;
mod merge;
mod record;
mod row;
mod serve;

pub(crate) use self::edits::{Difference, Edits, Refusal};
pub use self::merge::{ClientSave, MergeError, Merged};
pub use self::serve::{Client, Served};

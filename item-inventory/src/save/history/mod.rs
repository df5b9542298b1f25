//! What is stored beside the saves: records, deliveries and balances.

#[doc(hidden)]
mod delivery;
mod log;
mod record;
mod segment;
mod story;
mod tally;

pub use self::delivery::{Delivery, Goods, Outbox};
pub(super) use self::log::{Batch, Log, Step, file_of_delivery, micros, waiting_in};
pub(crate) use self::record::after;
pub use self::record::{Detail, Entry, Record, State};
pub(super) use self::story::records_of;
pub use self::story::{history_in, story_in};
pub use self::tally::{Audit, Counts, Difference, Flow, Holder};

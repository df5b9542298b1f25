use std::any::Any;
use std::time::Duration;

use item_core::Handle;

use crate::{ContainerId, Placed, Refusal, Transaction};

/// The object that each item of a definition with a Promotion gets, on the server and on replicas.
///
/// It exists only after the commit that made or loaded its item. It is not saved: what must last
/// goes in the item's modules.
#[expect(unused_variables, reason = "the names document the parameters")]
pub trait Behaviour: Any + Send + Sync {
    /// Its item was created, split off or loaded, or came into a replica's view.
    fn created(&mut self, item: &Placed) {}

    /// Its item is in another slot.
    fn moved(&mut self, item: &Placed, from: ContainerId) {}

    /// Time has passed.
    fn ticked(&mut self, item: &Placed, elapsed: Duration) {}

    /// Runs after each `ticked` on the server, in a transaction of its own. A refusal undoes only that
    /// transaction.
    fn act(&mut self, tx: &mut Transaction<'_>, item: Handle) -> Result<(), Refusal> {
        Ok(())
    }

    /// Its item has left this inventory or replica, whether destroyed, merged away, unloaded or out
    /// of view. The object will be dropped.
    fn destroyed(&mut self, item: Handle) {}
}

//! A command acts for someone other than the player who asks.

use super::Transaction;
use crate::{Refusal, Scope};

impl Transaction<'_> {
    /// Runs `body` as an [`attempt`](Transaction::attempt), on behalf of an owner or a container.
    ///
    /// A client's request is refused if it changed anything that the client may not touch. Inside
    /// `body`, a [`Command`](crate::replication::Command) or an [`Action`](crate::Action) may also
    /// change all that is in `scope`, whatever its access: a vendor's shelf, or the hidden contents
    /// of a loot box.
    ///
    /// ```
    /// # use item_inventory::{OwnerId, Refusal, Transaction};
    /// const VENDOR: OwnerId = OwnerId::new(-1);
    ///
    /// fn pay(tx: &mut Transaction<'_>, buyer: OwnerId, gold: u32) -> Result<(), Refusal> {
    ///     tx.consume_from(buyer, "gold", gold)?;
    ///     tx.acting_for(VENDOR, |tx| tx.create("gold", gold, VENDOR))?;
    ///     Ok(())
    /// }
    /// ```
    pub fn acting_for<T>(
        &mut self,
        scope: impl Into<Scope>,
        body: impl FnOnce(&mut Transaction<'_>) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        self.attempt(|tx| {
            tx.ledger.begin_acting_for();
            let value = body(tx)?;
            tx.ledger.end_acting_for(scope.into());
            Ok(value)
        })
    }
}

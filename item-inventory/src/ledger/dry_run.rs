//! Runs a transaction that is always undone, with dice and handles of its own.

use std::mem;

use item_core::Handle;

use super::Ledger;

/// Restores the real dice and handles when it is dropped, also after a panic.
struct DryRun<'a> {
    ledger: &'a mut Ledger,
    rolls: u64,
    unspent: Vec<Handle>,
}

impl Drop for DryRun<'_> {
    fn drop(&mut self) {
        self.ledger.is_dry_run = false;
        (self.ledger.rolls, self.ledger.unspent) = (self.rolls, mem::take(&mut self.unspent));
    }
}

impl Ledger {
    pub(crate) fn dry_run<T>(&mut self, body: impl FnOnce(&mut Ledger) -> T) -> T {
        self.is_dry_run = true;
        let run = DryRun { rolls: self.rolls, unspent: mem::take(&mut self.unspent), ledger: self };
        let savepoint = run.ledger.savepoint();
        body(savepoint.ledger)
    }
}

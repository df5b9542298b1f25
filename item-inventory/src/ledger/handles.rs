//! Allocates handles. A handle that the game may have seen is never given again, even after an undo.

use item_core::Handle;

use super::{Ledger, Undo};
use crate::handles::SKIP_LIMIT;
use crate::{ContainerId, Refusal};

impl Ledger {
    /// The handle that will be spent next.
    #[inline]
    pub(crate) fn next_handle(&mut self) -> Result<Handle, Refusal> {
        match self.unspent.last() {
            Some(handle) => Ok(*handle),
            None => self.draw().inspect(|handle| self.unspent.push(*handle)),
        }
    }

    fn draw(&mut self) -> Result<Handle, Refusal> {
        let mut previous = None;
        loop {
            let source =
                if self.is_dry_run { &mut self.dry_run_handles } else { &mut *self.source };
            let handle = source.next_handle().ok_or(Refusal::OutOfHandles)?;
            if !self.is_in_use(handle) {
                return Ok(handle);
            }
            // `skip_past` ignores loaded handles from `SKIP_LIMIT` on, so a counter may run into those.
            if handle.get() < SKIP_LIMIT || previous >= Some(handle) {
                return Err(Refusal::invalid(format_args!(
                    "the handle source gave {handle}, which is in use"
                )));
            }
            previous = Some(handle);
        }
    }

    pub(crate) fn spend_handle(&mut self) -> Result<Handle, Refusal> {
        let handle = self.next_handle()?;
        self.unspent.pop();
        self.log.push(Undo::HandleSpent(handle));
        self.raise_last_handle(handle);
        Ok(handle)
    }

    /// Moves a counting source past these handles. That cannot be undone, so call it only once the save
    /// has been checked.
    pub(crate) fn skip_past(&mut self, used: impl Iterator<Item = Handle>) {
        self.unspent.clear();
        if let Some(highest) = used.filter(|handle| handle.get() < SKIP_LIMIT).max() {
            self.source.skip_past(highest);
            self.raise_last_handle(highest);
        }
    }

    fn raise_last_handle(&mut self, used: Handle) {
        self.log.push(Undo::LastHandleSet(self.last_handle));
        self.last_handle = self.last_handle.max(Some(used));
    }

    pub(crate) fn is_in_use(&self, handle: Handle) -> bool {
        self.contents.item(handle).is_some()
            || self.contents.container(ContainerId::of(handle)).is_some()
    }
}

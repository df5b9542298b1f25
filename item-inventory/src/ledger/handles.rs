//! Spends handles. One that the game may have seen is never given again, even if it was undone.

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
            // A source is not told of loaded handles from the limit on, so it may count into them.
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
        self.log.push(Undo::Spent(handle));
        self.raise_last_handle(handle);
        Ok(handle)
    }

    /// Sees to it that a source which counts issues none of these. The source cannot take that
    /// back, so call it only for a save that has been found sound.
    pub(crate) fn skip_past(&mut self, used: impl Iterator<Item = Handle>) {
        self.unspent.clear();
        if let Some(highest) = used.filter(|handle| handle.get() < SKIP_LIMIT).max() {
            self.source.skip_past(highest);
            self.raise_last_handle(highest);
        }
    }

    fn raise_last_handle(&mut self, used: Handle) {
        self.log.push(Undo::Raised(self.last_handle));
        self.last_handle = self.last_handle.max(Some(used));
    }

    pub(crate) fn is_in_use(&self, handle: Handle) -> bool {
        self.contents.item(handle).is_some()
            || self.contents.container(ContainerId::of(handle)).is_some()
    }
}

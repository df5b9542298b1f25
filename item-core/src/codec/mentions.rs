//! Collects the handles in a value as it is read, for a caller that has to check them.
//!
//! The list is thread-local and not in the `Context`, because a `foreign` type reads the handles inside it through
//! serde, which passes no context on.

use std::cell::{Cell, RefCell};

/// The number of a handle that a value holds.
#[derive(Clone, Copy, Debug)]
pub enum Mention {
    /// A `Handle`.
    Handle(u64),
    /// The id of a container. For a bag, it means the container inside the bag.
    Container(u64),
}

thread_local! {
    /// Separate from the list, so that an ordinary read only tests a flag.
    static IS_COLLECTING: Cell<bool> = const { Cell::new(false) };
    static HANDLES: RefCell<Vec<Mention>> = const { RefCell::new(Vec::new()) };
}

#[inline]
pub(super) fn mention(handle: Mention) {
    if IS_COLLECTING.get() {
        push(handle);
    }
}

#[cold]
fn push(handle: Mention) {
    HANDLES.with_borrow_mut(|handles| handles.push(handle));
}

/// Runs `read`, and also returns each handle that it met.
pub(super) fn collect<T>(read: impl FnOnce() -> T) -> (T, Vec<Mention>) {
    struct Restore(bool, Vec<Mention>);

    impl Drop for Restore {
        fn drop(&mut self) {
            IS_COLLECTING.set(self.0);
            HANDLES.set(std::mem::take(&mut self.1));
        }
    }

    let _restore = Restore(IS_COLLECTING.replace(true), HANDLES.take());
    (read(), HANDLES.take())
}

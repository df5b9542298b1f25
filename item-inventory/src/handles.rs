//! Where new handles come from.

use std::time::{SystemTime, UNIX_EPOCH};

use item_core::Handle;

/// Gives out handles, each at most once, ever.
///
/// The default counts up from the nanoseconds since 1970, so that one process at a time never
/// repeats one, whichever saves it loads. Servers that run at once need a source that they share.
pub trait HandleSource: Send + Sync {
    /// A new handle. With `None`, the operation is refused.
    fn next_handle(&mut self) -> Option<Handle>;

    /// Tells the source the highest handle that a loaded save has used.
    fn skip_past(&mut self, used: Handle) {
        let _ = used;
    }
}

/// A [`HandleSource`] that counts up, for tests and for games that keep one save of everything.
#[derive(Clone, Debug)]
pub struct Counter {
    next: u64,
}

impl Counter {
    /// A counter whose first handle has this number.
    pub const fn starting_at(first: u64) -> Counter {
        Counter { next: first }
    }
}

impl HandleSource for Counter {
    fn next_handle(&mut self) -> Option<Handle> {
        Handle::new(self.next).inspect(|_| self.next += 1)
    }

    fn skip_past(&mut self, used: Handle) {
        self.next = self.next.max(used.get() + 1);
    }
}

/// Reads the clock on first use, so that a game with its own source needs no clock.
#[derive(Default)]
pub(crate) struct FromClock(Option<Counter>);

impl FromClock {
    fn counter(&mut self) -> &mut Counter {
        self.0.get_or_insert_with(|| Counter::starting_at(nanoseconds()))
    }
}

impl HandleSource for FromClock {
    fn next_handle(&mut self) -> Option<Handle> {
        self.counter().next_handle()
    }

    fn skip_past(&mut self, used: Handle) {
        self.counter().skip_past(used);
    }
}

/// Since 1970, and at least 1.
pub(crate) fn nanoseconds() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(1, |since| since.as_nanos().max(1) as u64)
}

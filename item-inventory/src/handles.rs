//! Where new handles come from.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{SystemTime, UNIX_EPOCH};

use item_core::Handle;

/// A load never moves a source past this handle, so 2^60 handles remain whatever a save says. The clock
/// reaches it in the year 2225.
pub(crate) const SKIP_LIMIT: u64 = 7 << 60;

/// The first of 2^58 ids for recovery lists that are made while the source has no handle to give.
pub(crate) const RESERVED_FOR_RECOVERY: u64 = SKIP_LIMIT + (1 << 58);

/// The first of the handles that dry runs give.
pub(crate) const RESERVED_FOR_DRY_RUNS: u64 = SKIP_LIMIT + (3 << 58);

/// Gives out handles, each at most once, ever.
///
/// The default is one counter for the whole process, which starts at the nanoseconds since 1970. So
/// one process at a time never repeats a handle, whichever saves it loads. If the clock has been
/// set back, it leaps past a loaded save by a random amount, which makes a repeat very unlikely.
/// Servers that run at once need a source that they share. Where there is no clock, as in
/// `wasm32-unknown-unknown`, the default has no handles to give.
pub trait HandleSource: Send + Sync {
    /// A new handle. With `None`, the operation is refused.
    fn next_handle(&mut self) -> Option<Handle>;

    /// Tells the source the highest handle that a loaded save has used. Handles in the top eighth of
    /// the range are left out, so that no save can use up a source that counts.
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

/// The default source.
pub(crate) struct FromClock;

/// The clock is read on first use, so that a game with its own source needs no clock.
static NEXT: LazyLock<Option<AtomicU64>> = LazyLock::new(|| nanoseconds().map(AtomicU64::new));

/// About 18 minutes of the clock.
const LONGEST_LEAP: u64 = 1 << 40;

impl HandleSource for FromClock {
    fn next_handle(&mut self) -> Option<Handle> {
        Handle::new(NEXT.as_ref()?.fetch_add(1, Ordering::Relaxed))
    }

    fn skip_past(&mut self, used: Handle) {
        if let Some(next) = NEXT.as_ref().filter(|next| used.get() >= next.load(Ordering::Relaxed))
        {
            // Another run may have continued from the same number, in a save that is not loaded.
            let leap = 1 + RandomState::new().hash_one(()) % LONGEST_LEAP;
            next.fetch_max(used.get() + leap, Ordering::Relaxed);
        }
    }
}

/// The time since 1970, and at least 1. `None` on a target where reading the clock would panic.
pub(crate) fn nanoseconds() -> Option<u64> {
    let has_clock = cfg!(not(all(target_family = "wasm", target_os = "unknown")));
    let since = has_clock.then(|| SystemTime::now().duration_since(UNIX_EPOCH))?;
    Some(since.map_or(1, |since| since.as_nanos().max(1) as u64))
}

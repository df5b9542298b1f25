//! The standard library's ranges, in the form that serde gives them: `{"start": 1, "end": 6}`.

use std::ops;

use item_macros::ItemData;

use crate::codec::stored_as;

/// From `start` up to `end`, which is not included.
#[derive(ItemData)]
#[item(crate = crate)]
struct Range<T> {
    start: T,
    end: T,
}

/// From `start` to `end`, both included.
#[derive(ItemData)]
#[item(crate = crate)]
struct RangeInclusive<T> {
    start: T,
    end: T,
}

stored_as!(ops::Range<T> as Range<T>, for T: Clone,
    write: |range| Range { start: range.start.clone(), end: range.end.clone() },
    read: |Range { start, end }| start..end
);

stored_as!(ops::RangeInclusive<T> as RangeInclusive<T>, for T: Clone,
    write: |range| RangeInclusive { start: range.start().clone(), end: range.end().clone() },
    read: |RangeInclusive { start, end }| start..=end
);

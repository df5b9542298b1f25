//! Which cells of a container are covered.

use std::collections::BTreeMap;
use std::ops::Range;

/// Maps the first cell of each run of covered cells to the last. A full list is one run, and memory
/// does not grow with the cells' numbers.
#[derive(Clone, Debug, Default)]
pub(crate) struct Taken(BTreeMap<u32, u32>);

impl Taken {
    fn run_around(&self, cell: u32) -> Option<(u32, u32)> {
        self.0
            .range(..=cell)
            .next_back()
            .map(|(first, last)| (*first, *last))
            .filter(|(_, last)| cell <= *last)
    }

    pub(crate) fn are_free(&self, mut cells: impl Iterator<Item = u32>) -> bool {
        cells.all(|cell| self.run_around(cell).is_none())
    }

    /// The free cells of a range, in rising order.
    pub(crate) fn free_in(&self, Range { start, end }: Range<u32>) -> impl Iterator<Item = u32> {
        let start = self.run_around(start).map_or(start, |(_, last)| last.saturating_add(1));
        let runs = self.0.range(start..).map(|(first, last)| (*first, *last)).chain([(end, end)]);
        let gaps = runs.scan(start, move |next, (first, last)| {
            Some(std::mem::replace(next, last.saturating_add(1))..first.min(end))
        });
        gaps.flatten()
    }

    pub(crate) fn take(&mut self, cell: u32) {
        let last = cell.checked_add(1).and_then(|next| self.0.remove(&next)).unwrap_or(cell);
        match self.0.range_mut(..=cell).next_back() {
            Some((_, end)) if cell <= end.saturating_add(1) => *end = last.max(*end),
            _ => _ = self.0.insert(cell, last),
        }
    }

    pub(crate) fn release(&mut self, cell: u32) {
        let Some((first, last)) = self.run_around(cell) else { return };
        if first < cell {
            self.0.insert(first, cell - 1);
        } else {
            self.0.remove(&first);
        }
        if cell < last {
            self.0.insert(cell + 1, last);
        }
    }
}

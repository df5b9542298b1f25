//! Which cells of a container are covered.

use std::collections::BTreeMap;
use std::ops::Range;

/// How many cells have a bit of their own. Most containers have no others.
const LOW: u32 = u128::BITS;

#[derive(Clone, Debug, Default)]
pub(crate) struct Taken {
    low: u128,
    /// Maps the first cell of each run of higher cells to the last. A full list is one run, and memory
    /// does not grow with the cells' numbers.
    runs: BTreeMap<u32, u32>,
}

impl Taken {
    fn run_around(&self, cell: u32) -> Option<(u32, u32)> {
        let (first, last) = self.runs.range(..=cell).next_back()?;
        (cell <= *last).then_some((*first, *last))
    }

    pub(crate) fn are_free(&self, mut cells: impl Iterator<Item = u32>) -> bool {
        cells.all(|cell| match cell {
            ..LOW => self.low & (1 << cell) == 0,
            _ => self.run_around(cell).is_none(),
        })
    }

    /// The first free cell from `start` on.
    #[inline]
    fn first_free(&self, start: u32) -> u32 {
        match start + self.low.checked_shr(start).map_or(0, u128::trailing_ones) {
            cell @ ..LOW => cell,
            cell => self.run_around(cell).map_or(cell, |(_, last)| last.saturating_add(1)),
        }
    }

    /// The free cells of a range, lowest first.
    #[inline]
    pub(crate) fn free_in(&self, mut cells: Range<u32>) -> impl Iterator<Item = u32> {
        std::iter::from_fn(move || {
            cells.start = self.first_free(cells.start);
            cells.next()
        })
    }

    #[inline]
    pub(crate) fn take(&mut self, cell: u32) {
        if cell < LOW {
            return self.low |= 1 << cell;
        }
        let last = cell.checked_add(1).and_then(|next| self.runs.remove(&next)).unwrap_or(cell);
        match self.runs.range_mut(..=cell).next_back() {
            Some((_, end)) if cell <= end.saturating_add(1) => *end = last.max(*end),
            _ => _ = self.runs.insert(cell, last),
        }
    }

    #[inline]
    pub(crate) fn release(&mut self, cell: u32) {
        if cell < LOW {
            return self.low &= !(1 << cell);
        }
        let Some((first, last)) = self.run_around(cell) else { return };
        if first < cell {
            self.runs.insert(first, cell - 1);
        } else {
            self.runs.remove(&first);
        }
        if cell < last {
            self.runs.insert(cell + 1, last);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn it_is_a_set_of_cells_on_both_sides_of_the_last_bit() {
        let (mut taken, mut model) = (Taken::default(), BTreeSet::new());
        let cells = [LOW - 4..LOW + 4, u32::MAX - 4..u32::MAX];
        let (all, mut state) = (Vec::from_iter(cells.clone().into_iter().flatten()), 1_u64);
        for _ in 0..2000 {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1);
            let cell = all[(state >> 33) as usize % all.len()];
            if model.remove(&cell) {
                taken.release(cell);
            } else {
                model.insert(cell);
                taken.take(cell);
            }
            assert_eq!(taken.are_free([cell].into_iter()), !model.contains(&cell));
            for range in cells.clone() {
                assert!(taken.free_in(range.clone()).eq(range.filter(|own| !model.contains(own))));
            }
        }
        taken.take(u32::MAX);
        assert!(!taken.are_free([u32::MAX].into_iter()));
    }
}

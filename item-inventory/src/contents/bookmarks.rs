//! Where the search for room in a large grid can resume, for each shape.

use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::Footprint;
use crate::ContainerLayout;
use crate::panics::lock;

/// A grid of up to this many cells is always searched from its first cell.
const MOST_SEARCHED: u32 = 256;

/// A cache that lets a search skip the gaps which are known to be too small for a shape. It never
/// changes what a search finds.
pub(crate) struct Bookmarks {
    width: u32,
    /// For each shape, the first cell at which it might fit. A search has only a shared reference to
    /// the inventory, so it needs the lock to write here.
    starts: Mutex<FxHashMap<Footprint, u32>>,
}

impl Bookmarks {
    pub(super) fn for_layout(layout: &ContainerLayout) -> Option<Box<Bookmarks>> {
        let ContainerLayout::Grid { width, height } = *layout else { return None };
        let is_large = u32::from(width) * u32::from(height) > MOST_SEARCHED;
        is_large.then(|| Box::new(Bookmarks { width: width.into(), starts: Mutex::default() }))
    }

    /// `search` is given the cell to start at, and returns the first at which the shape fits.
    pub(crate) fn resume(
        &self,
        shape: &Footprint,
        search: impl FnOnce(u32) -> Option<u32>,
    ) -> Option<u32> {
        let mut starts = lock(&self.starts);
        let start = starts.entry(shape.clone()).or_default();
        let found = search(*start);
        *start = found.unwrap_or(u32::MAX);
        found
    }

    /// A cell has become free, so a shape may now fit that starts up to its own height above it.
    pub(super) fn rewind(&mut self, cell: u32) {
        for (shape, start) in self.starts.get_mut().unwrap_or_else(PoisonError::into_inner) {
            *start = cell.saturating_sub(shape.height() as u32 * self.width).min(*start);
        }
    }
}

//! Where the search for room in a large grid can resume, for each shape.

use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::ContainerLayout;
use crate::layout::Footprint;

/// Up to this many cells, a search starts from the first.
const MOST_SEARCHED: u32 = 256;

/// Shapes leave gaps that nothing of their size fills. Without this, each search would try them all
/// again. It never changes what a search finds.
pub(crate) struct Bookmarks {
    width: u32,
    /// No place for the shape starts before this cell. A search only reads the inventory, which
    /// threads may share, so it takes a lock to write here.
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
        let mut starts = self.starts.lock().unwrap_or_else(PoisonError::into_inner);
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

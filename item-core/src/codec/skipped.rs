//! The unknown keys that a read has skipped, and where they were.
//!
//! The tree of places is built as the read returns from each value, so a read with no unknown key pays almost nothing.

use item_model::{Json, Members, Segment, keep_last_of_each_key};

/// An array or object that has unknown keys, directly or in a value inside it.
#[derive(Default)]
pub(crate) struct Place {
    pub members: Members,
    /// The places inside an object, by canonical key, sorted by [`rank`].
    pub by_key: Vec<(String, Place)>,
    /// The places inside an array, sorted by index.
    pub by_index: Vec<(usize, Place)>,
    /// Whether an edit can change what an index or key in it refers to, as in a list or a union. The unknown keys of a
    /// pinned place are spliced back only if its text is unchanged.
    pub is_pinned: bool,
    /// Whether this place or one inside it is pinned.
    pub has_pinned: bool,
}

/// A sort key that compares lengths first, and so seldom compares bytes.
pub(crate) fn rank(key: &str) -> (usize, &str) {
    (key.len(), key)
}

#[derive(Default)]
pub(crate) struct Skipped {
    /// The places that have not been put inside another yet, each with its depth. The deepest is last.
    open: Vec<(usize, Place)>,
    /// Whether a pinned place may be written at another index than it was read from.
    has_moved_place: bool,
}

impl Skipped {
    /// The depth of the deepest open place.
    pub(super) fn depth(&self) -> usize {
        self.open.last().map_or(0, |(depth, _)| *depth)
    }

    fn at(&mut self, depth: usize) -> &mut Place {
        if self.depth() != depth {
            self.open.push((depth, Place::default()));
        }
        &mut self.open.last_mut().expect("no array or object is at depth 0").1
    }

    fn close(&mut self) -> Place {
        let (_, mut place) = self.open.pop().unwrap_or_default();
        keep_last_of_each_key(&mut place.members);
        place.by_key.sort_unstable_by(|a, b| rank(&a.0).cmp(&rank(&b.0)));
        place
    }

    pub(super) fn add(&mut self, depth: usize, key: String, value: Json) {
        self.at(depth).members.push((key, value));
    }

    /// Puts the deepest place inside the one at `depth`.
    pub(super) fn enclose(&mut self, depth: usize, segment: Segment) {
        let (inner, outer) = (self.close(), self.at(depth));
        outer.has_pinned |= inner.has_pinned;
        match segment {
            Segment::Key(key) => outer.by_key.push((key, inner)),
            Segment::Index(index) => {
                outer.by_index.push((index, inner));
                self.pin();
            }
        }
    }

    /// Pins the deepest place.
    pub(super) fn pin(&mut self) {
        if let Some((_, place)) = self.open.last_mut() {
            (place.is_pinned, place.has_pinned) = (true, true);
        }
    }

    /// Records that the deepest place is in a value that may be written in another order than it was read.
    pub(super) fn mark_reordered(&mut self) {
        self.has_moved_place |= self.open.last().is_some_and(|(_, place)| place.has_pinned);
    }

    /// The outermost place. `None` if the keys can be put back only by comparing values.
    pub(crate) fn into_root(mut self) -> Option<Place> {
        (!self.has_moved_place).then(|| self.close())
    }
}

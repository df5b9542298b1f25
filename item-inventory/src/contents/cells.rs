//! The cells that an item covers, and the shape that decides them in a grid.

use std::ops::Deref;

use item_core::Item;

use crate::Rotation;
use crate::fragments::SizeFragment;

/// The cells that one item covers. Most cover one, which takes no allocation.
#[derive(Clone, Debug)]
pub(crate) enum Cells {
    One(u32),
    Many(Box<[u32]>),
}

impl Cells {
    /// No cells, for an item that the server has put where the replica's own layout has no place for
    /// it.
    pub(crate) fn none() -> Cells {
        Cells::Many(Box::default())
    }
}

impl Deref for Cells {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        match self {
            Cells::One(cell) => std::slice::from_ref(cell),
            Cells::Many(cells) => cells,
        }
    }
}

impl FromIterator<u32> for Cells {
    fn from_iter<I: IntoIterator<Item = u32>>(cells: I) -> Cells {
        let mut cells = cells.into_iter().fuse();
        match (cells.next(), cells.next()) {
            (Some(only), None) => Cells::One(only),
            (first, second) => Cells::Many(first.into_iter().chain(second).chain(cells).collect()),
        }
    }
}

/// An item's shape in one rotation, aligned to the top left.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Footprint {
    /// Rows and columns, in reading order.
    pub(super) cells: Vec<(usize, usize)>,
    width: usize,
    height: usize,
}

impl Footprint {
    pub(crate) fn of(item: &Item, rotation: Rotation) -> Footprint {
        let rows = item.definition().get::<SizeFragment>().map_or(&[][..], |size| &size.shape);
        let mut turned = Vec::new();
        for (y, row) in (0_isize..).zip(rows) {
            let cells = (0_isize..).zip(row.chars()).filter(|(_, cell)| !matches!(cell, '.' | ' '));
            turned.extend(cells.map(|(x, _)| match rotation {
                Rotation::None => (y, x),
                Rotation::Quarter => (x, -y),
                Rotation::Half => (-y, -x),
                Rotation::ThreeQuarters => (-x, y),
            }));
        }
        if turned.is_empty() {
            turned.push((0, 0));
        }
        turned.sort_unstable();
        let (top, left) = (turned[0].0, turned.iter().map(|(_, x)| *x).min().unwrap_or(0));
        let cells: Vec<_> =
            turned.into_iter().map(|(y, x)| (y.abs_diff(top), x.abs_diff(left))).collect();
        let width = cells.iter().map(|(_, x)| x + 1).max().unwrap_or(1);
        Footprint { height: cells[cells.len() - 1].0 + 1, width, cells }
    }

    pub(crate) fn area(&self) -> usize {
        self.cells.len()
    }

    pub(crate) fn height(&self) -> usize {
        self.height
    }

    /// The cells that the shape covers at `x`, `y`, or `None` if it would reach outside the grid.
    pub(super) fn at(
        &self,
        x: usize,
        y: usize,
        (width, height): (u16, u16),
    ) -> Option<impl Iterator<Item = u32>> {
        let is_inside = x + self.width <= width.into() && y + self.height <= height.into();
        is_inside.then(|| {
            self.cells
                .iter()
                .map(move |(row, column)| ((y + row) * usize::from(width) + x + column) as u32)
        })
    }
}

pub(crate) fn rotations(item: &Item) -> &'static [Rotation] {
    let is_rotatable = item.definition().get::<SizeFragment>().is_some_and(|size| size.rotatable);
    if is_rotatable {
        &[Rotation::None, Rotation::Quarter, Rotation::Half, Rotation::ThreeQuarters]
    } else {
        &[Rotation::None]
    }
}

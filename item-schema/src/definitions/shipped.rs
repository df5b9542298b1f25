//! What the inventory makes of its own fragments, which the tools know by their names and keys.

use std::collections::BTreeSet;

use item_model::Json;

use super::folder::{Definitions, Note};

/// Where a stored stack lies in its container.
pub(super) enum Slot {
    Index(i128),
    Cell { x: i128, y: i128, turns: usize },
    Named(String),
}

/// All that decides whether a definition's stored items load where they were.
#[derive(PartialEq)]
pub(super) struct Stowage<'a> {
    pub max_stack: i128,
    pub shape: Vec<&'a str>,
    pub is_rotatable: bool,
    pub slots: Vec<&'a str>,
    pub blocks: Vec<&'a str>,
    /// Its layout, if it is a bag.
    pub bag: Option<&'a Json>,
}

impl Definitions {
    fn shipped(&self, index: usize, name: &str, key: &str) -> Option<&Json> {
        let kind = self.kind(name)?;
        Some(self.kinds[kind].value(self.fragment(index, kind)??, &[key])?.json)
    }

    pub(super) fn stowage(&self, index: usize) -> Stowage<'_> {
        let get = |name, key| self.shipped(index, name, key);
        let texts = |name, key| {
            get(name, key).map_or(&[][..], Json::elements).iter().filter_map(Json::as_str).collect()
        };
        let bag = get("NestedContainer", "layout");
        Stowage {
            max_stack: get("Stack", "max")
                .and_then(Json::as_integer)
                .filter(|_| bag.is_none())
                .unwrap_or(1),
            shape: texts("Size", "shape"),
            is_rotatable: get("Size", "rotatable") == Some(&Json::Bool(true)),
            slots: texts("Equipment", "slots"),
            blocks: texts("Equipment", "blocks"),
            bag,
        }
    }

    /// What `Inventory::check_catalog` finds without the game's code. Each is noted where its value is stated.
    pub(super) fn check_shipped(&self, notes: &mut Vec<Note>) {
        for (index, _) in self.concrete() {
            let mut note = |rule, name, places: &[&[&str]], cause: &str| {
                let Some(kind) = self.kind(name) else { return };
                let states = |own: &usize| {
                    places.iter().any(|keys| self.stated_at(*own, kind, keys).is_some())
                };
                notes.push(self.note(
                    rule,
                    (self.lineage(index).find(states).unwrap_or(index), Some(kind), places[0]),
                    cause,
                ));
            };
            for (stat, range) in
                self.shipped(index, "StatRolls", "stats").map_or(&[][..], Json::members)
            {
                let end = |key| range.get(key)?.to_string().parse::<f64>().ok();
                if let Some((min, max)) = end("min").zip(end("max")).filter(|(min, max)| min > max)
                {
                    let places: [&[&str]; 2] = [&["stats", stat, "min"], &["stats", stat, "max"]];
                    note(
                        "empty-roll",
                        "StatRolls",
                        &places,
                        &format!("{min} is above the max, {max}"),
                    );
                }
            }
            let stowage = self.stowage(index);
            let cells = stowage.shape.concat();
            if !stowage.shape.is_empty()
                && (!cells.contains('#') || cells.contains(|cell| !matches!(cell, '#' | '.' | ' ')))
            {
                note(
                    "bad-shape",
                    "Size",
                    &[&["shape"]],
                    "a shape has `#` for each cell and `.` for each gap, and at least one cell",
                );
            }
            if stowage.bag.is_some()
                && self
                    .shipped(index, "Stack", "max")
                    .and_then(Json::as_integer)
                    .is_some_and(|max| max > 1)
            {
                let cause = "it has a NestedContainer, and a bag never stacks";
                notes.push(self.note("bag-stacks", (index, self.kind("Stack"), &[]), cause));
            }
        }
    }
}

/// Gives a sample what its schema cannot ask for.
pub(super) fn mend_sample(name: &str, data: &mut Json) {
    if let Some(Json::Array(rows)) = data.get_mut("shape").filter(|_| name == "Size") {
        rows.iter_mut().filter(|row| row.as_str().is_some()).for_each(|row| *row = "#".into());
    }
}

/// Whether a tag is another, or lies below it.
fn is_within(tag: &str, parent: &str) -> bool {
    tag.split_at_checked(parent.len()).is_some_and(|(head, tail)| {
        head.eq_ignore_ascii_case(parent) && (tail.is_empty() || tail.starts_with('.'))
    })
}

fn any_has(parents: &[&str], tag: &str) -> bool {
    parents.iter().any(|parent| is_within(tag, parent))
}

impl Stowage<'_> {
    /// The rows and columns that it covers after so many quarter turns, from the top left.
    fn cells(&self, turns: usize) -> BTreeSet<(i128, i128)> {
        let rows = (0..).zip(&self.shape);
        let cells = rows.flat_map(|(y, row)| {
            (0..)
                .zip(row.chars())
                .filter(|(_, cell)| !matches!(cell, '.' | ' '))
                .map(move |(x, _)| (y, x))
        });
        let turned = cells.map(|cell: (i128, i128)| (0..turns).fold(cell, |(y, x), _| (x, -y)));
        let cells = Vec::from_iter(turned);
        let (Some(top), Some(left)) =
            (cells.iter().map(|(y, _)| *y).min(), cells.iter().map(|(_, x)| *x).min())
        else {
            return [(0, 0)].into();
        };
        cells.iter().map(|(y, x)| (y - top, x - left)).collect()
    }

    /// Whether an item that lay turned like this needs no cell that it did not have.
    pub(super) fn stays_in_grid(&self, old: &Stowage<'_>, turns: usize) -> bool {
        (turns == 0 || self.is_rotatable) && self.cells(turns).is_subset(&old.cells(turns))
    }

    pub(super) fn fits_slot(&self, slot: &str) -> bool {
        any_has(&self.slots, slot)
    }

    pub(super) fn blocks_more(&self, old: &Stowage<'_>) -> bool {
        !old.slots.is_empty() && self.blocks.iter().any(|blocked| !any_has(&old.blocks, blocked))
    }

    /// Whether this bag has every place that a bag of that layout has.
    pub(super) fn has_room_of(&self, old: &Json) -> bool {
        let ([(was, before)], [(is, now)]) =
            (old.members(), self.bag.map_or(&[][..], Json::members))
        else {
            return Some(old) == self.bag;
        };
        let at_least = |key| size(now, key) >= size(before, key);
        was == is
            && match is.as_str() {
                "List" => at_least("slots"),
                "Grid" => at_least("width") && at_least("height"),
                "Slots" => before
                    .elements()
                    .iter()
                    .all(|slot| slot.as_str().is_some_and(|slot| has_slot(now, slot))),
                _ => before.to_string().eq_ignore_ascii_case(&now.to_string()),
            }
    }

    /// Whether this bag has the place in which an item lies.
    pub(super) fn has_place(&self, slot: &Slot, item: Option<&Stowage<'_>>) -> bool {
        let [(layout, data)] = self.bag.map_or(&[][..], Json::members) else { return false };
        match (layout.as_str(), slot) {
            ("List", Slot::Index(index)) => *index < size(data, "slots"),
            ("Grid", Slot::Cell { x, y, turns }) => {
                let cells = item.map_or_else(|| [(0, 0)].into(), |item| item.cells(*turns));
                cells.iter().all(|(row, column)| {
                    y + row < size(data, "height") && x + column < size(data, "width")
                })
            }
            ("Slots", Slot::Named(name)) => has_slot(data, name),
            _ => false,
        }
    }
}

/// A list without `slots` has no end.
fn size(layout: &Json, key: &str) -> i128 {
    layout.get(key).and_then(Json::as_integer).unwrap_or(i128::MAX)
}

fn has_slot(slots: &Json, name: &str) -> bool {
    slots.elements().iter().filter_map(Json::as_str).any(|own| own.eq_ignore_ascii_case(name))
}

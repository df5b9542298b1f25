//! The lists as they were stored, for the rules that compare with them.

use std::collections::{HashMap, HashSet};
use std::io;

use item_model::Json;

use crate::input::{Document, Input, Listed, Places, Seen};

/// Every list of an input, in memory.
pub struct OldLists {
    lists: HashMap<Identity, Box<str>>,
    /// The number of rows, if lists are paired by their order and not by key.
    rows: Option<usize>,
    /// The rows that have a list, if lists are paired by their order.
    filled: HashSet<usize>,
    has_no_rows: bool,
    pub seen: Seen,
}

#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Key(String),
    /// A row, and the path in it.
    Place(usize, String),
}

impl Identity {
    fn of(row: usize, list: &Listed<'_>) -> Identity {
        match list.key.and_then(|key| Json::parse(key).ok()) {
            Some(key) => {
                // A save has a handle as a string, and a row as a number.
                let integer =
                    key.as_str().and_then(|text| text.parse::<i128>().ok()).map(Json::integer);
                let integer = integer.filter(|own| Some(&*own.to_string()) == key.as_str());
                Identity::Key(integer.unwrap_or(key).identity())
            }
            None => Identity::Place(row, list.path.to_string()),
        }
    }
}

fn refuse<T>(line: usize, cause: impl std::fmt::Display) -> io::Result<T> {
    Err(io::Error::new(io::ErrorKind::InvalidData, format!("line {line}: {cause}")))
}

impl OldLists {
    /// Fails if two lists have the same identity, or one has no key, since a rule would then skip an item.
    pub fn read(input: Input<'_>, places: Places<'_>) -> io::Result<OldLists> {
        let work = |Document { line, row, bytes }: Document<'_>| {
            if bytes.len() > places.limit() {
                return refuse(line, format_args!("it is over {} MiB", places.limit() >> 20));
            }
            let text = str::from_utf8(bytes).or_else(|_| refuse(line, "not UTF-8"))?;
            let lists = places.lists(text).or_else(|error| refuse(line, error))?;
            if places.key.is_some() && lists.all.iter().any(|list| list.key.is_none()) {
                return refuse(line, "`--key` does not give each list one key");
            }
            let found = lists.all.iter().map(|list| (Identity::of(row, list), list.text.into()));
            Ok((line, Seen::of(&lists), Vec::from_iter(found)))
        };
        let (mut lists, mut seen) = (HashMap::new(), Seen::default());
        let lines = input.process(places.limit(), work, |done| {
            let (line, own, found) = done?;
            seen += own;
            let mut repeats =
                found.into_iter().filter_map(|(identity, list)| lists.insert(identity, list));
            repeats.next().map_or(Ok(()), |_| refuse(line, "an earlier list has this key"))
        })?;
        if lists.is_empty() && seen.with_place < seen.documents {
            return refuse(1, "`--at` matches nothing");
        }
        let filled = lists.keys().filter_map(|identity| match identity {
            Identity::Place(row, _) => Some(*row),
            Identity::Key(_) => None,
        });
        let (filled, rows) = (filled.collect(), places.key.is_none().then_some(lines));
        Ok(OldLists { lists, rows, filled, has_no_rows: lines == 0, seen })
    }

    /// Whether the input had no row, as after a command that failed.
    pub fn has_no_rows(&self) -> bool {
        self.has_no_rows
    }

    /// The old list of an item, if it was stored. A blank row is SQL's NULL, which has no modules.
    pub fn of(&self, row: usize, list: &Listed<'_>) -> Option<&str> {
        let is_row = list.path.0.is_empty() && self.rows.is_some_and(|rows| row <= rows);
        let found = self.lists.get(&Identity::of(row, list)).map(|list| &**list);
        found.or(is_row.then_some("[]"))
    }

    /// Whether that row had a list, if lists are paired by their order.
    pub fn has_row(&self, row: usize) -> bool {
        self.filled.contains(&row)
    }

    /// When lists are paired by order, refuses a new input with another number of rows. It has `lines` rows,
    /// and `last` is its last one that is not blank.
    pub fn check_rows(&self, lines: usize, last: usize) -> io::Result<()> {
        match self.rows {
            Some(rows) if last > rows || self.filled.iter().any(|row| *row > lines) => {
                Err(io::Error::new(
                    io::ErrorKind::InvalidData,
                    format!(
                        "its rows number {lines} and those of `--before` {rows}; to pair them by key, give `--key`"
                    ),
                ))
            }
            _ => Ok(()),
        }
    }
}

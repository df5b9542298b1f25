//! The lists as they were stored, for the rules that compare with them.

use std::collections::HashMap;
use std::io;

use item_model::Json;

use crate::input::{Document, Input, Listed, Lists, Places};

/// Every list of an input, in memory.
pub struct OldLists {
    lists: HashMap<Identity, Box<str>>,
    /// The number of rows, if lists are paired by their order and not by key.
    rows: Option<usize>,
    has_no_rows: bool,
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
            Some(key) => Identity::Key(key.identity()),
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
            let Lists { all: lists, has_place } =
                places.lists(text).or_else(|error| refuse(line, error))?;
            if places.key.is_some() && lists.iter().any(|list| list.key.is_none()) {
                return refuse(line, "`--key` does not give each list one key");
            }
            let lists = lists.iter().map(|list| (Identity::of(row, list), list.text.into()));
            Ok((line, has_place, Vec::from_iter(lists)))
        };
        let (mut lists, mut documents, mut with_place) = (HashMap::new(), 0, 0);
        let lines = input.process(places.limit(), work, |done| {
            let (line, has_place, found) = done?;
            (documents, with_place) = (documents + 1, with_place + u64::from(has_place));
            let mut repeats =
                found.into_iter().filter_map(|(identity, list)| lists.insert(identity, list));
            repeats.next().map_or(Ok(()), |_| refuse(line, "an earlier list has this key"))
        })?;
        if lists.is_empty() && with_place < documents {
            return refuse(1, "`--at` matches nothing");
        }
        Ok(OldLists { lists, rows: places.key.is_none().then_some(lines), has_no_rows: lines == 0 })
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

    /// The old list of a row that is one whole list. `None` if the row is blank.
    pub fn at_row(&self, row: usize) -> Option<&str> {
        self.lists.get(&Identity::Place(row, String::new())).map(|list| &**list)
    }

    /// When lists are paired by order, refuses a new input with another number of rows. It has `lines` rows,
    /// and `last` is its last one that is not blank.
    pub fn check_rows(&self, lines: usize, last: usize) -> io::Result<()> {
        let is_past =
            |identity: &Identity| matches!(identity, Identity::Place(row, _) if *row > lines);
        match self.rows {
            Some(rows) if last > rows || self.lists.keys().any(is_past) => Err(io::Error::new(
                io::ErrorKind::InvalidData,
                format!(
                    "its rows number {lines} and those of `--before` {rows}; to pair them by key, give `--key`"
                ),
            )),
            _ => Ok(()),
        }
    }
}

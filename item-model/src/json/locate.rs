//! Finds the text of a value by its path.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::{Path, Segment};

/// Where `part`, which is a slice of `whole`, starts in it.
pub fn offset_in(whole: &str, part: &str) -> usize {
    part.as_ptr().addr() - whole.as_ptr().addr()
}

enum Children<'a> {
    Elements(Vec<&'a RawValue>),
    Members(BTreeMap<String, &'a RawValue>),
}

/// Finds values in one text. It caches the parents of the last value, so paths in document order cost one pass.
pub struct Locator<'a> {
    root: &'a str,
    levels: Vec<(&'a str, Children<'a>)>,
}

impl<'a> Locator<'a> {
    /// `root` is the text of a valid JSON value.
    pub fn new(root: &'a str) -> Locator<'a> {
        Locator { root: root.trim_ascii(), levels: Vec::new() }
    }

    /// The text of the value at `path`, with keys in any ASCII case. The error is the text of its deepest ancestor.
    pub fn find(&mut self, path: &Path) -> Result<&'a str, &'a str> {
        let mut value = self.root;
        for (depth, segment) in path.0.iter().enumerate() {
            if !self.levels.get(depth).is_some_and(|(parent, _)| std::ptr::eq(*parent, value)) {
                let children = match segment {
                    Segment::Index(_) => serde_json::from_str(value).map(Children::Elements),
                    Segment::Key(_) => serde_json::from_str(value).map(Children::Members),
                };
                self.levels.truncate(depth);
                self.levels.push((value, children.map_err(|_| value)?));
            }
            let child = match (&self.levels[depth].1, segment) {
                (Children::Elements(elements), Segment::Index(index)) => elements.get(*index),
                (Children::Members(members), Segment::Key(key)) => members.get(key).or_else(|| {
                    members
                        .iter()
                        .find(|(other, _)| other.eq_ignore_ascii_case(key))
                        .map(|(_, child)| child)
                }),
                _ => None,
            };
            value = child.ok_or(value)?.get();
        }
        Ok(value)
    }
}

//! Finds the lists inside a larger document.

use std::collections::HashMap;
use std::str::FromStr;

use item_model::{Json, Locator, MAX_BYTES, Parsed, Path, Segment};
use serde_json::Value;
use serde_json::value::RawValue;
use serde_json_path::{JsonPath, PathElement};

use super::MAX_DOCUMENT_BYTES;

/// A JSONPath, as RFC 9535 has it.
#[derive(Clone, Debug)]
pub struct Selector {
    path: JsonPath,
    /// The start of the path up to each wildcard or filter: the collections that it goes through.
    collections: Vec<JsonPath>,
}

impl FromStr for Selector {
    type Err = String;

    fn from_str(text: &str) -> Result<Selector, String> {
        let path = JsonPath::parse(text).map_err(|error| format!("not a JSONPath: {error}"))?;
        let ends = ["[*", ".*", "[?"].into_iter().flat_map(|mark| text.match_indices(mark));
        let collections = ends.filter_map(|(end, _)| JsonPath::parse(&text[..end]).ok()).collect();
        Ok(Selector { path, collections })
    }
}

impl Selector {
    /// Whether it ends early in a collection that is empty, as `$.items[*].stateModules` does in a
    /// save with no items. A path with a mistake in it finds no collection, or a full one.
    fn meets_an_empty_collection(&self, value: &Value) -> bool {
        let is_empty = |found: &&Value| match found {
            Value::Array(elements) => elements.is_empty(),
            Value::Object(members) => members.is_empty(),
            _ => false,
        };
        let mut found = self.collections.iter().map(|collection| collection.query(value));
        found.any(|found| !found.is_empty() && found.iter().all(is_empty))
    }

    /// The path and the very text of each match, in the document's order.
    fn select<'a>(&self, value: &Value, text: &'a str) -> Vec<(Path, &'a str)> {
        let mut locator = Locator::new(text);
        let matches = self.path.query_located(value).into_iter().map(|node| {
            let segments = node.location().iter().map(|element| match element {
                PathElement::Name(key) => Segment::Key((*key).to_owned()),
                PathElement::Index(index) => Segment::Index(*index),
            });
            let path = Path(segments.collect());
            // If the match cannot be found in the text, validate its nearest parent, so that it is never
            // skipped.
            let found = locator.find(&path).unwrap_or_else(|parent| parent);
            (path, found)
        });
        let mut matches: Vec<_> = matches.collect();
        matches.sort_by_key(|(_, found)| found.as_ptr());
        matches.dedup_by_key(|(_, found)| found.as_ptr());
        matches
    }
}

/// Where each document has its lists, and what identifies them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Places<'a> {
    /// Without it, a document is a list.
    pub at: Option<&'a Selector>,
    /// Used only with `at`.
    pub key: Option<&'a Selector>,
}

/// One list of a document. The texts are slices of the document's.
pub struct Listed<'a> {
    pub path: Path,
    pub text: &'a str,
    pub key: Option<&'a str>,
}

/// The lists of one document.
pub struct Lists<'a> {
    pub all: Vec<Listed<'a>>,
    /// Whether the document has the place for lists, though that may be empty.
    pub has_place: bool,
    /// Whether the search passed over a member, since a later one has its key.
    pub has_repeated_key: bool,
}

impl Listed<'_> {
    /// Its key as JSON on one line, with every digit.
    pub fn key(&self) -> Option<Box<RawValue>> {
        RawValue::from_string(Json::parse(self.key?).ok()?.to_string()).ok()
    }
}

impl Places<'_> {
    /// The most bytes that a document may have.
    pub fn limit(self) -> usize {
        if self.at.is_some() { MAX_DOCUMENT_BYTES } else { MAX_BYTES }
    }

    /// Finds the lists. Each gets the key that is in the same innermost object or array, if there is exactly
    /// one.
    pub fn lists<'t>(self, text: &'t str) -> serde_json::Result<Lists<'t>> {
        let Some(at) = self.at else {
            let all = vec![Listed { path: Path::default(), text, key: None }];
            return Ok(Lists { all, has_place: true, has_repeated_key: false });
        };
        let Parsed { json, has_repeated_key, .. } = Parsed::from_text(text)?;
        let value = json.to_value();
        drop(json);
        let keys = self.key.map(|key| key.select(&value, text)).unwrap_or_default();
        let mut keys_within = HashMap::new();
        for (path, key) in &keys {
            for outer in enclosing(path) {
                keys_within.entry(outer).and_modify(|only| *only = None).or_insert(Some(*key));
            }
        }
        let lists = at.select(&value, text).into_iter().map(|(path, text)| {
            let key = enclosing(&path).find_map(|outer| keys_within.get(outer).copied()).flatten();
            Listed { path, text, key }
        });
        let all = Vec::from_iter(lists);
        let has_place = !all.is_empty() || at.meets_an_empty_collection(&value);
        Ok(Lists { all, has_place, has_repeated_key })
    }
}

/// The paths of the values around one, from the inside out.
fn enclosing(path: &Path) -> impl Iterator<Item = &[Segment]> {
    (0..path.0.len()).rev().map(|length| &path.0[..length])
}

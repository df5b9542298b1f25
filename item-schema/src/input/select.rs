//! Finds the lists inside a larger document.

use std::str::FromStr;

use item_model::{Parsed, Path, Segment};
use serde_json_path::{JsonPath, PathElement};

use super::Locator;

/// A JSONPath, as RFC 9535 has it.
#[derive(Clone, Debug)]
pub struct Selector(JsonPath);

impl FromStr for Selector {
    type Err = String;

    fn from_str(text: &str) -> Result<Selector, String> {
        JsonPath::parse(text).map(Selector).map_err(|error| format!("not a JSONPath: {error}"))
    }
}

impl Selector {
    /// The path and the very text of each match, in the document's order.
    pub(crate) fn select<'a>(&self, text: &'a str) -> serde_json::Result<Vec<(Path, &'a str)>> {
        let value = Parsed::from_text(text)?.json.to_value();
        let mut locator = Locator::new(text);
        let matches = self.0.query_located(&value).into_iter().map(|node| {
            let segments = node.location().iter().map(|element| match element {
                PathElement::Name(key) => Segment::Key((*key).to_owned()),
                PathElement::Index(index) => Segment::Index(*index),
            });
            let path = Path(segments.collect());
            // What cannot be reached is validated by its nearest parent, and so is never passed over.
            let found = locator.find(&path).unwrap_or_else(|parent| parent);
            (path, found)
        });
        let mut matches: Vec<_> = matches.collect();
        matches.sort_by_key(|(_, found)| found.as_ptr());
        matches.dedup_by_key(|(_, found)| found.as_ptr());
        Ok(matches)
    }
}

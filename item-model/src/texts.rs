//! The texts in a fragment that are for players to read, and the languages that they come in.

use crate::json::{Json, Segment};
use crate::shape::{Layout, Shape, Text};

/// The longest language tag that RFC 5646 asks a program to hold.
const MAX_LANGUAGE_BYTES: usize = 35;

impl Layout {
    /// Each text for players in a value that has all its keys, by its dotted path after `prefix`.
    pub fn texts<'a>(&self, prefix: &str, value: &'a Json) -> Vec<(String, &'a str)> {
        let mut found = Vec::new();
        self.find_texts((&self.root, false), value, &mut prefix.to_owned(), &mut found);
        found
    }

    fn find_texts<'a>(
        &self,
        (shape, is_marked): (&Shape, bool),
        value: &'a Json,
        path: &mut String,
        found: &mut Vec<(String, &'a str)>,
    ) {
        let shape = self.resolve_for(self.resolve_present(shape), value);
        match (shape, value) {
            (Shape::String(..), Json::String(text)) if is_marked => {
                found.push((path.clone(), text))
            }
            (Shape::Text(Text::Text), Json::String(text)) => found.push((path.clone(), text)),
            _ => {}
        }
        let elements =
            value.elements().iter().enumerate().map(|(at, one)| (Segment::Index(at), one));
        let members = value.members().iter().map(|(key, one)| (Segment::Key(key.clone()), one));
        for (segment, child) in elements.chain(members) {
            let Some(inner) = self.child_at(shape, &segment) else { continue };
            let key = match segment {
                Segment::Key(key) => key,
                Segment::Index(index) => index.to_string(),
            };
            let field = shape.fields().iter().find(|field| field.key == key);
            let length = path.len();
            path.extend([".", &key]);
            let is_marked = field.map_or(is_marked, |field| field.is_translated);
            self.find_texts((inner, is_marked), child, path, found);
            path.truncate(length);
        }
    }

    /// Whether the shape is a string, or an option, list or map of strings.
    pub fn holds_strings<'a>(&'a self, shape: &'a Shape) -> bool {
        let inner = |shape: &&'a Shape| match self.resolve(shape) {
            Shape::Option(inner) | Shape::List(inner, _) | Shape::Map { value: inner, .. } => {
                Some(&**inner)
            }
            _ => None,
        };
        // A list of itself has no end.
        let mut levels = std::iter::successors(Some(shape), inner).take(crate::MAX_DEPTH);
        levels
            .any(|shape| matches!(self.resolve(shape), Shape::String(..) | Shape::Text(Text::Text)))
    }
}

/// A language's tag as it is compared: `pt-br` for `pt-BR` or `pt_BR`.
pub fn language_key(language: &str) -> String {
    language.replace('_', "-").to_ascii_lowercase()
}

/// The reason, if this is not a language's tag.
pub fn error_in_language(language: &str) -> Option<String> {
    let is_part = |part: &str| {
        (1..=8).contains(&part.len()) && part.bytes().all(|b| b.is_ascii_alphanumeric())
    };
    let is_tag = language.len() <= MAX_LANGUAGE_BYTES && language.split(['-', '_']).all(is_part);
    (!is_tag).then(|| {
        format!(
            "expected a language such as \"de\" or \"pt-BR\", found {}",
            crate::excerpt(&language.into())
        )
    })
}

/// The languages to try for a key, in order: `pt-br`, and then `pt`.
pub fn fallbacks(key: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(key), |key| key.rsplit_once('-').map(|(rest, _)| rest))
}

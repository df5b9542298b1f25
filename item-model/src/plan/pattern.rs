//! The path in a step, which can stand for many places.

use std::fmt;

use crate::format::{MAX_DEPTH, VERSION_KEY};
use crate::spelling::spells_variant;

/// One part of a [`PathPattern`].
#[derive(Clone, Debug)]
pub enum PatternSegment {
    /// A key, in any ASCII case.
    Key(String),
    /// A key that names a variant, so also with an `EEnumName::` before it.
    Variant(String),
    /// Every element of a list.
    Each,
}

impl PatternSegment {
    /// The key, in canonical spelling.
    pub fn key(&self) -> Option<&str> {
        match self {
            PatternSegment::Key(key) | PatternSegment::Variant(key) => Some(key),
            PatternSegment::Each => None,
        }
    }

    /// Whether `spelled` is a spelling of the key.
    pub fn matches(&self, spelled: &str) -> bool {
        match self {
            PatternSegment::Key(key) => spelled.eq_ignore_ascii_case(key),
            PatternSegment::Variant(name) => spells_variant(spelled, name),
            PatternSegment::Each => false,
        }
    }
}

/// Two are equal if they name the same place, however they match it.
impl PartialEq for PatternSegment {
    fn eq(&self, other: &PatternSegment) -> bool {
        self.key() == other.key()
    }
}

/// Such as `echoMods[].bIsActive`. It starts with a key.
#[derive(Clone, Debug, PartialEq)]
pub struct PathPattern(pub Vec<PatternSegment>);

impl PathPattern {
    /// Reads a path. No key is a [`Variant`](PatternSegment::Variant) until the step is resolved.
    pub fn parse(text: &str) -> Result<PathPattern, String> {
        let mut segments = Vec::new();
        for part in text.split('.') {
            let key = part.trim_end_matches("[]");
            segments.push(PatternSegment::Key(key.to_owned()));
            segments
                .extend(std::iter::repeat_n(PatternSegment::Each, (part.len() - key.len()) / 2));
            if key.is_empty() || key.contains(['[', ']', '\0']) || segments.len() > MAX_DEPTH {
                return Err("a path is keys joined by dots, with `[]` for every element of a list, as in \"mods[].tier\"".to_owned());
            }
        }
        if segments[0].matches(VERSION_KEY) {
            return Err("the version is stamped for you; remove this step".to_owned());
        }
        Ok(PathPattern(segments))
    }

    /// The path to the innermost list element, and the keys from there.
    pub fn split_at_element(&self) -> (&[PatternSegment], &[PatternSegment]) {
        self.0.split_at(self.0.iter().rposition(|one| one.key().is_none()).map_or(0, |at| at + 1))
    }

    /// The path to an object and a key of it, unless the pattern ends in `[]`.
    pub fn split_last_key(&self) -> Option<(&[PatternSegment], &str)> {
        let (last, parent) = self.0.split_last()?;
        Some((parent, last.key()?))
    }
}

impl fmt::Display for PathPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(index, segment)| match segment.key() {
            Some(key) => write!(f, "{}{key}", if index == 0 { "" } else { "." }),
            None => f.write_str("[]"),
        })
    }
}

//! The path in a step, which can stand for many places.

use std::fmt;
use std::mem::discriminant;

use crate::format::{MAX_DEPTH, VERSION_KEY};
use crate::json::Json;
use crate::shape::{Layout, Shape};
use crate::spelling::{spells_key, spells_variant};

/// One part of a [`PathPattern`].
#[derive(Clone, Debug)]
pub enum PatternSegment {
    /// A key, in any ASCII case.
    Key(String),
    /// A key that names a variant, so also with an `EEnumName::` before it.
    Variant(String),
    /// Every element of a list.
    Each,
    /// Every value of a map.
    Values,
}

impl PatternSegment {
    /// The key, in canonical spelling.
    pub fn key(&self) -> Option<&str> {
        match self {
            PatternSegment::Key(key) | PatternSegment::Variant(key) => Some(key),
            PatternSegment::Each | PatternSegment::Values => None,
        }
    }

    /// The shape of the value that this segment selects in a value of `shape`.
    pub fn child<'a>(&self, layout: &'a Layout, shape: &'a Shape) -> Option<&'a Shape> {
        match (self, layout.resolve_present(shape)) {
            (PatternSegment::Values, Shape::Map { value, .. }) => Some(value),
            (PatternSegment::Values, _) => None,
            _ => layout.child(shape, self.key()),
        }
    }

    /// Whether `spelled` is a spelling of the key.
    #[inline(always)]
    pub fn matches(&self, spelled: &str) -> bool {
        match self {
            PatternSegment::Key(key) => spells_key(spelled, key),
            PatternSegment::Variant(name) => spells_variant(spelled, name),
            PatternSegment::Each | PatternSegment::Values => false,
        }
    }
}

impl Layout {
    /// The numbers that a unit on a field of this shape applies to: their path through lists and maps, and their shape.
    /// `None` if the field holds anything but numbers.
    pub fn numbers_in<'a>(&'a self, shape: &'a Shape) -> Option<(Vec<PatternSegment>, &'a Shape)> {
        let (mut path, mut shape) = (Vec::new(), shape);
        // The loop is bounded, since a list type can contain itself.
        for _ in 0..MAX_DEPTH {
            shape = match shape {
                Shape::Integer(own) if own.constants().is_some() => return None,
                Shape::Integer(_) | Shape::Float(..) | Shape::Decimal(..) => {
                    return Some((path, shape));
                }
                Shape::Named(name) => &self.types.get(name)?.shape,
                Shape::Option(inner) => inner,
                Shape::List(inner, _) | Shape::Set(inner, _) => {
                    path.push(PatternSegment::Each);
                    inner
                }
                Shape::Map { value, .. } => {
                    path.push(PatternSegment::Values);
                    value
                }
                _ => return None,
            };
        }
        None
    }
}

/// Two segments are equal if they name the same place, whichever spellings they match.
impl PartialEq for PatternSegment {
    fn eq(&self, other: &PatternSegment) -> bool {
        self.key() == other.key()
            && (self.key().is_some() || discriminant(self) == discriminant(other))
    }
}

/// Such as `echoMods[].bIsActive`, `stats[*].value` or `flags["a.b"]`. It starts with a key.
#[derive(Clone, Debug, PartialEq)]
pub struct PathPattern(pub Vec<PatternSegment>);

impl PathPattern {
    /// Reads a path. No key is a [`Variant`](PatternSegment::Variant) until the step is resolved.
    pub fn parse(text: &str) -> Result<PathPattern, String> {
        let (mut segments, mut rest) = (Vec::new(), text);
        while segments.is_empty() || !rest.is_empty() {
            let next =
                take_segment(&mut rest, segments.is_empty()).filter(|_| segments.len() < MAX_DEPTH);
            segments.push(next.ok_or(SYNTAX)?);
        }
        if segments[0].matches(VERSION_KEY) {
            return Err("the version is stamped for you; remove this step".to_owned());
        }
        Ok(PathPattern(segments))
    }

    /// The path to the innermost element of a list or value of a map, and the keys from there.
    pub fn split_at_element(&self) -> (&[PatternSegment], &[PatternSegment]) {
        self.0.split_at(self.0.iter().rposition(|one| one.key().is_none()).map_or(0, |at| at + 1))
    }

    /// The path to an object and a key of it, unless the pattern ends in `[]`.
    pub fn split_last_key(&self) -> Option<(&[PatternSegment], &str)> {
        let (last, parent) = self.0.split_last()?;
        Some((parent, last.key()?))
    }
}

const SYNTAX: &str = "a path is keys joined by dots, as in \"mods[].tier\", with `[]` for every element of a list, `[*]` for every value of a map, and `[\"a.b\"]` for any key";

fn take_segment(text: &mut &str, is_first: bool) -> Option<PatternSegment> {
    let (segment, rest) = match (text.strip_prefix("[]"), text.strip_prefix("[*]")) {
        (Some(rest), _) if !is_first => (PatternSegment::Each, rest),
        (_, Some(rest)) if !is_first => (PatternSegment::Values, rest),
        _ if text.starts_with("[\"") => {
            let mut strings = serde_json::Deserializer::from_str(&text[1..]).into_iter::<String>();
            let key = strings.next()?.ok()?;
            (PatternSegment::Key(key), text[1 + strings.byte_offset()..].strip_prefix(']')?)
        }
        _ => {
            let plain = if is_first { *text } else { text.strip_prefix('.')? };
            let (key, rest) = plain.split_at(plain.find(SPECIAL).unwrap_or(plain.len()));
            (PatternSegment::Key(Some(key).filter(|key| !key.is_empty())?.to_owned()), rest)
        }
    };
    *text = rest;
    segment.key().is_none_or(|key| !key.contains('\0')).then_some(segment)
}

/// A key with one of these is written in brackets.
const SPECIAL: [char; 3] = ['.', '[', ']'];

impl fmt::Display for PathPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(index, segment)| match segment.key() {
            Some(key) if key.is_empty() || key.contains(SPECIAL) => {
                write!(f, "[{}]", Json::from(key))
            }
            Some(key) => write!(f, "{}{key}", if index == 0 { "" } else { "." }),
            None => f.write_str(if *segment == PatternSegment::Each { "[]" } else { "[*]" }),
        })
    }
}

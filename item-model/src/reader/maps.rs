//! Objects whose values are all of one type.

use crate::{Json, Length, Pattern, RAW_PREFIX, Shape};

use super::Reader;
use super::facets::Facets;
use super::node::{Node, Read};

const ONE_KIND: &str = "a map has one kind of key, and one type of value";

/// The keys that a pattern of integers allows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Integers {
    Unsigned,
    Signed,
}

impl Integers {
    fn matching(pattern: &str) -> Option<Integers> {
        match pattern {
            r"^\d+$" | "^[0-9]+$" | "^(0|[1-9][0-9]*)$" => Some(Integers::Unsigned),
            r"^-?\d+$" | "^-?[0-9]+$" => Some(Integers::Signed),
            _ => None,
        }
    }

    /// Reads a `propertyNames` whose pattern allows only integers. `None` for any other.
    fn named_by(names: &Node<'_>) -> Read<Option<Integers>> {
        let pattern = names.json.get("pattern").and_then(Json::as_str);
        let Some(integers) = pattern.and_then(Integers::matching) else { return Ok(None) };
        names.take("pattern");
        names.take_if("type", &"string".into());
        names.finish().map(|()| Some(integers))
    }

    fn shape(self) -> Shape {
        Shape::integer(match self {
            Integers::Unsigned => 0..=u64::MAX.into(),
            Integers::Signed => i64::MIN.into()..=i64::MAX.into(),
        })
    }
}

impl<'a> Reader<'a> {
    pub(super) fn map(&mut self, facets: &Facets<'a>) -> Read<Shape> {
        let (mut keys, mut values, mut integers) = (Vec::new(), Vec::new(), Vec::new());
        let mut matching = Vec::new();
        for node in &facets.nodes {
            node.take("properties");
            if node.has("propertyNames") {
                let names = node.child("propertyNames")?;
                match Integers::named_by(&names)? {
                    Some(found) => integers.push(found),
                    None => keys.push(names),
                }
            }
            let mut patterns = node.children("patternProperties")?;
            let is_closed = node.take_if("additionalProperties", &false.into());
            match patterns[..] {
                [] if is_closed => {
                    return Err(node.wrong("additionalProperties", "a schema for the values"));
                }
                [] if node.has("additionalProperties") => {
                    values.push(node.child("additionalProperties")?);
                }
                [] => {}
                [(pattern, _)] => {
                    // These are how TypeBox says "any key", and "any number".
                    let is_any = matches!(pattern, "^(.*)$" | "^.*$" | ".*" | "");
                    let numbers = Integers::matching(pattern);
                    let inner = patterns.remove(0).1;
                    if is_any && pattern.ends_with('$') {
                        self.tightened(
                            &node.pointer,
                            "a key with a line break has such a value too",
                        );
                    } else if !is_any && numbers.is_none() {
                        if !is_closed {
                            return Err(facets.cannot_hold("patternProperties", ONE_KIND));
                        }
                        matching.push(Pattern::new(pattern).map_err(|cause| inner.error(cause))?);
                    }
                    integers.extend(numbers);
                    values.push(inner);
                }
                _ => return Err(facets.cannot_hold("patternProperties", ONE_KIND)),
            }
        }
        let key = match (integers.into_iter().min(), matching.pop(), keys.is_empty()) {
            (Some(integers), None, true) => {
                let change = "the keys must be 64-bit integers with no leading zero";
                self.tightened(&facets.pointer, change);
                integers.shape()
            }
            (None, pattern, true) if matching.is_empty() => {
                if pattern.as_ref().is_some_and(Pattern::may_lose_newline) {
                    self.tightened(&facets.pointer, "a key cannot end in a newline");
                }
                Shape::String(Length::ANY, pattern)
            }
            (None, None, false) => self.shape(keys)?,
            _ => return Err(facets.cannot_hold("patternProperties", ONE_KIND)),
        };
        let is_key = match &key {
            Shape::Named(name) => !name.starts_with(RAW_PREFIX),
            Shape::Text(text) => text.rule().is_key,
            shape => matches!(shape, Shape::String(..) | Shape::Enum(_) | Shape::Integer(_)),
        };
        if !is_key {
            return Err(facets.cannot_hold("propertyNames", "this cannot be the key of a map"));
        }
        let mut length = facets.length("Properties")?;
        length.min = length.min.max(self.required_keys(facets)?);
        if !length.contains(length.min) {
            return Err(facets.cannot_hold("required", "it has more keys than `maxProperties`"));
        }
        let value = if values.is_empty() { self.any_json() } else { self.shape(values)? };
        Ok(Shape::Map { key: key.into(), value: value.into(), length })
    }

    /// The minimum length that `required` implies: requiring every key of an enum requires that many keys.
    fn required_keys(&mut self, facets: &Facets<'a>) -> Read<usize> {
        let required = facets.required()?;
        if required.is_empty() {
            return Ok(0);
        }
        let keys = facets.having("propertyNames").map(|node| node.child("propertyNames"));
        let keys = keys.collect::<Read<Vec<_>>>()?;
        if !keys.is_empty() {
            let keys = self.inlined(keys)?;
            if let Ok(Shape::Enum(variants)) = self.typed(keys)
                && required == variants.iter().map(|variant| variant.name.as_str()).collect()
            {
                return Ok(required.len());
            }
        }
        Err(facets.cannot_hold(
            "required",
            "a map requires no key, or every key of an `enum` in `propertyNames`",
        ))
    }
}

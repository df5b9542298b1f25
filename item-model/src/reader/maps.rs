//! Objects whose values are all of one type.

use std::collections::BTreeSet;

use crate::{Json, Length, Shape};

use super::Reader;
use super::facets::Facets;
use super::node::{Node, Read};

/// The keys that a pattern of integers allows.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Integers {
    Unsigned,
    Signed,
}

impl Integers {
    fn matching(pattern: &str) -> Option<Integers> {
        match pattern {
            r"^\d+$" | "^[0-9]+$" => Some(Integers::Unsigned),
            r"^-?\d+$" | "^-?[0-9]+$" => Some(Integers::Signed),
            _ => None,
        }
    }

    /// Reads a `propertyNames`, if it has such a pattern.
    fn named_by(names: &Node<'_>) -> Read<Option<Integers>> {
        let pattern = names.json.get("pattern").and_then(Json::as_str);
        let Some(integers) = pattern.and_then(Integers::matching) else { return Ok(None) };
        names.take("pattern");
        names.take_if("type", &"string".into());
        names.finish().map(|()| Some(integers))
    }

    fn shape(self) -> Shape {
        Shape::Integer(match self {
            Integers::Unsigned => 0..=u64::MAX.into(),
            Integers::Signed => i64::MIN.into()..=i64::MAX.into(),
        })
    }
}

impl<'a> Reader<'a> {
    pub(super) fn map(&mut self, facets: &Facets<'a>) -> Read<Shape> {
        let (mut keys, mut values, mut integers) = (Vec::new(), Vec::new(), Vec::new());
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
                [(pattern, _)] if is_closed && Integers::matching(pattern).is_some() => {
                    integers.extend(Integers::matching(pattern));
                    values.push(patterns.remove(0).1);
                }
                _ => {
                    return Err(facets.cannot_hold(
                        "patternProperties",
                        "the keys of a map are any string, integers or an `enum`",
                    ));
                }
            }
        }
        if values.is_empty() {
            return Err(facets.error("this allows any object; give it `properties`, or a schema in `additionalProperties`"));
        }
        let key = match (integers.into_iter().min(), keys.is_empty()) {
            (Some(integers), true) => {
                let change = "the keys must be 64-bit integers with no leading zero";
                self.tightened(&facets.pointer, change);
                integers.shape()
            }
            (Some(_), false) => {
                return Err(facets.cannot_hold("propertyNames", "a pattern gives the keys already"));
            }
            (None, true) => Shape::String(Length::ANY),
            (None, false) => self.shape(keys)?,
        };
        if matches!(key, Shape::String(length) if length != Length::ANY) {
            return Err(facets.cannot_hold("propertyNames", "a key has no limit on its length"));
        }
        let mut length = facets.length("Properties")?;
        length.min = length.min.max(self.required_keys(facets)?);
        if !length.contains(length.min) {
            return Err(facets.cannot_hold("required", "it has more keys than `maxProperties`"));
        }
        Ok(Shape::Map { key: key.into(), value: self.shape(values)?.into(), length })
    }

    /// To require each key of an enum is to ask for that many.
    fn required_keys(&mut self, facets: &Facets<'a>) -> Read<usize> {
        let mut required = BTreeSet::new();
        for node in &facets.nodes {
            required.extend(node.strings("required")?);
        }
        if required.is_empty() {
            return Ok(0);
        }
        let keys = facets.having("propertyNames").map(|node| node.child("propertyNames"));
        let keys = keys.collect::<Read<Vec<_>>>()?;
        if !keys.is_empty() {
            let mut keys = self.facets(keys)?;
            self.inline(&mut keys)?;
            if let Ok(Shape::Enum(variants)) = self.shape_of(keys)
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

//! Structs, and enums whose variants all have data.

use std::collections::{BTreeSet, HashMap};

use crate::shape::{OMIT_NONE, TRANSLATE};
use crate::{Field, Json, Layout, Shape, Unit, VERSION_KEY, Variant, parts};

use super::Reader;
use super::facets::Facets;
use super::node::{Node, Read, SchemaError, pointer_to};
use super::references::Target;

/// Each key, with the schemas that its value must pass.
type Properties<'a> = Vec<(&'a str, Vec<Node<'a>>)>;

/// Where a struct is used.
#[derive(Clone, Copy)]
pub(super) enum Kind<'t> {
    Plain,
    /// As the data of an entry at this version.
    Root(u8),
    /// As a variant of a union with this tag, which is left out of the fields.
    Variant(&'t str),
}

/// The keys that allow null somewhere in a layout, and are `omit_none` nowhere in it.
pub(super) fn nullable_keys(layout: &Layout) -> BTreeSet<String> {
    let (mut waiting, mut fields) =
        (Vec::from_iter(layout.types.values().map(|one| &one.shape)), vec![]);
    while let Some(shape) = waiting.pop() {
        waiting.extend(shape.parts());
        if let Shape::Struct(own) = shape {
            fields.extend(own);
        }
    }
    let keys = |test: fn(&Field) -> bool| -> BTreeSet<String> {
        fields.iter().filter(|field| test(field)).map(|field| field.key.clone()).collect()
    };
    &keys(|field| field.default == Some(Json::Null)) - &keys(|field| field.omit_none)
}

/// Takes the unit off each key that holds no numbers, since a `$comment` can say anything. It returns the names of
/// the type and the key for each.
pub(super) fn drop_misplaced_units(layout: &mut Layout) -> Vec<(String, String)> {
    fn visit(shape: &mut Shape, before: &Layout, dropped: &mut dyn FnMut(&str)) {
        if let Shape::Struct(fields) = shape {
            for field in fields {
                if field.unit.take_if(|_| before.numbers_in(&field.shape).is_none()).is_some() {
                    dropped(&field.key);
                }
            }
        }
        parts(shape).into_iter().for_each(|(_, part)| visit(part, before, dropped));
    }
    fn has_unit(shape: &Shape) -> bool {
        shape.fields().iter().any(|field| field.unit.is_some())
            || shape.parts().into_iter().any(has_unit)
    }
    let mut dropped = Vec::new();
    if layout.types.values().any(|named| has_unit(&named.shape)) {
        let before = layout.clone();
        for (name, named) in &mut layout.types {
            visit(&mut named.shape, &before, &mut |key| {
                dropped.push((name.clone(), key.to_owned()))
            });
        }
    }
    dropped
}

fn comment(schema: &Json) -> &str {
    schema.get("$comment").and_then(Json::as_str).unwrap_or_default()
}

/// The unit in the `$comment` of a key's schema, or of the schema of its elements or of one of its choices.
/// People also type `Units = ms` or `unit:ms.`.
fn stated_unit(schema: &Json) -> Option<Unit> {
    let own = comment(schema).split([';', ',']).find_map(|part| {
        let (label, unit) = part.split_once([':', '='])?;
        let is_unit = ["unit", "units"].iter().any(|name| label.trim().eq_ignore_ascii_case(name));
        Unit::new(unit.trim().trim_end_matches('.')).ok().filter(|_| is_unit)
    });
    let keywords = ["items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf"];
    let inner = keywords.into_iter().filter_map(|keyword| schema.get(keyword));
    own.or_else(|| inner.flat_map(|one| one.elements().iter().chain([one])).find_map(stated_unit))
}

impl Facets<'_> {
    pub(super) fn is_struct(&self) -> bool {
        let says = |node: &Node<'_>, keyword| {
            node.json.get(keyword).is_some_and(|value| !value.members().is_empty())
        };
        let has_keys = self.nodes.iter().any(|node| says(node, "properties"));
        let has_values = self
            .nodes
            .iter()
            .any(|node| says(node, "additionalProperties") || says(node, "patternProperties"));
        let is_closed = self
            .nodes
            .iter()
            .any(|node| node.json.get("additionalProperties") == Some(&false.into()));
        has_keys || !has_values && (self.has("properties") || is_closed)
    }
}

impl<'a> Reader<'a> {
    pub(super) fn object(&mut self, facets: &Facets<'a>) -> Read<Shape> {
        if !facets.is_struct() {
            return self.map(facets);
        }
        let says_one = |keyword| {
            facets.nodes.iter().any(|node| node.json.get(keyword) == Some(&Json::integer(1)))
        };
        if !says_one("minProperties") || !says_one("maxProperties") || facets.has("required") {
            return self.structure(facets, Kind::Plain);
        }
        facets.length("Properties")?;
        let variants = self.properties(facets)?.into_iter().map(|(name, nodes)| {
            let data = self.facets(nodes)?;
            Ok(Variant::new(name, data.docs(), Some(self.shape_of(data)?)))
        });
        variants.collect::<Read<_>>().map(Shape::Enum)
    }

    /// The properties of all the schemas, by key. It reports an object that allowed other keys, since a struct does
    /// not.
    fn properties(&mut self, facets: &Facets<'a>) -> Read<Properties<'a>> {
        let (mut properties, mut places) = (Properties::new(), HashMap::new());
        for node in &facets.nodes {
            for (key, property) in node.children("properties")? {
                let place = *places.entry(key).or_insert(properties.len());
                if place == properties.len() {
                    properties.push((key, Vec::new()));
                }
                properties[place].1.push(property);
            }
        }
        let mut is_closed = false;
        for node in &facets.nodes {
            node.take_if("propertyNames", &Json::object([("type", "string".into())]));
            let unevaluated = node.take_if("unevaluatedProperties", &false.into());
            let additional = node.take("additionalProperties");
            // Beside `additionalProperties`, no key is left for `unevaluatedProperties`.
            is_closed |= unevaluated && !facets.has("additionalProperties");
            is_closed |= additional == Some(&false.into());
            // Both keywords apply to every key outside this schema's own `properties`.
            let own = node.json.get("properties").map_or(0, |own| own.members().len());
            if unevaluated && own < properties.len() && self.key_count(node)? < properties.len() {
                let change =
                    "`unevaluatedProperties` allows the keys that are declared beside this schema";
                self.loosened(&node.pointer, change);
            }
            if own < properties.len()
                && additional
                    .is_some_and(|others| *others == false.into() || !others.members().is_empty())
            {
                let cause = "`additionalProperties` also applies to the keys that other parts add";
                return Err(SchemaError::new(
                    pointer_to(&node.pointer, "additionalProperties"),
                    cause,
                ));
            }
        }
        if !is_closed {
            self.tightened(&facets.pointer, "the object is closed: it can have no other keys");
        }
        Ok(properties)
    }

    /// How many keys a schema declares, with those that it refers to.
    fn key_count(&mut self, node: &Node<'a>) -> Read<usize> {
        let facets = self.inlined(vec![node.fresh()])?;
        let declared = facets.nodes.iter().filter_map(|node| node.json.get("properties"));
        Ok(BTreeSet::from_iter(declared.flat_map(Json::members).map(|(key, _)| key)).len())
    }

    pub(super) fn structure(&mut self, facets: &Facets<'a>, kind: Kind<'_>) -> Read<Shape> {
        let version = if let Kind::Root(version) = kind { Some(version) } else { None };
        let tag = if let Kind::Variant(tag) = kind { Some(tag) } else { None };
        let mut required = facets.required()?;
        let mut fields = Vec::new();
        if let Some(version) = version.filter(|_| !required.contains(VERSION_KEY)) {
            self.tightened(&facets.pointer, format!("it must have \"{VERSION_KEY}\": {version}"));
        }
        if let Some(tag) = tag.filter(|tag| !required.remove(*tag)) {
            self.tightened(&facets.pointer, format!("it must have {tag:?}"));
        }
        for (key, nodes) in
            self.properties(facets)?.into_iter().filter(|(key, _)| Some(*key) != tag)
        {
            let is_required = required.remove(key);
            let field = match version.filter(|_| key == VERSION_KEY) {
                Some(version) => self.version(nodes, version).map(|()| None),
                None => self.field(key, nodes, is_required).map(Some),
            };
            fields.extend(self.recover(field)?.flatten());
        }
        match required.first() {
            Some(key) => {
                Err(facets.error(format!("{key:?} is required, but is not in `properties`")))
            }
            None => Ok(Shape::Struct(fields)),
        }
    }

    fn version(&mut self, nodes: Vec<Node<'a>>, version: u8) -> Read<()> {
        let (pointer, adjustments) = (nodes[0].pointer.clone(), self.adjustments.len());
        let shape = self.shape(nodes)?;
        self.adjustments.truncate(adjustments);
        match shape {
            Shape::Integer(range) if range.contains(&version.into()) => {
                if range.start() != range.end() {
                    self.tightened(&pointer, format!("it must be {version}"));
                }
                Ok(())
            }
            _ => Err(SchemaError::new(
                pointer,
                format!("this key is the entry's version, so it must allow {version}"),
            )),
        }
    }

    fn field(&mut self, key: &str, nodes: Vec<Node<'a>>, is_required: bool) -> Read<Field> {
        let facets = self.facets(nodes)?;
        let (docs, pointer) = (facets.docs(), facets.pointer.clone());
        let referred = facets
            .references
            .iter()
            .filter_map(|target| if let Target::Schema(node) = target { Some(node) } else { None });
        let mut nodes = facets.nodes.iter().chain(referred);
        let unit = nodes.clone().find_map(|node| stated_unit(node.json));
        let default = nodes.find_map(|node| node.json.get("default"));
        let is_referred = facets.only_reference().is_some();
        let marks = comment(facets.nodes[0].json).split([';', ',']).map(str::trim);
        let [is_marked, is_translated] = [OMIT_NONE, TRANSLATE]
            .map(|own| marks.clone().any(|mark| mark.eq_ignore_ascii_case(own)));
        let mut shape = self.shape_of(facets)?;

        let is_option = matches!(shape, Shape::Option(_));
        let stays_missing =
            is_marked || self.import.as_ref().is_some_and(|nullable| !nullable.contains(key));
        let default = match default {
            _ if is_required && is_option => {
                self.loosened(&pointer, "the key may be missing, which means null");
                Some(Json::Null)
            }
            _ if is_required => None,
            // A reference may have a null default: an exported newtype of an `Option` does.
            Some(default)
                if !default.is_null()
                    || is_option
                    || is_referred && matches!(shape, Shape::Named(_)) =>
            {
                Some(default.clone())
            }
            _ if is_option => Some(Json::Null),
            _ if stays_missing => {
                return Ok(Field {
                    docs,
                    unit,
                    is_translated,
                    omit_none: true,
                    ..Field::new(key, shape)
                });
            }
            _ => {
                self.loosened(&pointer, "it may be null, which a missing key now means; a `default` would keep null out");
                shape = Shape::Option(shape.into());
                Some(Json::Null)
            }
        };
        Ok(Field { docs, unit, is_translated, default, ..Field::new(key, shape) })
    }
}

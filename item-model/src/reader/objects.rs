//! Structs, and enums whose variants all have data.

use std::collections::{BTreeSet, HashMap};

use crate::{Field, Json, Shape, VERSION_KEY, Variant};

use super::Reader;
use super::facets::Facets;
use super::node::{Node, Read, SchemaError, pointer_to};
use super::references::Target;

/// Each key, with the schemas that its value must pass.
type Properties<'a> = Vec<(&'a str, Vec<Node<'a>>)>;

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
            return self.structure(facets, None);
        }
        facets.length("Properties")?;
        let variants = self.properties(facets)?.into_iter().map(|(name, nodes)| {
            let data = self.facets(nodes)?;
            Ok(Variant {
                name: name.to_owned(),
                docs: data.docs(),
                data: Some(self.shape_of(data)?),
            })
        });
        variants.collect::<Read<_>>().map(Shape::Enum)
    }

    /// Also closes the object.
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
            is_closed |= unevaluated || additional == Some(&false.into());
            // It speaks of every key that is not in its own `properties`.
            let own = node.json.get("properties").map_or(0, |own| own.members().len());
            if own < properties.len()
                && additional
                    .is_some_and(|others| *others == false.into() || !others.members().is_empty())
            {
                let cause =
                    "this also applies to the keys that other parts of the `allOf` add; remove it";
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

    /// With a `version` it is an entry's `Data`.
    pub(super) fn structure(&mut self, facets: &Facets<'a>, version: Option<u8>) -> Read<Shape> {
        let mut required = BTreeSet::new();
        for node in &facets.nodes {
            required.extend(node.strings("required")?);
        }
        let mut fields = Vec::new();
        if let Some(version) = version.filter(|_| !required.contains(VERSION_KEY)) {
            self.tightened(&facets.pointer, format!("it must have \"{VERSION_KEY}\": {version}"));
        }
        for (key, nodes) in self.properties(facets)? {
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
        let default = facets.nodes.iter().chain(referred).find_map(|node| node.json.get("default"));
        let is_referred = facets.only_reference().is_some();
        let mut shape = self.shape_of(facets)?;

        let is_option = matches!(shape, Shape::Option(_));
        let default = match default {
            _ if is_required && is_option => {
                self.loosened(&pointer, "the key may be missing, which means null");
                Some(Json::Null)
            }
            _ if is_required => None,
            // An exported newtype of an `Option` is such a reference.
            Some(default)
                if !default.is_null()
                    || is_option
                    || is_referred && matches!(shape, Shape::Named(_)) =>
            {
                Some(default.clone())
            }
            _ if is_option => Some(Json::Null),
            _ => {
                self.loosened(&pointer, "it may be null, which a missing key now means; a `default` would keep null out");
                shape = Shape::Option(shape.into());
                Some(Json::Null)
            }
        };
        Ok(Field { key: key.to_owned(), docs, shape, default })
    }
}

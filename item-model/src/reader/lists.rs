//! Lists, sets, and tuples whose elements are all alike.

use crate::{Json, Shape};

use super::Reader;
use super::facets::Facets;
use super::node::Read;

impl<'a> Reader<'a> {
    pub(super) fn list(&mut self, facets: &Facets<'a>) -> Read<Shape> {
        let mut length = facets.length("Items")?;
        let (mut elements, mut is_set) = (Vec::new(), false);
        for node in &facets.nodes {
            is_set |= node.flag("uniqueItems");
            let (keyword, rest) = match node.json.get("items") {
                _ if node.has("prefixItems") => ("prefixItems", "items"),
                Some(Json::Array(_)) => ("items", "additionalItems"),
                Some(_) => {
                    elements.push(node.child("items")?);
                    continue;
                }
                None => continue,
            };
            let mut positions = node.list(keyword)?;
            if positions.is_empty()
                || positions.iter().any(|position| position.json != positions[0].json)
            {
                return Err(facets.cannot_hold(
                    keyword,
                    "the elements of a list are all of one type; use an object",
                ));
            }
            let is_closed = node.take(rest) == Some(&Json::Bool(false));
            if length.max.is_none_or(|max| max > positions.len()) {
                length.max = Some(positions.len());
                if !length.contains(length.min) {
                    return Err(
                        facets.cannot_hold(keyword, "it has fewer elements than `minItems`")
                    );
                }
                if !is_closed {
                    self.tightened(
                        &facets.pointer,
                        format!("it can have at most {} elements", positions.len()),
                    );
                }
            }
            elements.push(positions.swap_remove(0));
        }
        if elements.is_empty() {
            return Err(facets.wrong("items", "a schema for the elements"));
        }
        let element = self.shape(elements)?.into();
        Ok(if is_set { Shape::Set(element, length) } else { Shape::List(element, length) })
    }
}

//! Lists, sets and tuples.

use crate::{Json, Length, Shape};

use super::Reader;
use super::facets::Facets;
use super::node::{Node, Read};

impl<'a> Reader<'a> {
    pub(super) fn list(&mut self, facets: &Facets<'a>) -> Read<Shape> {
        let mut length = facets.length("Items")?;
        let (mut elements, mut tuple, mut is_set) = (Vec::new(), None, false);
        for node in &facets.nodes {
            is_set |= node.flag("uniqueItems");
            let Some((keyword, rest)) = node.tuple_keywords() else {
                if node.has("items") {
                    elements.push(node.child("items")?);
                }
                continue;
            };
            let mut positions = node.list(keyword)?;
            let count = positions.len();
            let is_closed = node.take(rest) == Some(&Json::Bool(false));
            if length.max.is_none_or(|max| max > count) {
                length.max = Some(count);
                if count == 0 || !length.contains(length.min) {
                    return Err(facets.cannot_hold(keyword, "a tuple has a type for each element"));
                }
                if !is_closed {
                    self.tightened(
                        &facets.pointer,
                        format!("it can have at most {count} elements"),
                    );
                }
            }
            if count > 0 && positions.iter().all(|position| position.json == positions[0].json) {
                elements.push(positions.swap_remove(0));
            } else if tuple.replace((keyword, positions)).is_some() {
                return Err(facets.cannot_hold(keyword, "a value is one tuple"));
            }
        }
        if let Some((keyword, positions)) = tuple {
            let count = positions.len();
            if is_set || length.max != Some(count) || !(2..=Shape::MAX_TUPLE).contains(&count) {
                let reason =
                    format!("a tuple has 2 to {} elements, and is no set", Shape::MAX_TUPLE);
                return Err(facets.cannot_hold(keyword, &reason));
            }
            return self.tuple(facets, positions, &elements, length);
        }
        let element =
            if elements.is_empty() { self.any_json() } else { self.shape(elements)? }.into();
        Ok(if is_set { Shape::Set(element, length) } else { Shape::List(element, length) })
    }

    /// The shape of a tuple. Each position also has to pass the `shared` schemas.
    fn tuple(
        &mut self,
        facets: &Facets<'a>,
        positions: Vec<Node<'a>>,
        shared: &[Node<'a>],
        length: Length,
    ) -> Read<Shape> {
        if length.min < positions.len() {
            self.tightened(
                &facets.pointer,
                format!("it must have all {} elements", positions.len()),
            );
        }
        let shapes = positions.into_iter().map(|position| {
            self.shape([position].into_iter().chain(shared.iter().map(Node::fresh)).collect())
        });
        shapes.collect::<Read<_>>().map(Shape::tuple)
    }
}

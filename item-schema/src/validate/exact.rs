//! What draft-07, or a validator that reads numbers as doubles, cannot see: whether an integer is
//! exactly whole and in range, a `Decimal`'s places, and repeats that are spelled differently.
//!
//! The data has passed its schema. The plan leaves out every part that needs no second look.

use std::collections::{BTreeSet, HashSet};
use std::hash::Hash;

use item_model::{Exact, Integers, Json, Layout, Millionths, Precision, Shape, integer_from_text};
use jsonschema::json::{Array, JsonTextNode, Node, Object};
use jsonschema_value::LazyInstance;

/// A value's own text. `as_number` would round it to a double.
pub(super) fn text_of<'a>(node: &JsonTextNode<'a>) -> Option<&'a str> {
    let LazyInstance::Deferred { bytes, .. } = node.lazy_value() else { return None };
    str::from_utf8(bytes).ok()
}

pub(super) fn integer(node: &JsonTextNode<'_>) -> Option<i128> {
    let text = text_of(node).filter(|_| node.is_number())?;
    integer_from_text(text).or_else(|| Exact::new(text).to_integer())
}

/// The named types that contain a value which needs these checks.
pub(super) struct Plan(BTreeSet<String>);

impl Plan {
    pub(super) fn new(layout: &Layout) -> Plan {
        let mut plan = Plan(BTreeSet::new());
        loop {
            let needy = layout.types.iter().filter(|(_, named)| plan.needs(&named.shape));
            let next = Plan(needy.map(|(name, _)| name.clone()).collect());
            if next.0.len() == plan.0.len() {
                return plan;
            }
            plan = next;
        }
    }

    fn needs(&self, shape: &Shape) -> bool {
        match shape {
            Shape::Integer(_) | Shape::Decimal(..) | Shape::Set(..) | Shape::Foreign(_) => true,
            // A number next to a bound can round to the other side of it.
            Shape::Float(precision, range) => {
                *precision == Precision::Single && *range != precision.range()
            }
            Shape::Bool | Shape::String(..) | Shape::Text(_) => false,
            Shape::Option(inner) | Shape::List(inner, _) => self.needs(inner),
            Shape::Map { key, value, .. } => key.has_spellings() || self.needs(value),
            Shape::Struct(fields) => fields.iter().any(|field| self.needs(&field.shape)),
            Shape::Enum(_) | Shape::Union(_) | Shape::Tuple(_) => {
                shape.parts().into_iter().any(|part| self.needs(part))
            }
            Shape::Named(name) => self.0.contains(name),
        }
    }

    pub(super) fn passes(&self, layout: &Layout, data: &JsonTextNode<'_>) -> bool {
        self.check(layout, &layout.root, data) == Some(true)
    }

    fn check(&self, layout: &Layout, shape: &Shape, node: &JsonTextNode<'_>) -> Option<bool> {
        let fine =
            |shape: &Shape, node: &JsonTextNode<'_>| self.check(layout, shape, node) == Some(true);
        Some(match shape {
            Shape::Named(name) => !self.0.contains(name) || fine(&layout.types[name].shape, node),
            Shape::Integer(range) => range.contains(&integer(node)?),
            Shape::Decimal(range, step) => {
                let decimal = Millionths::from_f64(text_of(node)?.parse().ok()?)?;
                step.is_none()
                    || Integers::of_decimal(range, *step).contains(&decimal.count().into())
            }
            Shape::Tuple(positions) => positions
                .iter()
                .zip(node.as_array()?.elements())
                .all(|(shape, node)| fine(shape, &node)),
            Shape::Union(union) => {
                let tags = node.as_object()?.members().filter(|(key, _)| key.as_ref() == union.tag);
                fine(union.case(&tags.last()?.1.as_string()?)?, node)
            }
            Shape::Float(precision, range) if self.needs(shape) => {
                range.contains(&precision.parse(text_of(node)?))
            }
            Shape::Option(inner) => node.is_null() || fine(inner, node),
            Shape::List(element, _) => {
                !self.needs(element) || node.as_array()?.elements().all(|node| fine(element, &node))
            }
            Shape::Set(element, _) => {
                let list = node.as_array()?;
                list.elements().all(|node| fine(element, &node))
                    && has_no_repeats(layout, element, node)?
            }
            Shape::Map { key, value, .. } => {
                let map = node.as_object()?;
                let keys =
                    || map.members().map(|(name, _)| layout.identity(key, &name.as_ref().into()));
                map.members().all(|(_, node)| fine(value, &node))
                    && (!key.has_spellings() || all_differ(keys()))
            }
            Shape::Struct(fields) => node.as_object()?.members().all(|(key, node)| {
                let field = fields.iter().find(|field| field.key == key.as_ref());
                field.is_none_or(|field| fine(&field.shape, &node))
            }),
            Shape::Enum(variants) => node.as_object().is_none_or(|object| {
                object.members().all(|(key, node)| {
                    let variant = variants.iter().find(|variant| variant.name == key.as_ref());
                    variant
                        .and_then(|variant| variant.data.as_ref())
                        .is_some_and(|data| fine(data, &node))
                })
            }),
            Shape::Foreign(_) => !has_nul(node),
            _ => true,
        })
    }
}

fn has_no_repeats(layout: &Layout, element: &Shape, node: &JsonTextNode<'_>) -> Option<bool> {
    let list = node.as_array()?;
    Some(match layout.resolve(element) {
        _ if list.len() < 2 => true,
        shape if shape.is_tag() => all_differ(
            list.elements().filter_map(|tag| Some(tag.as_string()?.to_ascii_lowercase())),
        ),
        shape @ (Shape::Bool | Shape::String(..) | Shape::Text(_)) if !shape.has_spellings() => {
            true
        }
        Shape::Integer(_) => all_differ(list.elements().map(|node| integer(&node))),
        _ => {
            let set = Json::parse(text_of(node)?).ok()?;
            all_differ(set.elements().iter().map(|value| layout.identity(element, value)))
        }
    })
}

fn all_differ(mut identities: impl Iterator<Item: Eq + Hash>) -> bool {
    let mut seen = HashSet::new();
    identities.all(|identity| seen.insert(identity))
}

fn has_nul(node: &JsonTextNode<'_>) -> bool {
    node.as_string().is_some_and(|text| text.contains('\0'))
        || node.as_array().is_some_and(|list| list.elements().any(|node| has_nul(&node)))
        || node.as_object().is_some_and(|object| {
            object.members().any(|(key, node)| key.as_ref().contains('\0') || has_nul(&node))
        })
}

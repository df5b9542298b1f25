//! Which spellings of its old value a `replace` step finds.
//!
//! `"dormant"` is the variant `Dormant`, but it is not the string `"Dormant"`. The game has no old
//! shapes to ask, so the answer comes from where the value ends up in the newest one.

use super::{Migration, Step, Turn};
use crate::json::Json;
use crate::shape::{Layout, Shape, Text, integer_from_text, spells_variant};

/// Numbers always compare by value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Matching {
    Exact,
    /// In any ASCII case, which is canonical too.
    Tag,
    /// In any ASCII case, with or without `EEnumName::`.
    Variant,
    /// Also as a decimal string.
    Integer,
}

impl Matching {
    pub fn matches(self, value: &Json, old: &Json) -> bool {
        match (self, value, old) {
            (Matching::Tag, Json::String(value), Json::String(old)) => {
                value.eq_ignore_ascii_case(old)
            }
            (Matching::Variant, Json::String(value), Json::String(old)) => {
                spells_variant(value, old)
            }
            (Matching::Integer, Json::String(value), Json::Number(_)) => {
                integer_from_text(value).is_some_and(|value| Some(value) == old.as_integer())
            }
            _ => value == old,
        }
    }
}

/// Settles the `matching` of each `replace`. `newest` is the layout that the last migration leads to.
pub fn resolve_matching(migrations: &mut [Migration], newest: &Layout) {
    let mut steps: Vec<&mut Step> =
        migrations.iter_mut().flat_map(|migration| &mut migration.steps).collect();
    for index in 0..steps.len() {
        if let [Step::Replace { path, matching, .. }, later @ ..] = &mut steps[index..] {
            let route = later.iter().try_fold(path.0.clone(), |route, step| follow(route, step));
            *matching = match route.and_then(|route| shape_at(newest, &newest.root, &route)) {
                Some(Shape::Enum(_)) => Matching::Variant,
                Some(Shape::Integer(_)) => Matching::Integer,
                Some(Shape::Text(Text::Tag)) => Matching::Tag,
                _ => Matching::Exact,
            };
        }
    }
}

/// Where a value is after a step, if it is still there.
fn follow(route: Vec<Turn>, step: &Step) -> Option<Vec<Turn>> {
    match step {
        Step::Rename { from, to } if route.starts_with(&from.0) => {
            Some([&to.0, &route[from.0.len()..]].concat())
        }
        Step::Remove { path } if route.starts_with(&path.0) => None,
        _ => Some(route),
    }
}

fn shape_at<'a>(layout: &'a Layout, shape: &'a Shape, route: &[Turn]) -> Option<&'a Shape> {
    let inner = match (layout.resolve(shape), route.first()) {
        (Shape::Option(inner), _) => return shape_at(layout, inner, route),
        (shape, None) => return Some(shape),
        (Shape::List(element, _) | Shape::Set(element, _), Some(Turn::Each)) => element,
        (Shape::Map { value, .. }, Some(Turn::Key(_))) => value,
        (Shape::Struct(fields), Some(Turn::Key(key))) => {
            &fields.iter().find(|field| field.key == *key)?.shape
        }
        (Shape::Enum(variants), Some(Turn::Key(key))) => {
            variants.iter().find(|v| v.name == *key)?.data.as_ref()?
        }
        _ => return None,
    };
    shape_at(layout, inner, &route[1..])
}

//! Checks a layout from a file against the rules that the derive enforces on a Rust type.

use std::collections::{BTreeMap, HashSet};

use crate::{
    FOREIGN_PREFIX, Field, INTEGER_TYPES, Json, Layout, Problems, Shape, referent, reserved_type,
};

use crate::names::{error_in_name, errors_in_keys};

/// The name of a type, and what is wrong with it.
pub(super) type Unsound = (String, String);

pub(super) const ENDLESS: &str = "this is defined as itself, with no object or list between";

/// Refuses a type that leads to itself without entering a value, on which a validator would never end. This must run
/// before anything that resolves names.
pub(super) fn check_cycles(layout: &Layout) -> Result<(), Unsound> {
    let types = layout.types.iter();
    let mut unvisited: BTreeMap<String, Vec<String>> =
        types.map(|(name, named)| (name.clone(), applied_types(&named.shape))).collect();
    while let Some(first) = unvisited.pop_first() {
        let (mut open, mut path) = (HashSet::from([first.0.clone()]), vec![first]);
        while let Some((name, applied)) = path.last_mut() {
            match applied.pop() {
                Some(next) if open.contains(&next) => return Err((next, ENDLESS.to_owned())),
                Some(next) => {
                    if let Some(entry) = unvisited.remove_entry(&next) {
                        open.insert(next);
                        path.push(entry);
                    }
                }
                None => {
                    open.remove(name);
                    path.pop();
                }
            }
        }
    }
    Ok(())
}

/// The named types that a shape applies to the value itself, and not to a part of it.
fn applied_types(shape: &Shape) -> Vec<String> {
    fn in_schema(schema: &Json) -> Vec<String> {
        let under = |keywords: &'static [&str]| keywords.iter().filter_map(|key| schema.get(key));
        let inner = under(&["not", "if", "then", "else"])
            .chain(under(&["allOf", "anyOf", "oneOf"]).flat_map(Json::elements))
            .chain(under(&["dependencies"]).flat_map(Json::members).map(|(_, inner)| inner));
        let own = schema.get("$ref").and_then(Json::as_str).and_then(referent);
        own.into_iter().chain(inner.flat_map(in_schema)).collect()
    }
    match shape {
        Shape::Option(inner) => applied_types(inner),
        Shape::Named(name) => vec![name.clone()],
        Shape::Foreign(schema) => in_schema(schema),
        _ => Vec::new(),
    }
}

pub(super) fn check(layout: &Layout, root: &str) -> Result<(), Unsound> {
    let error = |name: &str, cause| (name.to_owned(), cause);
    for (name, named) in &layout.types {
        let cause = match reserved_type(name) {
            Some(own) if own.shape == named.shape => None,
            Some(_) => Some("this name is reserved, and its schema cannot change".to_owned()),
            None if name.starts_with(FOREIGN_PREFIX) => error_in_foreign(&named.shape),
            None => error_in_name(name).or_else(|| error_in_shape(layout, &named.shape)),
        };
        cause.map_or(Ok(()), |cause| Err(error(name, cause)))?;
    }
    let keys = layout.fields().iter().map(|field| &field.key);
    errors_in_keys(keys, true).flatten().next().map_or(Ok(()), |cause| Err(error(root, cause)))
}

/// Refuses `__proto__`. Ajv skips a property of that name, and so would disagree with other validators.
fn error_in_foreign(shape: &Shape) -> Option<String> {
    fn names_proto(json: &Json) -> bool {
        json.elements().iter().any(names_proto)
            || json.members().iter().any(|(key, value)| key == "__proto__" || names_proto(value))
    }
    matches!(shape, Shape::Foreign(schema) if names_proto(schema))
        .then(|| "\"__proto__\" cannot be a key".to_owned())
}

fn error_in_shape(layout: &Layout, shape: &Shape) -> Option<String> {
    let inside = |shape| error_in_shape(layout, shape);
    error_in_own_keys(shape).or_else(|| match shape {
        Shape::Map { key, .. } if !is_key(layout, key) => Some(
            "`propertyNames` must be a string, an `enum`, or a reserved kind of key".to_owned(),
        ),
        Shape::Struct(fields) => fields.iter().find_map(|field| {
            let cause = inside(&field.shape).or_else(|| error_in_default(layout, field))?;
            Some(format!("in {:?}: {cause}", field.key))
        }),
        shape => shape.parts().into_iter().find_map(inside),
    })
}

/// What is wrong with the names of a shape's own keys or variants.
pub(super) fn error_in_own_keys(shape: &Shape) -> Option<String> {
    match shape {
        Shape::Option(inner) => error_in_own_keys(inner),
        Shape::Struct(fields) => {
            errors_in_keys(fields.iter().map(|field| &field.key), false).flatten().next()
        }
        Shape::Enum(variants) if variants.is_empty() => Some("an enum needs a variant".to_owned()),
        Shape::Enum(variants) => {
            errors_in_keys(variants.iter().map(|variant| &variant.name), false).flatten().next()
        }
        Shape::Union(union) => error_in_own_keys(&union.names())
            .or_else(|| union.cases().find_map(|(_, case)| error_in_own_keys(case))),
        _ => None,
    }
}

fn is_key(layout: &Layout, key: &Shape) -> bool {
    match (key, layout.resolve(key)) {
        (Shape::Integer(_), _) => {
            INTEGER_TYPES.iter().any(|(_, all)| *key == Shape::integer(all.clone()))
        }
        (_, Shape::String(..)) => true,
        (Shape::Text(text), _) => text.rule().is_key,
        (_, Shape::Enum(variants)) => variants.iter().all(|variant| variant.data.is_none()),
        _ => false,
    }
}

fn error_in_default(layout: &Layout, field: &Field) -> Option<String> {
    let mut problems = Problems::default();
    layout.normalize(&field.shape, &mut field.default.clone()?, &mut problems);
    let problem = problems.iter().next()?;
    Some(format!("the default does not fit: {problem}"))
}

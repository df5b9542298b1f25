//! Checks a layout from a file against the rules that the derive enforces on a Rust type.

use crate::{FOREIGN_PREFIX, Field, INTEGER_TYPES, Json, Layout, Problems, Shape, reserved_type};

use crate::names::{error_in_name, errors_in_keys};

/// The name of a type, and what is wrong with it.
pub(super) type Unsound = (String, String);

/// Refuses a name that resolves to itself. This must run before anything that resolves names.
pub(super) fn check_cycles(layout: &Layout) -> Result<(), Unsound> {
    let cause = "this is defined as itself, with no object or list between";
    let name = layout.types.keys().find(|name| is_only_itself(layout, name));
    name.map_or(Ok(()), |name| Err((name.clone(), cause.to_owned())))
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

fn is_only_itself(layout: &Layout, name: &str) -> bool {
    let mut shape = &layout.types[name].shape;
    // A chain with more links than there are types is a cycle.
    for _ in 0..=layout.types.len() {
        while let Shape::Option(inner) = shape {
            shape = inner;
        }
        let Shape::Named(next) = shape else { return false };
        shape = &layout.types[next].shape;
    }
    true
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

//! The shapes inside a shape, and the names that it refers to.

use super::{Shape, Union, foreign_references, reference, rewrite_references};

/// The shapes directly inside one, each with a word for its place there.
pub fn parts(shape: &mut Shape) -> Vec<(&str, &mut Shape)> {
    match shape {
        Shape::Option(inner) => vec![("", inner)],
        Shape::List(inner, _) | Shape::Set(inner, _) => vec![("Item", inner)],
        Shape::Map { key, value, .. } => vec![("Key", key), ("Value", value)],
        Shape::Struct(fields) => {
            fields.iter_mut().map(|field| (field.key.as_str(), &mut field.shape)).collect()
        }
        Shape::Tuple(positions) => positions.iter_mut().map(|part| ("Item", part)).collect(),
        Shape::Enum(variants) | Shape::Union(Union { variants, .. }) => {
            variants.iter_mut().filter_map(|v| Some((v.name.as_str(), v.data.as_mut()?))).collect()
        }
        _ => Vec::new(),
    }
}

/// The names that a shape refers to.
pub fn references(shape: &Shape) -> Vec<String> {
    match shape {
        Shape::Named(name) => vec![name.clone()],
        Shape::Foreign(schema) => foreign_references(schema),
        _ => shape.parts().into_iter().flat_map(references).collect(),
    }
}

/// Changes each type name that a shape refers to into the name that `renamed` gives for it.
pub fn rename_references(shape: &mut Shape, renamed: &dyn Fn(&str) -> String) {
    match shape {
        Shape::Named(name) => *name = renamed(name),
        Shape::Foreign(schema) => rewrite_references(schema, &mut |name| reference(&renamed(name))),
        _ => parts(shape).into_iter().for_each(|(_, part)| rename_references(part, renamed)),
    }
}

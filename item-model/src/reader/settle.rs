//! Brings a layout that came from a file to the form that a derive would give, so that whatever
//! consumes shapes has one form to handle, and generated Rust exports the same layout again.

use std::collections::BTreeMap;

use crate::{
    ANY_JSON, Among, FOREIGN_PREFIX, INTEGER_TYPES, Layout, Length, NamedType, Primitive, Shape,
    Union, parts, references,
};

use super::soundness::Unsound;
use crate::defaults::Filler;
use crate::names::{Scope, pascal_case};

impl Layout {
    /// The layout that reading this layout's schema would give. It names each element type that has limits, which a
    /// derive does not do for a type such as `Vec<char>`.
    #[must_use]
    pub fn settled(&self) -> Layout {
        let mut layout = self.clone();
        simplify(&mut layout);
        name_parts(&mut layout);
        layout
    }
}

/// Collapses nested options, and makes the key of a map refer directly to its enum or limited string. Types that are
/// then unused are dropped.
pub(super) fn simplify(layout: &mut Layout) {
    fn visit(shape: &mut Shape, before: &Layout) {
        parts(shape).into_iter().for_each(|(_, part)| visit(part, before));
        match shape {
            Shape::Option(inner)
                if matches!(before.resolve(inner), Shape::Option(_))
                    || is_any_json(before, inner) =>
            {
                *shape = std::mem::replace(inner, Shape::Bool);
            }
            Shape::Map { key, .. } => {
                while let Shape::Named(name) = &**key
                    && !matches!(before.types[name].shape, Shape::Enum(_))
                    && !has_limits(&before.types[name].shape)
                {
                    **key = before.types[name].shape.clone();
                }
            }
            _ => {}
        }
    }
    let before = layout.clone();
    layout.types.values_mut().for_each(|named| visit(&mut named.shape, &before));
    drop_unused(layout);
}

/// Keeps only the types that the root reaches.
pub(super) fn drop_unused(layout: &mut Layout) {
    let (mut waiting, mut used) = (references(&layout.root), BTreeMap::new());
    while let Some(name) = waiting.pop() {
        if let Some(named) = layout.types.remove(&name) {
            waiting.extend(references(&named.shape));
            used.insert(name, named);
        }
    }
    layout.types = used;
}

fn is_any_json(layout: &Layout, shape: &Shape) -> bool {
    layout.types.get(ANY_JSON).is_some_and(|any| std::ptr::eq(layout.resolve(shape), &any.shape))
}

/// Fills in the keys that each default leaves to other defaults, and spells it as a derive would.
pub(super) fn complete_defaults(layout: &mut Layout) -> Result<(), Unsound> {
    fn visit(shape: &mut Shape, filler: &mut Filler<'_>) -> Result<(), String> {
        if let Shape::Struct(fields) = shape {
            for field in fields.iter_mut().filter(|field| field.default.is_some()) {
                let endless =
                    || format!("the default of {:?} has no end, or is past the limits", field.key);
                field.default = Some(filler.default_of(field).ok_or_else(endless)?);
            }
        }
        parts(shape).into_iter().try_for_each(|(_, part)| visit(part, filler))
    }
    let before = layout.clone();
    let mut filler = Filler::new(&before);
    let mut types = layout.types.iter_mut();
    types.try_for_each(|(name, named)| {
        visit(&mut named.shape, &mut filler).map_err(|cause| (name.clone(), cause))
    })
}

/// Makes a named type of each shape that Rust cannot write inline. The name comes from the shape's place.
pub(super) fn name_parts(layout: &mut Layout) {
    let mut namer = Namer {
        scope: Scope::new(layout.types.keys().map(String::as_str)),
        types: BTreeMap::new(),
    };
    for (name, named) in &mut layout.types {
        namer.visit(&mut named.shape, name, false);
    }
    layout.types.append(&mut namer.types);
}

struct Namer {
    scope: Scope,
    types: BTreeMap<String, NamedType>,
}

impl Namer {
    /// Names the shapes inside `shape`. With `is_element`, a limit needs a named type, since an element of a collection
    /// cannot have an attribute.
    fn visit(&mut self, shape: &mut Shape, name: &str, is_element: bool) {
        if let Shape::Union(union) = shape {
            return self.visit_union(union, name);
        }
        let (is_enum, is_option) =
            (matches!(shape, Shape::Enum(_)), matches!(shape, Shape::Option(_)));
        let is_element =
            if is_option { is_element } else { !is_enum && !matches!(shape, Shape::Struct(_)) };
        for (place, part) in parts(shape) {
            let name = if place.is_empty() {
                name.to_owned()
            } else {
                format!("{name}{}", pascal_case(place))
            };
            let needs_name = match &*part {
                Shape::Struct(_) => !is_enum,
                Shape::Enum(_) | Shape::Union(_) => true,
                Shape::Integer(integers) if integers.constants().is_some() => true,
                Shape::Named(name) => {
                    name.starts_with(FOREIGN_PREFIX)
                        && name != ANY_JSON
                        && (is_element || is_option)
                }
                part => is_element && has_limits(part),
            };
            self.visit(part, &name, is_element && !needs_name);
            if needs_name {
                let name = self.scope.claim_short(&pascal_case(&name));
                let shape = std::mem::replace(part, Shape::Named(name.clone()));
                self.types.insert(name, NamedType { docs: String::new(), shape });
            }
        }
    }

    /// Skips the tag, which no language declares as a field, and which so needs no type.
    fn visit_union(&mut self, union: &mut Union, name: &str) {
        let mut declared = Shape::Enum(union.declared());
        self.visit(&mut declared, name, false);
        let Shape::Enum(variants) = declared else { return };
        let variants = variants.into_iter().map(|variant| match variant.data {
            Some(Shape::Struct(fields)) => (variant.name, variant.docs, fields),
            _ => (variant.name, variant.docs, Vec::new()),
        });
        *union = Union::new(&union.tag, variants);
    }
}

fn has_limits(shape: &Shape) -> bool {
    match shape {
        Shape::Integer(own) => {
            !matches!(own.among, Among::All | Among::NonZero)
                || INTEGER_TYPES.iter().all(|(_, all)| *all != own.range)
        }
        Shape::String(_, Some(_)) => true,
        Shape::Float(precision, range) => *range != precision.range(),
        Shape::Decimal(..) => *shape != Primitive::Decimal.shape(),
        Shape::List(_, length) if *length == Length::exactly(length.min) => false,
        Shape::String(length, _)
        | Shape::List(_, length)
        | Shape::Set(_, length)
        | Shape::Map { length, .. } => *length != Length::ANY,
        _ => false,
    }
}

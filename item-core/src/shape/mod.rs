//! The typed model of a data type. A derive yields one and so does a schema file; everything else
//! consumes this model, never a raw schema.

mod builder;
mod expected;
mod foreign;
mod identity;
mod numbers;
mod schema;
mod text;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

pub use builder::Builder;
pub use foreign::{FOREIGN_PREFIX, foreign_references, rewrite_references, subschemas_mut};
pub use numbers::{INTEGER_TYPES, Precision, integer_from_text};
pub use schema::{DRAFT_07, Primitive, RESERVED_PREFIX, SchemaWriter, reference, referent};
pub(crate) use text::has_nul;
pub use text::{NO_NUL_PATTERN, Text};

use crate::Decimal;
use crate::json::Json;

/// A root shape with every named type that it reaches.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    pub root: Shape,
    pub types: BTreeMap<String, NamedType>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct NamedType {
    pub docs: String,
    pub shape: Shape,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Bool,
    Integer(RangeInclusive<i128>),
    /// The bounds of a single-precision float are values of `f32`, widened.
    Float(Precision, RangeInclusive<f64>),
    Decimal(RangeInclusive<Decimal>),
    String(Length),
    /// A string with a syntax of its own.
    Text(Text),
    Option(Box<Shape>),
    List(Box<Shape>, Length),
    Set(Box<Shape>, Length),
    Map {
        key: Box<Shape>,
        value: Box<Shape>,
        length: Length,
    },
    Struct(Vec<Field>),
    /// Variants without data come first, as a schema lists them.
    Enum(Vec<Variant>),
    /// One of the layout's `types`.
    Named(String),
    /// A type with its own serde impls, known only by its schema. That may refer to other `types`.
    Foreign(Json),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub key: String,
    pub docs: String,
    pub shape: Shape,
    /// What a missing key means. A key without a default is required.
    pub default: Option<Json>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    pub name: String,
    pub docs: String,
    pub data: Option<Shape>,
}

/// How many code points, elements or keys there may be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Length {
    pub min: usize,
    pub max: Option<usize>,
}

impl Length {
    pub const ANY: Length = Length { min: 0, max: None };

    pub const fn exactly(count: usize) -> Length {
        Length { min: count, max: Some(count) }
    }

    #[inline]
    pub fn contains(self, count: usize) -> bool {
        count >= self.min && self.max.is_none_or(|max| count <= max)
    }
}

impl Shape {
    /// The shapes directly inside this one.
    pub fn parts(&self) -> Vec<&Shape> {
        match self {
            Shape::Option(inner) | Shape::List(inner, _) | Shape::Set(inner, _) => vec![inner],
            Shape::Map { key, value, .. } => vec![key, value],
            Shape::Struct(fields) => fields.iter().map(|field| &field.shape).collect(),
            Shape::Enum(variants) => variants.iter().filter_map(|v| v.data.as_ref()).collect(),
            _ => Vec::new(),
        }
    }
}

impl Layout {
    /// Looks through names. Whoever makes a layout sees to it that each name leads to a shape.
    pub fn resolve<'a>(&'a self, mut shape: &'a Shape) -> &'a Shape {
        while let Shape::Named(name) = shape {
            shape = &self.types[name].shape;
        }
        shape
    }

    /// The fields of the root, which for a module or fragment is a struct.
    pub fn fields(&self) -> &[Field] {
        match self.resolve(&self.root) {
            Shape::Struct(fields) => fields,
            _ => &[],
        }
    }

    /// The doc comment of the root.
    pub fn docs(&self) -> &str {
        match &self.root {
            Shape::Named(name) => &self.types[name].docs,
            _ => "",
        }
    }

    pub fn has_foreign(&self) -> bool {
        self.types.values().any(|named| matches!(named.shape, Shape::Foreign(_)))
    }
}

/// Finds the variant that `text` names, in any spelling that Unreal's importer takes.
pub fn find_variant<'a>(variants: &'a [Variant], text: &str) -> Option<&'a Variant> {
    let whole = variants.iter().find(|variant| variant.name.eq_ignore_ascii_case(text));
    whole.or_else(|| variants.iter().find(|variant| spells_variant(text, &variant.name)))
}

/// Whether `text` is `name` in any ASCII case, with or without an `EEnumName::` before it.
pub fn spells_variant(text: &str, name: &str) -> bool {
    text.eq_ignore_ascii_case(name)
        || text.split_once("::").is_some_and(|(scope, rest)| {
            let is_name = scope.chars().all(|c| c.is_alphanumeric() || c == '_');
            !scope.is_empty() && is_name && rest.eq_ignore_ascii_case(name)
        })
}

//! The typed model of a data type. A derive yields one and so does a schema file; everything else
//! consumes this model, never a raw schema.

mod expected;
mod foreign;
mod identity;
mod numbers;
mod reserved;
mod schema;
mod text;
mod walk;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

pub use self::foreign::{FOREIGN_PREFIX, foreign_references, rewrite_references, subschemas_mut};
pub use self::numbers::{INTEGER_TYPES, Precision};
pub use self::reserved::reserved_shape;
pub use self::schema::{DRAFT_07, Primitive, RESERVED_PREFIX, SchemaWriter, reference, referent};
pub use self::text::{NO_NUL_PATTERN, Native, Text, TextRule, has_nul};
pub use self::walk::{parts, references, rename_references};
use crate::json::Json;
use crate::millionths::Millionths;
use crate::spelling::spells_variant;

/// A root shape with every named type that it reaches.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    /// For a module or fragment, the name of its own type.
    pub root: Shape,
    /// By name.
    pub types: BTreeMap<String, NamedType>,
}

/// A struct, enum or newtype.
#[derive(Clone, Debug, PartialEq)]
pub struct NamedType {
    /// Its doc comment.
    pub docs: String,
    /// What it holds.
    pub shape: Shape,
}

/// A type, with its constraints.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// `true` or `false`.
    Bool,
    /// A whole number in this range.
    Integer(RangeInclusive<i128>),
    /// The bounds of a single-precision float are values of `f32`, widened.
    Float(Precision, RangeInclusive<f64>),
    /// A number with at most six decimal places.
    Decimal(RangeInclusive<Millionths>),
    /// Any string without NUL, of this many code points.
    String(Length),
    /// A string with a syntax of its own.
    Text(Text),
    /// `null`, or the value.
    Option(Box<Shape>),
    /// An array.
    List(Box<Shape>, Length),
    /// An array with no repeats, whose order means nothing.
    Set(Box<Shape>, Length),
    /// An object with any keys of one kind.
    Map {
        /// A string, an integer, a [`Text`] or an enum without data.
        key: Box<Shape>,
        /// The shape of each value.
        value: Box<Shape>,
        /// How many keys there may be.
        length: Length,
    },
    /// An object with known keys.
    Struct(Vec<Field>),
    /// Variants without data come first, as a schema lists them.
    Enum(Vec<Variant>),
    /// One of the layout's `types`.
    Named(String),
    /// A type with its own serde impls, known only by its schema. That may refer to other `types`.
    Foreign(Json),
}

/// One key of a struct.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// In canonical spelling.
    pub key: String,
    /// Its doc comment.
    pub docs: String,
    /// The shape of its value.
    pub shape: Shape,
    /// What a missing key means. A key without a default is required.
    pub default: Option<Json>,
}

/// One case of an enum: `"Name"`, or `{"Name": data}`.
#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    /// In canonical spelling.
    pub name: String,
    /// Its doc comment.
    pub docs: String,
    /// What it holds, if anything.
    pub data: Option<Shape>,
}

/// How many code points, elements or keys there may be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Length {
    /// At least so many.
    pub min: usize,
    /// At most so many.
    pub max: Option<usize>,
}

impl Length {
    /// No limit.
    pub const ANY: Length = Length { min: 0, max: None };

    /// That length alone.
    pub const fn exactly(count: usize) -> Length {
        Length { min: count, max: Some(count) }
    }

    /// Whether `count` is allowed.
    #[inline]
    pub fn contains(self, count: usize) -> bool {
        count >= self.min && self.max.is_none_or(|max| count <= max)
    }
}

impl Shape {
    /// Whether this is a string that compares without regard to ASCII case.
    pub fn is_tag(&self) -> bool {
        matches!(self, Shape::Text(text) if text.native() == Native::Tag)
    }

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

    /// Looks through names, and through an option.
    pub fn resolve_present<'a>(&'a self, shape: &'a Shape) -> &'a Shape {
        match self.resolve(shape) {
            Shape::Option(inner) => self.resolve_present(inner),
            shape => shape,
        }
    }

    /// The shape of what a value has under `key`, or with `None` of its elements.
    pub fn child<'a>(&'a self, shape: &'a Shape, key: Option<&str>) -> Option<&'a Shape> {
        match (self.resolve_present(shape), key) {
            (Shape::List(inner, _) | Shape::Set(inner, _), None)
            | (Shape::Map { value: inner, .. }, Some(_)) => Some(inner),
            (Shape::Struct(fields), Some(key)) => {
                fields.iter().find(|field| field.key == key).map(|field| &field.shape)
            }
            (Shape::Enum(variants), Some(key)) => {
                variants.iter().find(|variant| variant.name == key)?.data.as_ref()
            }
            _ => None,
        }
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

    /// Whether any part is known only by its schema.
    pub fn has_foreign(&self) -> bool {
        self.types.values().any(|named| matches!(named.shape, Shape::Foreign(_)))
    }
}

/// Finds the variant that `text` names, in any spelling that Unreal's importer takes.
pub fn find_variant<'a>(variants: &'a [Variant], text: &str) -> Option<&'a Variant> {
    let whole = variants.iter().find(|variant| variant.name.eq_ignore_ascii_case(text));
    whole.or_else(|| variants.iter().find(|variant| spells_variant(text, &variant.name)))
}

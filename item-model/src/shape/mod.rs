//! The typed model of a data type. A derive yields one and so does a schema file; everything else
//! consumes this model, never a raw schema.

mod expected;
mod foreign;
mod identity;
mod integers;
pub mod keywords;
mod numbers;
mod reference;
mod reserved;
mod schema;
mod text;
mod union;
mod unit;
mod unreal_spellings;
mod walk;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

pub use self::foreign::{
    ANY_JSON, FOREIGN_PREFIX, RAW_PREFIX, foreign_references, rewrite_references, subschemas_mut,
};
pub use self::integers::{Among, Constant, Integers};
pub use self::numbers::{INTEGER_TYPES, Precision};
pub use self::reference::{reference, referent};
pub use self::reserved::reserved_type;
pub use self::schema::{DRAFT_07, Primitive, RESERVED_PREFIX, SchemaWriter};
pub(crate) use self::schema::{OMIT_NONE, STEP_KEY, TRANSLATE, unmatched};
pub use self::text::{NO_NUL_PATTERN, Native, Text, TextRule, has_nul};
pub use self::union::Union;
pub use self::unit::{Ratio, Unit};
pub use self::walk::{parts, references, rename_references};
use crate::json::{Json, Segment};
use crate::millionths::Millionths;
use crate::pattern::Pattern;
use crate::spelling::spells_variant;

/// A root shape with every named type that it reaches.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    /// For a module or fragment, the name of its own type.
    pub root: Shape,
    /// The named types.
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
    /// A whole number among these.
    Integer(Integers),
    /// A float within bounds. The bounds of a single-precision float are values of `f32`, widened.
    Float(Precision, RangeInclusive<f64>),
    /// A number with at most six decimal places, and the step that it is a multiple of.
    Decimal(RangeInclusive<Millionths>, Option<Millionths>),
    /// A string without NUL, of this many code points.
    String(Length, Option<Pattern>),
    /// A string with a syntax of its own.
    Text(Text),
    /// `null`, or the value.
    Option(Box<Shape>),
    /// An array.
    List(Box<Shape>, Length),
    /// An array with no repeats, whose order means nothing.
    Set(Box<Shape>, Length),
    /// An array with a shape for each position. They are not all alike, or it would be a list.
    Tuple(Vec<Shape>),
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
    /// An object whose tag says which struct it is.
    Union(Union),
    /// One of the layout's `types`.
    Named(String),
    /// A type with its own serde impls, or raw JSON, known only by its schema. The schema may refer to other `types`.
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
    /// What a missing key means.
    pub default: Option<Json>,
    /// Whether a missing key stays missing when written. Such a field has no default, and its shape is not an option.
    pub omit_none: bool,
    /// The unit of its numbers.
    pub unit: Option<Unit>,
    /// Whether its strings are text for players, which a catalog translates.
    pub is_translated: bool,
}

impl Field {
    /// A required key with no docs.
    pub fn new(key: &str, shape: Shape) -> Field {
        Field {
            key: key.to_owned(),
            docs: String::new(),
            shape,
            default: None,
            omit_none: false,
            unit: None,
            is_translated: false,
        }
    }

    /// Its docs followed by its unit, for a language that can state a unit only in a comment.
    pub fn docs_with_unit(&self) -> String {
        match &self.unit {
            None => self.docs.clone(),
            Some(unit) if self.docs.is_empty() => format!("Unit: {unit}."),
            Some(unit) => format!("{}\n\nUnit: {unit}.", self.docs),
        }
    }

    /// Whether the key has to be there.
    pub fn is_required(&self) -> bool {
        self.default.is_none() && !self.omit_none
    }

    /// The shape of the field in generated code, where an `omit_none` field is an option.
    pub fn held_shape(&self) -> Cow<'_, Shape> {
        match self.omit_none {
            true => Cow::Owned(Shape::Option(self.shape.clone().into())),
            false => Cow::Borrowed(&self.shape),
        }
    }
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
    /// A number that also loads as this variant. Either every variant of an enum has one, or none has.
    pub number: Option<i64>,
}

impl Variant {
    /// A variant without a number.
    pub fn new(name: impl Into<String>, docs: impl Into<String>, data: Option<Shape>) -> Variant {
        Variant { name: name.into(), docs: docs.into(), data, number: None }
    }
}

/// How many code points, elements or keys there may be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Length {
    /// The minimum.
    pub min: usize,
    /// The maximum, if there is one.
    pub max: Option<usize>,
}

impl Length {
    /// No limit.
    pub const ANY: Length = Length { min: 0, max: None };

    /// Exactly `count`.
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
    /// Any string without NUL.
    pub const ANY_STRING: Shape = Shape::String(Length::ANY, None);

    /// The longest tuple for which Rust implements `Debug` and `PartialEq`.
    pub const MAX_TUPLE: usize = 12;

    /// Every whole number in a range.
    pub fn integer(range: RangeInclusive<i128>) -> Shape {
        Shape::Integer(range.into())
    }

    /// A tuple of at least one position, which is a list if they are all alike.
    pub fn tuple(mut positions: Vec<Shape>) -> Shape {
        if positions.iter().any(|position| *position != positions[0]) {
            return Shape::Tuple(positions);
        }
        let length = Length::exactly(positions.len());
        Shape::List(positions.swap_remove(0).into(), length)
    }

    /// Whether this is a string of which two spellings can be one value.
    pub fn has_spellings(&self) -> bool {
        self.is_tag() || matches!(self, Shape::Text(text) if text.rule().canonical.is_some())
    }

    /// Whether this is a string that compares without regard to ASCII case.
    pub fn is_tag(&self) -> bool {
        matches!(self, Shape::Text(text) if text.native() == Native::Tag)
    }

    /// The fields of a struct. Any other shape has none.
    pub fn fields(&self) -> &[Field] {
        if let Shape::Struct(fields) = self { fields } else { &[] }
    }

    /// The shapes directly inside this one.
    pub fn parts(&self) -> Vec<&Shape> {
        match self {
            Shape::Option(inner) | Shape::List(inner, _) | Shape::Set(inner, _) => vec![inner],
            Shape::Map { key, value, .. } => vec![key, value],
            Shape::Struct(fields) => fields.iter().map(|field| &field.shape).collect(),
            Shape::Tuple(positions) => positions.iter().collect(),
            Shape::Enum(variants) | Shape::Union(Union { variants, .. }) => {
                variants.iter().filter_map(|v| v.data.as_ref()).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl Layout {
    /// Follows names to a shape. Every name in a layout must be among its `types`.
    pub fn resolve<'a>(&'a self, mut shape: &'a Shape) -> &'a Shape {
        while let Shape::Named(name) = shape {
            shape = &self.types[name].shape;
        }
        shape
    }

    /// Follows names and options to a shape.
    pub fn resolve_present<'a>(&'a self, shape: &'a Shape) -> &'a Shape {
        match self.resolve(shape) {
            Shape::Option(inner) => self.resolve_present(inner),
            shape => shape,
        }
    }

    /// Follows names to a shape. For a union it gives the struct of `value`, which is in canonical spelling.
    pub fn resolve_for<'a>(&'a self, shape: &'a Shape, value: &Json) -> &'a Shape {
        match self.resolve(shape) {
            whole @ Shape::Union(union) => union.case_of(value).unwrap_or(whole),
            shape => shape,
        }
    }

    /// The shape of what a value has at one key or index.
    pub fn child_at<'a>(&'a self, shape: &'a Shape, segment: &Segment) -> Option<&'a Shape> {
        match (self.resolve_present(shape), segment) {
            (Shape::Tuple(positions), Segment::Index(index)) => positions.get(*index),
            (_, Segment::Index(_)) => self.child(shape, None),
            (_, Segment::Key(key)) => self.child(shape, Some(key)),
        }
    }

    /// The shape of the value under `key`, or of an element if `key` is `None`. In a union, the first variant with that
    /// key decides.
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
            (Shape::Union(union), _) => union.cases().find_map(|(_, case)| self.child(case, key)),
            _ => None,
        }
    }

    /// The fields of the root, which for a module or fragment is a struct.
    pub fn fields(&self) -> &[Field] {
        self.resolve(&self.root).fields()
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
pub(crate) fn find_variant<'a>(variants: &'a [Variant], text: &str) -> Option<&'a Variant> {
    let whole = variants.iter().find(|variant| variant.name.eq_ignore_ascii_case(text));
    whole.or_else(|| variants.iter().find(|variant| spells_variant(text, &variant.name)))
}

//! The type of an expression. It is a shape whose limits are ignored.

use std::collections::HashSet;

use item_model::{Layout, Length, Native, Precision, Shape, Text};

/// Any value may be null, so the shape is never an option. References to named types are resolved.
#[derive(Clone)]
pub(super) struct Type<'a> {
    layout: &'a Layout,
    pub shape: Shape,
}

/// For shapes that name no type.
static NO_TYPES: Layout = Layout { root: Shape::Bool, types: std::collections::BTreeMap::new() };

impl<'a> Type<'a> {
    pub const BOOL: Type<'static> = Type { layout: &NO_TYPES, shape: Shape::Bool };
    pub const STRING: Type<'static> = Type { layout: &NO_TYPES, shape: Shape::ANY_STRING };

    /// The type of a shape that names no other.
    pub fn of(shape: Shape) -> Type<'static> {
        Type { layout: &NO_TYPES, shape }
    }

    pub fn integer() -> Type<'static> {
        Type { layout: &NO_TYPES, shape: Shape::integer(i64::MIN.into()..=i64::MAX.into()) }
    }

    pub fn double() -> Type<'static> {
        Type {
            layout: &NO_TYPES,
            shape: Shape::Float(Precision::Double, Precision::Double.range()),
        }
    }

    pub fn root(layout: &'a Layout) -> Type<'a> {
        Type { layout, shape: layout.resolve(&layout.root).clone() }
    }

    /// The type of a shape that lies inside this one.
    pub fn part(&self, shape: &Shape) -> Type<'a> {
        Type { layout: self.layout, shape: self.layout.resolve_present(shape).clone() }
    }

    pub fn list(self) -> Type<'a> {
        Type { shape: Shape::List(self.shape.into(), Length::ANY), ..self }
    }

    pub fn set(self) -> Type<'a> {
        Type { shape: Shape::Set(self.shape.into(), Length::ANY), ..self }
    }

    /// Whether `size`, `startsWith` and their kin apply.
    pub fn is_text(&self) -> bool {
        matches!(self.native(), Some(Native::String | Native::Tag))
    }

    pub fn has_order(&self) -> bool {
        let is_scalar = matches!(
            self.shape,
            Shape::Bool | Shape::Integer(_) | Shape::Float(..) | Shape::Decimal(..)
        );
        let is_identifier =
            |native| matches!(native, Native::Integer | Native::Guid | Native::Uuid);
        is_scalar || self.native().is_some_and(|native| !is_identifier(native))
    }

    /// Whether values of the two can be compared.
    pub fn is_like(&self, other: &Type<'_>) -> bool {
        alike([self.layout, other.layout], [&self.shape, &other.shape], &mut HashSet::new())
    }

    fn native(&self) -> Option<Native> {
        native(&self.shape)
    }

    /// The type in words, for messages.
    pub fn words(&self) -> String {
        let words = match &self.shape {
            Shape::Bool => "true or false",
            Shape::Integer(_) => "an integer",
            Shape::Float(..) => "a float",
            Shape::Decimal(..) => "a decimal",
            Shape::String(..) => "a string",
            Shape::Text(Text::Tag) => "a tag",
            Shape::Text(Text::Duration | Text::Timespan) => "a duration",
            Shape::Text(Text::Instant) => "an instant",
            Shape::Text(kind) => return format!("a value of the type {}", kind.name()),
            Shape::List(..) => "a list",
            Shape::Set(..) => "a set",
            Shape::Tuple(_) => "a tuple",
            Shape::Map { .. } => "a map",
            Shape::Struct(fields) if !fields.is_empty() => {
                return format!("an object with the key `{}`", fields[0].key.escape_debug());
            }
            Shape::Struct(_) | Shape::Union(_) => "an object",
            Shape::Enum(_) => return format!("a variant ({})", self.shape.expected()),
            Shape::Foreign(_) | Shape::Option(_) | Shape::Named(_) => "raw JSON",
        };
        words.to_owned()
    }
}

fn native(shape: &Shape) -> Option<Native> {
    match shape {
        Shape::String(..) => Some(Native::String),
        Shape::Text(Text::Timespan) => Some(Native::Duration),
        Shape::Text(kind) => Some(kind.native()),
        _ => None,
    }
}

/// `seen` has the pairs that are being compared already, which ends the recursion of a type that contains itself.
fn alike(
    layouts: [&Layout; 2],
    [a, b]: [&Shape; 2],
    seen: &mut HashSet<[*const Shape; 2]>,
) -> bool {
    let (a, b) = (layouts[0].resolve_present(a), layouts[1].resolve_present(b));
    if !seen.insert([a, b]) {
        return true;
    }
    let have_same_outline = match (a, b) {
        (Shape::Float(..) | Shape::Decimal(..), Shape::Float(..) | Shape::Decimal(..)) => true,
        (Shape::String(..) | Shape::Text(_), _) => native(a) == native(b),
        (Shape::Struct(a), Shape::Struct(b)) => {
            a.iter().map(|field| &field.key).eq(b.iter().map(|field| &field.key))
        }
        (Shape::Enum(a), Shape::Enum(b)) => {
            let outline = |one: &item_model::Variant| (one.name.clone(), one.data.is_some());
            a.iter().map(outline).eq(b.iter().map(outline))
        }
        _ => std::mem::discriminant(a) == std::mem::discriminant(b),
    };
    let (a, b) = (a.parts(), b.parts());
    have_same_outline
        && a.len() == b.len()
        && a.into_iter().zip(b).all(|(a, b)| alike(layouts, [a, b], seen))
}

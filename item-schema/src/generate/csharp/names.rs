//! The identifiers and C# types of a contract's shapes.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use item_model::{Layout, Native, Precision, Shape};

use crate::Error;
use crate::names::csharp::{IMPORTED, type_names};
use crate::names::model::Model;

const KEYWORDS: &str = "abstract as base bool break byte case catch char checked class const \
    continue decimal default delegate do double else enum event explicit extern false finally \
    fixed float for foreach goto if implicit in int interface internal is lock long namespace new \
    null object operator out override params private protected public readonly ref return sbyte \
    sealed short sizeof stackalloc static string struct switch this throw true try typeof uint \
    ulong unchecked unsafe ushort using virtual void volatile while";

pub(super) fn check_namespace(namespace: &str) -> Result<(), Error> {
    let error = |part: &str| {
        let is_plain = part.starts_with(|c: char| c.is_ascii_alphabetic())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !is_plain {
            Some("use ASCII letters, digits and `_` in parts that start with a letter, such as Game.Items".to_owned())
        } else if KEYWORDS.split(' ').any(|keyword| keyword == part) {
            Some(format!("`{part}` is a keyword"))
        } else {
            IMPORTED.split(' ').any(|name| name == part).then(|| format!("it would hide `{part}`"))
        }
    };
    let is_system = namespace.split('.').next() == Some("System");
    let taken = is_system.then(|| "`System` belongs to .NET".to_owned());
    match taken.or_else(|| namespace.split('.').find_map(error)) {
        Some(cause) => Err(Error::Namespace { name: namespace.to_owned(), cause }),
        None => Ok(()),
    }
}

pub(super) struct Names<'a> {
    pub layout: &'a Layout,
    pub namespace: &'a str,
    types: HashMap<&'a str, String>,
}

/// Where code stands, which decides how it names a type of the namespace.
#[derive(Clone, Copy)]
pub(super) enum Place<'a> {
    /// In a type, among members and nested types of these names.
    Among(&'a [String]),
    /// In the `Serialization` namespace, whose own types come first.
    Serialization,
}

impl<'a> Names<'a> {
    pub(super) fn new(model: &'a Model<'_>, namespace: &'a str) -> Names<'a> {
        Names { layout: &model.layout, namespace, types: type_names(model) }
    }

    pub(super) fn identifier(&self, key: &str) -> &str {
        &self.types[key]
    }

    pub(super) fn qualified(&self, identifier: &str, place: Place<'_>) -> String {
        match place {
            Place::Serialization => format!("Model.{identifier}"),
            Place::Among(members) if members.iter().any(|member| member == identifier) => {
                format!("global::{}.{identifier}", self.namespace)
            }
            Place::Among(_) => identifier.to_owned(),
        }
    }

    pub(super) fn type_of(&self, shape: &Shape, place: Place<'_>) -> String {
        match shape {
            Shape::Bool => "bool".to_owned(),
            Shape::Integer(own) => integer_type(&own.range).0.to_owned(),
            Shape::Float(Precision::Single, _) => "float".to_owned(),
            Shape::Float(Precision::Double, _) => "double".to_owned(),
            Shape::Decimal(..) => "decimal".to_owned(),
            Shape::String(..) => "string".to_owned(),
            Shape::Text(text) => match text.native() {
                Native::String => "string".to_owned(),
                Native::Tag => self.qualified("Tag", place),
                Native::Integer => "long".to_owned(),
                Native::Guid | Native::Uuid => "global::System.Guid".to_owned(),
                Native::Instant => "global::System.DateTimeOffset".to_owned(),
                Native::Date => "global::System.DateOnly".to_owned(),
                Native::Duration | Native::Timespan => "global::System.TimeSpan".to_owned(),
            },
            Shape::Tuple(positions) => {
                format!(
                    "({})",
                    positions
                        .iter()
                        .map(|one| self.type_of(one, place))
                        .collect::<Vec<_>>()
                        .join(", ")
                )
            }
            Shape::Option(inner) => self.type_of(inner, place) + "?",
            Shape::List(element, _) | Shape::Set(element, _) => {
                format!("IReadOnlyList<{}>", self.type_of(element, place))
            }
            Shape::Map { key, value, .. } => {
                format!("IReadOnlyDictionary<{}>", self.pair_of(key, value, place))
            }
            Shape::Named(key) if !matches!(self.layout.types[key].shape, Shape::Foreign(_)) => {
                self.qualified(self.identifier(key), place)
            }
            Shape::Named(_) | Shape::Foreign(_) => "JsonElement".to_owned(),
            Shape::Struct(_) | Shape::Enum(_) | Shape::Union(_) => {
                unreachable!("the model names these")
            }
        }
    }

    /// The type arguments of a map.
    pub(super) fn pair_of(&self, key: &Shape, value: &Shape, place: Place<'_>) -> String {
        let key = self.type_of(key_shape(self.layout, key), place);
        format!("{key}, {}", self.type_of(value, place))
    }
}

/// The shape of a map's key. A newtype around an enum is replaced by that enum, since a key is written as
/// text.
pub(super) fn key_shape<'a>(layout: &'a Layout, mut key: &'a Shape) -> &'a Shape {
    while let Shape::Named(name) = key
        && let inner @ Shape::Named(_) = &layout.types[name].shape
    {
        key = inner;
    }
    key
}

/// `int` where it will do, as in .NET itself, with the type's own range.
pub(super) fn integer_type(range: &RangeInclusive<i128>) -> (&'static str, RangeInclusive<i128>) {
    let signed =
        [("int", i32::MIN.into()..=i32::MAX.into()), ("long", i64::MIN.into()..=i64::MAX.into())];
    let fits =
        |all: &RangeInclusive<i128>| all.contains(range.start()) && all.contains(range.end());
    signed.into_iter().find(|(_, all)| fits(all)).unwrap_or(("ulong", 0..=u64::MAX.into()))
}

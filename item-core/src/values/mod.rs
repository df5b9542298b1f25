//! The field types that this crate supplies.

mod date;
mod decimal;
mod definition_id;
mod handle;
mod range;
mod raw_json;
mod tag;
mod tag_set;
mod uuid;

use item_model::{Json, excerpt};

pub use date::Date;
pub use decimal::Decimal;
pub use definition_id::DefinitionId;
pub use handle::Handle;
pub use raw_json::RawJson;
pub use tag::Tag;
pub use tag_set::TagSet;
pub(crate) use tag_set::set_of_tags;
pub use uuid::Uuid;

/// Text that is not a valid value of the type that it was to become.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected {expected}, found {found}")]
pub struct ParseError {
    expected: &'static str,
    found: String,
}

impl ParseError {
    pub(crate) fn new(expected: &'static str, found: &str) -> ParseError {
        ParseError { expected, found: excerpt(&Json::from(found)) }
    }
}

/// Implements `FieldType`, `FromStr` and `Debug` for a type that is stored as a string. The type needs a private
/// `fn parse(&str) -> Option<Self>`.
macro_rules! text_type {
    // The text comes from the type's `Display`.
    ($type:ident, printed) => {
        text_type!($type, |value, to| order: Order::Printed(value.to_string()), write: to.collect_str(value));
    };
    // The text comes from the type's `as_str`, which also gives it `Display` and `AsRef<str>`.
    ($type:ident, as_str, order: $order:expr $(; $more:item)?) => {
        text_type!($type, |value, to| order: $order(value.as_str()), write: to.serialize_str(value.as_str()) $(; $more)?);

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl AsRef<str> for $type {
            fn as_ref(&self) -> &str {
                self.as_str()
            }
        }
    };
    ($type:ident, |$value:ident, $to:ident| order: $order:expr, write: $write:expr $(, read: $note:expr)? $(; $more:item)?) => {
        const _: () = {
            use item_model::{Shape, Text as Kind};
            use serde::{Deserializer, Serializer};
            use $crate::codec::{Context, FieldType, Limits, Order, read_text_of};
            use $crate::describe::Builder;

            impl FieldType for $type {
                $($more)?

                fn shape(_: &mut Builder, _: &Limits) -> Shape {
                    Shape::Text(Kind::$type)
                }

                #[inline]
                fn write<S: Serializer>(
                    &self,
                    to: S,
                    _: &Context,
                    _: &Limits,
                ) -> Result<S::Ok, S::Error> {
                    let ($value, $to) = (self, to);
                    $write
                }

                #[inline]
                fn read<'de, D: Deserializer<'de>>(
                    from: D,
                    cx: &Context,
                    _: &Limits,
                ) -> Result<Self, D::Error> {
                    read_text_of(from, cx, Kind::$type, Self::parse)
                        $(.inspect(|value| $note(value, cx)))?
                }

                #[inline]
                fn order(&self) -> Order<'_> {
                    let $value = self;
                    $order
                }
            }

            impl std::str::FromStr for $type {
                type Err = $crate::ParseError;

                fn from_str(text: &str) -> Result<Self, Self::Err> {
                    Self::parse(text)
                        .ok_or_else(|| $crate::ParseError::new(Kind::$type.expected(), text))
                }
            }

            impl std::fmt::Debug for $type {
                fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                    write!(f, "{}({:?})", stringify!($type), self.to_string())
                }
            }
        };
        $crate::codec::bridge::serde_and_schemars!($type);
    };
}

/// Makes a `text_type!` the key of a map.
macro_rules! text_key {
    ($type:ident) => {
        impl $crate::codec::MapKey for $type {
            #[inline]
            fn from_key(key: &str) -> Option<Self> {
                Self::parse(key)
            }

            fn from_unreal_key(key: &str) -> Option<Self> {
                Self::parse(&item_model::Text::$type.read_unreal(key)?)
            }
        }
    };
}

pub(crate) use {text_key, text_type};

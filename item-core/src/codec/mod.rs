//! Reads and writes Rust values in the canonical spelling. Only a lenient context takes any other.
//!
//! Structs are serde maps and unit variants are strings, in every format. A JSON deserializer
//! would otherwise take `[1]` for a struct and `{"Sealed": null}` for `"Sealed"`.

mod adapters;
mod audience;
pub mod bridge;
mod collections;
mod context;
pub mod direct;
mod embedded;
mod foreign;
mod limits;
mod mentions;
mod probe;
mod reader;
mod scalars;
mod skipped;
mod stand_ins;
mod tagged;
mod time;
mod tuples;
mod variants;
mod verbatim;
mod via;
mod writer;

use std::marker::PhantomData;

use item_model::{Field, Shape};
use serde::de::{DeserializeSeed, MapAccess};
use serde::{Deserializer, Serialize, Serializer};

pub use adapters::{Adapter, Direct, Nullable, OmitNone, Via};
pub use audience::{Audience, Blank};
pub(crate) use context::TooDeep;
pub use context::{Context, Key};
pub use embedded::{deserialize_text, serialize_text};
pub use foreign::{AsForeign, Foreign};
pub use item_model::{Folded, Order};
pub use limits::{Bound, Kind, Limits};
pub use mentions::Mention;
pub use reader::{Guesses, Reader, Record, read_record};
pub use scalars::{read_text, read_text_of, refuse};
pub(crate) use skipped::{Place, Skipped, rank};
pub(crate) use stand_ins::stored_as;
pub use tagged::{read_tagged, write_tagged};
pub use tuples::Borrowed;
pub use variants::{Enum, Variants, read_enum, read_numbered, write_enum};
pub use writer::Writer;

use crate::describe::Builder;

/// The methods behind `ItemData`. They are in a trait of their own, so that importing `ItemData` does not put `read`
/// and `write` on every integer and `Vec`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be stored in an item",
    label = "not item data",
    note = "if it converts to and from a type that is, mark the field `#[item(via = ThatType)]`: for glam's `Vec3`, `#[item(via = [f32; 3])]`",
    note = "if the type is yours, add `#[derive(ItemData)]` to it",
    note = "if it has serde and schemars impls of its own, mark the field `#[item(foreign)]`",
    note = "if it need not be saved, mark the field `#[item(skip)]`"
)]
pub trait FieldType: Sized + 'static {
    /// What a derived type is called in JSON and schemas.
    const ITEM_TYPE_NAME: &'static str = "";
    const KIND: Kind = Kind::PLAIN;
    /// Whether a value may be `null`. It is separate from `KIND`, so that a recursive newtype can forward it.
    const NULLABLE: bool = false;
    /// Whether `Ord` agrees with `order`, so that a B-tree can be written without sorting.
    const ORD_IS_ORDER: bool = false;

    fn shape(builder: &mut Builder, limits: &Limits) -> Shape;

    fn write<S: Serializer>(&self, to: S, cx: &Context, limits: &Limits)
    -> Result<S::Ok, S::Error>;

    fn read<'de, D: Deserializer<'de>>(
        from: D,
        cx: &Context,
        limits: &Limits,
    ) -> Result<Self, D::Error>;

    /// The value of a missing key that has no default.
    fn missing() -> Option<Self> {
        None
    }

    /// The value's sort key in a set or map.
    fn order(&self) -> Order<'_> {
        Order::Composite
    }

    // Derived code names a field's type only as `<T as FieldType>::..`. For a type that is not item
    // data, each use then gives the very same error, and the compiler prints it once.

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_field<S: Serializer>(&self, to: &mut Writer<'_, S>, key: Key, limits: &Limits) {
        to.field(key, &Bounded { value: self, cx: to.context(), limits });
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_field<'de, A: MapAccess<'de>>(
        slot: &mut Option<Self>,
        from: &mut Reader<'_, 'de, A>,
        limits: &Limits,
    ) {
        from.field(slot, Seed::new(from.context(), limits));
    }

    #[inline]
    fn require<'de, A: MapAccess<'de>>(
        slot: Option<Self>,
        from: &mut Reader<'_, 'de, A>,
        index: usize,
    ) -> Option<Self> {
        match slot {
            Some(value) => Some(value),
            None => from.require(Self::missing(), index),
        }
    }

    fn describe_field(
        default: Option<Self>,
        builder: &mut Builder,
        [key, docs]: [&str; 2],
        limits: &Limits,
    ) -> Field {
        let (shape, cx) = (Self::shape(builder, limits), &Context::new());
        let text = |value| direct::to_string(&Bounded { value: &value, cx, limits });
        builder.field(key, docs, shape, default.map(text))
    }
}

/// A type that can be the key of a map. Its `order` prints as the text of the key.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the key of a map in an item",
    label = "not a map key",
    note = "key the map by a string, an integer, a tag or an enum of names, or a newtype of one with no `min`, `max` or `multiple_of`; or use a `Vec` of structs"
)]
pub trait MapKey: FieldType {
    fn from_key(key: &str) -> Option<Self>;

    /// Parses a key in one of Unreal's spellings. A key that both methods refuse is left to the careful path.
    fn from_unreal_key(_: &str) -> Option<Self> {
        None
    }

    /// Refuses a key that is outside these limits, or those of its own type.
    #[inline]
    fn check_key(&self, limits: &Limits) -> Result<(), String> {
        match self.order() {
            Order::Text(text) => scalars::check_string(text, limits),
            _ => Ok(()),
        }
    }

    /// Records the key in the context, if it is a handle.
    fn mention(&self, _: &Context) {}

    fn key_shape(builder: &mut Builder) -> Shape {
        Self::shape(builder, &Limits::NONE)
    }
}

/// Adds the JSON of a value to `out`.
#[inline]
pub(crate) fn print<T: FieldType>(
    value: &T,
    out: &mut String,
    cx: &Context,
) -> serde_json::Result<()> {
    direct::print(&Bounded { value, cx, limits: &Limits::NONE }, out)
}

/// A value that serializes within its limits.
struct Bounded<'a, T> {
    value: &'a T,
    cx: &'a Context,
    limits: &'a Limits,
}

impl<T: FieldType> Serialize for Bounded<'_, T> {
    #[inline]
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.value.write(to, self.cx, self.limits)
    }
}

/// Deserializes a value within its limits.
struct Seed<'a, T> {
    cx: &'a Context,
    limits: &'a Limits,
    value: PhantomData<T>,
}

impl<'a, T> Seed<'a, T> {
    #[inline]
    fn new(cx: &'a Context, limits: &'a Limits) -> Self {
        Seed { cx, limits, value: PhantomData }
    }
}

impl<'de, T: FieldType> DeserializeSeed<'de> for Seed<'_, T> {
    type Value = T;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<T, D::Error> {
        T::read(from, self.cx, self.limits)
    }
}

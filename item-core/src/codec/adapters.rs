//! Stores fields that have `via` or `omit_none`. An adapter has the methods of `FieldType`, for another type.

use std::marker::PhantomData;

use item_model::{Field, Shape};
use serde::de::{self, DeserializeSeed, MapAccess};
use serde::{Deserializer, Serialize, Serializer, ser};

use super::collections::OptionVisitor;
use super::via::Converts;
use super::{Context, FieldType, Key, Kind, Limits, Order, Reader, Writer, direct};
use crate::describe::Builder;

/// A way to store a `T`.
#[diagnostic::on_unimplemented(
    message = "`{T}` cannot be stored in this way",
    note = "`via` needs `Clone`, and `From` or `TryFrom` in both directions, with an error that is `Debug`, for the field or for each value in it",
    note = "`omit_none` needs an `Option` of item data"
)]
pub trait Adapter<T>: Sized {
    const KIND: Kind = Kind::PLAIN;
    const NULLABLE: bool = false;

    fn shape(builder: &mut Builder, limits: &Limits) -> Shape;

    fn write<S: Serializer>(
        value: &T,
        to: S,
        cx: &Context,
        limits: &Limits,
    ) -> Result<S::Ok, S::Error>;

    fn read<'de, D: Deserializer<'de>>(
        from: D,
        cx: &Context,
        limits: &Limits,
    ) -> Result<T, D::Error>;

    fn missing() -> Option<T> {
        None
    }

    fn order(_: &T) -> Order<'_> {
        Order::Composite
    }

    fn write_field<S: Serializer>(value: &T, to: &mut Writer<'_, S>, key: Key, limits: &Limits) {
        to.field(key, &Adapted::<_, Self>::new(value, to.context(), limits));
    }

    fn read_field<'de, A: MapAccess<'de>>(
        slot: &mut Option<T>,
        from: &mut Reader<'_, 'de, A>,
        limits: &Limits,
    ) {
        from.field(slot, Adapted::<_, Self>::new(PhantomData, from.context(), limits));
    }

    fn require<'de, A: MapAccess<'de>>(
        slot: Option<T>,
        from: &mut Reader<'_, 'de, A>,
        index: usize,
    ) -> Option<T> {
        from.require(slot.or_else(Self::missing), index)
    }

    fn describe_field(
        default: Option<T>,
        builder: &mut Builder,
        [key, docs]: [&str; 2],
        limits: &Limits,
    ) -> Field {
        let (shape, cx) = (Self::shape(builder, limits), Context::new());
        let text = |value| direct::to_string(&Adapted::<_, Self>::new(&value, &cx, limits));
        builder.field(key, docs, shape, default.map(text))
    }
}

/// Serializes through an adapter if `V` is a reference, and deserializes if `V` is `PhantomData`.
struct Adapted<'a, V, A> {
    value: V,
    cx: &'a Context,
    limits: &'a Limits,
    adapter: PhantomData<A>,
}

impl<'a, V, A> Adapted<'a, V, A> {
    fn new(value: V, cx: &'a Context, limits: &'a Limits) -> Self {
        Adapted { value, cx, limits, adapter: PhantomData }
    }
}

impl<T, A: Adapter<T>> Serialize for Adapted<'_, &T, A> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        A::write(self.value, to, self.cx, self.limits)
    }
}

impl<'de, T, A: Adapter<T>> DeserializeSeed<'de> for Adapted<'_, PhantomData<T>, A> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<T, D::Error> {
        A::read(from, self.cx, self.limits)
    }
}

/// Declares an adapter for every type that has a trait with the methods `shape`, `write` and `read`.
macro_rules! by_trait {
    ($(#[$docs:meta])* $name:ident: $trait:ident { $($more:tt)* }) => {
        $(#[$docs])*
        pub struct $name;

        impl<T: $trait> Adapter<T> for $name {
            $($more)*

            fn shape(builder: &mut Builder, limits: &Limits) -> Shape {
                T::shape(builder, limits)
            }

            fn write<S: Serializer>(value: &T, to: S, cx: &Context, limits: &Limits) -> Result<S::Ok, S::Error> {
                value.write(to, cx, limits)
            }

            fn read<'de, D: Deserializer<'de>>(from: D, cx: &Context, limits: &Limits) -> Result<T, D::Error> {
                T::read(from, cx, limits)
            }
        }
    };
}

pub(super) use by_trait;

by_trait! {
    /// Stores item data as itself.
    Direct: FieldType { const KIND: Kind = T::KIND; }
}

/// Stores a value as a `V`, or a collection as a collection of `V`.
pub struct Via<V, How>(PhantomData<(V, How)>);

#[diagnostic::do_not_recommend]
impl<T: Converts<V, How>, V, How> Adapter<T> for Via<V, How> {
    const KIND: Kind = T::Stored::KIND;
    const NULLABLE: bool = T::Stored::NULLABLE;

    fn shape(builder: &mut Builder, limits: &Limits) -> Shape {
        // The conversion may drop state, as a skipped field does.
        builder.skips_fields = true;
        T::Stored::shape(builder, limits)
    }

    fn write<S: Serializer>(
        value: &T,
        to: S,
        cx: &Context,
        limits: &Limits,
    ) -> Result<S::Ok, S::Error> {
        value.to_stored().map_err(ser::Error::custom)?.write(to, cx, limits)
    }

    fn read<'de, D: Deserializer<'de>>(
        from: D,
        cx: &Context,
        limits: &Limits,
    ) -> Result<T, D::Error> {
        let stored = T::Stored::read(from, cx, limits)?;
        cx.read_in_any_order();
        T::from_stored(stored).map_err(de::Error::custom)
    }

    fn missing() -> Option<T> {
        T::from_stored(T::Stored::missing()?).ok()
    }

    fn order(value: &T) -> Order<'_> {
        value.to_stored().map_or(Order::Composite, |value| value.order().into_owned())
    }
}

/// An `Option` of what `A` stores, with `null` for `None`.
pub struct Nullable<A>(PhantomData<A>);

#[diagnostic::do_not_recommend]
impl<T, A: Adapter<T>> Adapter<Option<T>> for Nullable<A> {
    const KIND: Kind = A::KIND.optional(A::NULLABLE);
    const NULLABLE: bool = true;

    fn shape(builder: &mut Builder, limits: &Limits) -> Shape {
        Shape::Option(A::shape(builder, limits).into())
    }

    fn write<S: Serializer>(
        value: &Option<T>,
        to: S,
        cx: &Context,
        limits: &Limits,
    ) -> Result<S::Ok, S::Error> {
        value.as_ref().map(|value| Adapted::<_, A>::new(value, cx, limits)).serialize(to)
    }

    fn read<'de, D: Deserializer<'de>>(
        from: D,
        cx: &Context,
        limits: &Limits,
    ) -> Result<Option<T>, D::Error> {
        from.deserialize_option(OptionVisitor(Adapted::<_, A>::new(PhantomData, cx, limits)))
    }

    fn missing() -> Option<Option<T>> {
        Some(None)
    }
}

/// An `Option` of what `A` stores, with no key for `None`. A binary format needs the number of keys up front, so there
/// it is a plain option.
pub struct OmitNone<A>(PhantomData<A>);

#[diagnostic::do_not_recommend]
impl<T, A: Adapter<T>> Adapter<Option<T>> for OmitNone<A> {
    const KIND: Kind = A::KIND;

    fn shape(builder: &mut Builder, limits: &Limits) -> Shape {
        A::shape(builder, limits)
    }

    fn write<S: Serializer>(
        value: &Option<T>,
        to: S,
        cx: &Context,
        limits: &Limits,
    ) -> Result<S::Ok, S::Error> {
        match value {
            Some(value) if to.is_human_readable() => A::write(value, to, cx, limits),
            _ => Nullable::<A>::write(value, to, cx, limits),
        }
    }

    fn read<'de, D: Deserializer<'de>>(
        from: D,
        cx: &Context,
        limits: &Limits,
    ) -> Result<Option<T>, D::Error> {
        match from.is_human_readable() {
            true => A::read(from, cx, limits).map(Some),
            false => Nullable::<A>::read(from, cx, limits),
        }
    }

    fn missing() -> Option<Option<T>> {
        Some(None)
    }

    fn write_field<S: Serializer>(
        value: &Option<T>,
        to: &mut Writer<'_, S>,
        key: Key,
        limits: &Limits,
    ) {
        if value.is_some() || !to.can_omit() {
            to.field(key, &Adapted::<_, Self>::new(value, to.context(), limits));
        }
    }

    fn describe_field(
        _: Option<Option<T>>,
        builder: &mut Builder,
        [key, docs]: [&str; 2],
        limits: &Limits,
    ) -> Field {
        let shape = A::shape(builder, limits);
        builder.omitted_field(key, docs, shape)
    }
}

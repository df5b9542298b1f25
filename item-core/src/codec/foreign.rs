//! Stores fields marked `foreign`, through their types' own serde impls.

use std::marker::PhantomData;

use item_model::{Field, Json, Shape, message_of, nests_deeper_than};
use schemars::{JsonSchema, SchemaGenerator};
use serde::de::{self, DeserializeOwned, DeserializeSeed, MapAccess};
use serde::{Deserializer, Serialize, Serializer, ser};

use super::context::TooDeep;
use super::direct::{Raw, RawText, is_direct};
use super::probe::Probe;
use super::{Context, Key, Limits, Reader, Writer};
use crate::describe::Builder;

#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a `foreign` field",
    label = "lacks `Serialize`, `Deserialize` or `JsonSchema`",
    note = "implement all three for it, or derive `ItemData` and drop `foreign`"
)]
pub trait Foreign: Sized {
    fn shape(builder: &mut Builder, _: &Limits) -> Shape;

    fn write<S: Serializer>(&self, to: S, cx: &Context, _: &Limits) -> Result<S::Ok, S::Error>;

    fn read<'de, D: Deserializer<'de>>(from: D, _: &Context, _: &Limits) -> Result<Self, D::Error>;

    fn write_field<S: Serializer>(&self, to: &mut Writer<'_, S>, key: Key, _: &Limits) {
        to.field(key, &Checked(self, to.context()));
    }

    fn read_field<'de, A: MapAccess<'de>>(
        slot: &mut Option<Self>,
        from: &mut Reader<'_, 'de, A>,
        _: &Limits,
    );

    fn require<'de, A: MapAccess<'de>>(
        slot: Option<Self>,
        from: &mut Reader<'_, 'de, A>,
        index: usize,
    ) -> Option<Self> {
        from.require(slot, index)
    }

    fn describe_field(
        default: Option<Self>,
        builder: &mut Builder,
        [key, docs]: [&str; 2],
        limits: &Limits,
    ) -> Field {
        let shape = Self::shape(builder, limits);
        let default = default.map(|value| serde_json::to_string(&Checked(&value, &Context::new())));
        let mut field = builder.field(key, docs, shape, default);
        // A foreign hash map writes its keys in another order each run.
        field.default.iter_mut().for_each(Json::sort_keys);
        field
    }
}

#[diagnostic::do_not_recommend]
impl<T: Serialize + DeserializeOwned + JsonSchema> Foreign for T {
    fn shape(builder: &mut Builder, _: &Limits) -> Shape {
        builder.foreign(&T::schema_name(), SchemaGenerator::subschema_for::<T>)
    }

    fn write<S: Serializer>(&self, to: S, cx: &Context, _: &Limits) -> Result<S::Ok, S::Error> {
        let text = self.serialize(Probe).and_then(|()| serde_json::to_string(self));
        let text = text.map_err(ser::Error::custom)?;
        if nests_deeper_than(&text, cx.levels_left()) {
            return Err(ser::Error::custom(TooDeep));
        }
        if is_direct::<S::Error>() { Raw(&text).serialize(to) } else { self.serialize(to) }
    }

    fn read<'de, D: Deserializer<'de>>(from: D, _: &Context, _: &Limits) -> Result<Self, D::Error> {
        OwnImpl(PhantomData).deserialize(from)
    }

    fn read_field<'de, A: MapAccess<'de>>(
        slot: &mut Option<Self>,
        from: &mut Reader<'_, 'de, A>,
        _: &Limits,
    ) {
        from.field(slot, OwnImpl(PhantomData));
    }
}

/// Reads a foreign type. It may use any part of serde, so the direct parser hands its text to serde_json.
struct OwnImpl<T>(PhantomData<T>);

impl<'de, T: DeserializeOwned> DeserializeSeed<'de> for OwnImpl<T> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<T, D::Error> {
        if !is_direct::<D::Error>() {
            return T::deserialize(from);
        }
        serde_json::from_str(RawText.deserialize(from)?)
            .map_err(|error| de::Error::custom(message_of(&error)))
    }
}

struct Checked<'a, T>(&'a T, &'a Context);

impl<T: Foreign> Serialize for Checked<'_, T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.0.write(to, self.1, &Limits::NONE)
    }
}

//! Stores fields marked `foreign`, through their types' own serde impls.

use item_model::{Field, Json, Shape, message_of, nests_deeper_than};
use schemars::{JsonSchema, SchemaGenerator};
use serde::de::{self, DeserializeOwned, DeserializeSeed, MapAccess};
use serde::{Deserializer, Serialize, Serializer, ser};

use super::adapters::{Adapter, by_trait};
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

    fn write_field<S: Serializer>(&self, to: &mut Writer<'_, S>, key: Key, limits: &Limits) {
        AsForeign::write_field(self, to, key, limits);
    }

    fn read_field<'de, A: MapAccess<'de>>(
        slot: &mut Option<Self>,
        from: &mut Reader<'_, 'de, A>,
        limits: &Limits,
    ) {
        AsForeign::read_field(slot, from, limits);
    }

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
        key_and_docs: [&str; 2],
        limits: &Limits,
    ) -> Field {
        let mut field = AsForeign::describe_field(default, builder, key_and_docs, limits);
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
        if !is_direct::<D::Error>() {
            return T::deserialize(from);
        }
        // The type may use any part of serde, so the direct parser hands its text to serde_json.
        serde_json::from_str(RawText.deserialize(from)?)
            .map_err(|error| de::Error::custom(message_of(&error)))
    }
}

by_trait! {
    /// Stores a `foreign` type through its own serde impls.
    AsForeign: Foreign {}
}

//! Fields marked `foreign`: the methods of `FieldType`, by way of the type's own serde impls.

use std::marker::PhantomData;

use item_model::{Field, Json, Shape, nests_deeper_than};
use schemars::{JsonSchema, SchemaGenerator};
use serde::de::{DeserializeOwned, MapAccess};
use serde::{Deserializer, Serialize, Serializer, ser};

use super::context::TooDeep;
use super::probe::Probe;
use super::{Context, Limits, Reader, Writer};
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

    fn write_field<S: Serializer>(&self, to: &mut Writer<'_, S>, _: &Limits) {
        to.field(&Checked(self, to.context()));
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
        if nests_deeper_than(&text.map_err(ser::Error::custom)?, cx.levels_left()) {
            return Err(ser::Error::custom(TooDeep));
        }
        self.serialize(to)
    }

    fn read<'de, D: Deserializer<'de>>(from: D, _: &Context, _: &Limits) -> Result<Self, D::Error> {
        T::deserialize(from)
    }

    fn read_field<'de, A: MapAccess<'de>>(
        slot: &mut Option<Self>,
        from: &mut Reader<'_, 'de, A>,
        _: &Limits,
    ) {
        from.field(slot, PhantomData);
    }
}

struct Checked<'a, T>(&'a T, &'a Context);

impl<T: Foreign> Serialize for Checked<'_, T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.0.write(to, self.1, &Limits::NONE)
    }
}

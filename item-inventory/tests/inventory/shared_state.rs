//! A module that changes outside any transaction, which only a `foreign` field can.

use std::borrow::Cow;
use std::sync::{Arc, Mutex};

use item_core::StateModule;
use item_inventory::*;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::common::*;

#[derive(Clone, Debug)]
struct Shared(Arc<Mutex<f64>>);

impl Shared {
    fn new(value: f64) -> Shared {
        Shared(Arc::new(value.into()))
    }

    fn get(&self) -> f64 {
        *self.0.lock().unwrap()
    }
}

impl PartialEq for Shared {
    fn eq(&self, other: &Shared) -> bool {
        self.get() == other.get()
    }
}

impl Serialize for Shared {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.get().serialize(to)
    }
}

impl<'de> Deserialize<'de> for Shared {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Shared, D::Error> {
        f64::deserialize(from).map(Shared::new)
    }
}

impl JsonSchema for Shared {
    fn schema_name() -> Cow<'static, str> {
        "Shared".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        f64::json_schema(generator)
    }
}

#[derive(Clone, Debug, PartialEq, StateModule)]
struct Gauge {
    #[item(foreign)]
    level: Shared,
}

#[test]
fn a_module_spoilt_from_outside_stops_no_packet_and_a_save_names_it_until_it_is_replaced() {
    let (mut world, [pack]) = with([ContainerSpec::list(4)]);
    let (rock, level) = (create(&mut world, "rock", 1, pack), Shared::new(1.0));
    let gauge = Gauge { level: level.clone() };
    world.transact(|tx| tx.edit_item(rock, |item| Ok(item.add(gauge).map(drop)?))).unwrap();
    *level.0.lock().unwrap() = f64::NAN;

    assert!(Link::new(&mut world).replica.item(rock).unwrap().modules().is_empty());
    let error = world.unload(ANN).unwrap_err().to_string();
    assert!(error.starts_with(&format!("item {rock}: cannot save Gauge: level")), "{error}");

    world.transact(|tx| tx.edit(rock, |gauge: &mut Gauge| gauge.level = Shared::new(2.0))).unwrap();
    assert!(saved(&world).contains(r#""level":2"#));
}

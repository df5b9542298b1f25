//! Takes the text of a value from serde_json, also where serde has buffered that value.
//!
//! Under `flatten`, and in an untagged or internally tagged enum, serde reads ahead into a buffer of its
//! own, which has no text. `RawValue` fails there, so the buffered value is printed again.

use std::fmt;

use item_model::Json;
use serde::de::{self, DeserializeSeed, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, forward_to_deserialize_any};
use serde_json::Value;
use serde_json::value::RawValue;

pub(super) struct Verbatim;

impl<'de> DeserializeSeed<'de> for Verbatim {
    type Value = Box<RawValue>;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<Box<RawValue>, D::Error> {
        Box::deserialize(MaybeBuffered(from))
    }
}

/// A deserializer for `RawValue`, which asks for a newtype with a special name. serde_json answers that with a map, and
/// serde's buffer with the value itself.
struct MaybeBuffered<D>(D);

impl<'de, D: Deserializer<'de>> Deserializer<'de> for MaybeBuffered<D> {
    type Error = D::Error;

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        self.0.deserialize_newtype_struct(name, RawOrBuffered { name, visitor })
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.0.deserialize_any(visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit
        unit_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

struct RawOrBuffered<V> {
    name: &'static str,
    visitor: V,
}

impl<'de, V: Visitor<'de>> Visitor<'de> for RawOrBuffered<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.visitor.expecting(f)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<V::Value, A::Error> {
        self.visitor.visit_map(map)
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, buffer: D) -> Result<V::Value, D::Error> {
        let value = Value::deserialize(buffer)?;
        if let Some(number) = rounded(&value) {
            return Err(de::Error::custom(format_args!(
                "serde has rounded a long number to {number}, as it does under `flatten` and in a \
                tagged or untagged enum; its feature `arbitrary_precision` makes serde_json keep it"
            )));
        }
        value.deserialize_newtype_struct(self.name, self.visitor).map_err(de::Error::custom)
    }
}

/// Finds a number that looks like a rounded long integer: it is past 64 bits, and uses all the digits of a double.
fn rounded(value: &Value) -> Option<&Value> {
    match value {
        Value::Array(elements) => elements.iter().find_map(rounded),
        Value::Object(members) => members.values().find_map(rounded),
        Value::Number(number) if number.is_f64() => {
            let double = number.as_f64()?;
            let fills_a_double = format!("{double:.14e}").parse() != Ok(double);
            (is_past_64_bits(double) && fills_a_double).then_some(value)
        }
        _ => None,
    }
}

/// Refuses text with a number past 64 bits that a `Value` would round.
pub(super) fn verify_value_holds(text: &str) -> Result<(), String> {
    let mut waiting = Vec::from_iter(Json::parse(text));
    while let Some(json) = waiting.pop() {
        match json {
            Json::Array(elements) => waiting.extend(elements),
            Json::Object(members) => waiting.extend(members.into_iter().map(|(_, value)| value)),
            Json::Number(ref digits) if digits.parse().is_ok_and(is_past_64_bits) => {
                let held = digits.parse::<Value>().map(|held| Json::Number(held.to_string()));
                if !held.is_ok_and(|held| held == json) {
                    return Err(format!("a `Value` would round {digits}; write the JSON as text"));
                }
            }
            _ => {}
        }
    }
    Ok(())
}

fn is_past_64_bits(double: f64) -> bool {
    double.abs() >= 2f64.powi(63)
}

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;
use std::sync::Arc;

use item_model::{Json, NO_NUL, Shape, nests_deeper_than};
use serde::{Deserializer, Serializer, de, ser};

use super::ParseError;
use crate::codec::bridge::serde_and_schemars;
use crate::codec::{Context, FieldType, Limits, TooDeep, deserialize_text, serialize_text};
use crate::describe::Builder;

/// Any JSON value, with every digit of its numbers. The default is `null`.
///
/// Two are equal as in `jsonb`: numbers by value, and keys in any order. `Ord` agrees with that, and means
/// nothing else.
///
/// ```
/// use item_core::RawJson;
///
/// let extra: RawJson = r#"{"seed": 123456789012345678901234567890}"#.parse()?;
/// assert_eq!(extra.as_str(), r#"{"seed":123456789012345678901234567890}"#);
/// assert_eq!(RawJson::from(serde_json::json!([1.0])), "[1]".parse()?);
/// # Ok::<(), item_core::ParseError>(())
/// ```
#[derive(Clone)]
pub struct RawJson(Arc<str>);

impl RawJson {
    /// The JSON, with sorted keys and no white space.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    fn identity(&self) -> String {
        Json::parse(&self.0).map_or_else(|_| self.to_string(), |json| json.identity())
    }

    fn check(&self, cx: &Context) -> Result<(), String> {
        if nests_deeper_than(&self.0, cx.levels_left()) {
            return Err(TooDeep.to_string());
        }
        // In this text a NUL is always `\u0000`, and a literal backslash is always doubled.
        match self.0.split(r"\\").any(|part| part.contains(r"\u0000")) {
            true => Err(format!("expected {NO_NUL}")),
            false => Ok(()),
        }
    }
}

impl FromStr for RawJson {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<RawJson, ParseError> {
        let mut json = Json::parse(text).map_err(|_| ParseError::new("JSON", text))?;
        json.sort_keys();
        Ok(RawJson(json.to_string().into()))
    }
}

impl From<serde_json::Value> for RawJson {
    fn from(mut value: serde_json::Value) -> RawJson {
        value.sort_all_objects();
        RawJson(value.to_string().into())
    }
}

impl Default for RawJson {
    fn default() -> RawJson {
        RawJson("null".into())
    }
}

impl fmt::Display for RawJson {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for RawJson {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "RawJson({self})")
    }
}

impl Ord for RawJson {
    fn cmp(&self, other: &RawJson) -> Ordering {
        if self.0 == other.0 { Ordering::Equal } else { self.identity().cmp(&other.identity()) }
    }
}

impl PartialOrd for RawJson {
    fn partial_cmp(&self, other: &RawJson) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for RawJson {
    fn eq(&self, other: &RawJson) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for RawJson {}

impl Hash for RawJson {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

impl FieldType for RawJson {
    const NULLABLE: bool = true;

    fn shape(builder: &mut Builder, limits: &Limits) -> Shape {
        builder.raw(limits.raw_schema)
    }

    fn write<S: Serializer>(&self, to: S, cx: &Context, _: &Limits) -> Result<S::Ok, S::Error> {
        self.check(cx).map_err(ser::Error::custom)?;
        serialize_text(&self.0, to)
    }

    fn read<'de, D: Deserializer<'de>>(
        from: D,
        cx: &Context,
        _: &Limits,
    ) -> Result<Self, D::Error> {
        let value: RawJson = deserialize_text(from)?.parse().map_err(de::Error::custom)?;
        value.check(cx).map_err(de::Error::custom).map(|()| value)
    }
}

serde_and_schemars!(RawJson);

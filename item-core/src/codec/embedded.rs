//! JSON text inside another document.

use std::any::type_name;
use std::borrow::Cow;

use serde::de::DeserializeSeed;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

use super::direct::{Raw, RawText, is_direct};
use super::verbatim::{Verbatim, verify_value_holds};

/// Embeds JSON text: as itself in JSON, and as a string in any other format.
#[inline]
pub fn serialize_text<S: Serializer>(json: &str, to: S) -> Result<S::Ok, S::Error> {
    if is_direct::<S::Error>() {
        return Raw(json).serialize(to);
    }
    if to.is_human_readable() && is_json::<S::Error>() {
        let raw: &RawValue = serde_json::from_str(json).map_err(serde::ser::Error::custom)?;
        if typeid::of::<S::Ok>() == typeid::of::<serde_json::Value>() {
            verify_value_holds(json).map_err(serde::ser::Error::custom)?;
        }
        return raw.serialize(to);
    }
    to.serialize_str(json)
}

#[inline]
pub fn deserialize_text<'de, D: Deserializer<'de>>(from: D) -> Result<Cow<'de, str>, D::Error> {
    if is_direct::<D::Error>() {
        return RawText.deserialize(from).map(Cow::Borrowed);
    }
    if from.is_human_readable() && is_json::<D::Error>() {
        return Verbatim.deserialize(from).map(|raw| Box::<str>::from(raw).into_string().into());
    }
    String::deserialize(from).map(Cow::Owned)
}

/// Whether `E` is the error type of serde_json, the only other format that takes raw text. serde has no way to ask for
/// the format. erased-serde hides the format, and is assumed to wrap JSON, as it does under typetag.
pub(super) fn is_json<E>() -> bool {
    typeid::of::<E>() == typeid::of::<serde_json::Error>()
        // Only its name can identify a type of a crate that is not a dependency.
        || type_name::<E>().starts_with("erased_serde::")
}

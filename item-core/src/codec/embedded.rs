//! JSON text inside another document.

use std::any::type_name;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

/// Embeds JSON text: as itself in JSON, and as a string in any other format.
pub(crate) fn serialize_text<S: Serializer>(json: String, to: S) -> Result<S::Ok, S::Error> {
    if to.is_human_readable() && is_json::<S::Error>() {
        return RawValue::from_string(json).map_err(serde::ser::Error::custom)?.serialize(to);
    }
    to.serialize_str(&json)
}

pub(crate) fn deserialize_text<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    if from.is_human_readable() && is_json::<D::Error>() {
        return Box::<RawValue>::deserialize(from).map(|raw| Box::<str>::from(raw).into());
    }
    String::deserialize(from)
}

/// Tells serde_json, which alone takes raw text, by its error type, since serde has no way to ask.
/// erased-serde hides the format, and is taken for JSON, as it is under typetag.
pub(super) fn is_json<E>() -> bool {
    type_name::<E>() == type_name::<serde_json::Error>()
        || type_name::<E>().starts_with("erased_serde::")
}

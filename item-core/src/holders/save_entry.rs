use std::collections::BTreeMap;

use item_model::{DATA_KEY, Envelope, Json, MAX_DEPTH, NAME_KEY, nests_deeper_than};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

use crate::LoadError;
use crate::codec::{deserialize_text, serialize_text};

/// One entry of a saved list, as text: a name and its `Data`.
///
/// A held entry may be too broken to have either, and is still carried whole.
///
/// ```
/// use item_core::SaveEntry;
///
/// let entry = SaveEntry::new("Soulbound", r#"{"schemaVersion":1}"#)?;
/// assert_eq!(entry.name(), Some("Soulbound"));
/// assert_eq!(entry.json(), r#"{"StructName":"Soulbound","Data":{"schemaVersion":1}}"#);
/// # Ok::<(), item_core::LoadError>(())
/// ```
#[derive(Clone, Debug)]
pub struct SaveEntry {
    name: Option<String>,
    raw: Box<RawValue>,
}

impl SaveEntry {
    /// An entry from a type's name and the JSON of its `Data`.
    ///
    /// # Errors
    ///
    /// If `data` is not JSON, or nests too deeply.
    pub fn new(name: &str, data: &str) -> Result<SaveEntry, LoadError> {
        let data: &RawValue = serde_json::from_str(data)?;
        SaveEntry::parse(format!("{{{NAME_KEY:?}:{},{DATA_KEY:?}:{data}}}", Json::from(name)))
    }

    pub(super) fn parse(text: String) -> Result<SaveEntry, LoadError> {
        if nests_deeper_than(&text, MAX_DEPTH - 1) {
            return Err(LoadError::TooDeep);
        }
        let raw = RawValue::from_string(text)?;
        Ok(SaveEntry { name: Envelope::open(&raw).name, raw })
    }

    /// The `StructName`.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The JSON of the `Data`.
    pub fn data(&self) -> Option<&str> {
        let members: BTreeMap<String, &RawValue> = serde_json::from_str(self.json()).ok()?;
        let in_any_case = || members.iter().find(|(key, _)| key.eq_ignore_ascii_case(DATA_KEY));
        members.get_key_value(DATA_KEY).or_else(in_any_case).map(|(_, data)| data.get())
    }

    /// The whole entry.
    pub fn json(&self) -> &str {
        self.raw.get()
    }
}

impl PartialEq for SaveEntry {
    fn eq(&self, other: &SaveEntry) -> bool {
        self.json() == other.json()
    }
}

impl Eq for SaveEntry {}

impl Serialize for SaveEntry {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        serialize_text(self.json(), to)
    }
}

impl<'de> Deserialize<'de> for SaveEntry {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<SaveEntry, D::Error> {
        SaveEntry::parse(deserialize_text(from)?.into_owned()).map_err(serde::de::Error::custom)
    }
}

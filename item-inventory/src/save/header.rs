//! Reads a save's `format` key, the only key that every format has.

use std::fmt;

use serde::Deserializer as _;
use serde::de::{IgnoredAny, MapAccess, Visitor};

use super::SaveFileError;
use super::format::FORMAT;

/// Refuses a save of a newer format, even if the text is damaged or ends after that key.
pub(super) fn refuse_newer(text: &str) -> Result<(), SaveFileError> {
    let mut format = None;
    // The visitor stops at the key, so the deserializer's error about the unread rest is expected.
    _ = serde_json::Deserializer::from_str(text).deserialize_map(FindFormat(&mut format));
    match format {
        Some(format) if format > FORMAT => Err(SaveFileError::NewerFormat { file: None, format }),
        _ => Ok(()),
    }
}

struct FindFormat<'a>(&'a mut Option<u32>);

impl<'de> Visitor<'de> for FindFormat<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a save")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut save: A) -> Result<(), A::Error> {
        while let Some(key) = save.next_key::<String>()? {
            if key == "format" {
                *self.0 = Some(save.next_value()?);
                break;
            }
            save.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }
}

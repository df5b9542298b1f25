//! The text of an input or output: JSON as the case has it, or `{"$text": [..]}` expanded.

use serde::Deserialize;
use serde_json::value::RawValue;

#[derive(Deserialize)]
#[serde(untagged)]
enum Part {
    Text(String),
    Repeated(usize, String),
    Byte(u8),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Parts {
    #[serde(rename = "$text")]
    parts: Vec<Part>,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub(crate) enum Encoding {
    #[default]
    #[serde(rename = "utf-8")]
    Utf8,
    #[serde(rename = "utf-16le")]
    Utf16Le,
    #[serde(rename = "utf-16be")]
    Utf16Be,
}

pub(crate) fn expand(json: &RawValue) -> serde_json::Result<Vec<u8>> {
    if !json.get().contains(r#""$text""#) {
        return Ok(json.get().replace('\n', " ").into_bytes());
    }
    let Parts { parts } = serde_json::from_str(json.get())?;
    let parts = parts.into_iter().map(|part| match part {
        Part::Text(text) => text.into_bytes(),
        Part::Repeated(times, text) => text.repeat(times).into_bytes(),
        Part::Byte(byte) => vec![byte],
    });
    Ok(parts.collect::<Vec<_>>().concat())
}

impl Encoding {
    pub fn encode(self, utf8: Vec<u8>) -> Vec<u8> {
        let order = match self {
            Encoding::Utf8 => return utf8,
            Encoding::Utf16Le => u16::to_le_bytes,
            Encoding::Utf16Be => u16::to_be_bytes,
        };
        String::from_utf8_lossy(&utf8).encode_utf16().flat_map(order).collect()
    }
}

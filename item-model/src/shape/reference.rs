//! The `$ref`s to the definitions of a schema.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const DEFINITIONS: &str = "#/definitions/";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'_').remove(b'-').remove(b':');

/// The `$ref` to the definition of that name.
pub fn reference(name: &str) -> String {
    format!("{DEFINITIONS}{}", utf8_percent_encode(name, ESCAPED))
}

/// The name of the definition that a `$ref` points to.
pub fn referent(reference: &str) -> Option<String> {
    Some(percent_decode_str(reference.strip_prefix(DEFINITIONS)?).decode_utf8().ok()?.into_owned())
}

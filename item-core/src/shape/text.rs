//! The strings that have a syntax: each as a check, a pattern and words, side by side.

use super::numbers::{integer_from_text, range_pattern};

/// PostgreSQL's `jsonb` refuses NUL.
pub const NO_NUL_PATTERN: &str = r"^[^\x00]*$";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Text {
    Tag,
    Handle,
    DefinitionId,
    SoftObjectPath,
    Guid,
}

impl Text {
    pub const ALL: [Text; 5] =
        [Text::Tag, Text::Handle, Text::DefinitionId, Text::SoftObjectPath, Text::Guid];

    pub fn name(self) -> &'static str {
        match self {
            Text::Tag => "Tag",
            Text::Handle => "Handle",
            Text::DefinitionId => "DefinitionId",
            Text::SoftObjectPath => "SoftObjectPath",
            Text::Guid => "Guid",
        }
    }

    #[inline]
    pub fn admits(self, text: &str) -> bool {
        match self {
            Text::Tag => is_tag(text),
            Text::Handle => {
                integer_from_text(text).is_some_and(|value| (0..=i64::MAX.into()).contains(&value))
            }
            Text::DefinitionId => !text.is_empty() && text.bytes().all(|byte| byte >= b' '),
            Text::SoftObjectPath => !text.is_empty() && !has_nul(text),
            Text::Guid => {
                text.len() == 32 && text.bytes().all(|b| matches!(b, b'0'..=b'9' | b'A'..=b'F'))
            }
        }
    }

    /// The same rule as `admits`, in the syntax that JavaScript, Python, .NET and Rust share.
    pub fn pattern(self) -> String {
        match self {
            Text::Tag => r#"^[^\x00-\x20.,"']+(\.[^\x00-\x20.,"']+)*$"#.to_owned(),
            Text::Handle => format!("^{}$", range_pattern(&(0..=i64::MAX.into()))),
            Text::DefinitionId => r"^[^\x00-\x1F]+$".to_owned(),
            Text::SoftObjectPath => r"^[^\x00]+$".to_owned(),
            Text::Guid => "^[0-9A-F]{32}$".to_owned(),
        }
    }

    pub fn expected(self) -> &'static str {
        match self {
            Text::Tag => "a tag such as \"A.B\", with no empty segment, space, quote or comma",
            Text::Handle => "a handle: a decimal string below 2^63, such as \"42\"",
            Text::DefinitionId => "a definition id: a string, not empty, with no control character",
            Text::SoftObjectPath => "an object path, or \"None\"",
            Text::Guid => "32 upper-case hex digits",
        }
    }
}

#[inline]
pub(crate) fn has_nul(text: &str) -> bool {
    memchr::memchr(0, text.as_bytes()).is_some()
}

#[inline]
fn is_tag(text: &str) -> bool {
    const DOT: u8 = 1;
    const FORBIDDEN: u8 = 2;
    const CLASSES: [u8; 256] = {
        let (mut classes, mut byte) = ([0; 256], 0);
        while byte < 128 {
            classes[byte as usize] = match byte {
                b'.' => DOT,
                0..=b' ' | b',' | b'"' | b'\'' => FORBIDDEN,
                _ => 0,
            };
            byte += 1;
        }
        classes
    };
    // A dot is a flaw only after a dot, and the text counts as lying between two.
    let (mut previous, mut flaws) = (DOT, 0);
    for byte in text.bytes() {
        let class = CLASSES[usize::from(byte)];
        flaws |= class & (previous | FORBIDDEN);
        previous = class;
    }
    flaws | previous == 0
}

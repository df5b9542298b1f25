//! The spellings of a value that load as that value.

use crate::json::Json;

/// Which spellings of a key or a value a migration finds. Numbers always compare by value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Matching {
    /// Only the value itself, as for a string.
    Exact,
    /// In any ASCII case, as for a tag or the key of a struct.
    AnyCase,
    /// In any ASCII case, with or without `EEnumName::`.
    Variant,
    /// Also as a decimal string.
    Integer,
}

impl Matching {
    /// The word for each in `as = ".."`. The key of a struct is a `field`, which matches as a tag does.
    pub(crate) const WORDS: [(&str, Matching); 5] = [
        ("exact", Matching::Exact),
        ("tag", Matching::AnyCase),
        ("field", Matching::AnyCase),
        ("variant", Matching::Variant),
        ("integer", Matching::Integer),
    ];

    /// Its word in `as = ".."`, for a value.
    pub fn word(self) -> &'static str {
        Matching::WORDS.iter().find(|(_, own)| *own == self).map_or("", |(word, _)| word)
    }

    /// Whether `value` is a spelling of `wanted`.
    pub fn matches(self, value: &Json, wanted: &Json) -> bool {
        match (self, value, wanted) {
            (Matching::AnyCase, Json::String(value), Json::String(wanted)) => {
                value.eq_ignore_ascii_case(wanted)
            }
            (Matching::Variant, Json::String(value), Json::String(wanted)) => {
                spells_variant(value, wanted)
            }
            (Matching::Integer, Json::String(value), Json::Number(_)) => {
                integer_from_text(value).is_some_and(|value| Some(value) == wanted.as_integer())
            }
            _ => value == wanted,
        }
    }
}

/// Whether `text` is `name` in any ASCII case, with or without an `EEnumName::` before it.
///
/// Every character outside ASCII counts as a letter there, since no two runtimes have the same
/// Unicode tables.
pub fn spells_variant(text: &str, name: &str) -> bool {
    text.eq_ignore_ascii_case(name)
        || text.split_once("::").is_some_and(|(scope, rest)| {
            let is_in_name = |c: char| !c.is_ascii() || c.is_ascii_alphanumeric() || c == '_';
            !scope.is_empty() && scope.chars().all(is_in_name) && rest.eq_ignore_ascii_case(name)
        })
}

/// The name in `(TagName="A.B")`, which is how Unreal writes a tag as the key of a map.
pub(crate) fn exported_tag(text: &str) -> Option<&str> {
    const START: &str = "(TagName=\"";
    let (start, rest) = text.split_at_checked(START.len())?;
    rest.strip_suffix("\")").filter(|_| start.eq_ignore_ascii_case(START))
}

/// Whether a step takes the key `text` for `key`: in any ASCII case, or as an exported tag.
pub(crate) fn spells_key(text: &str, key: &str) -> bool {
    text.eq_ignore_ascii_case(key)
        || exported_tag(text).is_some_and(|tag| tag.eq_ignore_ascii_case(key))
}

/// Reads an integer in its one decimal spelling: no plus sign, no leading zero, no `-0`.
#[inline]
pub fn integer_from_text(text: &str) -> Option<i128> {
    match text.as_bytes() {
        // Most fit 64 bits, which are much quicker to read.
        [b'0'] | [b'1'..=b'9', ..] if text.len() <= 19 => text.parse::<u64>().ok().map(i128::from),
        [b'1'..=b'9', ..] | [b'-', b'1'..=b'9', ..] => text.parse().ok(),
        _ => None,
    }
}

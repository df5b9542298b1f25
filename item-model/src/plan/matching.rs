//! The spellings that a step finds.

use super::Counting;
use crate::json::Json;
use crate::shape::Precision;
use crate::spelling::{integer_from_text, spells_variant};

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
    /// Any number that rounds to the same float.
    Float(Precision),
    /// Any instant or duration with the same nanoseconds.
    Time,
}

impl Matching {
    /// The word for each matching in `as = ".."`. `field` is for the key of a struct, which matches as a tag does.
    pub(crate) const WORDS: [(&str, Matching); 8] = [
        ("exact", Matching::Exact),
        ("tag", Matching::AnyCase),
        ("field", Matching::AnyCase),
        ("variant", Matching::Variant),
        ("integer", Matching::Integer),
        ("f32", Matching::Float(Precision::Single)),
        ("f64", Matching::Float(Precision::Double)),
        ("time", Matching::Time),
    ];

    /// Its word in `as = ".."`, for a value.
    pub fn word(self) -> &'static str {
        Matching::WORDS.iter().find(|(_, own)| *own == self).map_or("", |(word, _)| word)
    }

    /// `Exact`, where it would find no other spelling of `old` that a program writes.
    pub(crate) fn effective(self, old: &Json) -> Matching {
        let has_others = match (self, old) {
            (Matching::AnyCase | Matching::Variant, Json::String(_)) => true,
            (Matching::Integer, _) => old.as_integer().is_some(),
            // Every program prints a small whole number as it is.
            (Matching::Float(precision), Json::Number(text)) => {
                precision.parse(text).is_finite()
                    && old.as_integer().is_none_or(|own| own.unsigned_abs() > 1 << 24)
            }
            (Matching::Time, Json::String(text)) => Counting::nanos_of(text).is_some(),
            _ => false,
        };
        if has_others { self } else { Matching::Exact }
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
            (Matching::Float(precision), Json::Number(value), Json::Number(wanted)) => {
                precision.parse(value) == precision.parse(wanted)
            }
            (Matching::Time, Json::String(value), Json::String(wanted)) => {
                Counting::nanos_of(value).is_some_and(|own| Some(own) == Counting::nanos_of(wanted))
            }
            _ => value == wanted,
        }
    }
}

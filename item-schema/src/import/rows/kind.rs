//! The kinds of value that are counted apart.

use item_model::{Exact, Text, has_nul, integer_from_text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Null,
    Bool,
    /// An `i64` that is not negative.
    Natural,
    Negative,
    /// A `u64` that is no `i64`.
    Huge,
    /// A whole number with a point, such as `15.0`.
    Pointed,
    Fraction,
    List,
    Object,
    /// A string that is valid as this type.
    Valid(Text),
    /// A string that loads as this type, and is not valid.
    Respelled(Text),
    /// An `i64` in a string.
    Digits,
    /// A date and a time with no offset, or with one that RFC 3339 lacks.
    LocalTime,
    /// Any other string that could be a tag.
    Word,
    /// Any other string.
    Prose,
    /// A string with NUL, or a number past a double's range.
    Unstorable,
}

/// The types of JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Family {
    Bool,
    Number,
    String,
    List,
    Object,
}

impl Family {
    pub(super) const ALL: [Family; 5] =
        [Family::Bool, Family::Number, Family::String, Family::List, Family::Object];

    pub(super) fn noun(self) -> &'static str {
        match self {
            Family::Bool => "a boolean",
            Family::Number => "a number",
            Family::String => "a string",
            Family::List => "a list",
            Family::Object => "an object",
        }
    }
}

impl Kind {
    pub(super) fn family(self) -> Option<Family> {
        Some(match self {
            Kind::Null | Kind::Unstorable => return None,
            Kind::Bool => Family::Bool,
            Kind::Natural | Kind::Negative | Kind::Huge | Kind::Pointed | Kind::Fraction => {
                Family::Number
            }
            Kind::List => Family::List,
            Kind::Object => Family::Object,
            _ => Family::String,
        })
    }

    pub(super) fn of_number(text: &str) -> Kind {
        let whole = match integer_from_text(text) {
            Some(whole) => Some(whole),
            None if text.len() < 20 && !text.contains(['e', 'E']) => {
                let is_whole = text.trim_end_matches('0').ends_with(['.', '-']);
                return if is_whole { Kind::Pointed } else { Kind::Fraction };
            }
            None if !text.parse().is_ok_and(f64::is_finite) => return Kind::Unstorable,
            None => Exact::new(text).to_integer(),
        };
        match whole.map(|whole| (i64::try_from(whole), u64::try_from(whole))) {
            Some((Ok(_), Ok(_))) => Kind::Natural,
            Some((Ok(_), Err(_))) => Kind::Negative,
            Some((Err(_), Ok(_))) => Kind::Huge,
            _ => Kind::Fraction,
        }
    }

    /// The length and a few bytes choose the one type to try, since most strings have none.
    pub(super) fn of_string(text: &str) -> Kind {
        let candidate = match text.as_bytes() {
            [b'(', ..] => Some(Text::Tag),
            [_, _, _, _, b'-', _, _, b'-', _, _] => Some(Text::Date),
            [b'0'..=b'9', _, _, _, b'-' | b'.', _, _, b'-' | b'.', ..] => Some(Text::Instant),
            [_, _, _, _, _, _, _, _, b'-', ..] if text.len() == 36 => Some(Text::Uuid),
            [b'+' | b'-', ..] if text.len() == 28 => Some(Text::Timespan),
            all if all.len() == 32 && all.iter().all(u8::is_ascii_hexdigit) => Some(Text::Guid),
            [b'P', b'0'..=b'9' | b'T', ..] => Some(Text::Duration),
            [b'0'..=b'9', .., b':', _, _]
            | [b'0'..=b'9', .., b':', _, _, b'.', _, _, _, _, _, _, _] => Some(Text::Duration),
            _ => None,
        };
        match candidate {
            Some(own) if own.admits(text) && own != Text::Tag => Kind::Valid(own),
            Some(own) if own.read_unreal(text).is_some() => Kind::Respelled(own),
            Some(Text::Instant) if text.get(..19).is_some_and(is_local_time) => Kind::LocalTime,
            _ if integer_from_text(text).is_some_and(|n| i64::try_from(n).is_ok()) => Kind::Digits,
            _ if !Text::Tag.admits(text) => {
                if has_nul(text) {
                    Kind::Unstorable
                } else {
                    Kind::Prose
                }
            }
            _ if looks_like_tag(text) => Kind::Valid(Text::Tag),
            _ => Kind::Word,
        }
    }
}

/// Whether a number is an integer whose digits would change by way of a double.
pub(super) fn is_long_integer(text: &str) -> bool {
    text.len() > f64::DIGITS as usize
        && !text.contains(['.', 'e', 'E'])
        && text.parse().is_ok_and(|double: f64| double.is_finite() && double.to_string() != text)
}

fn is_local_time(text: &str) -> bool {
    Text::Instant.admits(&format!("{text}Z"))
}

/// Whether a valid tag has several segments that start with a capital or a digit, as `Sword.png` does not.
fn looks_like_tag(text: &str) -> bool {
    let starts_well = |part: &str| part.starts_with(|c: char| c.is_uppercase() || c.is_numeric());
    text.starts_with(char::is_uppercase)
        && text.contains('.')
        && !text.contains(['/', ':'])
        && text.split('.').all(starts_well)
}

//! The rules for the names of types and keys, and identifiers from names that can be any text.

use std::collections::HashSet;

use heck::{ToSnakeCase, ToUpperCamelCase};

use crate::format::VERSION_KEY;
use crate::shape::RESERVED_PREFIX;
use crate::source::ceil_boundary;

/// Keeps what Rust, C# and TypeScript all allow in an identifier. `fallback` goes before one that
/// would be empty or start with a digit.
fn identifier(text: &str, fallback: &str) -> String {
    let is_allowed = |c: &char| unicode_ident::is_xid_continue(*c) && c.len_utf16() == 1;
    let text: String = text.chars().filter(is_allowed).collect();
    if text.starts_with(unicode_ident::is_xid_start) { text } else { format!("{fallback}{text}") }
}

/// Turns `kebab-case` into `KebabCase`. A name already in that style, such as `HPBonus`, is unchanged.
pub fn pascal_case(text: &str) -> String {
    let is_ready = text.starts_with(char::is_uppercase) && text.chars().all(char::is_alphanumeric);
    identifier(&if is_ready { text.to_owned() } else { text.to_upper_camel_case() }, "N")
}

/// Turns `maxHp` into `max_hp`.
pub fn snake_case(text: &str) -> String {
    identifier(&text.to_snake_case(), "n")
}

/// Hands out each identifier once.
pub struct Scope(HashSet<String>);

impl Scope {
    /// A scope in which the `reserved` names are taken.
    pub fn new<'a>(reserved: impl IntoIterator<Item = &'a str>) -> Scope {
        Scope(reserved.into_iter().map(str::to_owned).collect())
    }

    /// As `claim`, but first cuts the start off a long name, so that the result can name a type.
    pub(crate) fn claim_short(&mut self, wanted: &str) -> String {
        self.claim(&wanted[ceil_boundary(wanted, wanted.len().saturating_sub(90))..])
    }

    /// `wanted`, or else `wanted` with the first free number from 2.
    pub fn claim(&mut self, wanted: &str) -> String {
        let numbered = (2..).map(|number| format!("{wanted}{number}"));
        let mut candidates = [wanted.to_owned()].into_iter().chain(numbered);
        candidates.find(|name| self.0.insert(name.clone())).unwrap_or_default()
    }
}

/// The reason, if `name` cannot name a type. A type's name is also a folder and an identifier.
pub fn error_in_name(name: &str) -> Option<String> {
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-' | '.'));
    let has_clean_ends = !name.starts_with(['.', '-']) && !name.ends_with('.');
    if !is_plain || !has_clean_ends || !(1..=100).contains(&name.len()) {
        return Some(format!(
            "{name:?} cannot name a type: use up to 100 bytes of letters, digits and `_`, with `-` or `.` between them"
        ));
    }
    let is_reserved = name.to_ascii_lowercase().starts_with(RESERVED_PREFIX);
    is_reserved.then(|| {
        format!("{name:?} cannot name a type: names that start with `{RESERVED_PREFIX}` are the library's own")
    })
}

/// For each key of a struct or variant of an enum, the reason if it cannot have that name. With
/// `is_entry`, the keys are those of a module or fragment.
pub fn errors_in_keys<'a>(
    keys: impl Iterator<Item = &'a String>,
    is_entry: bool,
) -> impl Iterator<Item = Option<String>> {
    let mut seen = HashSet::new();
    keys.map(move |key| {
        if key.is_empty() || key.contains('\0') {
            Some(format!("{key:?} cannot be a key or variant, since it is empty or holds NUL"))
        } else if key == "__proto__" {
            Some(format!("{key:?} cannot be a key or variant, since JavaScript mishandles it"))
        } else if is_entry && key.eq_ignore_ascii_case(VERSION_KEY) {
            Some(format!("the key {key:?} is taken by the entry's version"))
        } else if !seen.insert(key.to_ascii_lowercase()) {
            Some(format!("{key:?} occurs twice, ignoring case as Unreal does"))
        } else {
            None
        }
    })
}

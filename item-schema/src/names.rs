//! Identifiers from names that can be any text.

use std::collections::HashSet;

use heck::{ToSnakeCase, ToUpperCamelCase};

/// Keeps what Rust, C# and TypeScript all allow in an identifier. `fallback` goes before one that
/// would be empty or start with a digit.
fn identifier(text: &str, fallback: &str) -> String {
    let is_allowed = |c: &char| unicode_ident::is_xid_continue(*c) && c.len_utf16() == 1;
    let text: String = text.chars().filter(is_allowed).collect();
    if text.starts_with(unicode_ident::is_xid_start) { text } else { format!("{fallback}{text}") }
}

/// `kebab-case` as `KebabCase`. A name that is in this style already, as `HPBonus` is, stays.
pub(crate) fn pascal_case(text: &str) -> String {
    let is_ready = text.starts_with(char::is_uppercase) && text.chars().all(char::is_alphanumeric);
    identifier(&if is_ready { text.to_owned() } else { text.to_upper_camel_case() }, "N")
}

pub(crate) fn snake_case(text: &str) -> String {
    identifier(&text.to_snake_case(), "n")
}

/// Hands out each identifier once.
pub(crate) struct Scope(HashSet<String>);

impl Scope {
    pub(crate) fn new<'a>(reserved: impl IntoIterator<Item = &'a str>) -> Scope {
        Scope(reserved.into_iter().map(str::to_owned).collect())
    }

    /// As `claim`, from no more of the end of `wanted` than leaves it a valid name of a type.
    pub(crate) fn claim_short(&mut self, wanted: &str) -> String {
        self.claim(&wanted[wanted.ceil_char_boundary(wanted.len().saturating_sub(90))..])
    }

    /// `wanted`, or else `wanted` with the first free number from 2.
    pub(crate) fn claim(&mut self, wanted: &str) -> String {
        let numbered = (2..).map(|number| format!("{wanted}{number}"));
        let mut candidates = [wanted.to_owned()].into_iter().chain(numbered);
        candidates.find(|name| self.0.insert(name.clone())).unwrap_or_default()
    }
}

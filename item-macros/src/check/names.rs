//! Names on the wire.

use crate::errors::Errors;
use crate::model::{Container, Name};

const MAX_NAME_BYTES: usize = 100;

/// A type's name is also a folder, a `$ref` and an identifier in other languages.
pub fn type_name(container: &Container, errors: &mut Errors) {
    let Name { text, span } = &container.name;
    let starts_with = |prefix: &str| text.to_ascii_lowercase().starts_with(prefix);
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c))
        && !text.starts_with(['.', '-'])
        && !text.ends_with('.');

    if !is_plain || !(1..=MAX_NAME_BYTES).contains(&text.len()) {
        let message = format!(
            "a type's name is also a folder's; use up to {MAX_NAME_BYTES} bytes of letters, digits and `_`, with `-` or `.` between them"
        );
        errors.at(*span, message);
    } else if starts_with("item.") {
        errors.at(*span, "names that start with `item.` are the library's own; choose another");
    } else if container.stored.is_some() && starts_with("std") {
        let message = "names that start with `Std` are reserved for the library's fragments; choose another with `#[item(name = \"..\")]`";
        errors.at(*span, message);
    }
}

/// Checks the keys of one struct, or the variants of one enum.
pub fn keys<'a>(
    names: impl Iterator<Item = &'a Name>,
    noun: &str,
    is_stored: bool,
    errors: &mut Errors,
) {
    const RENAME: &str = "`#[item(rename = \"..\")]`";
    let mut seen: Vec<&str> = Vec::new();
    for Name { text, span } in names {
        let message = match seen.iter().find(|other| other.eq_ignore_ascii_case(text)) {
            _ if text.is_empty() || text.contains('\0') => {
                format!("a {noun} cannot be empty or hold NUL; choose another with {RENAME}")
            }
            _ if text == "__proto__" => {
                format!(
                    "JavaScript mishandles the {noun} \"__proto__\"; choose another with {RENAME}"
                )
            }
            _ if is_stored && text.eq_ignore_ascii_case("schemaVersion") => {
                format!(
                    "the key {text:?} is taken by the entry's version; choose another with {RENAME}"
                )
            }
            Some(other) if other == text => {
                format!("the {noun} {text:?} occurs twice; change one with {RENAME}")
            }
            Some(other) => format!(
                "the {noun}s {other:?} and {text:?} differ only in case, which Unreal does not keep; change one with {RENAME}"
            ),
            None => {
                seen.push(text);
                continue;
            }
        };
        errors.at(*span, message);
    }
}

//! The names in JSON, by the model's rules.

use item_model::{error_in_name, errors_in_keys};

use crate::errors::Errors;
use crate::model::Name;

pub fn type_name(Name { text, span }: &Name, errors: &mut Errors) {
    if let Some(cause) = error_in_name(text) {
        errors.at(*span, cause);
    }
}

/// Checks the keys of one struct, or the variants of one enum.
pub fn keys<'a>(
    names: impl Iterator<Item = &'a Name> + Clone,
    is_stored: bool,
    errors: &mut Errors,
) {
    let causes = errors_in_keys(names.clone().map(|name| &name.text), is_stored);
    for (name, cause) in names.zip(causes) {
        if let Some(cause) = cause {
            errors.at(
                name.span,
                format!("{cause}; choose another name with `#[item(rename = \"..\")]`"),
            );
        }
    }
}

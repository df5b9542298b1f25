//! What `tag`, `integer` and `numbered` ask of an enum's variants.

use super::names;
use crate::errors::Errors;
use crate::model::{Codec, Data, Form, Variant};

pub fn check(variants: &mut [Variant], form: &mut Form, errors: &mut Errors) {
    let with_data = variants.iter_mut().filter_map(|one| Some((&one.ident, one.data.as_mut()?)));
    match form {
        Form::Named => {}
        Form::Numbered(_) => {
            for (variant, _) in with_data.take(1) {
                errors.on(
                    variant,
                    "with `numbered` a variant has no data; remove its fields, or the option",
                );
                *form = Form::Named;
            }
        }
        Form::Integer(_) => {
            for (variant, _) in with_data.take(1) {
                errors.on(
                    variant,
                    "with `integer` a variant is only a number; remove its fields, or the option",
                );
                *form = Form::Named;
            }
        }
        Form::Tagged(tag) => {
            names::keys([&*tag].into_iter(), false, errors);
            for (variant, data) in with_data {
                match data {
                    Data::Fields(fields) => {
                        let saved = fields.iter().filter(|field| field.is_saved());
                        for field in
                            saved.filter(|field| field.key.text.eq_ignore_ascii_case(&tag.text))
                        {
                            errors.at(field.key.span, "this key is taken by the tag; choose another with `#[item(rename = \"..\")]`");
                        }
                    }
                    // The compiler checks that the field is a struct.
                    Data::Newtype(field) if field.codec == Codec::Own => {}
                    Data::Refused => {}
                    _ => {
                        errors.on(
                            variant,
                            "with `tag`, a variant is an object; give its fields names",
                        );
                        *data = Data::Refused;
                    }
                }
            }
        }
    }
}

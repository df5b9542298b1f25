//! What `tag`, `integer` and `numbered` ask of an enum's variants.

use super::names;
use crate::errors::Errors;
use crate::model::{Codec, Data, Form, Variant};

pub fn check(variants: &mut [Variant], form: &mut Form, errors: &mut Errors) {
    let mut with_data =
        variants.iter_mut().filter_map(|one| Some((&one.ident, one.data.as_mut()?)));
    match form {
        Form::Named => {}
        Form::Numbered(_) | Form::Integer(_) => {
            let Some((variant, _)) = with_data.next() else { return };
            let rule = match form {
                Form::Numbered(_) => "with `numbered` a variant has no data",
                _ => "with `integer` a variant is only a number",
            };
            errors.on(variant, format!("{rule}; remove its fields, or the option"));
            *form = Form::Named;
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

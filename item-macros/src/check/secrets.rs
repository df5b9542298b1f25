//! `visible` and `visible_if` on a field.

use item_model::{Pattern, nearest};
use syn::{Lit, Member};

use crate::errors::Errors;
use crate::model::{Audience, Derive, Fallback, Field, is_type, literal};

pub fn check(fields: &mut [Field], derive: Derive, errors: &mut Errors) {
    for index in 0..fields.len() {
        if errors.keep(verify(&fields[index], fields, derive)).is_none() {
            fields[index].secret = None;
        }
    }
}

fn verify(field: &Field, siblings: &[Field], derive: Derive) -> syn::Result<()> {
    let Some(secret) = &field.secret else { return Ok(()) };
    let refuse = |message: &str| Err(syn::Error::new(secret.span, message));
    if derive == Derive::Fragment {
        return refuse(
            "every client has the catalog, so a fragment hides nothing; keep the secret in a state module",
        );
    }
    if empty_default_breaks_pattern(field) {
        return refuse(
            "a client sees this field's default, which its pattern does not match; give it another with `default = ..`",
        );
    }
    let Some(flag) = &secret.flag else { return Ok(()) };
    if secret.audience == Audience::Server {
        return refuse(
            "no client sees a field with `visible = \"server\"`, whatever `visible_if` says; remove one",
        );
    }
    let is_bool = |field: &Field| is_type(&field.ty, "bool");
    let message = match siblings.iter().find(|sibling| sibling.is_named(flag)) {
        _ if field.is_named(flag) => {
            "a field cannot reveal itself; name another `bool` field beside it".to_owned()
        }
        Some(sibling) if is_bool(sibling) => return Ok(()),
        Some(_) => format!("`visible_if` needs a field of type `bool`, and `{flag}` has another"),
        None => {
            let flags = siblings.iter().filter(|sibling| is_bool(sibling));
            let names: Vec<String> = flags.filter_map(name).collect();
            match nearest(&flag.to_string(), names.iter().map(String::as_str)) {
                Some(nearest) => {
                    format!("there is no field `{flag}` here; did you mean `{nearest}`?")
                }
                None => {
                    format!("there is no field `{flag}` here; name a `bool` field beside this one")
                }
            }
        }
    };
    Err(syn::Error::new(flag.span(), message))
}

fn name(field: &Field) -> Option<String> {
    if let Member::Named(name) = &field.member { Some(name.to_string()) } else { None }
}

/// Whether clients would see an empty string that the pattern refuses. The compiler checks the other limits, since they
/// may be constants.
fn empty_default_breaks_pattern(field: &Field) -> bool {
    let Some(limit) = &field.limits.pattern else { return false };
    let Some(Lit::Str(pattern)) = literal(&limit.value) else { return false };
    matches!(field.default, None | Some(Fallback::Type))
        && is_type(&field.ty, "String")
        && Pattern::new(&pattern.value()).is_ok_and(|pattern| !pattern.admits(""))
}

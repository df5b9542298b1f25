//! The fields of a struct or variant.

use heck::{ToLowerCamelCase, ToUpperCamelCase};
use item_model::{Shape, Unit};
use proc_macro2::Span;
use syn::Member;
use syn::ext::IdentExt;
use syn::spanned::Spanned;

use super::options::Options;
use super::setting::Place;
use super::{docs, values};
use crate::errors::Errors;
use crate::model::{Audience, Codec, Data, Fallback, Field, Limits, Name, Secret, is_type};

/// The struct's options that bear on its fields.
#[derive(Clone, Copy, Default)]
pub struct Inherited {
    pub default: Option<Span>,
    pub unreal: bool,
}

pub fn data(fields: &syn::Fields, inherited: Inherited, errors: &mut Errors) -> Data {
    let mut parsed: Vec<Field> = fields.iter().map(|one| field(one, inherited, errors)).collect();
    match fields {
        syn::Fields::Unnamed(_) if parsed.len() == 1 => Data::Newtype(Box::new(parsed.remove(0))),
        syn::Fields::Unnamed(_) if parsed.len() > Shape::MAX_TUPLE => {
            errors.on(
                fields,
                format!("a tuple can have {} fields; give these names", Shape::MAX_TUPLE),
            );
            Data::Refused
        }
        syn::Fields::Unnamed(_) if parsed.len() > 1 => {
            let attributes = fields.iter().flat_map(|field| &field.attrs);
            for attribute in attributes.filter(|attribute| attribute.path().is_ident("item")) {
                errors.on(attribute, "a position of a tuple has no options; make it a newtype, or give the fields names");
            }
            let position = |(index, field)| Field { member: Member::from(index), ..field };
            let is_plain = |field: &Field| field.codec == Codec::Own && field.via.is_none();
            match parsed.iter().all(is_plain) {
                true => Data::Tuple(parsed.into_iter().enumerate().map(position).collect()),
                false => Data::Refused,
            }
        }
        _ => Data::Fields(parsed),
    }
}

fn field(field: &syn::Field, inherited: Inherited, errors: &mut Errors) -> Field {
    let options =
        Options::parse(&field.attrs, Place::Field { is_named: field.ident.is_some() }, errors);
    let codec = match (options.flag("skip"), options.flag("foreign")) {
        (Some(_), _) => Codec::Skipped,
        (None, Some(_)) => Codec::Foreign,
        (None, None) => Codec::Own,
    };
    for name in options.all().iter().map(|setting| &setting.name) {
        match (codec, name.to_string().as_str()) {
            (Codec::Own, _) | (_, "skip" | "default") | (Codec::Foreign, "foreign" | "rename" | "omit_none" | "visible" | "visible_if") => {}
            (Codec::Foreign, "via") => errors.on(name, "a field has `via` or `foreign`; remove one"),
            (Codec::Skipped, _) => {
                errors.on(name, format!("`{name}` means nothing on a field that is not saved; remove it or `skip`"));
            }
            _ => errors.on(name, format!("`{name}` cannot be checked on a `foreign` field; put the limit in the type's own impls")),
        }
    }

    let is_foreign_option =
        codec == Codec::Foreign && field.ident.is_some() && is_type(&field.ty, "Option");
    let omit_none = options.flag("omit_none").is_some() && codec != Codec::Skipped;
    let default = match (options.value("default"), options.flag("default"), inherited.default) {
        (_, own, _) if omit_none => {
            if let Some(span) = own {
                errors.at(span, "with `omit_none` a missing key is `None`; remove `default`");
            }
            None
        }
        (Some(value), ..) => Some(Fallback::Expr(Box::new(value.clone()))),
        (None, Some(_), _) => Some(Fallback::Type),
        (None, None, Some(span)) => Some(Fallback::Container(span)),
        (None, None, None) => {
            (codec == Codec::Skipped || is_foreign_option).then_some(Fallback::Type)
        }
    };
    let mut limit = |option| options.limit(option, errors).filter(|_| codec == Codec::Own);
    let limits = Limits {
        min: limit("min"),
        max: limit("max"),
        min_len: limit("min_len"),
        max_len: limit("max_len"),
        multiple_of: limit("multiple_of"),
        pattern: limit("pattern"),
        raw_schema: limit("raw_schema"),
    };

    Field {
        member: field.ident.clone().map_or(Member::from(0), Member::Named),
        ty: field.ty.clone(),
        key: options.name("rename", errors).unwrap_or_else(|| key(field, inherited.unreal)),
        docs: docs::text(&field.attrs),
        codec,
        via: options.ty("via").filter(|_| codec == Codec::Own).cloned(),
        omit_none,
        unit: unit(&options, errors),
        is_translated: options.flag("translate").is_some(),
        default,
        limits,
        secret: if codec == Codec::Skipped { None } else { secret(&options, errors) },
    }
}

fn unit(options: &Options, errors: &mut Errors) -> Option<Unit> {
    let Name { text, span } = options.name("unit", errors)?;
    Unit::new(&text).map_err(|cause| errors.at(span, cause)).ok()
}

fn secret(options: &Options, errors: &mut Errors) -> Option<Secret> {
    let span = options.flag("visible").or(options.flag("visible_if"))?;
    let audience = options.value("visible").and_then(|value| values::field_audience(value, errors));
    let flag = options.value("visible_if").and_then(|value| values::field_name(value, errors));
    let is_read = audience.is_some() || flag.is_some();
    is_read.then(|| Secret { audience: audience.unwrap_or(Audience::Everyone), flag, span })
}

fn key(field: &syn::Field, unreal: bool) -> Name {
    let name = field.ident.as_ref().map(|ident| ident.unraw().to_string()).unwrap_or_default();
    let text = if unreal && is_type(&field.ty, "bool") {
        format!("b{}", name.to_upper_camel_case())
    } else {
        name.to_lower_camel_case()
    };
    Name { text, span: field.ident.span() }
}

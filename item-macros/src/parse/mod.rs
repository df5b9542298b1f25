//! From syntax to the model.

mod docs;
mod fields;
mod json;
mod migrations;
mod options;
mod serde_attributes;
mod setting;
mod values;

use heck::ToSnakeCase;
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{DeriveInput, Ident, parse_quote};

use self::fields::Inherited;
use self::options::Options;
use self::setting::{Argument, Place};
use crate::errors::Errors;
use crate::model::{
    Body, Container, Data, Derive, Form, Name, OlderSchema, Stored, Variant, Write,
};

pub fn container(input: &DeriveInput, derive: Derive, errors: &mut Errors) -> Container {
    let has_keys = match &input.data {
        syn::Data::Struct(data) => data.fields.iter().all(|field| field.ident.is_some()),
        _ => false,
    };
    let is_stored = derive != Derive::ItemData;
    let is_enum = matches!(input.data, syn::Data::Enum(_));
    let is_module = derive == Derive::StateModule;
    let place = Place::Type { is_stored, is_module, has_keys, is_enum };
    let options = Options::parse(&input.attrs, place, errors);
    let inherited =
        Inherited { default: options.flag("default"), unreal: options.flag("unreal").is_some() };

    let body = match &input.data {
        syn::Data::Struct(data) if has_keys || !is_stored => {
            Body::Data(fields::data(&data.fields, inherited, errors))
        }
        syn::Data::Enum(data) if !is_stored => enumeration(&input.ident, data, &options, errors),
        syn::Data::Union(data) => {
            errors.on(data.union_token, "a union cannot be saved; use an enum");
            Body::Data(Data::Refused)
        }
        _ => {
            errors.on(&input.ident, needs_named_fields(input, derive));
            Body::Data(Data::Refused)
        }
    };

    Container {
        derive,
        ident: input.ident.clone(),
        visibility: input.vis.clone(),
        generics: input.generics.clone(),
        name: options.name("name", errors).unwrap_or_else(|| name_of(&input.ident)),
        docs: docs::text(&input.attrs),
        krate: options.path("crate", errors).unwrap_or_else(|| parse_quote!(::item_core)),
        body,
        stored: is_stored.then(|| stored(&input.ident, &options, errors)),
    }
}

/// The message for a module or fragment that is an enum or a tuple struct, with the lines to write.
fn needs_named_fields(input: &DeriveInput, derive: Derive) -> String {
    let (name, noun) = (name_of(&input.ident).text, derive.noun());
    let (advice, holder, fields) = match &input.data {
        syn::Data::Struct(data) => {
            let fields = data.fields.iter().enumerate().map(|(index, field)| {
                let number =
                    if data.fields.len() == 1 { String::new() } else { format!("_{index}") };
                let ty = field.ty.to_token_stream().to_string();
                let ty = ty.replace(' ', "").replace(',', ", ").replace(';', "; ");
                format!("    value{number}: {ty},\n")
            });
            ("name its fields", name, fields.collect())
        }
        _ => {
            let suffix = if derive == Derive::Fragment { "Fragment" } else { "State" };
            let field = format!("    value: {name},\n");
            ("derive `ItemData` here, and add", format!("{name}{suffix}"), field)
        }
    };
    format!(
        "{noun} is a struct with named fields, since it is saved as an object; {advice}:\n\n\
        #[derive(Clone, Debug, PartialEq, {derive:?})]\nstruct {holder} {{\n{fields}}}\n"
    )
}

fn name_of(ident: &Ident) -> Name {
    Name { text: ident.unraw().to_string(), span: ident.span() }
}

fn stored(ident: &Ident, options: &Options, errors: &mut Errors) -> Stored {
    let accessor = match options.value("accessor") {
        Some(value) => values::accessor(value, errors),
        None => Some(Name { text: name_of(ident).text.to_snake_case(), span: ident.span() }),
    };
    let migrations = options.all().iter().filter_map(|setting| match &setting.argument {
        Argument::List(tokens) => Some(migrations::migration(&setting.name, tokens, errors)),
        _ => None,
    });
    Stored {
        migrations: migrations.collect(),
        version: match options.value("version") {
            Some(value) => values::version(value, errors).map(|version| (version, value.span())),
            None => Some((1, ident.span())),
        },
        write: write(options, errors),
        after_load: options.path("after_load", errors),
        accessor,
        register: options
            .value("register")
            .and_then(|v| values::boolean(v, errors))
            .unwrap_or(true),
        visible: options.value("visible").and_then(|v| values::module_audience(v, errors)),
    }
}

fn write(options: &Options, errors: &mut Errors) -> Option<Write> {
    let schema = match (
        options.flag("write"),
        options.flag("history"),
        options.flag("write_schema"),
    ) {
        // `history` may stay on a type between the releases that need it.
        (None, ..) => return None,
        (Some(span), None, None) => {
            errors.at(span, "to save an older version the game needs its schema; add `history = \"schemas\"`, the schema folder as seen from this crate's `Cargo.toml`");
            return None;
        }
        (_, _, None) => OlderSchema::Folder(options.name("history", errors)?),
        _ => OlderSchema::Text(options.name("write_schema", errors)?),
    };
    let value = options.value("write")?;
    Some(Write { version: values::version(value, errors)?, span: value.span(), schema })
}

fn enumeration(
    ident: &Ident,
    data: &syn::DataEnum,
    options: &Options,
    errors: &mut Errors,
) -> Body {
    if data.variants.is_empty() {
        errors.on(ident, "an enum without variants has no value to save; add a variant");
        return Body::Data(Data::Refused);
    }
    let variants = data.variants.iter().map(|variant| {
        let options = Options::parse(&variant.attrs, Place::Variant, errors);
        let has_data = !matches!(variant.fields, syn::Fields::Unit);
        Variant {
            ident: variant.ident.clone(),
            name: options.name("rename", errors).unwrap_or_else(|| name_of(&variant.ident)),
            docs: docs::text(&variant.attrs),
            data: has_data.then(|| fields::data(&variant.fields, Inherited::default(), errors)),
        }
    });
    let mut variants: Vec<Variant> = variants.collect();
    variants.sort_by_key(|variant| variant.data.is_some());
    let (tag, integer) = (options.name("tag", errors), options.flag("integer"));
    if let (Some(_), Some(span)) = (&tag, integer) {
        errors.at(span, "an enum has `tag` or `integer`; remove one");
    }
    let mut form = tag.map(Form::Tagged).or(integer.map(Form::Integer)).unwrap_or(Form::Named);
    match (&form, options.flag("numbered")) {
        (_, None) => {}
        (Form::Named, Some(span)) => form = Form::Numbered(span),
        (_, Some(span)) => errors.at(
            span,
            "`numbered` is for an enum that is written by name; remove it, or the other option",
        ),
    }
    Body::Enum(variants, form)
}

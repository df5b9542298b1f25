//! Describes, writes and reads what a struct or one variant holds.

use item_model::Json;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::{field, limits, optional, secrets};
use crate::model::{Codec, Data, Field};

fn saved(fields: &[Field]) -> impl Iterator<Item = (Ident, &Field)> {
    let saved = fields.iter().filter(|field| field.is_saved());
    saved.enumerate().map(|(index, field)| (format_ident!("__field{index}"), field))
}

/// The fields that are not saved and that a `visible_if` names.
fn unsaved_flags(fields: &[Field]) -> impl Iterator<Item = (Ident, &Field)> {
    let named = |field: &Field| {
        let mut flags = fields.iter().filter_map(|other| other.secret.as_ref()?.flag.as_ref());
        flags.any(|flag| field.is_named(flag))
    };
    let flags = fields.iter().filter(move |field| !field.is_saved() && named(field));
    flags.enumerate().map(|(index, field)| (format_ident!("__flag{index}"), field))
}

/// The local variable to which `write_arm` binds the field of that name.
fn binding(fields: &[Field], name: &Ident) -> Option<Ident> {
    let mut bound = saved(fields).chain(unsaved_flags(fields));
    bound.find(|(_, field)| field.is_named(name)).map(|(local, _)| local)
}

fn keys(fields: &[Field]) -> TokenStream {
    let keys = saved(fields).map(|(_, field)| &field.key.text);
    quote!(&[#(#keys),*])
}

/// The `Key` constant for a key.
pub fn key(key: &str) -> TokenStream {
    let json = format!(",{}:", Json::from(key));
    quote!(&[#key, #json])
}

/// The `Guesses` for the start of a struct, and then those for after each field.
fn guesses(fields: &[Field]) -> Vec<TokenStream> {
    let written: Vec<_> =
        saved(fields).map(|(_, field)| field.key.text.as_str()).enumerate().collect();
    let mut sorted = written.clone();
    sorted.sort_by_key(|(_, key)| (key.len(), *key));
    let guess = |next: Option<&(usize, &str)>, space: &str| match next {
        Some((index, key)) => {
            let json = format!(",{space}{}:{space}", Json::from(*key));
            quote!((#index, #json))
        }
        None => quote!((0, "}")),
    };
    let after_each = written.iter().map(|own| {
        (written.get(own.0 + 1), sorted.iter().skip_while(|other| *other != own).nth(1))
    });
    let all = [(written.first(), sorted.first())].into_iter().chain(after_each);
    all.map(|(written, sorted)| [guess(written, ""), guess(sorted, " ")])
        .map(|both| quote!(&[#(#both),*]))
        .collect()
}

/// The tuple type of some unnamed fields, cast to `FieldType`.
fn tuple(fields: &[Field]) -> TokenStream {
    let types = fields.iter().map(|field| &field.ty);
    quote!(<(#(#types),*) as __item::FieldType>)
}

/// An expression that builds the `Shape`. It needs `__builder` in scope.
pub fn shape(data: &Data) -> TokenStream {
    match data {
        Data::Refused => quote!(__item::refused()),
        Data::Newtype(field) => {
            let (codec, limits) = (field::codec(field), limits::reference(field));
            quote!(#codec::shape(__builder, #limits))
        }
        Data::Tuple(fields) => {
            let tuple = tuple(fields);
            quote!(#tuple::shape(__builder, &__item::Limits::NONE))
        }
        Data::Fields(fields) => {
            let skips = fields.iter().any(|field| !field.is_saved());
            let skips = skips.then(|| quote!(__builder.skips_fields = true;));
            let hides = fields.iter().any(|field| field.secret.is_some());
            let hides = hides.then(|| quote!(__builder.hides_fields = true;));
            let fields = saved(fields).map(|(_, field)| {
                let (codec, limits) = (field::codec(field), limits::reference(field));
                let default = optional(field::default(field));
                let (key, docs) = (&field.key.text, &field.docs);
                let described =
                    quote!(#codec::describe_field(#default, __builder, [#key, #docs], #limits));
                let described = match field.is_translated {
                    true => quote!(__item::Builder::translated(#described, __builder)),
                    false => described,
                };
                match field.unit.as_ref().map(|unit| unit.as_str()) {
                    Some(unit) => quote!(__item::Builder::with_unit(#described, #unit, __builder)),
                    None => described,
                }
            });
            quote!({ #skips #hides __item::Builder::structure(&mut [#(#fields),*]) })
        }
    }
}

/// A match arm on `self` that writes to `__to`. `path` is `Self` or a variant.
pub fn write_arm(path: &TokenStream, data: &Data) -> TokenStream {
    let bindings = saved(data.fields()).chain(unsaved_flags(data.fields()));
    let bindings = bindings.map(|(local, Field { member, .. })| quote!(#member: #local));
    let body = match data {
        Data::Refused => quote!(__item::refused()),
        Data::Newtype(field) => {
            let (codec, limits) = (field::codec(field), limits::reference(field));
            quote!(#codec::write(__field0, __to, __cx, #limits))
        }
        Data::Tuple(fields) => {
            let locals = saved(fields).map(|(local, _)| local);
            quote!(__item::Borrowed::write_all((#(#locals),*), __to, __cx))
        }
        Data::Fields(fields) => {
            let count = saved(fields).count();
            let lines = saved(fields).map(|(local, field)| {
                let (codec, limits) = (field::codec(field), limits::reference(field));
                let key = key(&field.key.text);
                let value = secrets::shown(field, &local, |flag| binding(fields, flag));
                quote!(#codec::write_field(#value, &mut __to, #key, #limits);)
            });
            quote!({
                let mut __to = __item::Writer::open(__to, __cx, #count);
                #(#lines)*
                __to.close()
            })
        }
    };
    quote!(#path { #(#bindings,)* .. } => #body,)
}

/// An expression that reads a `Result<Self, _>` from `__from`. `variant` is passed on to `read_fields`.
pub fn read(path: &TokenStream, data: &Data, variant: usize) -> TokenStream {
    match data {
        Data::Refused => quote!(__item::refused()),
        Data::Newtype(field) => {
            let (codec, limits) = (field::codec(field), limits::reference(field));
            quote!(#codec::read(__from, __cx, #limits).map(#path))
        }
        Data::Tuple(fields) => {
            let (tuple, locals) = (tuple(fields), saved(fields).map(|(local, _)| local));
            let locals = quote!((#(#locals),*));
            quote!(#tuple::read(__from, __cx, &__item::Limits::NONE).map(|#locals| #path #locals))
        }
        Data::Fields(fields) => {
            let keys = keys(fields);
            quote!(__item::read_record(__from, __cx, #keys, #variant))
        }
    }
}

/// An expression that builds an `Option<Self>` from the keys that the reader `__from` gives.
pub fn read_fields(path: &TokenStream, fields: &[Field]) -> TokenStream {
    let locals = saved(fields).map(|(local, _)| local);
    let guesses = guesses(fields);
    let arms = saved(fields).enumerate().map(|(index, (local, field))| {
        let (codec, limits) = (field::codec(field), limits::reference(field));
        let next = &guesses[index + 1];
        quote!(#index => {
            #codec::read_field(&mut #local, __from, #limits);
            __from.next_field(#next)
        })
    });
    let values = saved(fields).enumerate().map(|(index, (local, field))| {
        let (member, codec) = (&field.member, field::codec(field));
        match field::default(field) {
            Some(default) => quote! {
                #member: match #local { __item::Some(__value) => __value, __item::None => #default }
            },
            None => quote!(#member: #codec::require(#local, __from, #index)?),
        }
    });
    let others = fields.iter().filter(|field| !field.is_saved()).map(|field| {
        let (member, default) = (&field.member, field::default(field));
        let value =
            default.filter(|_| field.codec == Codec::Skipped).unwrap_or(quote!(__item::refused()));
        quote!(#member: #value)
    });
    let first = &guesses[0];
    quote!({
        #(let mut #locals = __item::None;)*
        let mut __next = __from.first_field(#first);
        while let __item::Some(__index) = __next {
            __next = match __index { #(#arms)* _ => __item::None };
        }
        __item::Some(#path { #(#values,)* #(#others,)* })
    })
}

//! The codec of an enum.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};

use super::{Target, at, data, optional};
use crate::model::{Data, Form, Variant};

pub fn expand(target: &Target<'_>, variants: &[Variant], form: &Form) -> TokenStream {
    let has_data = variants.iter().any(|variant| variant.data.is_some());
    let shapes = variants.iter().map(|Variant { name, docs, data, .. }| {
        let name = &name.text;
        let data = optional(data.as_ref().map(data::shape));
        quote!(__item::Builder::variant(#name, #docs, #data))
    });
    let shapes = quote!(&mut [#(#shapes),*]);
    let (mut items, mut others) = (table(variants), TokenStream::new());
    if has_data {
        items.extend(data_methods(variants));
        others.extend(record(target, variants));
    }
    let order = |order: TokenStream| quote!(fn order(&self) -> __item::Order<'_> { #order });
    let (methods, more) = match form {
        Form::Named | Form::Numbered(_) => {
            let shape = match form {
                Form::Numbered(span) => {
                    others.extend(numbers(target, variants, *span));
                    quote!(__item::Builder::numbered(#shapes, __NUMBERS))
                }
                _ => quote!(__item::Builder::enumeration(#shapes)),
            };
            let methods = [
                shape,
                quote!(__item::write_enum(self, __to, __cx)),
                quote!(__item::read_enum(__from, __cx)),
            ];
            others.extend((!has_data).then(|| map_key(target)));
            (
                methods,
                (!has_data).then(|| order(quote!(__item::Order::Text(__item::Enum::name(self))))),
            )
        }
        Form::Tagged(tag) => {
            let (tag, key) = (&tag.text, data::key(&tag.text));
            let methods = [
                quote!(__item::Builder::union(#tag, #shapes)),
                quote!(__item::write_tagged(self, __to, __cx, #key)),
                quote!(__item::read_tagged(__from, __cx, #key)),
            ];
            (methods, None)
        }
        Form::Integer(span) => {
            others.extend(numbers(target, variants, *span));
            let number = quote!(__NUMBERS[__item::Enum::index(self)]);
            let methods = [
                quote!(__item::Builder::integers(#shapes, __NUMBERS)),
                quote!(__item::Serializer::serialize_i64(__to, #number)),
                quote!(__item::read_numbered(__from, __NUMBERS)),
            ];
            (methods, Some(order(quote!(__item::Order::Whole(#number as __item::i128)))))
        }
    };
    [target.field_type(methods, quote!(#more)), target.implement(quote!(Enum), items), others]
        .into_iter()
        .collect()
}

fn map_key(target: &Target<'_>) -> TokenStream {
    let from_key = quote! {
        fn from_key(__key: &__item::str) -> __item::Option<Self> {
            <Self as __item::Enum>::from_name(__key)
        }

        fn from_unreal_key(__key: &__item::str) -> __item::Option<Self> {
            <Self as __item::Enum>::from_unreal_name(__key)
        }
    };
    target.implement(quote!(MapKey), from_key)
}

/// `__NUMBERS`, with the discriminant of each variant.
fn numbers(target: &Target<'_>, variants: &[Variant], span: Span) -> TokenStream {
    let name = &target.container.ident;
    let idents: Vec<_> = variants.iter().map(|variant| &variant.ident).collect();
    let panic = quote_spanned!(at(span)=> ::core::panic!("each discriminant must fit an `i64`"));
    quote! {
        const __NUMBERS: &[__item::i64] = {
            if #(#name::#idents as __item::i128 != #name::#idents as __item::i64 as __item::i128)||* {
                #panic
            }
            &[#(#name::#idents as __item::i64),*]
        };
    }
}

/// Each variant that has data, with its index and path.
fn with_data(variants: &[Variant]) -> impl Iterator<Item = (usize, TokenStream, &Data)> {
    variants.iter().enumerate().filter_map(|(index, Variant { ident, data, .. })| {
        Some((index, quote!(Self::#ident), data.as_ref()?))
    })
}

fn table(variants: &[Variant]) -> TokenStream {
    let names = variants.iter().map(|variant| &variant.name.text);
    let idents: Vec<_> = variants.iter().map(|variant| &variant.ident).collect();
    let without_data = variants.len() - with_data(variants).count();
    let (indexes, units, unit_indexes) =
        (0..idents.len(), &idents[..without_data], 0..without_data);
    quote! {
        const VARIANTS: __item::Variants =
            __item::Variants { names: &[#(#names),*], without_data: #without_data };

        fn index(&self) -> __item::usize {
            match self { #(Self::#idents { .. } => #indexes,)* }
        }

        fn unit(__index: __item::usize) -> __item::Option<Self> {
            match __index { #(#unit_indexes => __item::Some(Self::#units),)* _ => __item::None }
        }
    }
}

fn data_methods(variants: &[Variant]) -> TokenStream {
    let writes = with_data(variants).map(|(_, path, data)| data::write_arm(&path, data));
    let has_units = variants.iter().any(|variant| variant.data.is_none());
    let write_unit = has_units.then(|| quote!(_ => __item::Serializer::serialize_unit(__to),));
    let reads = with_data(variants).map(|(index, path, data)| {
        let read = data::read(&path, data, index);
        quote!(#index => __item::Some(#read),)
    });
    quote! {
        fn write_data<__S: __item::Serializer>(
            &self,
            __to: __S,
            __cx: &__item::Context,
        ) -> __item::Result<__S::Ok, __S::Error> {
            match self { #(#writes)* #write_unit }
        }

        fn read_data<'de, __D: __item::Deserializer<'de>>(
            __index: __item::usize,
            __from: __D,
            __cx: &__item::Context,
        ) -> __item::Option<__item::Result<Self, __D::Error>> {
            match __index { #(#reads)* _ => __item::None }
        }
    }
}

fn record(target: &Target<'_>, variants: &[Variant]) -> Option<TokenStream> {
    let arms = with_data(variants).filter_map(|(index, path, data)| {
        let Data::Fields(fields) = data else { return None };
        let read = data::read_fields(&path, fields);
        Some(quote!(#index => #read,))
    });
    let arms: Vec<TokenStream> = arms.collect();
    (!arms.is_empty())
        .then(|| target.record(quote!(match __variant { #(#arms)* _ => __item::None })))
}

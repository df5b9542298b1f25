//! The codec of an enum.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Target, data};
use crate::model::{Data, Variant};

pub fn expand(target: &Target<'_>, variants: &[Variant]) -> TokenStream {
    let has_data = variants.iter().any(|variant| variant.data.is_some());
    let shapes = variants.iter().map(|Variant { name, docs, data, .. }| {
        let name = &name.text;
        let data = data
            .as_ref()
            .map(data::shape)
            .map_or(quote!(__item::None), |s| quote!(__item::Some(#s)));
        quote!(__item::Builder::variant(#name, #docs, #data))
    });
    let methods = [
        quote!(__item::Builder::enumeration(&mut [#(#shapes),*])),
        quote!(__item::write_enum(self, __to, __cx)),
        quote!(__item::read_enum(__from, __cx)),
    ];
    let order = quote! {
        fn order(&self) -> __item::Order<'_> {
            __item::Order::Text(__item::Enum::name(self))
        }
    };
    let from_key = quote! {
        fn from_key(__key: &__item::str) -> __item::Option<Self> {
            <Self as __item::Enum>::from_name(__key)
        }
    };

    let mut items = table(variants);
    if has_data {
        items.extend(data_methods(variants));
        let impls = [target.field_type(methods, quote!()), target.implement(quote!(Enum), items)];
        impls.into_iter().chain(record(target, variants)).collect()
    } else {
        let impls = [target.field_type(methods, order), target.implement(quote!(Enum), items)];
        impls.into_iter().chain([target.implement(quote!(MapKey), from_key)]).collect()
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

//! The pieces of code that belong to one field.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::Lit;
use syn::spanned::Spanned;

use super::at;
use crate::model::{Codec, Fallback, Field, is_type, literal};

/// The path, such as `<T as FieldType>`, of the functions that read and write the field.
pub fn codec(field: &Field) -> TokenStream {
    let ty = &field.ty;
    let adapter = match (&field.via, field.codec, field.omit_none) {
        (None, Codec::Foreign, false) => return quote!(<#ty as __item::Foreign>),
        (None, _, false) => return quote!(<#ty as __item::FieldType>),
        (None, Codec::Foreign, true) => quote!(__item::OmitNone<__item::AsForeign>),
        (None, _, true) => quote!(__item::OmitNone<__item::Direct>),
        (Some(via), _, true) => quote!(__item::OmitNone<__item::Via<#via, _>>),
        (Some(via), ..) if is_type(ty, "Option") && !is_type(via, "Option") => {
            quote!(__item::Nullable<__item::Via<#via, _>>)
        }
        (Some(via), ..) => quote!(__item::Via<#via, _>),
    };
    let adapter: TokenStream = respanned(adapter, ty.span());
    quote_spanned!(at(ty.span())=> <#adapter as __item::Adapter<#ty>>)
}

/// Moves all the tokens to one span, so that the compiler prints an error about them once.
fn respanned(tokens: TokenStream, span: Span) -> TokenStream {
    let moved = tokens.into_iter().map(|mut token| {
        token.set_span(token.span().located_at(span));
        token
    });
    moved.collect()
}

/// The value of a missing key.
pub fn default(field: &Field) -> Option<TokenStream> {
    let Field { ty, member, .. } = field;
    Some(match field.default.as_ref()? {
        Fallback::Type => quote!(<#ty as __item::Default>::default()),
        Fallback::Container(span) => {
            quote_spanned!(at(*span)=> <Self as __item::Default>::default().#member)
        }
        Fallback::Expr(value) if matches!(literal(value), Some(Lit::Str(_))) => {
            quote!(<#ty as ::core::convert::From<&__item::str>>::from(#value))
        }
        Fallback::Expr(value) => quote!({ let __value: #ty = #value; __value }),
    })
}

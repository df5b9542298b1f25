//! The pieces of code that belong to one field.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{Expr, Lit};

use super::at;
use crate::model::{Codec, Fallback, Field, bare_expr};

/// The field's type, as the trait that reads and writes it.
pub fn codec(field: &Field) -> TokenStream {
    let ty = &field.ty;
    match field.codec {
        Codec::Foreign => quote!(<#ty as __item::Foreign>),
        _ => quote!(<#ty as __item::FieldType>),
    }
}

/// The value of a missing key.
pub fn default(field: &Field) -> Option<TokenStream> {
    let Field { ty, member, .. } = field;
    Some(match field.default.as_ref()? {
        Fallback::Type => quote!(<#ty as __item::Default>::default()),
        Fallback::Container(span) => {
            quote_spanned!(at(*span)=> <Self as __item::Default>::default().#member)
        }
        Fallback::Expr(value) => match bare_expr(value) {
            Expr::Lit(literal) if matches!(literal.lit, Lit::Str(_)) => {
                quote!(<#ty as ::core::convert::From<&__item::str>>::from(#value))
            }
            _ => quote!({ let __value: #ty = #value; __value }),
        },
    })
}

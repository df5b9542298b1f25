//! The syntax of one setting in an attribute, and the places where an attribute can stand.

use proc_macro2::TokenStream;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Expr, Ident, Token, Type, parenthesized, token};

#[derive(Clone, Copy)]
pub enum Place {
    Type { is_stored: bool, is_module: bool, has_keys: bool, is_enum: bool },
    Field { is_named: bool },
    Variant,
}

/// `name`, `name = value` or `name(..)`.
pub struct Setting {
    pub name: Ident,
    pub argument: Argument,
}

pub enum Argument {
    None,
    Value(Box<Expr>),
    Type(Box<Type>),
    List(TokenStream),
}

impl Parse for Setting {
    fn parse(input: ParseStream<'_>) -> syn::Result<Setting> {
        let name = Ident::parse_any(input)
            .map_err(|error| syn::Error::new(error.span(), "expected the name of an option"))?;
        let argument = if input.parse::<Option<Token![=]>>()?.is_some() {
            if name == "via" {
                Argument::Type(input.parse()?)
            } else {
                Argument::Value(input.parse()?)
            }
        } else if input.peek(token::Paren) {
            let inside;
            parenthesized!(inside in input);
            Argument::List(inside.parse()?)
        } else {
            Argument::None
        };
        Ok(Setting { name, argument })
    }
}

pub type Settings = Punctuated<Setting, Token![,]>;

//! From the model to impls. They are thin: the logic is in `item-core`, and is compiled once.
//!
//! Everything is named through `__item`, so that nothing in the user's scope can interfere.

mod accessor;
mod bridges;
mod data;
mod enums;
mod field;
mod limits;
mod secrets;
mod stored;
mod structs;

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::{Generics, parse_quote};

use crate::model::{Body, Container, Fallback};

pub fn container(container: &Container) -> TokenStream {
    let krate = &container.krate;
    let target = Target::new(container);
    let codec = match &container.body {
        Body::Data(data) => structs::expand(&target, data),
        Body::Enum(variants, form) => enums::expand(&target, variants, form),
    };
    let checks = limits::item_checks(&target);
    let bridges = bridges::expand(&target);
    let stored = container.stored.as_ref().map(|stored| stored::expand(&target, stored));
    let accessor = accessor::expand(container);
    quote! {
        const _: () = {
            use #krate::__private as __item;
            #codec
            #checks
            #bridges
            #stored
        };
        #accessor
    }
}

/// The type that the impls are for.
struct Target<'a> {
    container: &'a Container,
    /// The type's generics, with the bounds that the impls need.
    generics: Generics,
}

impl<'a> Target<'a> {
    fn new(container: &'a Container) -> Self {
        let mut generics = container.generics.clone();
        if !generics.params.is_empty() {
            let bounds = &mut generics.make_where_clause().predicates;
            for lifetime in container.generics.lifetimes().map(|parameter| &parameter.lifetime) {
                bounds.push(parse_quote!(#lifetime: 'static));
            }
            for parameter in container.generics.type_params().map(|parameter| &parameter.ident) {
                bounds.push(parse_quote!(#parameter: __item::FieldType));
            }
            for field in container.body.fields() {
                let ty = &field.ty;
                match field.default {
                    Some(Fallback::Type) => bounds.push(parse_quote!(#ty: __item::Default)),
                    Some(Fallback::Container(_)) => {
                        bounds.push(parse_quote!(Self: __item::Default))
                    }
                    None if field.secret.is_some() => {
                        bounds.push(parse_quote!(#ty: __item::Default))
                    }
                    _ => {}
                }
            }
        }
        Target { container, generics }
    }

    fn is_generic(&self) -> bool {
        !self.generics.params.is_empty()
    }

    fn implement(&self, name: TokenStream, items: TokenStream) -> TokenStream {
        self.implement_with(&self.generics, name, items)
    }

    fn implement_with(
        &self,
        generics: &Generics,
        name: TokenStream,
        items: TokenStream,
    ) -> TokenStream {
        let ident = &self.container.ident;
        let (parameters, _, bounds) = generics.split_for_impl();
        let (_, arguments, _) = self.generics.split_for_impl();
        quote! {
            #[automatically_derived]
            impl #parameters __item::#name for #ident #arguments #bounds { #items }
        }
    }

    /// The `FieldType` impl, from the bodies of its three methods.
    fn field_type(&self, [shape, write, read]: [TokenStream; 3], more: TokenStream) -> TokenStream {
        let (name, docs) = (&self.container.name.text, &self.container.docs);
        let parameters = self.generics.type_params().map(|parameter| &parameter.ident);
        let checks = limits::inline_checks(self);
        let items = quote! {
            const ITEM_TYPE_NAME: &'static __item::str = #name;

            fn shape(__builder: &mut __item::Builder, _: &__item::Limits) -> __item::Shape {
                #checks
                let __arguments = [#(<#parameters as __item::FieldType>::shape(__builder, &__item::Limits::NONE)),*];
                __builder.named(__item::identify::<Self>(), #name, &__arguments, #docs, |__builder| #shape)
            }

            fn write<__S: __item::Serializer>(
                &self,
                __to: __S,
                __cx: &__item::Context,
                _: &__item::Limits,
            ) -> __item::Result<__S::Ok, __S::Error> {
                #write
            }

            #[inline]
            fn read<'de, __D: __item::Deserializer<'de>>(
                __from: __D,
                __cx: &__item::Context,
                _: &__item::Limits,
            ) -> __item::Result<Self, __D::Error> {
                #read
            }

            #more
        };
        self.implement(quote!(FieldType), items)
    }

    /// The `Record` impl, from the body of its method.
    fn record(&self, body: TokenStream) -> TokenStream {
        let items = quote! {
            #[inline]
            fn read_fields<'de, __A: __item::MapAccess<'de>>(
                __variant: __item::usize,
                __from: &mut __item::Reader<'_, 'de, __A>,
            ) -> __item::Option<Self> {
                #body
            }
        };
        self.implement(quote!(Record), items)
    }
}

/// An expression for an `Option` of `value`.
fn optional(value: Option<TokenStream>) -> TokenStream {
    value.map_or(quote!(__item::None), |value| quote!(__item::Some(#value)))
}

/// A span that reports errors at the user's token, but resolves names and silences lints as macro code does.
fn at(span: Span) -> Span {
    Span::call_site().located_at(span)
}

//! The codec of a struct or newtype.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse_quote;

use super::{Target, data, field, limits};
use crate::model::{Codec, Data, Field};

pub fn expand(target: &Target<'_>, data: &Data) -> TokenStream {
    let path = quote!(Self);
    let (shape, read) = (data::shape(data), data::read(&path, data, 0));
    let write = match data {
        // A refused type may not be a struct, so it cannot be matched as one.
        Data::Refused => quote!(__item::refused()),
        _ => {
            let arm = data::write_arm(&path, data);
            quote!(match self { #arm })
        }
    };
    let forwarded = match data {
        Data::Newtype(inner) if inner.codec == Codec::Own => {
            let codec = field::codec(inner);
            // A raw value with a schema may refuse null, so it can go in an `Option`.
            let is_plain = inner.limits.raw_schema.is_none();
            quote! {
                const NULLABLE: __item::bool = #is_plain && #codec::NULLABLE;

                fn order(&self) -> __item::Order<'_> {
                    #codec::order(&self.0)
                }
            }
        }
        Data::Fields(_) => quote!(
            const KIND: __item::Kind = __item::Kind::STRUCT;
        ),
        _ => TokenStream::new(),
    };

    let mut impls = target.field_type([shape, write, read], forwarded);
    match data {
        Data::Fields(fields) => impls.extend(target.record(data::read_fields(&path, fields))),
        Data::Newtype(inner) => impls.extend(map_key(target, inner)),
        _ => {}
    }
    impls
}

/// Makes a newtype a map key if its field is one. A field with numeric limits is left out, since a schema cannot put
/// bounds on an integer key.
fn map_key(target: &Target<'_>, inner: &Field) -> Option<TokenStream> {
    let Field { ty, codec: Codec::Own, via: None, limits: own, .. } = inner else { return None };
    if own.min.is_some() || own.max.is_some() || own.multiple_of.is_some() {
        return None;
    }
    // With `for<'__a>`, a bound that does not hold disables the impl. Without it, the bound would be an error.
    let mut generics = target.generics.clone();
    generics.make_where_clause().predicates.push(parse_quote!(for<'__a> #ty: __item::MapKey));
    let (key, limits) = (quote!(<#ty as __item::MapKey>), limits::reference(inner));
    let unnamed = own.iter().next().is_none().then(|| {
        quote! {
            fn key_shape(__builder: &mut __item::Builder) -> __item::Shape {
                #key::key_shape(__builder)
            }
        }
    });
    let items = quote! {
        fn from_key(__key: &__item::str) -> __item::Option<Self> {
            #key::from_key(__key).filter(|__key| #key::check_key(__key, #limits).is_ok()).map(Self)
        }

        fn check_key(&self, _: &__item::Limits) -> __item::Result<(), __item::String> {
            #key::check_key(&self.0, #limits)
        }

        fn mention(&self, __cx: &__item::Context) {
            #key::mention(&self.0, __cx);
        }

        #unnamed
    };
    let key = target.implement_with(&generics, quote!(MapKey), items);
    Some(quote!(#[diagnostic::do_not_recommend] #key))
}

//! The codec of a struct or newtype.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Target, data, field};
use crate::model::{Codec, Data};

pub fn expand(target: &Target<'_>, data: &Data) -> TokenStream {
    let path = quote!(Self);
    let (shape, read) = (data::shape(data), data::read(&path, data, 0));
    let write = match data {
        // It may be no struct at all.
        Data::Refused => quote!(__item::refused()),
        _ => {
            let arm = data::write_arm(&path, data);
            quote!(match self { #arm })
        }
    };
    let forwarded = match data {
        Data::Newtype(inner) if inner.codec == Codec::Own => {
            let codec = field::codec(inner);
            quote! {
                const NULLABLE: __item::bool = #codec::NULLABLE;

                fn order(&self) -> __item::Order<'_> {
                    #codec::order(&self.0)
                }
            }
        }
        _ => TokenStream::new(),
    };

    let mut impls = target.field_type([shape, write, read], forwarded);
    if let Data::Fields(fields) = data {
        impls.extend(target.record(data::read_fields(&path, fields)));
    }
    impls
}

//! `Serialize`, `Deserialize` and `JsonSchema`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse_quote;

use super::Target;

pub fn expand(target: &Target<'_>) -> TokenStream {
    let serialize = quote! {
        fn serialize<__S: __item::Serializer>(&self, __to: __S) -> __item::Result<__S::Ok, __S::Error> {
            __item::serialize(self, __to)
        }
    };
    let deserialize = quote! {
        fn deserialize<__D: __item::Deserializer<'__de>>(__from: __D) -> __item::Result<Self, __D::Error> {
            __item::deserialize(__from)
        }
    };
    let name = &target.container.name.text;
    let name = match target.is_generic() {
        true => quote!(__item::schema_name(<Self as __item::FieldType>::shape)),
        false => quote!(__item::Cow::Borrowed(#name)),
    };
    let json_schema = quote! {
        fn schema_name() -> __item::Cow<'static, __item::str> {
            #name
        }

        fn schema_id() -> __item::Cow<'static, __item::str> {
            __item::Cow::Borrowed(__item::identify::<Self>().1)
        }

        fn json_schema(__generator: &mut __item::SchemaGenerator) -> __item::Schema {
            __item::json_schema(<Self as __item::FieldType>::shape, __generator)
        }
    };

    let mut borrowing = target.generics.clone();
    borrowing.params.insert(0, parse_quote!('__de));
    let serialize = target.implement(quote!(Serialize), serialize);
    let deserialize = target.implement_with(&borrowing, quote!(Deserialize<'__de>), deserialize);
    let json_schema = target.implement(quote!(JsonSchema), json_schema);
    quote! {
        __item::remove_Serialize_from_your_derives! { #serialize }
        __item::remove_Deserialize_from_your_derives! { #deserialize }
        __item::remove_JsonSchema_from_your_derives! { #json_schema }
    }
}

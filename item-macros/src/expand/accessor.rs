//! The `Has..` trait.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;

use crate::model::{Container, Derive};

pub fn expand(container: &Container) -> Option<TokenStream> {
    let accessor = &container.stored.as_ref()?.accessor.as_ref()?.text;
    if !container.generics.params.is_empty() {
        return None;
    }
    let Container { ident, visibility, krate, .. } = container;
    let name = ident.unraw().to_string();
    let trait_name = format_ident!("Has{name}");
    // A raw identifier, since types named `Type` or `Move` give keywords.
    let (get, get_mut) =
        (Ident::new_raw(accessor, Span::call_site()), format_ident!("{accessor}_mut"));
    let (option, private) = (quote!(::core::option::Option), quote!(#krate::__private));

    let (holder, owner, getter) = match container.derive {
        Derive::Fragment => {
            (quote!(#private::HoldsFragments), "`Definition` or `Fragments`", quote!(fragment))
        }
        _ => (quote!(#private::HoldsModules), "`Item` or `StateModules`", quote!(module)),
    };
    let trait_docs = format!("Finds the `{name}` of any {owner}.");
    let (docs, docs_mut) =
        (format!("The same as `get::<{name}>()`."), format!("The same as `get_mut::<{name}>()`."));
    let (declare_mut, define_mut) = (container.derive == Derive::StateModule)
        .then(|| {
            let signature = quote!(fn #get_mut(&mut self) -> #option<&mut #ident>);
            (
                quote!(#[doc = #docs_mut] #signature;),
                quote!(#signature { #holder::module_mut(self) }),
            )
        })
        .unzip();

    Some(quote! {
        #[doc = #trait_docs]
        #[allow(dead_code, reason = "`get::<T>()` may be all that is used")]
        #visibility trait #trait_name {
            #[doc = #docs]
            fn #get(&self) -> #option<&#ident>;
            #declare_mut
        }

        #[automatically_derived]
        impl<__H: #holder> #trait_name for __H {
            fn #get(&self) -> #option<&#ident> {
                #holder::#getter(self)
            }
            #define_mut
        }
    })
}

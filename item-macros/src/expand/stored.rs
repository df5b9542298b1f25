//! `StateModule` or `Fragment`, and the registration.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;

use super::limits::replace_self;
use super::{Target, at};
use crate::model::{Derive, Step, Stored};

pub fn expand(target: &Target<'_>, stored: &Stored) -> TokenStream {
    let (ident, name) = (&target.container.ident, &target.container.name.text);
    let (trait_name, constructor) = match target.container.derive {
        Derive::Fragment => (quote!(Fragment), quote!(fragment)),
        _ => (quote!(StateModule), quote!(module)),
    };
    let version = stored.version.map_or(1, |(version, _)| version);
    let constants = quote! {
        const NAME: &'static __item::str = #name;
        const VERSION: __item::u8 = #version;
    };
    if target.is_generic() {
        // That has been refused. The impl keeps the type's uses from failing as well.
        let mut generics = target.generics.clone();
        generics.make_where_clause().predicates.push(syn::parse_quote!(Self: __item::Storable));
        let info = quote!(
            fn info() -> &'static __item::TypeInfo {
                __item::refused()
            }
        );
        let impls = [
            target.implement_with(&generics, trait_name, constants),
            target.implement(quote!(Declared), info),
        ];
        return impls.into_iter().collect();
    }

    let after_load = stored.after_load.as_ref().map_or(quote!(__item::None), |hook| {
        quote!(__item::Some(|__value, __version| {
            let __hook: fn(&mut #ident, __item::u8) = #hook;
            __item::after_load(__value, __version, __hook);
        }))
    });
    let migrations = stored.migrations.iter().map(|migration| {
        let steps = migration.steps.iter().map(step);
        quote!(&[#(#steps),*])
    });
    let line = quote_spanned!(ident.span()=> ::core::line!());
    let file = quote_spanned!(ident.span()=> ::core::file!());
    let declaration = quote! {
        __item::Declaration {
            origin: ::core::concat!(
                ::core::module_path!(), "::", ::core::stringify!(#ident), " at ", #file, ":", #line
            ),
            after_load: #after_load,
            migrations: &[#(#migrations),*],
        }
    };
    let declaration = replace_self(declaration, ident);
    let info = quote! {
        fn info() -> &'static __item::TypeInfo {
            static __INFO: __item::TypeInfo = __item::TypeInfo::#constructor::<#ident>(#declaration);
            &__INFO
        }
    };
    let mut impls = target.implement(trait_name, constants);
    impls.extend(target.implement(quote!(Declared), info));
    if stored.register {
        impls.extend(quote!(__item::register!(<#ident as __item::Declared>::info);));
    }
    impls
}

fn step(step: &Step) -> TokenStream {
    match step {
        Step::Data(json) => quote!(__item::DeclaredStep::Data(#json)),
        Step::Hook(path) => {
            let name = quote!(#path).to_string().replace(' ', "");
            let hook = quote_spanned!(at(path.span())=> |__data| __item::run_hook(__data, #path));
            quote!(__item::DeclaredStep::Hook(#name, #hook))
        }
    }
}

//! `StateModule` or `Fragment`, and the registration.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;

use super::limits::replace_self;
use super::{Target, at, optional, secrets};
use crate::model::{Derive, OlderSchema, Step, Stored, Write};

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
        // A generic module has been reported as an error. The impl keeps the type's uses from failing as well.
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

    let after_load = optional(stored.after_load.as_ref().map(|hook| {
        quote!(|__value| {
            let __hook: fn(&mut #ident) = #hook;
            __item::after_load(__value, __hook);
        })
    }));
    let migrations = stored.migrations.iter().map(|migration| {
        let steps = migration.steps.iter().map(step);
        quote!(&[#(#steps),*])
    });
    let former_names = stored.former_names().map(|(_, name)| name);
    let write = optional(stored.write.as_ref().map(older));
    let visible = optional(stored.visible.map(secrets::audience));
    let line = quote_spanned!(ident.span()=> ::core::line!());
    let file = quote_spanned!(ident.span()=> ::core::file!());
    let declaration = quote! {
        __item::Declaration {
            origin: ::core::concat!(
                ::core::module_path!(), "::", ::core::stringify!(#ident), " at ", #file, ":", #line
            ),
            former_names: &[#(#former_names),*],
            write: #write,
            visible: #visible,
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
        let registration = quote!(__item::Registration::Type(<#ident as __item::Declared>::info));
        impls.extend(quote!(__item::register!(#registration);));
    }
    impls
}

fn older(Write { version, schema, .. }: &Write) -> TokenStream {
    let bytes = match schema {
        // `include_bytes!` also makes Cargo rebuild when the file changes.
        OlderSchema::File(path) => quote!(::core::include_bytes!(#path)),
        OlderSchema::Text(text) | OlderSchema::Folder(text) => {
            let text = &text.text;
            quote!(#text.as_bytes())
        }
    };
    quote!({
        static __OLDER: __item::Older = __item::Older::new(#version, #bytes);
        &__OLDER
    })
}

fn step(step: &Step) -> TokenStream {
    let function = |path: &syn::Path| {
        let name = quote!(#path).to_string().replace(' ', "");
        let hook = quote_spanned!(at(path.span())=> |__data| __item::run_hook(__data, #path));
        quote!((#name, #hook))
    };
    match step {
        Step::Data(step, _) => {
            let json = step.to_json().to_string();
            quote!(__item::DeclaredStep::Data(#json))
        }
        Step::Hook { up, down } => {
            let (up, down) = (function(up), optional(down.as_ref().map(function)));
            quote!(__item::DeclaredStep::Hook(#up, #down))
        }
    }
}

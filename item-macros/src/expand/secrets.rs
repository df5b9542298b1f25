//! What `visible` and `visible_if` add.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::field;
use crate::model::{Audience, Field};

pub fn audience(audience: Audience) -> TokenStream {
    match audience {
        Audience::Everyone => quote!(__item::Audience::Everyone),
        Audience::Owner => quote!(__item::Audience::Owner),
        Audience::Server => quote!(__item::Audience::Server),
    }
}

/// A reference to the value to write for a field that is bound to `local`. `binding` gives the local
/// of another field.
pub fn shown(
    field: &Field,
    local: &Ident,
    binding: impl FnOnce(&Ident) -> Option<Ident>,
) -> TokenStream {
    let Some(secret) = &field.secret else { return quote!(#local) };
    let (audience, ty) = (audience(secret.audience), &field.ty);
    let flag = secret.flag.as_ref().and_then(binding).map_or(quote!(true), |flag| quote!(*#flag));
    let default = field::default(field).unwrap_or_else(|| quote!(<#ty as __item::Blank>::blank()));
    quote!(#audience.stand_in(#flag, || #default).as_ref().unwrap_or(#local))
}

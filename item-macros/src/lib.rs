//! The derives of `item-core`. Use them through that crate.
//!
//! Each parses its input into a model, checks the model, and expands it. The first two stages gather
//! every error, and the last never fails, so that one mistake gives one error.

mod check;
mod errors;
mod expand;
mod model;
mod parse;

use proc_macro::TokenStream;

use crate::errors::Errors;
use crate::model::Derive;

/// Makes a struct a state module: something that one item has become, saved with that item.
///
/// It registers the type, adds a `Has..` trait with accessors, and does all that
/// [`ItemData`](macro@ItemData) does.
///
#[doc = include_str!("options.md")]
#[proc_macro_derive(StateModule, attributes(item, serde))]
pub fn state_module(input: TokenStream) -> TokenStream {
    derive(input, Derive::StateModule)
}

/// Makes a struct a fragment: part of what an item is, shared through its definition.
///
/// It registers the type, adds a `Has..` trait with an accessor, and does all that
/// [`ItemData`](macro@ItemData) does.
///
#[doc = include_str!("options.md")]
#[proc_macro_derive(Fragment, attributes(item, serde))]
pub fn fragment(input: TokenStream) -> TokenStream {
    derive(input, Derive::Fragment)
}

/// Lets a struct, newtype or enum be a field of a module or fragment.
///
/// It also implements serde's `Serialize` and `Deserialize` and schemars' `JsonSchema`, so do not
/// derive those as well. Doc comments become descriptions in the schema.
///
#[doc = include_str!("options.md")]
#[proc_macro_derive(ItemData, attributes(item, serde))]
pub fn item_data(input: TokenStream) -> TokenStream {
    derive(input, Derive::ItemData)
}

/// A slice of the names that the derives refuse for an accessor, for the generator of Rust.
#[doc(hidden)]
#[proc_macro]
pub fn __taken_accessors(_: TokenStream) -> TokenStream {
    let names = check::accessor::taken();
    quote::quote!(&[#(#names),*]).into()
}

fn derive(input: TokenStream, derive: Derive) -> TokenStream {
    let input = syn::parse_macro_input!(input);
    let mut errors = Errors::default();
    let mut container = parse::container(&input, derive, &mut errors);
    check::container(&mut container, &mut errors);
    let mut output = errors.into_compile_errors();
    output.extend(expand::container(&container));
    output.into()
}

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
/// ```
/// use item_core::{StateModule, StateModules};
///
/// #[derive(Clone, Debug, PartialEq, StateModule)]
/// #[item(version = 2, migrate(to = 2, rename("kills", "total")))]
/// struct Trophies {
///     #[item(max = 999)]
///     total: u16,
/// }
///
/// let old = r#"[{"StructName": "Trophies", "Data": {"schemaVersion": 1, "kills": 7}}]"#;
/// assert_eq!(StateModules::from_json(old)?.trophies(), Some(&Trophies { total: 7 }));
/// # Ok::<(), item_core::LoadError>(())
/// ```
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
/// ```
/// use item_core::{Catalog, Fragment};
///
/// #[derive(Clone, Debug, PartialEq, Fragment)]
/// struct Light {
///     radius: u8,
/// }
///
/// let catalog = Catalog::from_files([("items.toml", "torch.fragments.Light.radius = 6")])?;
/// assert_eq!(catalog.get("torch").unwrap().light(), Some(&Light { radius: 6 }));
/// # Ok::<(), item_core::CatalogError>(())
/// ```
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
/// ```
/// use item_core::{ItemData, StateModule, StateModules};
///
/// #[derive(Clone, Debug, PartialEq, ItemData)]
/// enum Socket {
///     Empty,
///     Gem { level: u8 },
/// }
///
/// #[derive(Clone, Debug, PartialEq, StateModule)]
/// struct Sockets {
///     all: Vec<Socket>,
/// }
///
/// let mut modules = StateModules::new();
/// modules.add(Sockets { all: vec![Socket::Empty, Socket::Gem { level: 3 }] })?;
/// assert!(modules.to_json()?.contains(r#""all":["Empty",{"Gem":{"level":3}}]"#));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
#[doc = include_str!("options.md")]
#[proc_macro_derive(ItemData, attributes(item, serde))]
pub fn item_data(input: TokenStream) -> TokenStream {
    derive(input, Derive::ItemData)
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

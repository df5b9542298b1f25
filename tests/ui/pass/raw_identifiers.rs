#![deny(warnings)]

use item_core::{ItemData, StateModule, StateModules};

#[derive(Clone, Debug, PartialEq, StateModule)]
struct Type {
    r#type: r#enum,
}

#[allow(non_camel_case_types)]
#[derive(Clone, Debug, PartialEq, ItemData)]
enum r#enum {
    r#match,
}

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(accessor = false)]
struct Crate;

/// Its accessor is never called.
#[derive(Clone, Debug, PartialEq, StateModule)]
struct Move;

fn main() {
    let mut modules = StateModules::new();
    modules.add(Type { r#type: r#enum::r#match }).unwrap();
    assert!(modules.r#type().is_some() && modules.type_mut().is_some() && !modules.has::<Crate>());
    assert!(modules.to_json().unwrap().contains(r#""type":"match""#));
}

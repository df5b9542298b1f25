#![deny(warnings)]

extern crate item_core as items;

mod engine {
    pub use items::*;
}

#[derive(Clone, Debug, PartialEq, items::StateModule)]
#[item(crate = crate::engine)]
struct Gem {
    #[item(max = 3)]
    cut: u8,
}

fn main() {
    let json = r#"[{"StructName":"Gem","Data":{"cut":1}}]"#;
    assert_eq!(items::StateModules::from_json(json).unwrap().gem(), Some(&Gem { cut: 1 }));
}

use item_core::{Fragment, ItemData, StateModule};

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(visible = "admin")]
struct Vault {
    #[item(visible = "everyone")]
    a: u8,
    #[item(visible_if = "is_open")]
    b: u8,
    #[item(skip, visible = "owner")]
    c: u8,
    is_open: bool,
}

#[derive(ItemData)]
#[item(visible = "owner")]
struct Code(#[item(visible = "owner")] u8);

#[derive(Clone, Debug, PartialEq, Fragment)]
struct Drops {
    #[item(visible = "server")]
    odds: u8,
}

fn main() {}

use item_core::{ItemData, StateModule};

#[derive(Clone, Debug, PartialEq, StateModule)]
struct Gem {
    item_id: u8,
    itemid: u8,
    #[item(rename = "itemId")]
    other: u8,
    schema_version: u8,
    #[item(rename = "__proto__")]
    parent: u8,
    #[item(rename = "")]
    blank: u8,
}

#[derive(ItemData)]
enum Cut {
    Round,
    ROUND,
}

fn main() {}

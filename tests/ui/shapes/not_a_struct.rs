use item_core::{Fragment, ItemData, StateModule};

#[derive(Clone, Debug, PartialEq, StateModule)]
enum Stage {
    Sealed,
}

#[derive(Clone, Debug, PartialEq, Fragment)]
struct Level(u8);

#[derive(Clone, Debug, PartialEq, StateModule)]
struct Rolls(Vec<(String, u8)>, [f32; 3]);

#[derive(ItemData)]
union Bits {
    byte: u8,
}

#[derive(ItemData)]
enum Never {}

fn main() {}

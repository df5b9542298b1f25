use item_core::{Fragment, ItemData};

#[derive(ItemData)]
#[item(name = "../Gem")]
struct Gem;

#[derive(ItemData)]
#[item(name = "item.Tag")]
struct Label;

#[derive(Clone, Debug, PartialEq, Fragment)]
struct StdWeight;

fn main() {}

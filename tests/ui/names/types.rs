use item_core::ItemData;

#[derive(ItemData)]
#[item(name = "../Gem")]
struct Gem;

#[derive(ItemData)]
#[item(name = "item.Tag")]
struct Label;

fn main() {}

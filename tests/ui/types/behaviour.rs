use item_core::ItemData;

#[derive(ItemData)]
struct Gem {
    on_use: fn(u8),
    effects: Vec<Box<dyn std::fmt::Debug>>,
}

fn main() {}

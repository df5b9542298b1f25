use item_core::{Decimal, ItemData};

#[derive(ItemData)]
struct Gem {
    #[item(max = 300)]
    cut: u8,
    #[item(min = 0.5)]
    size: Option<u8>,
    #[item(max = 0.1234567)]
    weight: Decimal,
    #[item(min = 2, max = 1)]
    glow: f32,
    #[item(min_len = 2, max_len = 1)]
    name: String,
}

fn main() {}

use item_core::ItemData;

#[derive(ItemData)]
struct Gem {
    by_flag: std::collections::BTreeMap<bool, u8>,
}

fn main() {}

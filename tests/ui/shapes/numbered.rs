use item_core::ItemData;

#[derive(ItemData)]
#[item(numbered)]
enum WithData {
    Heal(u8),
}

#[derive(ItemData)]
#[item(numbered, integer)]
enum Both {
    Low = 1,
}

fn main() {}

use item_core::ItemData;

#[derive(ItemData)]
struct Place(u8, u8);

#[derive(ItemData)]
enum Effect {
    Move(u8, u8),
}

fn main() {}

use item_core::ItemData;

#[derive(ItemData)]
struct Place(#[item(max = 9)] u8, u8);

#[derive(ItemData)]
struct Long(u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8);

fn main() {}

use item_core::ItemData;

#[derive(ItemData)]
struct Gem {
    #[item(skip, rename = "shape")]
    cut: u8,
    #[item(foreign, max = 3)]
    size: u8,
}

fn main() {}

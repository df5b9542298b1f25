use item_core::ItemData;

#[derive(ItemData)]
#[item(default)]
struct Gem {
    cut: u8,
    size: u8,
}

#[derive(ItemData)]
struct Ring {
    #[item(default)]
    gem: Gem,
    #[item(default = true)]
    size: u8,
}

fn main() {}

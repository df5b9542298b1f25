use item_core::ItemData;

#[derive(ItemData)]
#[item]
#[item(default = true)]
struct Gem {
    #[item(max)]
    cut: u8,
    #[item(min = 1, min = 2)]
    size: u8,
    #[item("name")]
    name: String,
}

fn main() {}

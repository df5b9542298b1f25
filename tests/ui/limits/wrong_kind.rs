use item_core::ItemData;

#[derive(ItemData)]
struct Gem {
    #[item(min = 1, max = 3)]
    name: String,
    #[item(max = 1)]
    cursed: bool,
    #[item(max_len = 3)]
    cut: u8,
    #[item(min_len = 1)]
    facets: [u8; 4],
}

fn main() {}

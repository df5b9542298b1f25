use item_core::ItemData;

#[derive(ItemData)]
struct Gem {
    #[item(pattern = "^(?!x)")]
    name: String,
    #[item(pattern = "^a")]
    names: Vec<String>,
    #[item(multiple_of = 0.5)]
    weight: f32,
    #[item(multiple_of = 0)]
    cut: u8,
}

fn main() {}

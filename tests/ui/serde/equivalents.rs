use item_core::ItemData;

#[derive(ItemData)]
#[serde(rename = "Jewel", default, crate = "other")]
struct Gem {
    #[serde(rename = "shape")]
    cut: u8,
    #[serde(default = "one")]
    size: u8,
    #[serde(skip)]
    cache: u8,
    #[serde(with = "hex")]
    colour: u32,
    #[serde(alias = "title")]
    name: String,
}

fn main() {}

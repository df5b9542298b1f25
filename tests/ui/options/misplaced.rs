use item_core::ItemData;

#[derive(ItemData)]
#[item(version = 2, rename = "Jewel", skip)]
struct Gem {
    #[item(name = "shape", unreal)]
    cut: u8,
}

#[derive(ItemData)]
#[item(default)]
enum Cut {
    Round(#[item(default)] u8),
}

fn main() {}

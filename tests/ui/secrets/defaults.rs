use item_core::ItemData;

#[derive(ItemData)]
enum Colour {
    Red,
}

#[derive(ItemData)]
struct Lock {
    #[item(visible = "owner")]
    colour: Colour,
}

#[derive(ItemData)]
struct Dial {
    #[item(visible = "owner", min = 1)]
    turns: u8,
    #[item(visible = "owner", pattern = "^[0-9]+$")]
    digits: String,
    #[item(visible = "owner", min = 1, default = 1)]
    fine: u8,
    #[item(visible = "owner", min = 1)]
    also_fine: Option<u8>,
}

fn main() {}

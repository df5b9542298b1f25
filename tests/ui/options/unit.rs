use item_core::ItemData;

#[derive(ItemData)]
struct Timer {
    #[item(unit = "per second")]
    rate: u32,
    #[item(unit = 5)]
    grace: u32,
}

fn main() {}

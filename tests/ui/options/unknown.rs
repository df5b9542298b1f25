use item_core::ItemData;

#[derive(ItemData)]
#[item(colour = "red")]
struct Gem {
    #[item(maxlen = 3)]
    name: String,
    #[item(defualt)]
    cut: u8,
}

fn main() {}

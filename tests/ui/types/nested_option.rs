use item_core::ItemData;

type Maybe = Option<u8>;

#[derive(ItemData)]
struct Slot(Option<u8>);

#[derive(ItemData)]
struct Gem {
    cut: Option<Option<u8>>,
    sizes: Vec<Option<Box<Maybe>>>,
    slot: Option<Slot>,
}

fn main() {}

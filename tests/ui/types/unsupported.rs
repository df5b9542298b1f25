use item_core::ItemData;

#[derive(ItemData)]
struct Gem {
    name: &'static str,
    facets: Box<[u8]>,
    nothing: (),
    id: [u128; 2],
}

fn main() {}

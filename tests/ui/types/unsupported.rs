use item_core::ItemData;

#[derive(ItemData)]
struct Gem {
    name: &'static str,
    facets: Box<[u8]>,
    place: (u8, u8),
    index: usize,
    id: [u128; 2],
    grade: char,
}

fn main() {}

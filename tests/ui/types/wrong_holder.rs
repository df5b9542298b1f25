use item_core::{Fragments, ItemData, StateModules};

#[derive(ItemData)]
struct Gem;

fn main() {
    StateModules::new().get::<Gem>();
    Fragments::new().get::<Gem>();
}

use item_core::ItemData;

struct Colour;

#[derive(ItemData)]
struct Gem {
    colour: Colour,
    layers: Vec<Colour>,
    #[item(foreign)]
    tint: Colour,
}

#[derive(ItemData)]
struct Dye(Colour);

fn main() {}

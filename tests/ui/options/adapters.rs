use item_core::ItemData;

#[derive(Clone)]
struct Colour;

#[derive(ItemData)]
struct Gem {
    #[item(via = u32)]
    colour: Colour,
}

#[derive(ItemData)]
struct Palette {
    #[item(via = u32)]
    colours: Vec<Colour>,
}

#[derive(ItemData)]
struct Ring {
    #[item(omit_none)]
    size: u8,
}

#[derive(ItemData)]
struct Charm {
    #[item(omit_none, default)]
    size: Option<u8>,
}

fn main() {}

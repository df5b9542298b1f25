use item_core::ItemData;

#[derive(ItemData)]
#[item(tag = "kind")]
enum Effect {
    Fire { kind: u8 },
    Move(u8, u8),
    Heal(u8),
}

#[derive(ItemData)]
#[item(integer)]
enum Rarity {
    Common(u8),
}

#[derive(ItemData)]
#[item(tag = "kind", integer)]
enum Both {
    One,
}

fn main() {}

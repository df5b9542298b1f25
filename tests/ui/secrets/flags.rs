use item_core::ItemData;

#[derive(ItemData)]
struct Clue {
    #[item(visible_if = is_fuond)]
    a: u8,
    #[item(visible_if = known)]
    b: u8,
    #[item(visible_if = a)]
    c: u8,
    #[item(visible = "server", visible_if = is_found)]
    d: u8,
    #[item(visible_if = is_found)]
    is_found: bool,
}

fn main() {}

use item_core::ItemData;

#[derive(ItemData)]
#[serde(rename_all = "camelCase", deny_unknown_fields, transparent, tag = "kind")]
struct Gem {
    #[serde(skip_serializing_if = "Option::is_none")]
    cut: Option<u8>,
    #[serde(flatten)]
    size: u8,
    #[serde]
    name: String,
}

fn main() {}

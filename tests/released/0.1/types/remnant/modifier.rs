//! What the modules have in common.

use item_core::ItemData;

/// A modifier with its rolled strength.
#[derive(Clone, Debug, Default, PartialEq, ItemData)]
#[item(default)]
pub struct RolledModifier {
    /// Which modifier it is.
    pub modifier_id: String,
    /// How good a roll it could have.
    #[item(max = 10)]
    pub tier: u8,
    /// What was rolled.
    pub value: f32,
}

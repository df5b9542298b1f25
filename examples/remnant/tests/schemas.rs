//! The committed contract is that of the game's types.

use remnant as _; // links the crate, and so its types

#[test]
fn schemas_are_current() {
    item_schema::assert_current("../../schemas");
}

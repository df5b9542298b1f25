//! The committed contract is that of the game's types, and the definitions obey it.

use item_core::Registry;
use item_inventory::Save;
use item_schema::{Contract, Exporter};

#[test]
fn schemas_are_current() {
    Exporter::new(Registry::global().unwrap())
        .with_save_schema(Save::SCHEMA)
        .assert_current("../../schemas");
}

#[test]
fn the_definitions_pass_the_designers_check_and_the_games() {
    let world = remnant::game::world().unwrap();
    assert_eq!(world.check_catalog(), [""; 0]);
    assert_eq!(
        Contract::read("../../schemas").unwrap().validate_definitions("items").unwrap(),
        world.catalog().len()
    );
}

//! The rule that spans two modules.

use item_core::{Definition, Fragments, Item, StateModules};
use remnant::corrupted::CorruptedState;
use remnant::crafting::{Refusal, corrupt, make_remnant};
use remnant::modifier::RolledModifier;
use remnant::remnant::RemnantItemState;

const REMNANT: &str = include_str!("../payload.json");

fn item(modules: &str) -> Item {
    let definition = Definition::new("blade".parse().unwrap(), Fragments::new());
    let mut item = Item::new("1".parse().unwrap(), definition);
    item.set_modules(StateModules::from_json(modules).unwrap());
    item
}

fn corruption() -> CorruptedState {
    let corruption_type = "Corruption.Void".parse().unwrap();
    CorruptedState { corrupted: true, corruption_type, corrupted_mod: RolledModifier::default() }
}

#[test]
fn a_corrupted_item_cannot_be_a_remnant_in_either_order() {
    assert!(matches!(corrupt(&mut item(REMNANT), corruption()), Err(Refusal::CorruptedRemnant)));

    let (mut plain, remnant) = (item("[]"), item(REMNANT).remove::<RemnantItemState>().unwrap());
    corrupt(&mut plain, corruption()).unwrap();
    assert!(matches!(make_remnant(&mut plain, remnant), Err(Refusal::CorruptedRemnant)));
}

#[test]
fn an_unreadable_remnant_does_not_slip_past_the_rule() {
    let mut damaged = item(&REMNANT.replace("Awakened", "Ascended"));
    assert!(matches!(corrupt(&mut damaged, corruption()), Err(Refusal::Unreadable(_))));
}

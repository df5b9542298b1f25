use item_core::StateModule;

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(after_load = repair)]
struct Gem;

fn repair(_: &mut Gem, _from_version: u8) {}

fn main() {}

use item_core::StateModule;

#[derive(Debug, PartialEq, StateModule)]
struct Gem;

fn main() {}

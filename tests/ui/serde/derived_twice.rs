use item_core::{ItemData, StateModule};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, StateModule, Serialize)]
struct Gem;

#[derive(Deserialize, ItemData)]
struct Colour(u32);

fn main() {}

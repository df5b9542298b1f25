use item_core::{Fragment, StateModule};

#[derive(Clone, Debug, PartialEq, StateModule)]
struct Revision;

#[derive(Clone, Debug, PartialEq, StateModule)]
struct Crate;

#[derive(Clone, Debug, PartialEq, Fragment)]
#[item(accessor = id)]
struct Identity;

fn main() {}

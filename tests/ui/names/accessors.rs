use item_core::{Fragment, StateModule};

#[derive(Clone, Debug, PartialEq, StateModule)]
struct Revision;

#[derive(Clone, Debug, PartialEq, StateModule)]
struct Crate;

#[derive(Clone, Debug, PartialEq, Fragment)]
#[item(accessor = id)]
struct Identity;

#[derive(Clone, Debug, PartialEq, StateModule)]
struct DisplayName;

fn main() {}

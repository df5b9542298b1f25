use item_core::StateModule;

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(version = 3, migrate(to = 3))]
struct Gap;

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(version = 2, migrate(to = 3, remove("a")))]
struct Past;

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(version = 2, migrate(to = 1), migrate(to = 2), migrate(to = 2))]
struct Twice;

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(version = 2, migrate(remove("a")), migrate = 2)]
struct Nowhere;

fn main() {}

use item_core::StateModule;

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(version = 2)]
#[item(migrate(
    to = 2,
    renmae("a", "b"),
    split("a"),
    rename("a"),
    remove = "a",
    add("a", Vec::new()),
    add("b", "\0"),
    replace("a", [1], 2),
))]
struct Gem;

fn main() {}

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
    replace("a", 1, 2, as = "number"),
    remove("a", as = "integer"),
    scale("a", -1),
    scale("a", 1, round = "half"),
    scale("a", 1, per = 2, per = 3),
    convert("a", "float"),
))]
struct Gem;

fn main() {}

use item_core::StateModule;

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(version = 2)]
#[item(migrate(
    to = 2,
    remove("a..b"),
    remove("mods[0].tier"),
    add("mods[]", 1),
    remove("schemaVersion"),
    rename("mods[].tier", "tier"),
))]
struct Gem;

fn main() {}

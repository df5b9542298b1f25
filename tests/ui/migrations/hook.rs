use item_core::StateModule;

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(version = 2, migrate(to = 2, with = upgrade))]
struct Gem;

struct Old;

fn upgrade(_: Old) -> Result<Gem, String> {
    Ok(Gem)
}

fn main() {}

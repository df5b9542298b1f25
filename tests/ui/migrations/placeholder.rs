use item_core::StateModule;

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(version = 2, migrate(to = 2, rename("gold", TODO), add("ownerId", TODO)))]
struct Wallet {
    soft_currency: u32,
    owner_id: String,
}

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(version = 2, migrate(to = 2, scale("grace", 1, per = 1000, round = TODO)))]
struct Timer {
    grace: u32,
}

fn main() {}

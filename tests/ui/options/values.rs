use item_core::StateModule;

#[derive(Clone, Debug, PartialEq, StateModule)]
#[item(name = Jewel, version = 0, register = "no", accessor = "gem", crate = 1)]
#[item(after_load = "repair")]
struct Gem {
    #[item(max = "ten")]
    cut: u8,
    #[item(max_len = -1)]
    name: String,
}

fn repair(_: &mut Gem) {}

fn main() {}
